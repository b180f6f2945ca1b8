"""Audits many files: each by itself, on any number of cores, and then those of one game together."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from speedmade_p2p.audit.finding import PathLike, Paths, find_files, neighbours
from speedmade_p2p.audit.report import Report, by_game, examine, with_culprits
from speedmade_p2p.roster import Roster, RosterLike, load_roster
from speedmade_p2p.storage.copies import conflicts, discredited, fork, ranks
from speedmade_p2p.workers import map_all


def audit_file(path: PathLike) -> Report:
    """The verdict on one log, proof or page. A file that cannot be read is `invalid`; nothing is raised."""
    return examine(Path(path))[0]


def audit(
    paths: Paths,
    *,
    jobs: int = 1,
    on_progress: Callable[[int], object] | None = None,
    roster: RosterLike | None = None,
) -> list[Report]:
    """One report for each file, in order. A folder means the files that `find_files` finds in it.

    `on_progress` is told how many files are done. Several `jobs` spawn processes, so a script that
    asks for them needs its `__main__` guard. With a `roster`, each report has its `strangers`.
    """
    listed = None if roster is None else load_roster(roster)
    files = find_files(paths)
    examined = map_all(_examine, files, jobs, on_progress)
    reports = {report.file: report for report, _ in examined}
    hashes = {report.file: hashes for report, hashes in examined}
    for copies in by_game(report for report in reports.values() if report.game):
        reports |= {report.file: report for report in _compare(copies, hashes)}
        reports |= {each.file: each for each in _with_elsewhere([reports[copy.file] for copy in copies])}
    return [_with_strangers(reports[file], listed) for file in files]


def audit_stored(log: PathLike) -> Report:
    """The verdict on a log in a data folder, compared with the other logs and the proofs of its game."""
    return audit([log, *neighbours(Path(log))])[0]


def _examine(file: Path) -> tuple[Report, bytes]:
    """The report, and the hashes of the entries that hold, which tell whether one log begins with another."""
    report, found = examine(file)
    links = found.link.since() if found.link else []
    return report, b"".join(link.head.hash for link in links)


def _with_strangers(report: Report, roster: Roster | None) -> Report:
    if roster is None:
        return report
    strangers = (seat for seat, each in enumerate(report.players) if not roster.lists(each.key, each.name))
    return replace(report, strangers=tuple(strangers))


def _with_elsewhere(reports: list[Report]) -> list[Report]:
    """Tell each report of one game whom the others convict. Keys match them, since seats may differ."""
    cheats = {
        report.players[conviction.culprit].key: replace(conviction, other=report.file)
        for report in reversed(reports)
        for conviction in report.convictions
    }
    return [
        replace(
            report,
            elsewhere=tuple(
                replace(cheats[player.key], culprit=seat)
                for seat, player in enumerate(report.players)
                if player.key in cheats and seat not in report.convicted
            ),
        )
        for report in reports
    ]


def _compare(copies: list[Report], hashes: Mapping[Path, bytes]) -> list[Report]:
    """The reports on one game's logs that change when they are ranked and searched for cheats together."""
    logs = [copy for copy in copies if not copy.is_proof]
    proofs = [copy.file for copy in copies if copy.is_proof]
    if not logs:
        return []
    longest = max(logs, key=lambda log: log.entries).file
    if not proofs and all(hashes[longest].startswith(hashes[log.file]) for log in logs):
        return [replace(log, outranked_by=longest) for log in logs if hashes[log.file] != hashes[longest]]
    # Forks and proofs are rare, so they are read again rather than keeping every log in memory.
    distinct = {hashes[log.file]: log.file for log in reversed(logs)}
    readings = {path: examine(path)[1] for path in (*distinct.values(), *proofs)}
    rank = ranks(readings)
    links = {path: link for path in rank if (link := readings[path].link)}
    best = max(rank, key=rank.__getitem__, default=None)
    shown = {path: [proof for _, proof in readings[path].proofs] for path in proofs}
    convicting = {yes for found in shown.values() for proof in found for yes in proof.yeses}
    reports = []
    for report in logs:
        alike = distinct[hashes[report.file]]
        if best and (link := links.get(alike)):
            for path, other in links.items():
                report = with_culprits(report, link, conflicts(link, other), fork(link, other), path)
            if regroup := discredited(link, convicting):
                for path, found in shown.items():
                    against = [proof for proof in found if not proof.yeses.isdisjoint(regroup.statements)]
                    report = with_culprits(report, link, against, regroup.number, path)
            reports.append(replace(report, outranked_by=best) if rank[alike] < rank[best] else report)
    return reports

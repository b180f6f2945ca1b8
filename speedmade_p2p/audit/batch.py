"""Audits many files: each by itself, on any number of cores, and then those of one game together."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from speedmade_p2p.audit.finding import PathLike, Paths, find_files, neighbours
from speedmade_p2p.audit.report import Report, examine, with_culprits
from speedmade_p2p.roster import Roster, RosterLike, load_roster
from speedmade_p2p.storage.copies import conflicts, discredited, fork, ranks
from speedmade_p2p.workers import map_all


class _Finding(NamedTuple):
    report: Report
    trail: bytes
    """The hashes of the entries that hold, so that a log's beginning is known without reading it again."""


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
    findings = map_all(_examine, files, jobs, on_progress)
    reports = {finding.report.file: finding.report for finding in findings}
    games = defaultdict(list)
    for finding in findings:
        if finding.report.game:
            games[finding.report.game].append(finding)
    for copies in games.values():
        reports |= {report.file: report for report in _compare(copies)}
        reports |= {each.file: each for each in _spread([reports[copy.report.file] for copy in copies])}
    return [_with_strangers(reports[file], listed) for file in files]


def audit_stored(log: PathLike) -> Report:
    """The verdict on a log in a data folder, compared with the other logs and the proofs of its game."""
    return audit([log, *neighbours(Path(log))])[0]


def _examine(file: Path) -> _Finding:
    report, found = examine(file)
    links = found.link.since() if found.link else []
    return _Finding(report, b"".join(link.head.hash for link in links))


def _with_strangers(report: Report, roster: Roster | None) -> Report:
    if roster is None:
        return report
    strangers = (seat for seat, each in enumerate(report.players) if not roster.lists(each.key, each.name))
    return replace(report, strangers=tuple(strangers))


def _spread(reports: list[Report]) -> list[Report]:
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


def _compare(copies: list[_Finding]) -> list[Report]:
    """The reports on one game's logs that change when they are ranked and searched for cheats together."""
    logs = [copy for copy in copies if not copy.report.is_proof]
    if not logs:
        return []
    longest = max(logs, key=lambda log: len(log.trail))
    if all(longest.trail.startswith(log.trail) for log in logs) and len(logs) == len(copies):
        shorter = (log.report for log in logs if log.trail != longest.trail)
        return [replace(report, outranked_by=longest.report.file) for report in shorter]
    # Forks and proofs are rare, so they are read again rather than keeping every log in memory.
    distinct = {log.trail: log.report.file for log in reversed(logs)}
    proofs = [copy.report.file for copy in copies if copy.report.is_proof]
    readings = {path: examine(path)[1] for path in (*distinct.values(), *proofs)}
    rank = ranks(readings)
    links = {path: link for path in rank if (link := readings[path].link)}
    best = max(rank, key=rank.__getitem__, default=None)
    shown = {path: [proof for _, proof in readings[path].proofs] for path in proofs}
    convicting = {yes for found in shown.values() for proof in found for yes in proof.yeses}
    reports = []
    for log in logs:
        report, alike = log.report, distinct[log.trail]
        if best and (link := links.get(alike)):
            for path, other in links.items():
                report = with_culprits(report, link, conflicts(link, other), fork(link, other), path)
            if regroup := discredited(link, convicting):
                for path, found in shown.items():
                    against = [proof for proof in found if not proof.yeses.isdisjoint(regroup.statements)]
                    report = with_culprits(report, link, against, regroup.number, path)
            reports.append(replace(report, outranked_by=best) if rank[alike] < rank[best] else report)
    return reports

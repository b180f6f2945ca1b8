"""Audits many files: each by itself, on any number of cores, and then those of one game together."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speedmade_p2p.audit.report import Report, examine, with_culprits
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage.copies import conflicts, discredited, fork, ranks
from speedmade_p2p.storage.disk import read_start
from speedmade_p2p.storage.layout import LOG_SUFFIX, PRIVATE, PROOF_SUFFIX, is_data_folder, names_in
from speedmade_p2p.storage.reader import FIRST_LINE_BYTES

_OUR_FIRST_LINES = (b"speedmade log ", b"speedmade proof ")


class _Finding(NamedTuple):
    task: int
    report: Report
    trail: bytes
    """The hashes of the entries that hold, so that a log's beginning is known without reading it again."""


def audit_file(path: str | os.PathLike[str]) -> Report:
    """The verdict on one log or proof. A file that cannot be read is `invalid`; nothing is raised."""
    return examine(Path(path))[0]


def audit(
    paths: Iterable[str | os.PathLike[str]],
    *,
    jobs: int = 1,
    on_progress: Callable[[int], object] | None = None,
) -> list[Report]:
    """One report for each file, in order. A folder means the files that `find_files` finds in it.

    `on_progress` is told how many files are done. Several `jobs` spawn processes, so a script that
    asks for them needs its `__main__` guard.
    """
    # Those who audit one file should not wait for multiprocessing to load.
    from speedmade_p2p.workers import share

    files, findings = find_files(paths), []
    with closing(share(partial(_examiner, files), len(files), jobs)) as batches:
        for batch in batches:
            findings += batch
            if on_progress:
                on_progress(len(findings))
    findings.sort(key=lambda finding: finding.task)
    games = defaultdict(list)
    for finding in findings:
        if finding.report.game:
            games[finding.report.game].append(finding)
    compared = {report.file: report for copies in games.values() for report in _compare(copies)}
    return [compared.get(finding.report.file, finding.report) for finding in findings]


def audit_stored(log: Path) -> Report:
    """The verdict on a log in a data folder, compared with the other logs and the proofs of its game."""
    others: list[Path] = []
    with suppress(SpeedmadeError, OSError):
        others += (path for path in _walk(log.parent) if not filecmp.cmp(path, log, shallow=False))
    return audit([log, *others])[0]


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The paths, with each folder replaced by the logs and proofs in it and below it, which it must have."""
    found: list[Path] = []
    for path in map(Path, paths):
        inside = list(_walk(path)) if os.path.isdir(path) else [path]
        if not inside:
            raise SpeedmadeError(
                "The folder {path} holds no log or proof. `speedmade games` shows where they are.", path=path
            )
        found += inside
    return found


def _walk(top: Path) -> Iterator[Path]:
    folders = [top]
    while folders:
        folder = folders.pop()
        below = []
        for path in (folder / name for name in names_in(folder) if not name.startswith(".")):
            if not os.path.isdir(path):
                yield from [path] if _is_ours(path) else []
            elif not path.is_symlink() and not (path.name == PRIVATE and is_data_folder(folder)):
                below.append(path)
        folders += reversed(below)


def _is_ours(path: Path) -> bool:
    """By name, so that a ruined log is not passed over, or else by its first line."""
    if path.suffix.lower() in (LOG_SUFFIX, PROOF_SUFFIX, ".log"):
        return True
    try:
        return read_start(path, FIRST_LINE_BYTES).startswith(_OUR_FIRST_LINES)
    except SpeedmadeError:
        return False


@contextmanager
def _examiner(files: Sequence[Path]) -> Iterator[Callable[[int], _Finding]]:
    def examine_one(task: int) -> _Finding:
        report, found = examine(files[task])
        links = found.link.since() if found.link else []
        return _Finding(task, report, b"".join(link.head.hash for link in links))

    yield examine_one


def _compare(copies: list[_Finding]) -> list[Report]:
    """The reports on the logs of one game, with what they show together."""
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

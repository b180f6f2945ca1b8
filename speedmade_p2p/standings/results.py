"""What audited games came to. A stored game's results are kept until any of its files changes."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from speedmade_p2p.audit import Report, Verdict, audit
from speedmade_p2p.audit.report import best_copy, by_game
from speedmade_p2p.storage.copies import digest, distinct
from speedmade_p2p.storage.documents import read_cache, write_cache
from speedmade_p2p.storage.layout import LOG_SUFFIX, PROOF_SUFFIX, GameFolders
from speedmade_p2p.workers import map_all

_CACHE = "verified.json"
# FAT keeps times to two seconds, so a file that changed more recently can change again unseen.
_SETTLED_NS = 2_000_000_000
# A worker takes as long to start as a few games take to check.
_GAMES_FOR_A_WORKER = 4


class Result(NamedTuple):
    """One game, one invalid file, or the file that proves a game's cheats."""

    verdict: Verdict
    file: str
    game: str | None = None
    players: Sequence[Sequence[str]] = ()
    """The name and the key of each seat."""
    seats: Sequence[int] = ()
    """The places that have been won. If the verdict is `cheated`, the cheats."""


def results_of(reports: Sequence[Report]) -> list[Result]:
    """One result for each game and each invalid file of an audit, and one more for a game with a cheat."""
    results = [Result("invalid", str(report.file)) for report in reports if report.verdict == "invalid"]
    for copies in by_game(reports):
        if all(copy.verdict == "invalid" for copy in copies):
            continue
        # The good entries of a damaged copy count here, or a loser could spoil the longest and undo the game.
        best = best_copy(copies)
        results.append(_result("finished" if best.over else "unfinished", best, best.places))
        if proof := next((copy for copy in copies if copy.convictions), None):
            results.append(_result("cheated", proof, proof.convicted))
    return results


def _result(verdict: Verdict, report: Report, seats: Sequence[int]) -> Result:
    players = [(player.name, player.key) for player in report.players]
    return Result(verdict, str(report.file), report.game, players, seats)


def stored_results(
    games: Iterable[GameFolders], jobs: int, on_progress: Callable[[int, int], object] | None
) -> list[Result]:
    """The results of stored games. Only those whose files have changed are audited."""
    results, changed = [], []
    for folders in games:
        known = _recall(folders)
        results += known or []
        changed += [folders] if known is None else []
    jobs = min(jobs, len(changed) // _GAMES_FOR_A_WORKER)
    verified = map_all(_verify, changed, jobs, lambda done: on_progress and on_progress(done, len(changed)))
    return results + [result for game in verified for result in game]


def _recall(folders: GameFolders) -> list[Result] | None:
    """The kept results, if the files are unchanged: by their `_seals`, or else by their hashes."""
    if not (paths := folders.files(LOG_SUFFIX, PROOF_SUFFIX)):
        return []
    with suppress(KeyError, TypeError, ValueError):
        kept, seals = read_cache(folders.private + _CACHE), _seals(paths)
        results = [Result(verdict, folders.shared + name, *rest) for verdict, name, *rest in kept["outcomes"]]
        if seals and seals == kept["seals"]:
            return results
        if _hashes(paths) == kept["hashes"]:
            if seals:
                _keep(folders, seals, kept["hashes"], results)
            return results
    return None


def _verify(folders: GameFolders) -> list[Result]:
    paths = folders.files(LOG_SUFFIX, PROOF_SUFFIX)
    seals, hashes = _seals(paths), _hashes(paths)
    reports = audit(distinct(map(Path, paths)))
    results = results_of(reports)
    # A file that was refused as a whole may open after an update, or once its rights are mended.
    if all(report.fault is None or report.fault.in_entry for report in reports) and _hashes(paths) == hashes:
        _keep(folders, seals, hashes, results)
    return results


def _keep(folders: GameFolders, seals: object, hashes: object, results: Sequence[Result]) -> None:
    named = [result._replace(file=os.path.basename(result.file)) for result in results]
    write_cache(folders.private + _CACHE, {"seals": seals, "hashes": hashes, "outcomes": named})


def _hashes(paths: Sequence[str]) -> dict[str, str | None]:
    return {os.path.basename(path): digest(path) for path in paths}


def _seals(paths: Sequence[str]) -> list[list[Any]] | None:
    """What changes with each file's bytes, without reading them. None where only a hash can tell.

    A program can set a file's `mtime` back, but not its `ctime`. On Windows that is the time of its making.
    """
    try:
        statuses = list(map(os.stat, paths))
    except OSError:
        return None
    now_ns = time.time_ns()
    if sys.platform == "win32" or any(abs(now_ns - each.st_ctime_ns) < _SETTLED_NS for each in statuses):
        return None
    return [[each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns] for each in statuses]

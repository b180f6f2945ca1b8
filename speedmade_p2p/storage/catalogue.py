"""Lists the stored games, from a summary that is kept beside each. A listing checks no signature."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Player
from speedmade_p2p.log.narrator import players_of, removals_of, variant_of
from speedmade_p2p.log.reader import Reading, Trusting, read_file
from speedmade_p2p.log.referee import referee, standing_of
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.rules.terms import SeatNumber
from speedmade_p2p.storage.copies import distinct, ranks
from speedmade_p2p.storage.documents import SeatSecrets, read_cache, read_secrets, write_cache
from speedmade_p2p.storage.layout import LOG_SUFFIX, PROOF_SUFFIX, SEAT_FILE, GameFolders
from speedmade_protocol import codec
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.faults import Fault
from speedmade_protocol.judge import judge
from speedmade_protocol.table import Table

_SUMMARY = "summary.json"
_Stamp: TypeAlias = list[Any]
"""A file's name, size, and time of change in nanoseconds."""


@dataclass(frozen=True, slots=True)
class StoredGame:
    """One game of a data folder. Its seats count in turn order, as `players` lists them."""

    game: str
    played: datetime
    board: str
    variant: Variant
    players: tuple[Player, ...]
    places: tuple[SeatNumber, ...]
    resigned: tuple[SeatNumber, ...]
    voted_out: tuple[SeatNumber, ...]
    local: tuple[SeatNumber, ...]
    """The seats that were played from this data folder."""
    racing: bool
    """One of those is still in the race."""
    behind: bool
    """One of those has a log that differs from the highest-ranked copy."""
    finished: bool
    entries: int
    log: Path | None
    """The highest-ranked copy. None if no copy can be read, in which case `resume` fetches one."""
    folders: GameFolders

    @property
    def copies(self) -> list[str]:
        return self.folders.files(LOG_SUFFIX)


def describe(folders: GameFolders) -> StoredGame | None:
    """The game in these folders, or None if no file says what it was."""
    paths = folders.files(LOG_SUFFIX, PROOF_SUFFIX)
    stamps = _stamps([*paths, *folders.seat_files().values()])
    if not stamps:
        return None
    with suppress(KeyError, TypeError):
        if (summary := read_cache(folders.private + _SUMMARY))["stamps"] == stamps:
            return _game_of(summary, folders)
    link, log = _best_copy(folders, paths) or (_unsigned_table(folders), None)
    if link is None:
        return None
    summary = _sum_up(link, log, folders, stamps)
    write_cache(folders.private + _SUMMARY, summary)
    return _game_of(summary, folders)


def finished_unchanged(folders: GameFolders) -> tuple[bool, float] | None:
    """For a game whose finished log is unchanged: whether it was played from here, and when. Else None."""
    with suppress(KeyError, TypeError, ValueError):
        summary = read_cache(folders.private + _SUMMARY)
        stamps = summary["stamps"]
        if summary["finished"] and any(
            stamp in stamps for stamp in _stamps([folders.shared + summary["log"]])
        ):
            return any(name == SEAT_FILE for name, _, _ in stamps), _played_seconds(stamps)
    return None


def _stamps(paths: Iterable[str]) -> list[_Stamp]:
    """The stamp of each of these files that is there."""
    stamps = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps.append([path.rpartition(os.sep)[2], status.st_size, status.st_mtime_ns])
    return stamps


def _played_seconds(stamps: list[_Stamp]) -> float:
    return float(max([changed_ns for _, _, changed_ns in stamps]) / 1e9)


def _game_of(summary: dict[str, Any], folders: GameFolders) -> StoredGame:
    return StoredGame(
        game=summary["game"],
        played=datetime.fromtimestamp(_played_seconds(summary["stamps"])).astimezone(),
        board=summary["board"],
        variant=Variant(*summary["variant"]),
        players=tuple([Player(*player) for player in summary["players"]]),
        places=tuple(summary["places"]),
        resigned=tuple(summary["resigned"]),
        voted_out=tuple(summary["voted_out"]),
        local=tuple(summary["local"]),
        racing=summary["racing_here"],
        behind=summary["behind"],
        finished=summary["finished"],
        entries=summary["entries"],
        log=summary["log"] and Path(folders.shared + summary["log"]),
        folders=folders,
    )


def _sum_up(link: Link, log: Path | None, folders: GameFolders, stamps: list[_Stamp]) -> dict[str, Any]:
    standing, rows, removals = standing_of(link), folders.rows(), removals_of(link)
    resigned = [seat for removal in removals for seat in removal.resigned]
    sizes = {name: size for name, size, _ in stamps}
    return {
        "stamps": stamps,
        "game": link.table.game.hex(),
        "board": standing.position.board.name,
        "variant": variant_of(link),
        "players": [(each.name, each.colour, each.key, each.fingerprint) for each in players_of(link)],
        "places": standing.position.places,
        "resigned": resigned,
        "voted_out": [seat for removal in removals for seat in removal.seats if seat not in resigned],
        "local": [seat for seat, row in enumerate(standing.order) if row in rows],
        "racing_here": any(row in link.racing for row in rows),
        "behind": log is not None
        and any(sizes.get(folders.seat(row).name + LOG_SUFFIX) != sizes.get(log.name) for row in rows),
        "finished": link.over,
        "entries": link.number + 1 if log else 0,
        "log": log and log.name,
    }


def _best_copy(folders: GameFolders, paths: list[str]) -> tuple[Link, Path] | None:
    readings: dict[Path, Reading] = {}
    for path in distinct(map(Path, sorted(paths, key=len))):
        with suppress(SpeedmadeError):
            found = read_file(path, Trusting())
            if found.link and found.link.table.game.hex().startswith(folders.name):
                readings[path] = found
    rank = ranks(readings)
    best = max(rank, key=lambda path: (rank[path], readings[path].fault is None), default=None)
    return (link, best) if best and (link := readings[best].link) else None


def _unsigned_table(folders: GameFolders) -> Link | None:
    """The Table as a seat stored it before signing, for a game that has no log."""
    for path in folders.seat_files().values():
        with suppress(Fault, SpeedmadeError):
            if secrets := read_secrets(Path(path), SeatSecrets):
                table = Table.read(codec.unpack(secrets.table_body))
                return judge(None, TableEntry(table, (b"",) * len(table.rows)), referee, Trusting())
    return None

"""What the stored games came to. A listing checks no signature, so it is no audit."""

from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Player
from speedmade_p2p.narrator import players_of
from speedmade_p2p.referee import referee, standing_of
from speedmade_p2p.storage.copies import ranks
from speedmade_p2p.storage.documents import SeatSecrets, read_document, read_secrets, write_document
from speedmade_p2p.storage.layout import LOG_SUFFIX, PROOF_SUFFIX, SEAT_FILE, GameFolders
from speedmade_p2p.storage.reader import Reading, Trusting, load, read_bytes
from speedmade_protocol import codec
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.faults import Fault
from speedmade_protocol.judge import judge
from speedmade_protocol.table import Table


@dataclass(frozen=True, slots=True)
class StoredGame:
    game: str
    played: datetime
    board: str
    players: tuple[Player, ...]
    """In turn order, which `places` counts by."""
    places: tuple[int, ...]
    finished: bool
    entries: int
    log: Path | None
    """The highest-ranked copy. None if no copy can be read, in which case `resume` fetches one."""
    copies: tuple[Path, ...]
    seats: tuple[int, ...]
    """The rows of the Table that were played from this data folder."""
    racing: bool
    """One of those is still in the race."""


def describe(folders: GameFolders) -> StoredGame | None:
    """None if nothing in the folders says what the game was."""
    logs, seats = folders.files(LOG_SUFFIX), folders.seats()
    paths = [*logs, *folders.files(PROOF_SUFFIX)]
    stamps = _stamps([*paths, *(folders.seat(seat) / SEAT_FILE for seat in seats)])
    if not stamps:
        return None
    played = datetime.fromtimestamp(max(changed_ns for _, _, changed_ns in stamps) / 1e9).astimezone()

    def game_of(summary: dict[str, Any]) -> StoredGame:
        return StoredGame(
            game=summary["game"],
            played=played,
            board=summary["board"],
            players=tuple(Player(*player) for player in summary["players"]),
            places=tuple(summary["places"]),
            finished=summary["finished"],
            entries=summary["entries"],
            log=summary["log"] and folders.shared / summary["log"],
            copies=tuple(logs),
            seats=seats,
            racing=any(row in summary["racing"] for row in seats),
        )

    cache = folders.private / "summary.json"
    with suppress(SpeedmadeError, KeyError, TypeError):
        if (summary := read_document(cache))["stamps"] == stamps:
            return game_of(summary)
    link, log = _best_copy(folders, paths) or (_unsigned_table(folders, seats), None)
    if link is None:
        return None
    summary = _sum_up(link, log)
    # Only a saving of time, which a full or read-only disk does without.
    with suppress(SpeedmadeError):
        write_document(cache, {"stamps": stamps, **summary})
    return game_of(summary)


def _stamps(paths: list[Path]) -> list[list[Any]]:
    """The name, size and time of each file that is still there."""
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps.append([path.name, status.st_size, status.st_mtime_ns])
    return stamps


def _sum_up(link: Link, log: Path | None) -> dict[str, Any]:
    position = standing_of(link).position
    return {
        "game": link.table.game.hex(),
        "board": position.board.name,
        "players": [astuple(player) for player in players_of(link)],
        "places": position.places,
        "finished": link.over,
        "racing": link.racing,
        "entries": link.number + 1 if log else 0,
        "log": log and log.name,
    }


def _best_copy(folders: GameFolders, paths: list[Path]) -> tuple[Link, Path] | None:
    # The copies of a finished game are mostly the same bytes.
    distinct: dict[bytes, Path] = {}
    for path in sorted(paths, key=lambda path: len(path.name)):
        with suppress(Fault, SpeedmadeError):
            distinct.setdefault(load(path), path)
    readings: dict[Path, Reading] = {}
    for data, path in distinct.items():
        found = read_bytes(data, Trusting())
        if found.link and found.link.table.game.hex().startswith(folders.name):
            readings[path] = found
    rank = ranks(readings)
    best = max(rank, key=lambda path: (rank[path], readings[path].fault is None), default=None)
    return (link, best) if best and (link := readings[best].link) else None


def _unsigned_table(folders: GameFolders, seats: tuple[int, ...]) -> Link | None:
    for seat in seats:
        with suppress(Fault, SpeedmadeError):
            if secrets := read_secrets(folders.seat(seat) / SEAT_FILE, SeatSecrets):
                table = Table.read(codec.unpack(secrets.table_body))
                return judge(None, TableEntry(table, (b"",) * len(table.rows)), referee, Trusting())
    return None

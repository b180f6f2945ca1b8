"""Recorded games: the JSON lines that `league --record` writes, read back as events.

Nothing in such a file is signed, so it proves nothing about the dice or the players. Every move is checked
against the rules all the same.
"""

import json
import re
from pathlib import Path
from typing import Any

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Ended, Moved, Player, Removed, Started
from speedmade_p2p.records import to_json
from speedmade_p2p.rules import COLOURS, HOME, Board, IllegalMove, Move, Position
from speedmade_p2p.rules.terms import SeatNumber
from speedmade_p2p.text import printable

MAX_RECORDED_BYTES = 16 * 1024 * 1024
"""Room for as many entries as a log may have, with six seats."""

# As it was written, and with sorted keys.
_BEGINNINGS = (b'{"event', b'{"board')


def is_recorded(start: bytes) -> bool:
    """Whether a file that begins so is a game in JSON lines, in any encoding that `text.decode` reads."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").startswith(_BEGINNINGS)


def parse_recorded(text: str, path: Path) -> tuple[Started, list[Moved | Removed]]:
    """The start of a game and its steps. A last line that was cut short is left out."""
    started: Started | None = None
    steps: list[Moved | Removed] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else {"event": None}
            if record["event"] == "start" and not started:
                started = _started(record)
                position = started.position
            elif record["event"] in ("start", "turn", "removal", "end"):
                if not started or record["event"] == "start":
                    raise SpeedmadeError("A recorded game has one start line, before all others.")
                step = _step(record, position, steps[-1].entry if steps else 0)
                if step:
                    steps.append(step)
                    position = step.after
        except SpeedmadeError as error:
            raise SpeedmadeError("{path}, line {line}: {why}", path=path, line=number, why=error) from None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            if started and number == len(lines) and isinstance(error, json.JSONDecodeError):
                break
            why = SpeedmadeError("It is no event of a recorded game.")
            if isinstance(error, IllegalMove):
                why = SpeedmadeError("The rules do not allow its move.")
            raise SpeedmadeError("{path}, line {line}: {why}", path=path, line=number, why=why) from None
    if not started:
        raise SpeedmadeError("{path} holds no recorded game.", path=path)
    return started, steps


def moved(entry: int, die: int, move: Move, before: Position, after: Position) -> Moved:
    return Moved(entry, SeatNumber(before.seat or 0), die, move, before, after, reveals=())


def forfeited(entry: int, before: Position, after: Position) -> Removed:
    """The roller is put out for its engine's fault. That is told as a resignation."""
    seats = (SeatNumber(before.seat or 0),)
    return Removed(entry, seats, seats, (), after)


def unsigned_end(game: str, last: Position, path: Path) -> Ended:
    places = tuple(map(SeatNumber, last.places))
    return Ended("finished" if last.over else "unfinished", game, places, head="", log=path)


def _started(record: Any) -> Started:
    board = Board.from_json(record["board"]).with_rules(record.get("rules", ()))
    head_starts = [0 if cones[0] == HOME else cones[0] for cones in record.get("cones", ())]
    # A key in an unsigned file is only a claim, so it is dropped.
    players = tuple(
        Player(printable(str.strip(seat["name"])), seat["colour"], "", "") for seat in record["seats"]
    )
    colours = {player.colour for player in players if player.name}.intersection(COLOURS)
    if len(colours) < len(players) or not re.fullmatch("[0-9a-f]{64}", record["game"]):
        raise ValueError("the seats or the id are not a game's")
    return Started(record["game"], players, Position.start(board, len(players), head_starts))


def _step(record: Any, before: Position, last_entry: int) -> Moved | Removed | None:
    """The event of a turn or removal. The end has none, but like them it must agree with the moves."""
    step: Moved | Removed | None = None
    made: dict[str, object] = {"places": list(before.places)}
    if record["event"] != "end":
        entry = record["entry"]
        if type(entry) is not int or entry <= last_entry or before.over:
            raise SpeedmadeError("It does not follow from the entry before it.")
        if record["event"] == "turn":
            after = before.play(record["die"], record["move"])
            step = moved(entry, record["die"], tuple(record["move"]), before, after)
        else:
            seats, after = tuple(record["seats"]), before.remove(record["seats"])
            resigned = tuple(seat for seat in seats if seat in record["resigned"])
            step = Removed(entry, seats, resigned, (), after)
            if not seats or len(set(seats)) < len(seats):
                raise ValueError("a removal names each of its seats once")
        made = to_json(step) or {}
    if any(record.get(key, value) != value for key, value in made.items()):
        raise SpeedmadeError("It does not follow from the entry before it.")
    return step

"""A verified log or a recorded game, told as the events of a live game."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from speedmade_p2p.audit import audit
from speedmade_p2p.audit.finding import neighbours
from speedmade_p2p.audit.report import Report, examine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Moved, Removed
from speedmade_p2p.log.json_game import MAX_RECORDED_BYTES, parse_recorded, unsigned_end
from speedmade_p2p.log.narrator import Narrator, ended
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.storage.layout import is_stored
from speedmade_p2p.text import read_text
from speedmade_protocol import files
from speedmade_protocol.codec import pack
from speedmade_protocol.entries import encode_entry


@dataclass(frozen=True, slots=True)
class Replay:
    """`events` are one Started, then Moved and Removed, and one Ended."""

    report: Report
    events: tuple[Event, ...]
    log: bytes = b""
    """The entries that were checked, as a log file."""


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """Raises a SpeedmadeError unless the file is a log or a page that audits as finished or unfinished,
    or is a recorded game whose moves follow the rules.

    The report on a log in a data folder also tells whom the other files of its game convict.
    """
    report, found = examine(Path(path))
    if found.unsigned:
        return recorded_replay(read_text(path, MAX_RECORDED_BYTES), Path(path))
    if report.fault and not report.fault.in_entry:
        raise SpeedmadeError("{path} cannot be replayed. {why}", path=path, why=report.fault.explanation)
    if report.fault and not report.convictions:
        raise SpeedmadeError(
            "{path} goes wrong at entry {entry}. {why} Ask another player for a copy.",
            path=path,
            entry=report.fault.entry,
            why=report.fault.explanation,
        )
    if report.convictions or found.link is None:
        raise SpeedmadeError("{path} shows a cheat. `speedmade audit` tells more.", path=path)
    if is_stored(report.file) and (others := neighbours(report.file)):
        compared = audit([report.file, *others])[0]
        report = replace(report, elsewhere=compared.convictions + compared.elsewhere)
    events = Narrator().tell(found.link, last=True)
    log = files.header("log") + files.frame(encode_entry(link.entry) for link in found.link.since())
    return Replay(report, (*events, ended(found.link, report.file)), log)


def recorded_replay(text: str, path: Path) -> Replay:
    started, steps = parse_recorded(text, path)
    last = steps[-1].after if steps else started.position
    report = Report(
        path,
        game=started.game,
        entries=steps[-1].entry + 1 if steps else 0,
        board=last.board.name,
        variant=Variant.at_start(started.position, started.players),
        players=started.players,
        places=last.places,
        removals=tuple(step for step in steps if isinstance(step, Removed)),
        over=last.over,
        to_roll=last.seat,
        signed=False,
    )
    return Replay(report, (started, *steps, unsigned_end(started.game, last, path)))


def hashed_for_die(game: str, turn: Moved) -> bytes:
    """The bytes whose SHA-256 made this turn's die, in the game with this id."""
    secrets = tuple(bytes.fromhex(reveal.secret) for reveal in turn.reveals)
    return pack(("speedmade die", bytes.fromhex(game), secrets, 0))

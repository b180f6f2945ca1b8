"""A verified log, told as the events of a live game."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from speedmade_p2p.audit import audit
from speedmade_p2p.audit.finding import neighbours
from speedmade_p2p.audit.report import Report, examine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Moved
from speedmade_p2p.narrator import Narrator, ended
from speedmade_p2p.storage.layout import is_stored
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
    """Raises a SpeedmadeError unless the file is a log or a page that audits as finished or unfinished.

    The report on a log in a data folder also tells whom the other files of its game convict.
    """
    report, found = examine(Path(path))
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
        raise SpeedmadeError(
            "{path} shows a cheat, not a fair game. `speedmade audit` tells more.", path=path
        )
    if is_stored(report.file) and (others := neighbours(report.file)):
        compared = audit([report.file, *others])[0]
        report = replace(report, elsewhere=compared.convictions + compared.elsewhere)
    events = Narrator().tell(found.link, last=True)
    log = files.header("log") + files.frame(encode_entry(link.entry) for link in found.link.since())
    return Replay(report, (*events, ended(found.link, report.file)), log)


def hashed_for_die(game: str, turn: Moved) -> bytes:
    """The bytes whose SHA-256 made this turn's die, in the game with this id."""
    secrets = tuple(bytes.fromhex(reveal.secret) for reveal in turn.reveals)
    return pack(("speedmade die", bytes.fromhex(game), secrets, 0))

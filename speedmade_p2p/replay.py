"""A verified log, told as the events of a live game."""

import os
from dataclasses import dataclass
from pathlib import Path

from speedmade_p2p.audit.report import Report, examine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event
from speedmade_p2p.narrator import Narrator, ended


@dataclass(frozen=True, slots=True)
class Replay:
    """`events` are one Started, then Moved and Removed, and one Ended."""

    report: Report
    events: tuple[Event, ...]


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """Raises a SpeedmadeError unless the file is a log that audits as finished or unfinished."""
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
    events = Narrator().tell(found.link, last=True)
    return Replay(report, (*events, ended(found.link, report.file)))

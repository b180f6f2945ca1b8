"""How the seats of a node are to play."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from speedmade_p2p.bots import make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name
from speedmade_p2p.rules import COLOURS
from speedmade_p2p.storage import Settings

_SPANS = "pace_seconds", "grace_seconds", "think_seconds", "start_seconds", "clock_seconds"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """None means the default, or with `resume` the earlier setting."""

    data_dir: str | Path | None = None
    bind: str | None = None
    name: str | None = None
    colour: str | None = None
    level: str | None = None
    autopilot: bool = False
    pace_seconds: float | None = None
    grace_seconds: float | None = None
    engine: str | None = None
    think_seconds: float | None = None
    start_seconds: float | None = None
    clock_seconds: float | None = None
    """How long a seat that can be reached may owe its part of one roll."""
    attended: bool = False
    """Someone answers `TableChanged`, `ChoicesOffered`, `CodeSuggested`, `WatchOffered`, `ForgetOffered`."""

    def __post_init__(self) -> None:
        if self.name is not None:
            object.__setattr__(self, "name", check_name(self.name))
        if self.colour is not None and self.colour not in COLOURS:
            raise SpeedmadeError(
                "There are no {colour} cones. Choose one of: {colours}.",
                colour=repr(self.colour),
                colours=", ".join(COLOURS),
            )
        if self.level is not None:
            make_bot(self.level)
        for seconds in (getattr(self, name) for name in _SPANS):
            if seconds is not None and not 0 <= seconds <= math.inf:
                raise SpeedmadeError("{seconds} is no span of time. Give 0 seconds or more.", seconds=seconds)

    def settings(self, earlier: Settings | None = None) -> Settings:
        """A seat's `earlier` settings, with those that are given here. No seat gains an engine this way."""
        settings = earlier or Settings()
        given = {name: value for name in ("level", *_SPANS) if (value := getattr(self, name)) is not None}
        engine = settings.engine and (self.engine or settings.engine)
        return replace(settings, autopilot=settings.autopilot or self.autopilot, engine=engine, **given)

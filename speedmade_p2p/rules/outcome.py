"""What a move does, and why a cone cannot move, for views that explain it."""

from dataclasses import dataclass
from typing import Literal

from speedmade_p2p.rules.terms import Place


@dataclass(frozen=True, slots=True)
class Eviction:
    """One cone of `seat` is sent from the obstacle `origin` to the bay `to`."""

    seat: int
    origin: int
    to: str


@dataclass(frozen=True, slots=True)
class Step:
    """One cone's part in a move. `path` holds every point that it counts, FINISH too if it parks."""

    origin: Place
    to: Place
    path: tuple[int, ...]
    evictions: tuple[Eviction, ...]
    boosted: bool
    stopped_short: bool = False
    """Under `stop-short`: an own cone on `to` ended it early, and the other pips are lost."""

    @property
    def pips(self) -> int:
        return len(self.path)


@dataclass(frozen=True, slots=True)
class Outcome:
    """A whole move. `again`: it earns a roll. `spare`: pips left unused. `finished`: all three are parked."""

    steps: tuple[Step, ...]
    again: bool
    spare: int
    finished: bool


@dataclass(frozen=True, slots=True)
class Blocked:
    """The cone on `origin` would pass an own cone on the point `by`, or reach FINISH with one at "home"."""

    origin: Place
    by: Place

    @property
    def reason(self) -> Literal["own-cone", "cone-at-home"]:
        return "own-cone" if isinstance(self.by, int) else "cone-at-home"

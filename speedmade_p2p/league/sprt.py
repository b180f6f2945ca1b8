"""The first of two entrants' rate of wins, and Wald's sequential test of it.

One sample is the mean score of two games, with the seats swapped. The test is the generalised one that
chess engines use: it takes the samples' mean as normal, with the variance that they have shown.
"""

import math
from dataclasses import dataclass
from typing import Literal

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.standings.ratings import Z_95

Bounds = tuple[float, float]
"""Two rates of wins in per cent, the lower first."""

Decision = Literal["high", "low"]

ERROR_RATE = 0.05
DECISIVE_EVIDENCE = math.log((1 - ERROR_RATE) / ERROR_RATE)

_PRIOR_SQUARES = 1.0
"""Counted among the squared deviations, as if each entrant had won two pairs outright. Two engines that
seldom differ show no variance for a while, and the test would otherwise settle before they had differed."""

_LAST_ERRORS = 12
"""Midway between the bounds either decision is right, but two equal engines there would never give one. So
the test ends at the latest when the bounds lie this many standard errors apart."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """The first entrant's rate of wins without the luck of the dice, and its 95% interval."""

    rate: float
    low: float
    high: float


@dataclass(slots=True)
class Samples:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float) -> None:
        self.count, self.total, self.squares = self.count + 1, self.total + score, self.squares + score**2

    def estimate(self) -> Estimate | None:
        if not self.count:
            return None
        rate, spread = self.total / self.count, Z_95 * self._error()
        return Estimate(rate, _clamped(rate - spread), _clamped(rate + spread))

    def evidence(self, bounds: Bounds) -> float:
        """The logarithm of how much likelier the samples are at the high rate than at the low one."""
        low, high = bounds[0] / 100, bounds[1] / 100
        return (high - low) * (self.total / self.count - (low + high) / 2) / self._error() ** 2

    def decision(self, bounds: Bounds) -> Decision | None:
        evidence = self.evidence(bounds)
        if abs(evidence) < DECISIVE_EVIDENCE and (bounds[1] - bounds[0]) / 100 < _LAST_ERRORS * self._error():
            return None
        return "high" if evidence > 0 else "low"

    def _error(self) -> float:
        """The standard error of the mean."""
        return math.sqrt(self.squares - self.total**2 / self.count + _PRIOR_SQUARES) / self.count


def checked_bounds(given: Bounds | str) -> Bounds:
    try:
        low, high = map(float, given.replace("%", "").split(",") if isinstance(given, str) else given)
    except (ValueError, TypeError):
        low = high = math.nan
    # 0.5,0.51 is surely meant as 50,51, and would be settled at once.
    if not (0 <= low < high <= 100 and high > 1):
        raise SpeedmadeError(
            "--sprt takes two rates of wins in per cent, the lower first, such as 50,51, not {value}.",
            value=repr(given),
        )
    return low, high


def _clamped(rate: float) -> float:
    return min(1.0, max(0.0, rate))

"""A league's results."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Score:
    """One bot's results. Its true rate of wins lies from `low` to `high`, with 95% confidence."""

    bot: str
    wins: int
    rate: float
    low: float
    high: float
    faults: int


@dataclass(frozen=True, slots=True)
class Standings:
    """The games played so far, with `bots` in the order given. `seed` repeats them."""

    games: int
    rolls: int
    seconds: float
    seed: int
    bots: tuple[Score, ...]


def win_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate of wins. Unlike the usual one it holds for few games and near 100%."""
    z_squared = _Z_95**2
    middle = (wins + z_squared / 2) / (games + z_squared)
    spread = _Z_95 * math.sqrt(wins * (games - wins) / max(games, 1) + z_squared / 4) / (games + z_squared)
    return (middle - spread if wins else 0.0), (middle + spread if wins < games else 1.0)


def score(bot: str, wins: int, games: int, faults: int = 0) -> Score:
    return Score(bot, wins, wins / max(games, 1), *win_interval(wins, games), faults)

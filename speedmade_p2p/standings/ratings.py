"""Ratings from finishing orders, for leagues and the scoreboard.

The model is Plackett and Luce's: each place goes to one of the players still without a place, with a chance
in proportion to 10 ** (rating / 400). For two players that is Elo's. All ratings are fitted at once, so the
order of the games does not matter.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

Finish = tuple[tuple[Key, ...], tuple[Key, ...]]
"""One game: the players who won a place, the winner first, and those who won none."""

AVERAGE_RATING = 1500
PRIOR_SPREAD_POINTS = 400
"""How far from the average a player is expected to be before any game. It keeps every rating finite."""

Z_95 = NormalDist().inv_cdf(0.975)
_POINTS = 400 / math.log(10)
_MOST_STEPS = 100


@dataclass(frozen=True, slots=True)
class Rating:
    """A player's strength beside the others'. It lies from `low` to `high`, with 95% confidence."""

    rating: float
    low: float
    high: float


def fit_ratings(finishes: Mapping[Finish[Key], int], players: Iterable[Key] = ()) -> dict[Key, Rating]:
    """Rate everyone in `finishes`, which counts how often each occurred, and any further `players`."""
    keys = sorted({*players, *(key for finish in finishes for part in finish for key in part)}, key=repr)
    index = {key: number for number, key in enumerate(keys)}
    won = [0] * len(keys)
    contests: Counter[tuple[int, ...]] = Counter()
    for (placed, others), count in finishes.items():
        order = [index[key] for key in (*placed, *others)]
        for place in range(min(len(placed), len(order) - 1)):
            won[order[place]] += count
            contests[tuple(sorted(order[place:]))] += count
    return {
        key: Rating(*(round(AVERAGE_RATING + _POINTS * (mean + z * error), 1) for z in (0, -Z_95, Z_95)))
        for key, (mean, error) in zip(keys, _fit(won, contests), strict=True)
    }


def _fit(won: list[int], contests: Mapping[tuple[int, ...], int]) -> list[tuple[float, float]]:
    """Each player's most likely log-strength and its standard error, by Newton's method.

    `contests` counts how often each set of players competed for a place, and `won` how often each got it.
    """
    import numpy as np

    players, prior = len(won), (_POINTS / PRIOR_SPREAD_POINTS) ** 2
    if not players:
        return []
    # Rows are padded with one more player, who has no strength.
    width, size = max(map(len, contests), default=1), players + 1
    fields = sorted(contests)
    rows = np.array([field + (players,) * (width - len(field)) for field in fields], int).reshape(-1, width)
    counts = np.array([contests[field] for field in fields])[:, None]
    pairs = (rows[:, :, None] * size + rows[:, None, :]).ravel()
    strengths = np.zeros(players)
    for _ in range(_MOST_STEPS):
        weights = np.append(np.exp(strengths), 0)[rows]
        chances = weights / weights.sum(axis=1, keepdims=True)
        expected = np.bincount(rows.ravel(), (counts * chances).ravel(), size)[:-1]
        both = np.bincount(pairs, ((counts * chances)[:, :, None] * chances[:, None, :]).ravel(), size**2)
        curvature = np.diag(expected + prior) - both.reshape(size, size)[:-1, :-1]
        step = np.linalg.solve(curvature, won - expected - prior * strengths)
        strengths += step / max(1, np.abs(step).max())  # A long step could overshoot.
        if np.abs(step).max() < 1e-6:
            break
    # Games tell only differences, so the doubt about where the average lies is left out.
    variances = np.linalg.inv(curvature).diagonal() - 1 / (prior * players)
    return list(zip(strengths.tolist(), np.sqrt(variances.clip(0)).tolist(), strict=True))

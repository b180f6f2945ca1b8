"""How often fair dice do what a player's dice did."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from speedmade_p2p.rules import DICE

FEWEST_ROLLS_TO_COMPARE = 30
"""The chi-square test needs about five expected rolls of each face."""


@dataclass(frozen=True, slots=True)
class Streak:
    """A player's longest run of some faces, and the chance of one at least as long in as many rolls."""

    rolls: int
    chance: float


def longest_streak(games: Sequence[Sequence[int]], faces: Collection[int]) -> Streak:
    """The longest run of `faces` in one player's dice. A run ends with its game."""
    runs = (len([*run]) for dice in games for fits, run in groupby(dice, faces.__contains__) if fits)
    longest = max(runs, default=0)
    none = math.prod(1 - run_chance(longest, len(dice), len(faces) / len(DICE)) for dice in games)
    return Streak(longest, 1 - none)


def run_chance(length: int, rolls: int, each: float) -> float:
    """The exact chance of `length` hits in a row somewhere in `rolls` rolls, if one hits with `each`."""
    run = each**length
    within = [0.0] * length + [run]
    for last in range(length + 1, rolls + 1):
        # A first such run ends on this roll if a miss comes before it, and no such run before that.
        within.append(within[-1] + (1 - within[last - length - 1]) * (1 - each) * run)
    return within[rolls]


def unevenness_chance(counts: Sequence[int]) -> float | None:
    """The chance of counts of the six faces at least this uneven; None if there are too few to tell."""
    if sum(counts) < FEWEST_ROLLS_TO_COMPARE:
        return None
    expected = sum(counts) / len(DICE)
    chi_square = sum((count - expected) ** 2 for count in counts) / expected
    # The tail of the chi-square distribution has this closed form for five degrees of freedom.
    series = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) * (1 + chi_square / 3)
    return math.erfc(math.sqrt(chi_square / 2)) + series


def luck_chance(luck: float, variance: float) -> float:
    """The chance of luck at least this good if it is good, or at least this bad if it is bad."""
    return math.erfc(abs(luck) / math.sqrt(2 * variance)) / 2 if variance else 1.0

"""How much the dice helped the first seat in a game of two, in wins.

A roll's luck is the value of the die that fell, less the mean value of all six. The six values follow from
the position alone, and never from what an engine did, so the mean of the luck is exactly zero for any
engine. Subtracting it from the score therefore adds no bias. A poor valuation would only remove less noise.
"""

from collections.abc import Sequence

import numpy as np

from speedmade_p2p.bots import Bot
from speedmade_p2p.bots.expert import evaluator_for
from speedmade_p2p.rules import DICE, Move, Position

_SPREAD_PER_ROOT_TURN = 0.51
"""A lead of this many turns, times the root of the turns that both still need, makes the odds e to 1."""
_BEST_MOVE_WEIGHT = 2 / 3
"""A die is worth this much of its best move, and the rest of its average one: engines make mistakes."""


def first_seat_luck(
    start: Position, turns: Sequence[tuple[int, Move, Position]], twins: Sequence[Bot | None]
) -> float:
    """The luck of all rolls of a game, also of one that was forfeited.

    A twin is another copy of a seat's built-in bot. That seat's dice are valued by the move that was made
    and those that the twin would have made, which all come by the same chances. That takes out the luck of
    the bot's own random choices too.
    """
    befores = [start, *(after for _, _, after in turns[:-1])]
    rolls: list[list[Position]] = []
    for before, (fell, _, after) in zip(befores, turns, strict=True):
        twin = twins[before.seat or 0]
        for die in DICE:
            if twin is None:
                rolls.append([before.play(die, move) for move in before.moves(die)])
            else:
                rolls.append([after if die == fell else before.play(die, twin.choose(before, die))])
    counts = np.array([len(roll) for roll in rolls])
    firsts = counts.cumsum() - counts
    # With the sign turned for the second seat, a higher value is always better for the roller.
    signs = np.array([-1 if before.seat else 1 for before in befores])
    values = _chances([after for roll in rolls for after in roll]) * signs.repeat(len(DICE)).repeat(counts)
    best, mean = np.maximum.reduceat(values, firsts), np.add.reduceat(values, firsts) / counts
    by_die = (_BEST_MOVE_WEIGHT * best + (1 - _BEST_MOVE_WEIGHT) * mean).reshape(-1, len(DICE))
    fallen = by_die[np.arange(len(turns)), [DICE.index(die) for die, _, _ in turns]]
    return round(float(((fallen - by_die.mean(axis=1)) * signs).sum()), 6)


def _chances(positions: list[Position]) -> np.ndarray:
    """For each position, roughly the chance that the first seat wins."""
    outlook = evaluator_for(positions[0].board).outlook(positions)
    turns = (outlook.turns + outlook.delays).astype(float)
    lead = turns[:, 1] - turns[:, 0] + 0.5 - outlook.order[:, 0]
    odds = lead / (_SPREAD_PER_ROOT_TURN * np.sqrt(turns.sum(axis=1).clip(1)))
    known = [position.places[0] == 0 if position.over else np.nan for position in positions]
    return np.where(np.isnan(known), (1 + np.tanh(odds / 2)) / 2, known)

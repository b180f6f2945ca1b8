"""The expert's move, and the main reason for it."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from speedmade_p2p.bots.expert import best_of, evaluator_for
from speedmade_p2p.events import Notice
from speedmade_p2p.rules import IllegalMove, Move, Outcome, Position

NOTICEABLE_TURNS = 0.05
"""A smaller difference between two moves is within the evaluation's error, and would print as 0.0."""

NEGLIGIBLE_TURNS = 0.001
"""A merit in which the best move is no further ahead than this is no reason for it."""


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    reason: Notice


class _Merits(NamedTuple):
    """The parts of a move's value, each in turns, where more is better for the roller."""

    earned_roll: float
    evictions: float
    safety: float
    threats: float
    pace: float


def hint(position: Position, die: int) -> Hint:
    """The best move for the roller. `IllegalMove` if the game is over."""
    moves = position.moves(die)
    if position.seat is None:
        raise IllegalMove("the game is over")
    if len(moves) == 1:
        return Hint(moves[0], Notice("It is the only move that you can make.", {}))
    (values,) = evaluator_for(position.board).move_values(position, [die])
    best = best_of(values)
    if position.describe(die, best).finished:
        return Hint(best, Notice("It parks your last cone.", {}))
    others = [move for move in moves if move != best]
    why = _why(position, die, best, others)
    margin = values[best] - max(values[move] for move in others)
    if margin < NOTICEABLE_TURNS:
        return Hint(best, Notice("{why} Another move is almost as good.", {"why": why}))
    return Hint(best, Notice("{why} That gains about {turns:.1f} turns.", {"why": why, "turns": margin}))


def _why(position: Position, die: int, best: Move, others: list[Move]) -> Notice:
    """Name the merit in which the best move is furthest ahead of the others."""
    ours, *theirs = _merits(position, [position.play(die, move) for move in (best, *others)])
    edge = _Merits._make(own - fmean(rest) for own, *rest in zip(ours, *theirs, strict=True))
    outcome, alternatives = position.describe(die, best), [position.describe(die, move) for move in others]
    main = max(*edge, NEGLIGIBLE_TURNS)
    if edge.earned_roll == main:
        return Notice("It stops on a booster, so you roll again.", {})
    if edge.evictions == main and any(step.evictions for step in outcome.steps):
        return Notice("It sends a rival back to a bay.", {})
    if edge.safety == main:
        return _safety(position, outcome, alternatives)
    if edge.threats == main:
        return Notice("It leaves you the best chances to send a rival back.", {})
    if len(outcome.steps) > 1 and any(other.spare > outcome.spare for other in alternatives):
        return Notice("It parks a cone and makes good use of the spare pips.", {})
    return Notice("It leaves your cones best placed for the rolls to come.", {})


def _safety(position: Position, outcome: Outcome, alternatives: list[Outcome]) -> Notice:
    # An obstacle just before its bay's rejoin point sends nobody back.
    obstacles = {point for bay in position.board.bays for point in bay.obstacles if point >= bay.rejoin}

    def exposes(move: Outcome) -> bool:
        return move.steps[-1].to in obstacles

    if not exposes(outcome) and any(step.origin in obstacles for step in outcome.steps):
        return Notice("It takes your cone off an obstacle, where a rival could send it back.", {})
    if not exposes(outcome) and any(map(exposes, alternatives)):
        return Notice("It does not stop on an obstacle, where a rival could send you back.", {})
    return Notice("It leaves your cones safest from the rivals.", {})


def _merits(before: Position, afters: list[Position]) -> list[_Merits]:
    outlook = evaluator_for(before.board).outlook(afters)
    rivals = [seat for seat in before.racing if seat != before.seat]
    return [
        _Merits(
            earned_roll=after.seat == before.seat,
            evictions=fmean(turns[rivals]),
            safety=-float(delays[before.seat]),
            threats=fmean(delays[rivals]),
            pace=-float(turns[before.seat]),
        )
        for after, turns, delays in zip(afters, outlook.turns, outlook.delays, strict=True)
    ]

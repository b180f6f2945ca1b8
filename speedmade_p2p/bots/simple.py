"""The bots that look no further than the move at hand."""

from random import Random

from speedmade_p2p.rules import HOME, PARKED, Board, Move, Place, Position

EARNED_ROLL_PIPS = 4.2
"""What a roll is worth on average, with the rolls that its sixes earn."""

EASY_ATTENTION = 0.2
"""The share of its moves that `easy` thinks about, set so that it only just beats random play."""


class RandomBot:
    """Plays any legal move, each as likely as another."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, position: Position, die: int) -> Move:
        return self._rng.choice(position.moves(die))


class EasyBot:
    """Plays as a beginner does: without a plan, but it never throws away spare pips that a cone can use."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._attentive = NormalBot(rng)

    def choose(self, position: Position, die: int) -> Move:
        if self._rng.random() < EASY_ATTENTION:
            return self._attentive.choose(position, die)
        moves = position.moves(die)
        cut_short = {move[:-1] for move in moves}
        return self._rng.choice([move for move in moves if move not in cut_short])


class NormalBot:
    """Counts pips: those that it moves, those that rivals lose to a bay, and those of an earned roll."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, position: Position, die: int) -> Move:
        moves = position.moves(die)
        if len(moves) == 1:
            return moves[0]
        return max(moves, key=lambda move: (_pips_won(position, die, move), self._rng.random()))


def progress(board: Board, place: Place) -> int:
    """How many of the track's pips lie behind a cone on `place`."""
    if isinstance(place, int):
        return place
    if place in (HOME, PARKED):
        return 0 if place == HOME else board.finish
    return next(bay.rejoin - 1 for bay in board.bays if bay.place == place)


def _pips_won(position: Position, die: int, move: Move) -> float:
    outcome = position.describe(die, move)
    set_back = sum(
        eviction.origin - progress(position.board, eviction.to)
        for step in outcome.steps
        for eviction in step.evictions
    )
    rivals = len(position.racing) - 1
    return set_back / rivals + EARNED_ROLL_PIPS * outcome.again - outcome.spare

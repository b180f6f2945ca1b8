"""The strongest bot. It imports its evaluation, and so numpy, when it first has a choice."""

from typing import TYPE_CHECKING

from speedmade_p2p.rules import Board, Move, Position

if TYPE_CHECKING:
    from speedmade_p2p.bots.evaluation import Evaluator


class ExpertBot:
    """Plays the move that leaves it furthest ahead, in turns. It is deterministic."""

    def choose(self, position: Position, die: int) -> Move:
        moves = position.moves(die)
        if len(moves) == 1:
            return moves[0]
        (values,) = evaluator_for(position.board).move_values(position, [die])
        return best_of(values)


def evaluator_for(board: Board) -> "Evaluator":
    from speedmade_p2p.bots.evaluation import shared_evaluator

    return shared_evaluator(board)


def best_of(values: dict[Move, float]) -> Move:
    return max(values, key=values.__getitem__)

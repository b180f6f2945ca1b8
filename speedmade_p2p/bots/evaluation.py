"""What a move is worth, in turns. The expert, the hints and the analysis all ask here.

A seat needs the turns of the exact one-player race, plus a delay: the turns that it will lose to
evictions, and by going out of its way to avoid or cause them. The network estimates the delay. A move's
value is the lead that it gives the roller, and close calls are settled by looking one roll further.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from speedmade_p2p.bots.features import HORIZON_PIPS, Features
from speedmade_p2p.bots.network import Network
from speedmade_p2p.bots.solo import ALL_PARKED, Codes, Floats, Solo
from speedmade_p2p.rules import CONES, DICE, Board, Move, Position

CLOSE_CALL_TURNS = 0.35
"""Looking ahead hardly ever makes up more than this, so moves that trail by more are not searched."""

TIE_BREAK_TURNS = 1e-5

RIVAL_SPREAD_TURNS = 2.0
"""A rival who needs this many turns more than another is e times less likely to be the one to beat."""


class Outlook(NamedTuple):
    """Arrays by position and seat: its turns alone, its delay, and how many seats roll before it."""

    turns: Floats
    delays: Floats
    order: Codes

    def lead(self, seat: Codes, racing: NDArray[np.bool_]) -> Floats:
        """How many turns sooner `seat` should finish than its rivals, of whom the foremost count most."""
        # Of two seats that need as many turns, the one that rolls first is ahead by part of a round.
        earlier = (racing[:, None, :] & (self.order[:, None, :] < self.order[:, :, None])).sum(axis=2)
        rounds = self.turns + self.delays + earlier / racing.sum(axis=1, keepdims=True)
        own = np.arange(rounds.shape[1]) == seat[:, None]
        rivals = racing & ~own
        margins = rounds - (rounds * own).sum(axis=1, keepdims=True)
        danger = (np.exp(-margins / RIVAL_SPREAD_TURNS) * rivals).sum(axis=1) / rivals.sum(axis=1)
        lead: Floats = -RIVAL_SPREAD_TURNS * np.log(danger)
        return lead


class Evaluator:
    """Values positions on one board. Each call takes many at once, all with the same number of seats."""

    def __init__(self, board: Board, network: Network, horizon_pips: float = HORIZON_PIPS) -> None:
        self.solo = Solo(board)
        self.features = Features(board, self.solo, horizon_pips)
        self._network = network

    def move_values(self, position: Position, dice: Sequence[int]) -> list[dict[Move, float]]:
        """For each die, the roller's lead after each legal move."""
        roller = _rollers([position])
        values: list[dict[Move, float]] = [{} for _ in dice]
        options = [
            (leads, move, position.play(die, move))
            for die, leads in zip(dice, values, strict=True)
            for move in position.moves(die)
        ]
        at_sight = self.outlook([after for *_, after in options]).lead(*roller)
        for (leads, move, _), lead in zip(options, at_sight.tolist(), strict=True):
            leads[move] = lead
        close = [(leads, move, after) for leads, move, after in options if _is_close(leads, move, after)]
        if close:
            _, replies = self.best_moves([after for *_, after in close])
            searched = replies.lead(*roller).reshape(-1, len(DICE)).mean(axis=1)
            for (leads, move, _), lead in zip(close, searched.tolist(), strict=True):
                leads[move] = lead
        for leads, move, after in options:
            # No error in a rival's delay may talk the roller out of taking a place.
            if position.seat not in after.racing:
                leads[move] = max(leads.values()) + TIE_BREAK_TURNS
        return values

    def best_moves(self, positions: Sequence[Position]) -> tuple[list[Position], Outlook]:
        """For each position and each die, the position after the roller's best move, without a search."""
        rolls = [[p.play(die, move) for move in p.moves(die)] for p in positions for die in DICE]
        afters = [after for roll in rolls for after in roll]
        counts = np.array([len(roll) for roll in rolls])
        roll_of = np.repeat(np.arange(len(rolls)), counts)
        outlook = self.outlook(afters)
        leads = outlook.lead(*(array[roll_of // len(DICE)] for array in _rollers(positions)))
        best = np.lexsort((-leads, roll_of))[counts.cumsum() - counts]
        return [afters[index] for index in best], Outlook._make(array[best] for array in outlook)

    def outlook(self, positions: Sequence[Position]) -> Outlook:
        cones, order = self.encode(positions)
        turns = self.solo.turns(cones[..., 0], cones[..., 1], cones[..., 2])
        delays = self._network.delays(*self.features.describe(cones))
        return Outlook(by_seat(turns, order), by_seat(delays, order), order)

    def encode(self, positions: Sequence[Position]) -> tuple[Codes, Codes]:
        """The cones of each position with the roller's first, and each seat's index in that order."""
        cones = self.solo.encode([own for position in positions for own in position.cones])
        cones = cones.reshape(len(positions), -1, CONES)
        seats = np.arange(cones.shape[1])
        rollers = np.array([_next_roller(position) for position in positions])[:, None]
        return by_seat(cones, (seats + rollers) % len(seats)), (seats - rollers) % len(seats)


def by_seat(array: np.ndarray, indices: Codes) -> np.ndarray:
    """Reorder the seats of each position."""
    reordered: np.ndarray = array[np.arange(len(array))[:, None], indices]
    return reordered


def _is_close(leads: dict[Move, float], move: Move, after: Position) -> bool:
    *_, second, best = -np.inf, *sorted(leads.values())
    return min(second, leads[move]) >= best - CLOSE_CALL_TURNS and not after.over


def _rollers(positions: Sequence[Position]) -> tuple[np.ndarray, np.ndarray]:
    """Each position's roller, and for each of its seats whether that still races."""
    racing = [[seat in p.racing for seat in range(len(p.cones))] for p in positions]
    return np.array([position.seat for position in positions]), np.array(racing)


def _next_roller(position: Position) -> int:
    """Who rolls; once the game is over, the seat after the one that parked last."""
    if position.seat is not None:
        return position.seat
    finishers = [seat for seat in position.places if position.cones[seat] == ALL_PARKED]
    return finishers[-1] + 1 if finishers else 0


_solving = threading.Lock()
_evaluators: WeakKeyDictionary[Board, Evaluator] = WeakKeyDictionary()


def shared_evaluator(board: Board) -> Evaluator:
    """The one evaluator of this board and its house rules. It takes up to 10 MB while the board lives."""
    with _solving:
        evaluator = _evaluators.get(board)
        if evaluator is None:
            evaluator = _evaluators[board] = Evaluator(board, Network.shipped())
        return evaluator

"""The one-player race, solved exactly: how many turns three cones need when no rival disturbs them.

Places are numbered in the order of their progress, so every move raises the sum of a seat's three
numbers. Working down from the highest sum, each position needs only values that are already known.
The largest board has two million positions, which is why moves are made here in arrays and not through
`Position`. The tests hold the two to the same answers.
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from speedmade_p2p.bots.simple import progress
from speedmade_p2p.rules import CONES, DICE, HOME, PARKED, Board, Cones, Place
from speedmade_p2p.rules.terms import ONE_SPARE, STOP_SHORT

Codes = NDArray[np.signedinteger[Any]]
"""Places, by their index in `Solo.places`. Solving keeps them in 16 bits, which halves its time."""
Floats = NDArray[np.float32]

ALL_PARKED = (PARKED,) * CONES

# For each of three sorted cones, the rear and the front one of the other two.
OTHER_REAR = [1, 0, 0]
OTHER_FRONT = [2, 2, 1]


class Solo:
    """A board's one-player solution. A turn includes the rolls that it earns."""

    def __init__(self, board: Board) -> None:
        unsorted: list[Place] = [HOME, *range(1, board.finish), *(bay.place for bay in board.bays), PARKED]
        # The sort is stable, so a bay follows the point that is level with it, and is not blocked by it.
        self.places = sorted(unsorted, key=lambda place: progress(board, place))
        self.code = {place: code for code, place in enumerate(self.places)}
        self.parked = self.code[PARKED]
        self.progress: Codes = np.array([progress(board, place) for place in self.places])
        self.is_point = np.array([isinstance(place, int) for place in self.places])
        self.is_booster = np.array([place in board.boosters for place in self.places])
        reached = self.progress + np.arange(len(DICE) + 1)[:, None]
        at_point = np.array([self.code.get(pips or HOME, self.parked) for pips in range(reached.max() + 1)])
        self.destination: Codes = at_point[reached].astype(np.int16)
        """By pips, then by place."""
        self._stop_short, self._one_spare = STOP_SHORT in board.rules, ONE_SPARE in board.rules
        self._spare = reached - board.finish
        codes = np.arange(self.parked + 2, dtype=np.int32)
        self._pairs_below = codes * (codes + 1) // 2
        self._triples_below = codes * (codes + 1) * (codes + 2) // 6
        self._turns = np.zeros(self._triples_below[-1], np.float32)
        self._solve()

    def encode(self, seats: Iterable[Cones]) -> Codes:
        """The codes of each seat's cones, the rearmost first. A seat that has left counts as parked."""
        places = chain.from_iterable([cones or ALL_PARKED for cones in seats])
        return np.sort(np.fromiter(map(self.code.__getitem__, places), np.intp).reshape(-1, CONES))

    def turns(self, cone: Codes, rear: Codes, front: Codes) -> Floats:
        """The turns that best play needs on average, counting the one that is about to be rolled.

        `rear` <= `front`, and `cone` is anywhere.
        """
        return self._turns.take(self._index(cone, rear, front))

    def _index(self, cone: Codes, rear: Codes, front: Codes) -> Codes:
        low, high = np.minimum(cone, rear), np.maximum(cone, front)
        middle = cone + (rear + front) - low - high
        index: Codes = self._triples_below.take(high) + self._pairs_below.take(middle) + low
        return index

    def _solve(self) -> None:
        middle, rear = np.array(np.tril_indices(self.parked + 1), np.int16)
        both = middle + rear
        dice = np.array(DICE, np.int16)[:, None]
        for total in reversed(range(CONES * self.parked)):
            front = total - both
            fits = (middle <= front) & (front <= self.parked)
            cones = np.stack([rear[fits], middle[fits], front[fits]])
            best = self._after_best_move(cones[:, None], dice, dice == max(DICE))
            self._turns[self._index(*cones)] = best.mean(axis=0)

    def _after_best_move(
        self, cones: Codes, pips: Codes, six: NDArray[np.bool_], last: bool = False
    ) -> Floats:
        """The turns left, this one included, once `pips` are rolled. The first axis holds the three cones.

        `last` is for spare pips under `one-spare`: only a cone on a point takes them, and passes none on.
        """
        rear, front = cones[OTHER_REAR], cones[OTHER_FRONT]
        to = self.destination.take(pips * len(self.places) + cones)
        furthest = np.where(rear == self.code[HOME], self.parked - 1, self.parked).astype(np.int16)
        for other in front, rear:
            in_the_way = self.is_point.take(other) & (other > cones)
            furthest = np.where(in_the_way, other, furthest)
            if self._stop_short:
                to = np.where(in_the_way, np.minimum(to, other), to)
        furthest[~self.is_point.take(cones) if last else cones == self.parked] = -1
        turn_ends = ~(six | self.is_booster.take(to))
        # Parking the last cone ends the turn, even with a six.
        turns: Floats = np.maximum(self.turns(to, rear, front) + turn_ends, 1)
        may_pass_on = (furthest == self.parked) & (rear < self.parked)
        parks = np.unravel_index(np.flatnonzero((to == self.parked) & may_pass_on), to.shape)
        if parks[0].size and not last:

            def of_those(array: NDArray[Any]) -> NDArray[Any]:
                return np.broadcast_to(array, to.shape)[parks]

            spare = self._spare[of_those(pips), of_those(cones)]
            left = np.stack([of_those(rear), of_those(front), to[parks]])
            passed_on = self._after_best_move(left, spare, of_those(six), last=self._one_spare)
            turns[parks] = np.minimum(turns[parks], np.where(spare > 0, passed_on, np.inf))
        best: Floats = np.where(to <= furthest, turns, np.inf).min(axis=0)
        return best

"""What the expert notices in a position, as numbers that mean the same on every board."""

import numpy as np

from speedmade_p2p.bots.solo import OTHER_FRONT, OTHER_REAR, Codes, Floats, Solo
from speedmade_p2p.rules import DICE, HOME, Board, Place

ROLL_PIPS = max(DICE)
SETBACK_PIPS_PER_TURN = 50
"""The setbacks of the obstacles ahead that cost a cone about one turn. It only sets a scale."""

HORIZON_PIPS = 50
"""Setbacks ahead count only up to this in play. The network's error grows with them, and on a long, dense
board it would drown the differences between moves."""


class Features:
    """Describes each seat by its cones' surroundings, and by what is at stake for them."""

    def __init__(self, board: Board, solo: Solo, horizon_pips: float) -> None:
        self._solo = solo
        bay_of: dict[Place, Place] = {point: bay.place for bay in board.bays for point in bay.obstacles}
        self._evicted = np.array([solo.code[bay_of.get(place, place)] for place in solo.places])
        setback = solo.progress - solo.progress[self._evicted]
        ahead = solo.progress[None, :] - solo.progress[:, None]
        setbacks_ahead = np.minimum((ahead > 0) @ setback, horizon_pips)
        self._danger = _table(setbacks_ahead / SETBACK_PIPS_PER_TURN, setbacks_ahead > 0)
        self._place = _place_table(solo, setback / ROLL_PIPS, setbacks_ahead / ROLL_PIPS, ahead)
        self._pair = _pair_table(solo, setback / ROLL_PIPS, ahead)

    def describe(self, cones: Codes) -> tuple[Floats, Floats]:
        """The inputs and the stakes of each seat, from cones by position and by seat, the roller first."""
        seats = np.arange(cones.shape[1])
        rivals = (cones[..., 0] < self._solo.parked).sum(axis=1, keepdims=True) - 1
        company = np.empty((*cones.shape[:2], 2), np.float32)
        company[..., 0], company[..., 1] = 1 / np.maximum(rivals, 1), seats == 0
        stakes = self._stakes(cones)
        places = self._place.take(cones, axis=0)
        return _joined(places, self._neighbours(cones), company, np.tanh(stakes)), stakes

    def _stakes(self, cones: Codes) -> Floats:
        """For each cone: the turns that an eviction would cost now, the setbacks that lie ahead, and whether
        any does. Only obstacles that a rival has yet to cross count, so a plain race has no delay at all."""
        solo, rear, front = self._solo, cones[..., OTHER_REAR], cones[..., OTHER_FRONT]
        own = np.eye(cones.shape[1], dtype=bool)
        last_rival = np.where(own, solo.parked, cones[:, None, :, 0]).min(axis=2, keepdims=True)
        loss = solo.turns(self._evicted[cones], rear, front) - solo.turns(cones, rear, front)
        return _joined(loss * (last_rival < cones), self._danger.take(np.maximum(cones, last_rival), axis=0))

    def _neighbours(self, cones: Codes) -> Floats:
        """Each cone's pair features, summed over its own colour, earlier rivals and later rivals."""
        positions, seats, _ = cones.shape
        # The axes: the cone seen, the position, the seat that sees, the seat seen, the cone that sees.
        pairs = cones[:, :, None, :] * len(self._place) + cones.transpose(2, 0, 1)[:, :, None, :, None]
        seen = self._pair.take(pairs, axis=0).max(axis=0).reshape(positions, seats, seats, -1)
        order = np.arange(seats)[:, None]
        groups = np.stack([order == order.T, order > order.T, order < order.T], axis=1)
        neighbours: Floats = groups.astype(np.float32) @ seen
        return neighbours


def _place_table(solo: Solo, setback: Floats, setbacks_ahead: Floats, ahead: Codes) -> Floats:
    """The features of each place: what kind it is, and what lies ahead of it."""
    to_go = solo.progress[solo.parked] - solo.progress
    near, further = _within(ahead, 1, 6), _within(ahead, 7, 12)
    boosters = solo.is_booster.astype(np.float32)
    return _table(
        np.arange(len(solo.places)) == solo.code[HOME],
        solo.is_point,
        to_go == 0,
        np.exp(-to_go / 8),
        np.exp(-to_go / 40),
        setback > 0,
        setback,
        *setback[solo.destination[1:]],
        further @ setback / 2,
        np.log1p(setbacks_ahead) / 2,
        near @ boosters / 2,
        further @ boosters / 2,
    )


def _pair_table(solo: Solo, setback: Floats, ahead: Codes) -> Floats:
    """The features of each pair of places: how a cone on the first threatens or fears one on the second."""
    reach = _reach(solo, ahead)
    threat = reach.T * setback[:, None]
    table = _table(
        reach.T,
        threat,
        threat[solo.destination[1:]].mean(axis=0) * 3,
        _within(ahead, -12, -7),
        _within(ahead, -24, -13),
        (ahead < 0) * np.exp(ahead / 40),
        (ahead == 0) & ~np.eye(len(ahead), dtype=bool),
        reach,
        reach * setback,
        (ahead > 0) * np.exp(-ahead / 20),
    )
    table[solo.parked] = table[:, solo.parked] = 0
    return table.reshape(-1, table.shape[-1])


def _reach(solo: Solo, ahead: Codes) -> Floats:
    """For each two places, the chance that a lone cone gets from the first to the second in one turn."""
    reach = np.zeros(ahead.shape, np.float32)
    for origin in reversed(range(solo.parked)):
        for die in DICE:
            to = solo.destination[die, origin]
            again = die == max(DICE) or solo.is_booster[to]
            reach[origin] += (_within(ahead[origin], 1, die) + again * reach[to]) / len(DICE)
    return reach


def _within(pips: Codes, low: int, high: int) -> Floats:
    return ((low <= pips) & (pips <= high)).astype(np.float32)


def _table(*columns: np.ndarray) -> Floats:
    return np.stack(columns, axis=-1).astype(np.float32)


def _joined(*parts: Floats) -> Floats:
    """One row for each position and seat."""
    return np.concatenate([part.reshape(*part.shape[:2], -1) for part in parts], axis=-1)

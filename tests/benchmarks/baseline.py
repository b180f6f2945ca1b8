"""The yardstick for the expert: the exact one-player race, and a look at the next roll's evictions."""

from functools import lru_cache, partial

from speedmade_p2p.bots.solo import Solo
from speedmade_p2p.rules import DICE, Position


def turns_left(solo, cones):
    return float(solo.turns(*solo.encode([cones])[0]))


@lru_cache(1)
def turns_left_on(board):
    return lru_cache(30_000)(partial(turns_left, Solo(board)))


class Baseline:
    """Picks the least of: its expected turns, less one for an earned roll, less the rivals' mean, plus
    the chance of an eviction times the turns that it would cost."""

    def __init__(self, rng=None):
        """A league hands every bot a source of chance. This one needs none."""

    def choose(self, position, die):
        moves = position.moves(die)
        if len(moves) == 1:
            return moves[0]
        turns_left = turns_left_on(position.board)
        return min(moves, key=lambda move: _cost(turns_left, position, position.play(die, move)))


def _cost(turns_left, before, after):
    seat, cones = before.seat, after.cones
    rivals = [cones[rival] for rival in before.racing if rival != seat]
    cost = turns_left(cones[seat]) - sum(map(turns_left, rivals)) / len(rivals)
    if after.seat == seat:
        return cost - 1
    for bay in before.board.bays:
        for point in set(bay.obstacles).intersection(cones[seat]):
            evicted = tuple(bay.place if place == point else place for place in cones[seat])
            cost += _eviction_chance(after, seat, point) * (turns_left(evicted) - turns_left(cones[seat]))
    return cost


def _eviction_chance(position, seat, point):
    """The chance that some rival's next roll allows a move that clears `point`."""
    safe = 1
    for rival in set(position.racing) - {seat}:
        turn = Position(position.board, position.cones, rival, position.places)
        hits = sum(
            any(point not in turn.play(die, move).cones[seat] for move in turn.moves(die)) for die in DICE
        )
        safe *= 1 - hits / len(DICE)
    return 1 - safe

"""Cheap stand-ins for the rules and for Ed25519, which most seeds use so that they last milliseconds."""

from hashlib import blake2b
from typing import NamedTuple

from speedmade_p2p.log import referee as real
from speedmade_protocol.crypto import Verifier


class Dash(NamedTuple):
    """A race of one cone each. Like the real one it has a choice of moves, extra rolls and three places."""

    order: tuple[int, ...]
    to_go: dict[int, int]
    roller: int | None
    places: tuple[int, ...] = ()

    @property
    def racing(self):
        return () if self.roller is None else tuple(self.to_go)

    def after(self, die, move):
        if move not in moves(self, die):
            return None
        left = self.to_go[self.roller] - move[0]
        if left <= 0:
            return self._replace(places=(*self.places, self.roller)).without([self.roller])
        return self._replace(to_go=self.to_go | {self.roller: left})._passed_on(again=die == 6)

    def without(self, seats):
        to_go = {seat: left for seat, left in self.to_go.items() if seat not in seats}
        return self._replace(to_go=to_go)._passed_on(again=self.roller in to_go)

    def _passed_on(self, again):
        if len(self.to_go) < 2 or len(self.places) == 3:
            return self._replace(roller=None, places=(*self.places, *self.to_go)[:3])
        at = self.order.index(self.roller) + (not again)
        return self._replace(roller=next(seat for seat in (self.order * 2)[at:] if seat in self.to_go))


def dash(table, order):
    """The referee of a Dash, whose board is its length."""
    return Dash(order, dict.fromkeys(sorted(order), table.board), order[0])


def moves(standing, die):
    if isinstance(standing, real.Standing):
        return standing.position.moves(die)
    return (die,), (die + 1,)


class ToyKey:
    """Anyone could sign under this key. The dishonest seats sign only under their own."""

    def __init__(self, secret):
        self.key = secret

    def sign(self, payload):
        return blake2b(payload, key=self.key).digest()


class ToyVerifier(Verifier):
    def check(self, key, payload, signature):
        return signature == ToyKey(key).sign(payload)

"""How one seat's cones move along a board (R2, R4, R6, R7 and the house rules), each case worked out once.

A seat's cones, its hand, are one number with two bits for each place, which count the cones there. So moving
is adding, and one `&` finds a cone that is in the way. Rivals never make a move illegal, so the legal moves
follow from the hand and the die alone.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from speedmade_p2p.rules.terms import (
    CONES,
    DICE,
    HOME,
    ONE_SPARE,
    PARKED,
    SIX,
    STOP_SHORT,
    Cones,
    Move,
    Place,
)

MAX_REMEMBERED = 30_000
"""Entries in each cache. That holds every hand of `garden`, in 13 MB. The largest board has two million."""

# Below its counts a hand sums up a fixed arbitrary number for each cone's place. Dictionaries go by the
# low bits of a key, which would otherwise be zero in nearly every hand.
_SCATTER_BITS = 30

Hand = int
NO_CONES: Hand = 0

Options = tuple[tuple[Move, ...], ...]
"""A hand's legal moves, indexed by the die."""

Effect = tuple[int, int, bool]
"""What a move adds to the hand, the bits of the obstacles that it clears, and whether it earns a roll."""


@dataclass(frozen=True, slots=True)
class Stride:
    """One cone's move from a place by some pips, without regard to other cones."""

    move: Move
    path: range
    to: Place
    spare: int
    blockers: tuple[Place, ...]
    """The places on which an own cone makes it illegal: points passed over, and home if it parks (R4)."""
    blocker_bits: int
    change: int
    """What it adds to the hand."""


class Track:
    """Works out and remembers a board's moves. Threads may share one: at worst they repeat some work."""

    def __init__(
        self,
        finish: int,
        boosters: frozenset[int],
        rejoins: Mapping[str, int],
        bay_of: Mapping[int, str],
        rules: Collection[str],
    ) -> None:
        self.finish = finish
        self.boosters = boosters
        self.bay_of = bay_of
        self._stop_short, self._one_spare = STOP_SHORT in rules, ONE_SPARE in rules
        self._first_point: dict[Place, int] = {point: point + 1 for point in range(finish - 1, 0, -1)}
        self._first_point.update(sorted(rejoins.items(), key=lambda bay: -bay[1]))
        self._first_point[HOME] = 1
        self.places: tuple[Place, ...] = (*self._first_point, PARKED)
        """Every place of the board, in the order in which cones are listed."""
        ones = {place: 1 << _SCATTER_BITS + 2 * index for index, place in enumerate(self.places)}
        scatter = Random(0).randrange
        self._bits = {place: 0b11 * one for place, one in ones.items()}
        self._cone = {place: one + scatter(2**_SCATTER_BITS // CONES) for place, one in ones.items()}
        self._sent_back: dict[Place, int] = {
            point: self._cone[bay] - self._cone[point] for point, bay in bay_of.items()
        }
        self.all_parked = self.hand([PARKED] * CONES)
        self.known_options: dict[Hand, Options] = {}
        self.known_effects: list[dict[Move | tuple[Hand, Move], Effect]] = [{} for _ in range(SIX + 1)]
        """By die, then by move. Under `stop-short` an effect depends on the hand, which joins the key."""
        self._known_cones: dict[Hand, Cones] = {}
        self._known_strides: dict[Place, dict[int, Stride]] = {}

    def hand(self, cones: Iterable[Place]) -> Hand:
        return sum([self._cone[place] for place in cones])

    def cones(self, hand: Hand) -> Cones:
        cones = self._known_cones.get(hand)
        if cones is None:
            cones, rest = (), hand
            while rest:
                place = self._last_place(rest)
                cones, rest = (place, *cones), rest - self._cone[place]
            _make_room(self._known_cones)
            self._known_cones[hand] = cones
        return cones

    def origins(self, hand: Hand) -> list[Place]:
        """The places that a cone could leave, each once, from the back."""
        origins, rest = [], hand & ~self._bits[PARKED]
        while rest >> _SCATTER_BITS:
            origins.append(place := self._last_place(rest))
            rest &= ~self._bits[place]
        return origins

    def strides(self, origin: Place) -> dict[int, Stride]:
        """A cone's way from `origin` for each number of pips."""
        if origin not in self._known_strides:
            self._known_strides[origin] = {pips: self._stride(origin, pips) for pips in DICE}
        return self._known_strides[origin]

    def stride(self, hand: Hand, origin: Place, pips: int) -> Stride:
        """The way that a cone of this hand takes. Under `stop-short` it ends on the first own cone."""
        strides = self.strides(origin)
        if self._stop_short:
            for counted, point in enumerate(strides[pips].path[:-1], 1):
                if hand & self._bits[point]:
                    return strides[counted]
        return strides[pips]

    def options(self, hand: Hand) -> Options:
        if known := self.known_options.get(hand):
            return known
        by_origin = [self.strides(origin) for origin in self.origins(hand)]
        by_die: list[tuple[Move, ...]] = [()]
        for die in DICE:
            moves: tuple[Move, ...] = ()
            for strides in by_origin:
                stride = strides[die]
                if hand & stride.blocker_bits:
                    stride = self.stride(hand, stride.move[0], die) if self._stop_short else stride
                    if hand & stride.blocker_bits:
                        continue
                moves += (stride.move,)
                if stride.spare:
                    onward = self.options(hand + stride.change)[stride.spare]
                    if self._one_spare:
                        onward = tuple([rest for rest in onward if len(rest) == 1 and type(rest[0]) is int])
                    moves += tuple([stride.move + rest for rest in onward])
            # Most dice allow the same moves, and one copy of them will do.
            by_die.append(by_die[-1] if by_die[-1] == moves else moves)
        _make_room(self.known_options)
        options = self.known_options[hand] = tuple(by_die)
        return options

    def effect(self, hand: Hand, die: int, move: Move) -> Effect:
        """What a legal move of this hand does."""
        key = (hand, move) if self._stop_short else move
        if known := self.known_effects[die].get(key):
            return known
        change, cleared, pips = 0, 0, die
        for origin in move:
            stride = self.stride(hand + change, origin, pips)
            change += stride.change
            cleared |= sum([self._bits[point] for point in stride.path if point in self.bay_of])
            pips = stride.spare
        _make_room(self.known_effects[die])
        effect = self.known_effects[die][key] = (change, cleared, die == SIX or stride.to in self.boosters)
        return effect

    def evict(self, hand: Hand, cleared: int) -> Hand:
        """The hand after its cones on the `cleared` obstacles went to their bays."""
        while hit := hand & cleared:
            hand += self._sent_back[self._last_place(hit)]
        return hand

    def _stride(self, origin: Place, pips: int) -> Stride:
        first = self._first_point[origin]
        path = range(first, min(first + pips, self.finish + 1))
        to = PARKED if path[-1] == self.finish else path[-1]
        blockers = (*path[:-1], HOME) if to == PARKED else tuple(path[:-1])
        blocker_bits = sum([self._bits[place] for place in blockers])
        change = self._cone[to] - self._cone[origin]
        return Stride((origin,), path, to, pips - len(path), blockers, blocker_bits, change)

    def _last_place(self, hand: Hand) -> Place:
        return self.places[(hand.bit_length() - 1 - _SCATTER_BITS) // 2]


def _make_room(known: dict[Any, Any]) -> None:
    if len(known) >= MAX_REMEMBERED:
        known.clear()

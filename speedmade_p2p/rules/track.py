"""How one seat's cones move along a board (R2, R4, R6, R7), remembered so that it is worked out once.

Rivals never make a move illegal, so the legal moves follow from the die and a seat's own cones, its hand.
A hand links to the hands that it can become, so playing a known move costs a few look-ups.

Two kinds of number stand for sets. A tally counts the cones on each place in two bits. An obstacle mask has
one bit for each obstacle point.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from speedmade_p2p.rules.terms import CONES, HOME, PARKED, SIX, Cones, Move, Place

MAX_HANDS = 30_000
"""Holds every hand of `garden`, in about 30 MB. The largest board has two million, so there we start anew."""

ALL_PARKED = (PARKED,) * CONES

Effect = tuple[int, bool]
"""The mask of the obstacles that a move clears, and whether it earns a roll."""

Options = tuple[tuple[Move, ...], tuple["Hand", ...], tuple[Effect, ...]]
"""For one hand and die: the legal moves, and for each the next hand and the effect."""


class Hand:
    """One seat's cones, and by die the options that are known so far."""

    __slots__ = ("cones", "exposed", "finished", "options", "origins", "tally")

    def __init__(self, cones: Cones, tally: int, exposed: int) -> None:
        self.cones = cones
        self.tally = tally
        self.exposed = exposed
        """The mask of the obstacles that the cones stand on."""
        self.finished = cones == ALL_PARKED
        self.origins = tuple([place for place in dict.fromkeys(reversed(cones)) if place != PARKED])
        """The places that a cone could leave, each once, from the back."""
        self.options: list[Options | None] = [None] * (SIX + 1)


class Stride(NamedTuple):
    """One cone's way from a place by some pips, wherever the other cones are."""

    move: Move
    path: range
    to: Place
    spare: int
    forbidden: int
    """The bits of a tally for the places where an own cone forbids it."""
    change: int
    """What it adds to a tally."""
    effect: Effect


class Track:
    """A board as the cones meet it. Threads may share one: a race only makes them work a hand out twice."""

    def __init__(
        self, finish: int, boosters: frozenset[int], rejoins: Mapping[str, int], bay_of: Mapping[int, str]
    ) -> None:
        self.finish = finish
        self.boosters = boosters
        self.bay_of = bay_of
        self._first_point: dict[Place, int] = {point: point + 1 for point in range(finish - 1, 0, -1)}
        self._first_point.update(sorted(rejoins.items(), key=lambda bay: -bay[1]))
        self._first_point[HOME] = 1
        self.places: tuple[Place, ...] = (*self._first_point, PARKED)
        """Every place of the board, in the order in which cones are listed."""
        self._weight = {place: 1 << 2 * index for index, place in enumerate(self.places)}
        self._obstacle_bit: dict[Place, int] = {point: 1 << index for index, point in enumerate(bay_of)}
        self._strides: list[dict[Place, Stride]] = [{} for _ in range(SIX + 1)]
        self._hands: dict[int, Hand] = {}
        self._evicted: dict[tuple[Hand, int], Hand] = {}
        self._shared_moves: dict[tuple[Move, ...], tuple[Move, ...]] = {}
        self._shared_effects: dict[tuple[Effect, ...], tuple[Effect, ...]] = {}

    def hand(self, places: Iterable[Place]) -> Hand:
        tally = sum(map(self._weight.__getitem__, places))
        return self._hands.get(tally) or self._new_hand(tally)

    def stride(self, origin: Place, pips: int) -> Stride:
        if known := self._strides[pips].get(origin):
            return known
        first = self._first_point[origin]
        path = range(first, min(first + pips, self.finish + 1))
        to = PARKED if path[-1] == self.finish else path[-1]
        stride = self._strides[pips][origin] = Stride(
            move=(origin,),
            path=path,
            to=to,
            spare=pips - len(path),
            forbidden=sum(0b11 * self._weight[place] for place in forbidden_places(path, to)),
            change=self._weight[to] - self._weight[origin],
            effect=(self._mask(path), pips == SIX or to in self.boosters),
        )
        return stride

    def learn(self, hand: Hand, pips: int) -> Options:
        """Work out a hand's options for a die or for spare pips, and remember them."""
        moves, hands, effects = [], [], []
        tally, strides = hand.tally, self._strides[pips]
        for origin in hand.origins:
            move, _, _, spare, forbidden, change, effect = strides.get(origin) or self.stride(origin, pips)
            if tally & forbidden:
                continue
            after = self._hands.get(tally + change) or self._new_hand(tally + change)
            moves.append(move)
            hands.append(after)
            effects.append(effect)
            if spare:
                onward = after.options[spare] or self.learn(after, spare)
                for rest, final, (cleared, again) in zip(*onward, strict=True):
                    moves.append(move + rest)
                    hands.append(final)
                    effects.append((effect[0] | cleared, effect[1] or again))
        all_moves, all_effects = tuple(moves), tuple(effects)
        # Many hands have the same moves or effects. Keeping one copy saves a third of the memory.
        options = hand.options[pips] = (
            self._shared_moves.setdefault(all_moves, all_moves),
            tuple(hands),
            self._shared_effects.setdefault(all_effects, all_effects),
        )
        return options

    def evict(self, hand: Hand, cleared: int) -> Hand:
        """The hand after its cones on the `cleared` obstacles went to their bays."""
        key = (hand, hand.exposed & cleared)
        if (after := self._evicted.get(key)) is None:
            sent: dict[Place, str] = {
                point: self.bay_of[point]
                for point in hand.cones
                if isinstance(point, int) and self._obstacle_bit.get(point, 0) & cleared
            }
            after = self._evicted[key] = self.hand(map(sent.get, hand.cones, hand.cones))
        return after

    def _new_hand(self, tally: int) -> Hand:
        if len(self._hands) >= MAX_HANDS:
            self._forget()
        cones: Cones = ()
        rest = tally
        while rest:
            last = self.places[(rest.bit_length() - 1) // 2]
            cones = (last, *cones)
            rest -= self._weight[last]
        hand = self._hands[tally] = Hand(cones, tally, self._mask(cones))
        return hand

    def _mask(self, places: Iterable[Place]) -> int:
        mask = 0
        for place in places:
            mask |= self._obstacle_bit.get(place, 0)
        return mask

    def _forget(self) -> None:
        hands = list(self._hands.values())
        self._hands, self._evicted, self._shared_moves, self._shared_effects = {}, {}, {}, {}
        # A position that is still in use would keep every hand alive through these links.
        for hand in hands:
            hand.options = [None] * (SIX + 1)


def forbidden_places(path: range, to: Place) -> tuple[Place, ...]:
    """Where an own cone forbids a way: on a point that it passes over, or at home if it parks (R4)."""
    return (*path[:-1], HOME) if to == PARKED else tuple(path[:-1])

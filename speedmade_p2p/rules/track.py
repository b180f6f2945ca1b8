"""How one seat's cones move along a board (R2, R4, R7), remembered so that it is worked out once.

Rivals never make a move illegal, so the legal moves follow from a seat's own cones, its hand, and the
die. A hand links to the hands that it can become, and sets of obstacle points are bit masks, so playing a
known move costs a few look-ups.
"""

from collections.abc import Iterable, Iterator, Mapping

from speedmade_p2p.rules.terms import CONES, HOME, PARKED, SIX, Cones, Move, Place

MAX_HANDS = 30_000
"""Holds every hand of `garden`, in about 30 MB. The largest board has two million, so there we start anew."""

ALL_PARKED = (PARKED,) * CONES

Effect = tuple[int, bool, bool]
"""The obstacle points that a move clears, whether it earns a roll, and whether it parks the last cone."""

Options = tuple[tuple[Move, ...], tuple["Hand", ...], tuple[Effect, ...]]
"""For one hand and die: the legal moves, and for each the next hand and the effect."""


class Hand:
    """One seat's cones, the obstacle points that they stand on, and by die the options known so far."""

    __slots__ = ("cones", "exposed", "options")

    def __init__(self, cones: Cones, exposed: int) -> None:
        self.cones = cones
        self.exposed = exposed
        self.options: list[Options | None] = [None] * (SIX + 1)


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
        self.rank = {place: rank for rank, place in enumerate([*self._first_point, PARKED])}
        """Every place of the board, in the order in which cones are listed."""
        self._hands: dict[Cones, Hand] = {}
        self._moves: dict[Move, Move] = {}
        self._effects: dict[Effect, Effect] = {}

    def path(self, origin: Place, pips: int) -> range:
        """The points that a cone counts."""
        first = self._first_point[origin]
        return range(first, min(first + pips, self.finish + 1))

    def blocker(self, cones: Cones, path: range) -> Place | None:
        """The own cone that forbids counting `path`, if one does (R4)."""
        for point in path[:-1]:
            if point in cones:
                return point
        return HOME if path[-1] == self.finish and HOME in cones else None

    def origins(self, cones: Cones) -> list[Place]:
        """The places that a cone could leave, each once, from the back."""
        return [place for place in dict.fromkeys(reversed(cones)) if place != PARKED]

    def hand(self, places: Iterable[Place]) -> Hand:
        cones = tuple(sorted(places, key=self.rank.__getitem__))
        hand = self._hands.get(cones)
        if hand is None:
            if len(self._hands) >= MAX_HANDS:
                self._forget()
            hand = self._hands[cones] = Hand(cones, self._obstacles_among(cones))
        return hand

    def learn(self, hand: Hand, die: int) -> Options:
        """Work out a hand's options for a die, and remember them."""
        moves, hands, effects = [], [], []
        for move, cones, cleared, boosted in self._walk(hand.cones, die):
            finished = cones == ALL_PARKED
            effect = (cleared, (boosted or die == SIX) and not finished, finished)
            # Thousands of hands have the same few moves and effects: keep one copy of each.
            moves.append(self._moves.setdefault(move, move))
            effects.append(self._effects.setdefault(effect, effect))
            hands.append(self.hand(cones))
        options = hand.options[die] = (tuple(moves), tuple(hands), tuple(effects))
        return options

    def evict(self, hands: list[Hand], cleared: int) -> list[Hand]:
        """The hands after their cones on the `cleared` points went to their bays (R6)."""

        def sent(place: Place) -> Place:
            return self.bay_of[place] if isinstance(place, int) and cleared >> place & 1 else place

        return [self.hand(map(sent, hand.cones)) if hand.exposed & cleared else hand for hand in hands]

    def _walk(self, cones: Cones, pips: int) -> Iterator[tuple[Move, Cones, int, bool]]:
        """Each way to use `pips`: the move, the cones after it, the points cleared, and a booster reached."""
        for origin in self.origins(cones):
            path = self.path(origin, pips)
            if self.blocker(cones, path) is not None:
                continue
            index = cones.index(origin)
            to = PARKED if path[-1] == self.finish else path[-1]
            after = (*cones[:index], *cones[index + 1 :], to)
            cleared = self._obstacles_among(path)
            yield (origin,), after, cleared, to in self.boosters
            if spare := pips - len(path):
                for rest, final, also_cleared, boosted in self._walk(after, spare):
                    yield (origin, *rest), final, cleared | also_cleared, boosted

    def _obstacles_among(self, places: Iterable[Place]) -> int:
        mask = 0
        for place in places:
            if isinstance(place, int) and place in self.bay_of:
                mask |= 1 << place
        return mask

    def _forget(self) -> None:
        hands, self._hands, self._moves, self._effects = self._hands, {}, {}, {}
        # A position that is still in use would keep every hand alive through these links.
        for hand in list(hands.values()):
            hand.options = [None] * (SIX + 1)

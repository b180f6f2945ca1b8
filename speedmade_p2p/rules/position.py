"""A moment of a game: where the cones are, who rolls, and who has a place (R1, R3, R5, R6, R8)."""

from collections.abc import Iterable, Sequence
from typing import final

from speedmade_p2p.rules.board import Board
from speedmade_p2p.rules.board_file import BoardLike, load_board
from speedmade_p2p.rules.errors import IllegalMove, MalformedMove, quoted
from speedmade_p2p.rules.outcome import Blocked, Eviction, Outcome, Step
from speedmade_p2p.rules.terms import (
    CONES,
    HOME,
    MAX_SEATS,
    MIN_SEATS,
    PARKED,
    PODIUM,
    SIX,
    Cones,
    Move,
    Place,
)
from speedmade_p2p.rules.track import NO_CONES, Hand, Options, Track

_new = object.__new__


class _Racers:
    """Who races and who has a place. It seldom changes, so positions share it. It decides the end (R8)."""

    __slots__ = ("board", "following", "places", "racing", "track")

    def __init__(self, board: Board, racing: tuple[int, ...], places: tuple[int, ...]) -> None:
        if len(racing) < MIN_SEATS or len(places) >= PODIUM:
            racing, places = (), (places + racing)[:PODIUM]
        self.board = board
        self.track = board._track
        self.racing = racing
        self.places = places
        self.following = dict(zip(racing, racing[1:] + racing[:1], strict=True))
        """For each racer, the one who rolls next."""

    def without(self, seats: tuple[int, ...], placed: tuple[int, ...] = ()) -> "_Racers":
        racing = tuple(seat for seat in self.racing if seat not in seats)
        return _Racers(self.board, racing, self.places + placed)


@final
class Position:
    """An immutable, hashable position. Every way to make one is checked."""

    __slots__ = ("_hands", "_options", "_racers", "_seat")
    _hands: list[Hand]
    _options: Options
    _seat: int | None
    _racers: _Racers

    def __new__(
        cls,
        board: BoardLike,
        cones: Iterable[Iterable[Place]],
        seat: int | None = 0,
        places: int | Iterable[int] | None = None,
    ) -> "Position":
        """Set up a position, or raise `ValueError` if no game could reach it.

        `cones` has three places for each seat in any order, or none for a seat that has left. `places` is
        needed only to say in which order several seats finished. `seat` is ignored once the game is over.
        """
        board = load_board(board)
        hands = [_checked_hand(board._track, tuple(own)) for own in cones]
        if not MIN_SEATS <= len(hands) <= MAX_SEATS:
            raise ValueError(f"a game has {MIN_SEATS} to {MAX_SEATS} seats, not {len(hands)}")
        finishers = tuple(index for index, hand in enumerate(hands) if hand == board._track.all_parked)
        racing = tuple(index for index, hand in enumerate(hands) if board._track.origins(hand))
        given = finishers if places is None else _seats(places)
        order = given[: len(finishers)]
        racers = _Racers(board, racing, order)
        if (
            any(type(index) is not int for index in given)
            or tuple(sorted(order)) != finishers
            or len(order) > PODIUM
            or given not in (order, racers.places)
        ):
            raise ValueError(f"the places {quoted(given)} do not fit these cones")
        if racers.racing and (type(seat) is not int or seat not in racing):
            raise ValueError(f"seat {quoted(seat)} is not racing, so it cannot be the one to roll")
        return _position(racers, hands, seat)

    @classmethod
    def start(cls, board: BoardLike, seats: int, head_starts: Sequence[int] = ()) -> "Position":
        """Seat 0 rolls. `head_starts` has a point for each seat's cones, with 0 for at home, or is empty."""
        board = load_board(board)
        if type(seats) is not int or not MIN_SEATS <= seats <= MAX_SEATS:
            raise ValueError(f"a game has {MIN_SEATS} to {MAX_SEATS} seats, not {quoted(seats)}")
        if not isinstance(head_starts, Sequence) or len(head_starts) not in (0, seats):
            raise ValueError(
                f"head starts are one point for each of {seats} seats, not {quoted(head_starts)}"
            )
        hands = [board._track.hand((HOME,) * CONES)] * seats
        for seat, point in enumerate(head_starts):
            board.check_head_start(point)
            hands[seat] = board._track.hand((point or HOME,) * CONES)
        return _position(_Racers(board, tuple(range(seats)), ()), hands, 0)

    @property
    def board(self) -> Board:
        return self._racers.board

    @property
    def cones(self) -> tuple[Cones, ...]:
        """For each seat its three cones, or none once it has been removed."""
        return tuple(map(self._racers.track.cones, self._hands))

    @property
    def seat(self) -> int | None:
        """Who rolls; None once the game is over."""
        return self._seat

    @property
    def racing(self) -> tuple[int, ...]:
        """The seats that still take turns; none once the game is over."""
        return self._racers.racing

    @property
    def places(self) -> tuple[int, ...]:
        """The seats that have won a place, the winner first."""
        return self._racers.places

    @property
    def over(self) -> bool:
        return self._seat is None

    def moves(self, die: int) -> tuple[Move, ...]:
        """Every legal move, the rearmost cone's first. There is always one, until the game is over."""
        if type(die) is int and die > 0 and die <= SIX:
            return self._options[die]
        raise _no_die(die)

    def play(self, die: int, move: Sequence[Place]) -> "Position":
        """The position after a move, or `MalformedMove` or `IllegalMove`."""
        # Every playout and search spends its time here, so the usual path calls none of our functions.
        if not (type(die) is int and die > 0 and die <= SIX):
            raise _no_die(die)
        seat = self._seat
        if seat is None:
            raise IllegalMove("the game is over")
        for legal in self._options[die]:
            # Only the very object that `moves` gave skips the type check: (True,) and (1.0,) equal (1,).
            if legal is move:
                break
        else:
            legal = _checked_move(self._options[die], die, move)
        racers = self._racers
        track = racers.track
        hands = self._hands.copy()
        change, cleared, again = track.known_effects[die].get(legal) or track.effect(hands[seat], die, legal)
        own = hands[seat] + change
        if cleared:
            for hand in hands:
                if hand & cleared:
                    hands[hands.index(hand)] = track.evict(hand, cleared)
        hands[seat] = own
        if own == track.all_parked:
            racers = racers.without((seat,), placed=(seat,))
            return _position(racers, hands, self._racers.following[seat])
        if not again:
            seat = racers.following[seat]
            own = hands[seat]
        after = _new(Position)
        after._racers = racers
        after._hands = hands
        after._seat = seat
        after._options = track.known_options.get(own) or track.options(own)
        return after

    def remove(self, seats: int | Iterable[int]) -> "Position":
        """The position after racing seats resigned or were voted out. Any other seat raises `IllegalMove`."""
        leaving = _seats(seats)
        for seat in leaving:
            if type(seat) is not int or seat not in self.racing:
                raise IllegalMove(f"seat {quoted(seat)} is not racing, so it cannot be removed")
        if (turn := self._seat) is None:
            return self
        racers = self._racers.without(leaving)
        hands = [NO_CONES if seat in leaving else hand for seat, hand in enumerate(self._hands)]
        roller = min(racers.racing, key=lambda seat: (seat < turn, seat), default=None)
        return _position(racers, hands, roller)

    def describe(self, die: int, move: Sequence[Place]) -> Outcome:
        """What a move does, cone by cone. It is checked as in `play`."""
        after = self.play(die, move)
        track = self._racers.track
        rivals = [(seat, place) for seat, own in enumerate(self.cones) if seat != self._seat for place in own]
        steps, pips, hand = [], die, self._hands[self._seat or 0]
        for origin in move:
            stride = track.stride(hand, origin, pips)
            path, pips, hand = stride.path, pips - len(stride.path), hand + stride.change
            evictions = tuple(
                Eviction(seat, point, track.bay_of[point])
                for point in path
                if point in track.bay_of
                for seat, place in rivals
                if place == point
            )
            if evictions:
                rivals = [(seat, place) for seat, place in rivals if place not in path]
            short = pips > stride.spare
            steps.append(Step(origin, stride.to, tuple(path), evictions, stride.to in track.boosters, short))
        return Outcome(tuple(steps), after._seat == self._seat, pips, self._seat not in after.racing)

    def blocked(self, die: int) -> tuple[Blocked, ...]:
        """The roller's cones that may not move by `die`, each with the own cone that is the reason."""
        if not self.moves(die) or self._seat is None:
            return ()
        track, hand = self._racers.track, self._hands[self._seat]
        blocked = []
        for origin in track.origins(hand):
            blockers = track.stride(hand, origin, die).blockers
            if by := [place for place in blockers if place in track.cones(hand)]:
                blocked.append(Blocked(origin, by[0]))
        return tuple(blocked)

    def _arguments(self) -> tuple[Board, tuple[Cones, ...], int | None, tuple[int, ...]]:
        return self.board, self.cones, self._seat, self.places

    def __eq__(self, other: object) -> bool:
        return self._arguments() == other._arguments() if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash((*self._hands, self._seat))

    def __reduce__(self) -> tuple[object, ...]:
        return Position, self._arguments()

    def __repr__(self) -> str:
        return f"<Position on {self.board.name}: cones={self.cones}, seat={self._seat}, places={self.places}>"


def _position(racers: _Racers, hands: list[Hand], seat: int | None) -> Position:
    position = _new(Position)
    position._racers, position._hands = racers, hands
    position._seat = seat = seat if racers.racing else None
    position._options = racers.track.options(NO_CONES if seat is None else hands[seat])
    return position


def _seats(seats: int | Iterable[int]) -> tuple[int, ...]:
    return tuple(seats) if isinstance(seats, Iterable) else (seats,)


def _checked_hand(track: Track, cones: Cones) -> Hand:
    if len(cones) not in (0, CONES) or not all(type(c) in (int, str) and c in track.places for c in cones):
        raise ValueError(f"{quoted(cones)} are not {CONES} places on this board")
    if HOME in cones and PARKED in cones:
        raise ValueError("no cone can be parked while one of its colour is at home")
    return track.hand(cones)


def _checked_move(moves: tuple[Move, ...], die: int, move: object) -> Move:
    if not (
        isinstance(move, tuple | list)
        and 0 < len(move) <= CONES
        and all(type(place) in (int, str) for place in move)
    ):
        raise MalformedMove(f"a move is a list of 1 to {CONES} places, not {quoted(move)}")
    if tuple(move) not in moves:
        raise IllegalMove(f"{quoted(list(move))} is not a legal move with a {die}")
    return tuple(move)


def _no_die(die: object) -> MalformedMove:
    return MalformedMove(f"a die shows 1 to {SIX}, not {quoted(die)}")

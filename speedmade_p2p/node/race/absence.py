"""Tells who is awaited and whose time is running out, and asks the people here whether to go on."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence

from speedmade_p2p.events import Absence, Away, Event, TimeLeft, VoteWanted, Waiting
from speedmade_p2p.log.narrator import players_of, seat_of, seats_of
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_protocol import vote
from speedmade_protocol.clocks import Clocks
from speedmade_protocol.limits import DEBT_SECONDS
from speedmade_protocol.seat import Seat

ASK_AFTER_SECONDS = 15.0
"""Long enough for a laptop to wake or a node to be started again, so that nobody is asked for nothing."""

REMIND_SECONDS = 5.0
COUNT_DOWN_SECONDS = 60


class Absences(Clocks[LocalSeat]):
    """A node's `Clocks`, told as events. Where its seats differ in a setting, the shortest time counts."""

    def __init__(
        self, seats: Sequence[LocalSeat], emit: Callable[[Event], None], return_seconds: float
    ) -> None:
        settings = [local.store.settings for local in seats]
        clock_seconds = _shortest(each.clock_seconds for each in settings)
        super().__init__(
            seats, clock_seconds, _shortest(each.grace_seconds for each in settings), return_seconds
        )
        self.stalled = False
        """Seats are awaited, and those that are here are too few to go on without them."""
        self._emit = emit
        self._told: tuple[object, ...] = ((), (), (), ())
        self._asked: tuple[tuple[int, ...], bool] = (), False
        self._remind_at, self._wished_at = 0.0, math.inf
        self._time_left: dict[str, int] = {}
        self._away = Away(())

    def update(self, seat: Seat, now: float) -> None:
        super().update(seat, now)
        self._tell_awaited(seat, now)
        self._tell_time_left()
        self._tell_away(seat)

    def _tell_awaited(self, seat: Seat, now: float) -> None:
        link, awaited = seat.held, self.awaited
        undecided = [local for local in self.voters if not self.votes[local.row] >= awaited.keys()]
        here: dict[int, Collection[int]] = {
            local.row: local.seat.wishes for local in self._players if local.seat
        }
        wishes = {**seat.voter.wishes, **here} if awaited else {}
        resigned = seat.pool.resigns_on(link)
        stay = vote.going(link, [*awaited, *resigned])
        wishing = [row for row in stay if awaited.keys() <= set(wishes.get(row, ()))] if awaited else []
        # Bots' clocks run out a moment apart, and such a moment is no missing vote.
        self._wished_at = min(self._wished_at, now) if wishing else math.inf
        missing = [row for row in stay if row not in wishing] if now >= self._wished_at + DEBT_SECONDS else []
        state = tuple(awaited), tuple(wishing), tuple(sorted(self.idle)), tuple(missing)
        if state == self._told and not (awaited and now >= self._remind_at):
            return
        self._told, self._remind_at = state, now + REMIND_SECONDS
        players = players_of(link)
        absences = tuple(
            Absence(seat_of(link, row), players[seat_of(link, row)].name, seconds, idle=row in self.idle)
            for row, seconds in awaited.items()
        )
        self.stalled = bool(awaited) and (seat.journal.in_doubt or not vote.enough_stay(link, stay, resigned))
        can_vote = bool(awaited and self.votes.keys() & stay) and not self.stalled

        def names(rows: Iterable[int]) -> tuple[str, ...]:
            return tuple(players[number].name for number in seats_of(link, rows))

        self._emit(Waiting(absences, can_vote, names(wishing), names(() if self.stalled else missing)))
        overdue = all(row in self.idle or seconds >= ASK_AFTER_SECONDS for row, seconds in awaited.items())
        if tuple(awaited) != self._asked[0]:
            self._asked = (), False
        # Another's yes is worth asking once more for, however often it is given and taken back.
        question = tuple(awaited), bool(wishing)
        if can_vote and undecided and (wishing or overdue) and self._asked < question:
            self._asked = question
            self._emit(VoteWanted(absences, tuple(local.who for local in undecided if local.who)))

    def _tell_time_left(self) -> None:
        before, self._time_left = self._time_left, {}
        for local in self._players:
            if local.who and local.seat and local.row in self.owing:
                seconds = _seconds_left(local.seat)
                if seconds is not None and seconds <= COUNT_DOWN_SECONDS:
                    self._time_left[local.who] = seconds
            if local.who and self._time_left.get(local.who) != before.get(local.who):
                self._emit(TimeLeft(local.who, self._time_left.get(local.who)))

    def _tell_away(self, seat: Seat) -> None:
        link, presence = seat.held, seat.presence
        rows = presence.peers_away.intersection(link.racing, presence.neighbours()) - self.votes.keys()
        if (away := Away(seats_of(link, rows))) != self._away:
            self._away = away
            self._emit(away)


def _seconds_left(seat: Seat) -> int | None:
    """Until a majority's clocks have run out for this seat, by their own word. None if none could vote."""
    link, resigned, given = seat.best, seat.pool.resigns_on(seat.best), seat.presence.given_seconds
    others = vote.going(link, [seat.number, *resigned])
    strictest = sorted(given.keys() & others & set(seat.presence.neighbours()), key=given.__getitem__)
    for count, row in enumerate(strictest, 1):
        if vote.enough_stay(link, strictest[:count], resigned):
            return given[row]
    return None


def _shortest(seconds: Iterable[float | None]) -> float | None:
    return min((each for each in seconds if each is not None), default=None)

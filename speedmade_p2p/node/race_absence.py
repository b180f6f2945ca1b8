"""Who is awaited, for how long, and whom this node's seats therefore wish out."""

from collections.abc import Callable, Collection, Sequence

from speedmade_p2p.events import Absence, Event, VoteWanted, Waiting
from speedmade_p2p.node.race_seat import LocalSeat
from speedmade_p2p.story import players_of, seats_of
from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.limits import ABSENT_SECONDS
from speedmade_protocol.seat import Seat

ASK_AFTER_SECONDS = 15.0
"""Long enough for a laptop to wake or a node to be started again, so that nobody is asked for nothing."""

REMIND_SECONDS = 5.0


class Absences:
    """A `patient` node starts a seat's grace only once it has seen that seat."""

    def __init__(self, seats: Sequence[LocalSeat], emit: Callable[[Event], None], patient: bool) -> None:
        self._seats, self._emit, self._patient = seats, emit, patient
        self._here = {local.row for local in seats}
        self._seen: set[int] = set()
        self._heard_at: dict[int, float] = {}
        self._voted_out: set[int] = set()
        self._told: tuple[object, ...] = ((), ())
        self._asked: tuple[object, ...] = ()
        self._remind_at = 0.0

    def vote_out(self, rows: Collection[int]) -> None:
        """The answer of the people here."""
        self._voted_out = set(rows)

    def update(self, seat: Seat, link: Link, now: float) -> None:
        absent = self._seconds_absent(seat, link, now)
        self._voted_out &= absent.keys()
        person_decides = any(local.person and not local.automatic for local in self._seats)
        for local in self._seats:
            if local.seat:
                overdue = () if person_decides else self._overdue(absent, local.grace_seconds)
                local.seat.wish(self._voted_out.union(overdue))
        self._tell(seat, link, absent, now, person_decides)

    def _seconds_absent(self, seat: Seat, link: Link, now: float) -> dict[int, float]:
        absent = {}
        resigned = seat.pool.resigns_on(link)
        for row in link.racing:
            if row in self._here or row in resigned:
                continue
            if seat.presence.is_present(row):
                self._seen.add(row)
                self._heard_at[row] = now - ABSENT_SECONDS
            elif (seconds := now - self._heard_at.setdefault(row, now)) >= ABSENT_SECONDS:
                absent[row] = seconds
        return absent

    def _overdue(self, absent: dict[int, float], grace_seconds: float) -> list[int]:
        counted = (row for row in absent if row in self._seen or not self._patient)
        return [row for row in counted if absent[row] >= grace_seconds]

    def _tell(
        self, seat: Seat, link: Link, absent: dict[int, float], now: float, person_decides: bool
    ) -> None:
        wishing = [
            row
            for row, pulse in sorted(seat.presence.pulses.items())
            if row in link.racing
            and row not in self._here
            and seat.presence.is_present(row)
            and absent.keys() & pulse.wishes
        ]
        state = tuple(absent), tuple(wishing)
        if state == self._told and not (absent and now >= self._remind_at):
            return
        self._told, self._remind_at = state, now + REMIND_SECONDS
        players = players_of(link)
        absences = tuple(
            Absence(number, players[number].name, seconds)
            for row, seconds in absent.items()
            for number in seats_of(link, [row])
        )
        resigned = seat.pool.resigns_on(link)
        stay = vote.going(link, [*absent, *resigned])
        can_vote = bool(absent and self._here.intersection(stay)) and vote.enough_stay(link, stay, resigned)
        self._emit(
            Waiting(absences, can_vote, tuple(players[number].name for number in seats_of(link, wishing)))
        )
        if not absent:
            self._asked = ()
        elif can_vote and person_decides and not self._voted_out >= absent.keys():
            question = tuple(absent), bool(wishing)
            if question != self._asked and (wishing or min(absent.values()) >= ASK_AFTER_SECONDS):
                self._asked = question
                self._emit(VoteWanted(absences))

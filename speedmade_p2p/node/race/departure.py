"""When a node may stop running a game, and what it still owes the other seats by then."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from speedmade_p2p.events import Event, MayLeave, Notice
from speedmade_p2p.node.race.absence import ASK_AFTER_SECONDS, Absences
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_p2p.numbering import RowNumber
from speedmade_p2p.text import N_, printable
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import ABSENT_SECONDS, PULSE_SECONDS
from speedmade_protocol.messages import Want, decode_message
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head

LINGER_SECONDS = 10.0
"""After the end, for a seat that signed the last entry but has not said that it holds it."""

RETURN_SECONDS = 30.0
"""For people at another computer to type `resume`, when this one has only news to hand them."""

HAND_OVER_SECONDS = 3.0
"""On leaving, for the others to take a Resign or a finisher's last Turn."""

HOST_ROW = RowNumber(0)
END_ARRIVED = N_("The end of game {game} has now reached {names}.")

# A peer that we have heard needs this long to hear us too.
_ANSWER_SECONDS = 2 * PULSE_SECONDS


class Departure:
    """Decides when a `Race` stops."""

    def __init__(
        self,
        seats: Sequence[LocalSeat],
        others: Collection[RowNumber],
        absences: Absences,
        emit: Callable[[Event], None],
    ) -> None:
        self.lacking = set(others)
        """The rows of other nodes that may lack the end."""
        self.serve_seconds: float | None = None
        """Set for a game that was over already: how long to offer its end."""
        self.serves_all = False
        """Offer it to those who were out before the last entry too."""
        self.gives_up_alone = False
        """Stop if no other seat is reached within the grace."""
        self.table_has_moved_on = False
        """The host has opened the lobby for another game."""
        self.gave_up = self.never_began = self.has_served = False
        self.in_reach = False
        """A seat that lacks the end can be reached."""
        self.awaited: set[RowNumber] = set()
        """Those of `lacking` for which it stays."""
        self.pressing = False
        """A seat that lacks the end believes that it races."""
        self.is_deserted = self.is_stuck = False
        """The game cannot go on: for want of seats that this run has never seen, or for any reason."""
        self._seats, self._others, self._absences, self._emit = seats, others, absences, emit
        self.table = seats[0].table
        self._leave_at: float | None = None
        self._end: Head | None = None
        self._over_at = self._needed_at = 0.0
        self._without_table: set[RowNumber] = set()
        self._told: set[str] = set()

    def leave(self, now: float) -> None:
        self._leave_at = self._leave_at or now + HAND_OVER_SECONDS

    @property
    def has_reached_anyone(self) -> bool:
        return not self._others or any(row in self._absences.seen for row in self._others)

    @property
    def is_stranded(self) -> bool:
        """For a node that races no more: whether it stops without having asked to, or having resigned."""
        return self._leave_at is None and not all(map(_has_resigned, self._seats))

    @property
    def may_come_back(self) -> bool:
        """For such a node: whether it holds what the racers need, or has only just lost them."""
        return self._has_last_word() or (self.is_stranded and self.has_reached_anyone)

    def _has_last_word(self) -> bool:
        """Whether a seat here has made the newest entry, and no other node is known to hold it."""
        seats = [local.seat for local in self._seats if local.seat]
        heads = [seat.held.head.number for seat in seats]
        heard = [pulse for seat in seats for pulse in seat.presence.pulses.values()]
        held = max((pulse.head.number for pulse in heard if pulse.seat in self._others), default=-1)
        return any(held < seat.journal.anchor.number == max(heads) for seat in seats)

    # Before the signed Table is here.

    def hear_without_table(self, peer: RowNumber, data: bytes) -> None:
        with suppress(Fault):
            if decode_message(self.table.game, data) == Want(Head(0, self.table.game), ()):
                self._without_table.add(peer)

    def awaits_table(self, now: float) -> bool:
        """The host stores the Table before anyone else gets it, so a game that it lacks never began."""
        hosting = HOST_ROW not in self._others
        unplayed = not any(local.store.journal for local in self._seats)
        if not (self._without_table.issuperset(self._others) if hosting else HOST_ROW in self._without_table):
            self._needed_at = now
        known = now >= self._needed_at + _ANSWER_SECONDS or (hosting and now >= RETURN_SECONDS)
        self.never_began = unplayed and (known or self.table_has_moved_on)
        if now >= ABSENT_SECONDS:
            self.is_deserted = self.is_stuck = True
            telling = N_("This game never began. Waiting a little to tell {names} so.")
            asking = N_(
                "Waiting for {names} to come back with `speedmade resume`, and send the log of this game"
                " or say that it never began."
            )
            self._tell(telling if hosting and unplayed else asking, self._others)
        return self._leave_at is None and not self.never_began

    # During the game.

    def update(self, seat: Seat) -> None:
        absences, racing = self._absences, seat.held.racing
        unseen = absences.absent.keys() - absences.seen
        self.is_deserted = bool(unseen) and (absences.stalled or not self.has_reached_anyone)
        # Nobody wishes out a seat that has not been seen since the pause.
        self.is_stuck = absences.stalled or (absences.patient and HOST_ROW in unseen)
        here, elsewhere = (
            [it for it in self._seats if it.row in racing],
            set(self._others).intersection(racing),
        )
        if absences.seconds_alone and any(map(_has_resigned, here)):
            self._tell(
                N_("Your resignation has reached nobody yet. Waiting to hand it to {names}."), elsewhere
            )
        elif absences.seconds_alone and not here and self._has_last_word():
            self._tell(N_("Your last move has reached nobody yet. Waiting to hand it to {names}."), elsewhere)
        elif self._seats[0].who and not here:
            all_know = all(map(seat.presence.is_present, racing)) and self._has_handed_over(seat)
            if all_know and MayLeave.__name__ not in self._told:
                self._told.add(MayLeave.__name__)
                self._emit(MayLeave())

    def is_leaving(self, seat: Seat, now: float) -> bool:
        if self._leave_at is not None:
            return now >= self._leave_at or self._has_handed_over(seat)
        seconds = self._absences.seconds_alone
        if not seconds or any(seconds < local.grace_seconds for local in self._seats):
            return False
        self.gave_up = self.gives_up_alone and not self.has_reached_anyone
        return self.gave_up or (seconds >= ASK_AFTER_SECONDS and self._is_out(seat))

    def _is_out(self, seat: Seat) -> bool:
        """Whether no seat here races, or holds a Turn that the racers may still need."""
        racing = [local for local in self._seats if local.row in seat.held.racing]
        return all(map(_has_resigned, racing)) if racing else not self._has_last_word()

    def _has_handed_over(self, seat: Seat) -> bool:
        """Whether all racers within reach hold what our seats did last, if those race no more."""
        link = seat.held
        reached = [row for row in link.racing if row != seat.number and seat.presence.is_present(row)]
        for local in self._seats:
            if local.row in link.racing:
                if local.resigning and (reached or len(self._seats) > 1):
                    return False
            elif local.seat:
                last = min(local.seat.journal.anchor.number + local.resigning, link.number)
                if any(seat.presence.pulses[row].head.number < last for row in reached):
                    return False
        return True

    # After the end.

    def lingers(self, seat: Seat, now: float) -> bool:
        """Whether to stay for the seats that lack the end."""
        link, presence, serving = seat.held, seat.presence, self.serve_seconds is not None
        if self._end != link.head:
            self._end, self._over_at, self._needed_at = link.head, now, now
            self.lacking = self.lacking - _in_no_need(link)
        served = {RowNumber(row) for row, pulse in presence.pulses.items() if pulse.head == link.head}
        if serving and (news := served & self.lacking):
            self.has_served = True
            self._emit(self.notice(END_ARRIVED, news))
        self.lacking = self.lacking - served
        self.in_reach = any(presence.is_present(row) for row in self._others if row not in served) or any(
            local.seat is None or local.seat.held.head != link.head for local in self._seats
        )
        last_racers = self.lacking.intersection(statement.seat for statement in link.statements)
        self.awaited, self.pressing = self.lacking if self.serves_all else last_racers, bool(last_racers)
        self.is_deserted = self.is_stuck = False
        if self._leave_at is not None:
            return self.in_reach and now < self._leave_at
        if self.serve_seconds is None:
            return (self.in_reach or self.pressing) and now < self._over_at + LINGER_SECONDS
        if self.in_reach or self.awaited:
            self._needed_at = now
        deadline = self._over_at + self.serve_seconds + LINGER_SECONDS * self.in_reach
        return now < min(deadline, self._needed_at + _ANSWER_SECONDS)

    def notice(self, template: str, rows: Iterable[RowNumber], **values: object) -> Notice:
        """A sentence about this `game`, and the `names` of these rows."""
        names = ", ".join(printable(self.table.rows[row].name) for row in sorted(rows))
        return Notice(template, {"names": names, "game": self.table.game.hex()[:8], **values})

    def _tell(self, template: str, rows: Iterable[RowNumber]) -> None:
        if template not in self._told:
            self._told.add(template)
            self._emit(self.notice(template, rows))


def _has_resigned(local: LocalSeat) -> bool:
    return local.seat is not None and local.seat.journal.resigned


def _in_no_need(end: Link) -> set[RowNumber]:
    """The rows that nobody owes the end: those that resigned, and the one that made the last Turn."""
    regroups = (link.entry for link in end.since() if isinstance(link.entry, Regroup))
    rows = {RowNumber(resign.seat) for regroup in regroups for resign in regroup.attempt.resigns}
    return rows | {RowNumber(end.entry.turn.seat)} if isinstance(end.entry, TurnEntry) else rows

"""When a node stops running a game, and what it says while it cannot go on."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from speedmade_p2p.events import Event, MayLeave, Notice
from speedmade_p2p.node.race.absence import ASK_AFTER_SECONDS, Absences
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_p2p.text import N_, printable
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import ABSENT_SECONDS, CLOCK_SECONDS, PULSE_SECONDS, TOP_UP_SECONDS
from speedmade_protocol.messages import Want, decode_message
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head
from speedmade_protocol.table import Table

RETURN_SECONDS = 30.0
"""For people at another computer to type `resume`, when this one has only news to hand them."""

HAND_OVER_SECONDS = 3.0
"""On leaving, for the others to take a Resign or a finisher's last Turn."""

ANSWER_SECONDS = 2 * PULSE_SECONDS
"""For a peer that we have heard to hear us too."""

VOTE_SECONDS = CLOCK_SECONDS + TOP_UP_SECONDS
"""For a seat that is out of time to be put out. Another may first use up its clock by ignoring the vote."""

HOST_ROW = 0


class Departure:
    """Decides when a `Race` stops before its game is over."""

    def __init__(
        self,
        seats: Sequence[LocalSeat],
        others: Collection[int],
        absences: Absences,
        emit: Callable[[Event], None],
    ) -> None:
        self.may_give_up = False
        """Stop if the game cannot go on and no person plays here, as a series does."""
        self.table_has_moved_on = False
        """The host has opened the lobby for another game."""
        self.gave_up = self.never_began = False
        self.is_stuck = False
        """The game cannot go on, or its host has not been seen."""
        self.is_done = False
        """This node has left for good: it needs nothing more of the game, nor the racers anything of it."""
        self.leave_at = math.inf
        self._seats, self._others, self._absences, self._emit = seats, set(others), absences, emit
        self._overdue_at = math.inf
        self._unsure_at = 0.0
        self._without_table: set[int] = set()
        self._told: set[str] = set()

    def leave(self, now: float) -> None:
        self.leave_at = min(self.leave_at, now + HAND_OVER_SECONDS)

    @property
    def is_deserted(self) -> bool:
        """Whether the game waits for seats that this run has never reached."""
        unseen = self._others - self._absences.seen
        return bool(unseen) and (self.is_stuck or unseen == self._others)

    # Before the signed Table is here.

    def hear_without_table(self, peer: int, data: bytes) -> None:
        game = self._seats[0].table.game
        with suppress(Fault):
            if decode_message(game, data) == Want(Head(0, game), ()):
                self._without_table.add(peer)

    def awaits_table(self, now: float) -> bool:
        """The host stores the Table before anyone else gets it, so a game that it lacks never began."""
        hosting = HOST_ROW not in self._others
        unplayed = not any(local.store.journal for local in self._seats)
        if not self._without_table.issuperset(self._others if hosting else [HOST_ROW]):
            self._unsure_at = now
        known = now >= self._unsure_at + ANSWER_SECONDS or (hosting and now >= RETURN_SECONDS)
        self.never_began = unplayed and (known or self.table_has_moved_on)
        if now >= ABSENT_SECONDS:
            self.is_stuck = True
            telling = N_("This game never began. Waiting a little to tell {names} so.")
            asking = N_(
                "Waiting for {names} to come back with `speedmade resume`, and send the log of this game"
                " or say that it never began."
            )
            self._tell(telling if hosting and unplayed else asking, self._others)
        self.gave_up = self._is_unattended() and now >= CLOCK_SECONDS
        return self.leave_at == math.inf and not (self.never_began or self.gave_up)

    # During the game.

    def update(self, seat: Seat, now: float) -> None:
        absences = self._absences
        self.is_stuck = absences.stalled or HOST_ROW in absences.absent.keys() - absences.seen
        overdue = any(map(absences.has_had_its_time, absences.awaited))
        self._overdue_at = min(self._overdue_at, now) if overdue else math.inf
        hopeless = now >= self._overdue_at + (0 if absences.stalled else VOTE_SECONDS)
        self.gave_up = self._is_unattended() and hopeless and now >= ASK_AFTER_SECONDS
        self._explain(seat, now)

    def is_leaving(self, seat: Seat, now: float) -> bool:
        if self.leave_at < math.inf:
            leaving = now >= self.leave_at or self._has_handed_over(seat)
        else:
            leaving = self.gave_up or (self._is_alone(seat, ASK_AFTER_SECONDS) and self._has_waited(seat))
        if leaving and not (self._racing(seat) or self._has_last_word()):
            # One that was left alone still wants the end.
            self.is_done = not self._is_alone(seat) or all(map(_has_resigned, self._seats))
        return leaving

    def _explain(self, seat: Seat, now: float) -> None:
        here, elsewhere = self._racing(seat), self._others.intersection(seat.held.racing)
        if now >= ABSENT_SECONDS and (silent := seat.yet_to_remind):
            template = N_(
                "This seat's files were copied or restored, so it may have forgotten what it signed."
                " It plays on once it has heard from {names}."
            )
            self._tell(template, self._others.intersection(silent) or silent)
        if not self._is_alone(seat):
            all_know = all(map(seat.presence.is_present, seat.held.racing)) and self._has_handed_over(seat)
            if self._seats[0].who and not here and all_know and MayLeave.__name__ not in self._told:
                self._told.add(MayLeave.__name__)
                self._emit(MayLeave())
        elif any(map(_has_resigned, here)):
            self._tell(
                N_("Your resignation has reached nobody yet. Waiting to hand it to {names}."), elsewhere
            )
        elif not here and self._has_last_word():
            self._tell(N_("Your last move has reached nobody yet. Waiting to hand it to {names}."), elsewhere)
        elif self._is_alone(seat, ASK_AFTER_SECONDS) and not self._others & self._absences.seen:
            template = N_(
                "No other player has been reached yet. They come back with `speedmade resume`."
                " If they have finished without you, `speedmade resume {game}` on their computer"
                " sends you the end."
            )
            self._tell(template, ())

    def _is_unattended(self) -> bool:
        return self.may_give_up and all(local.automatic for local in self._seats)

    def _racing(self, seat: Seat) -> list[LocalSeat]:
        return [local for local in self._seats if local.row in seat.held.racing]

    def _is_alone(self, seat: Seat, seconds: float = 0.0) -> bool:
        """Whether every racer of another node has been absent for so long."""
        absent = self._absences.absent
        if not absent or min(absent.values()) < seconds:
            return False
        return (
            absent.keys()
            == self._others.intersection(seat.held.racing) - seat.pool.resigns_on(seat.held).keys()
        )

    def _has_waited(self, seat: Seat) -> bool:
        """Whether the absent have had their time, and no seat here races or holds a Turn that they need."""
        racing = self._racing(seat)
        is_out = all(map(_has_resigned, racing)) if racing else not self._has_last_word()
        return is_out and all(map(self._absences.has_had_its_time, self._absences.absent))

    def _has_last_word(self) -> bool:
        """Whether a seat here has made the newest entry, and no other node is known to hold it."""
        seats = [local.seat for local in self._seats if local.seat]
        heads = [seat.held.head.number for seat in seats]
        heard = [pulse for seat in seats for pulse in seat.presence.pulses.values()]
        held = max((pulse.head.number for pulse in heard if pulse.seat in self._others), default=-1)
        return any(held < seat.journal.anchor.number == max(heads) for seat in seats)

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

    def _tell(self, template: str, rows: Iterable[int]) -> None:
        if template not in self._told:
            self._told.add(template)
            self._emit(notice(template, self._seats[0].table, rows))


def notice(template: str, table: Table, rows: Iterable[int], **values: object) -> Notice:
    """A sentence about this `game`, and the `names` of these rows."""
    names = ", ".join(printable(table.rows[row].name) for row in sorted(rows))
    return Notice(template, {"names": names, "game": table.game.hex()[:8], **values})


def _has_resigned(local: LocalSeat) -> bool:
    return local.seat is not None and local.seat.journal.resigned

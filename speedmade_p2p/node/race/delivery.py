"""After the end: which seats still lack it, and for how long a node stays for them."""

from collections.abc import Callable, Collection, Sequence

from speedmade_p2p.events import Event
from speedmade_p2p.node.race.departure import ANSWER_SECONDS, notice
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_p2p.text import N_
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.seat import Seat

LINGER_SECONDS = 10.0
"""After the end, for a seat that raced to the last but has not said that it holds that."""

END_ARRIVED = N_("The end of game {game} has now reached {names}.")


class Delivery:
    """Keeps a `Race` running once its game is over."""

    def __init__(
        self, seats: Sequence[LocalSeat], others: Collection[int], emit: Callable[[Event], None]
    ) -> None:
        self.lacking = set(others)
        """The rows of other nodes that may lack the end."""
        self.asking: Collection[int] = ()
        """Rows that lack it even if the log says otherwise, as after their folder was restored."""
        self.last_racers: set[int] = set()
        """Those of them that signed the last entry, and so believe that the game is still on."""
        self.in_reach = False
        """A seat that lacks the end can be reached."""
        self.offer_seconds: float | None = None
        """Set for a game that was over already: how long to wait for all who lack its end."""
        self._seats, self._others, self._emit = seats, others, emit
        self._end: Link | None = None
        self._over_at = self._needed_at = 0.0

    def goes_on(self, seat: Seat, now: float) -> bool:
        link, presence = seat.held, seat.presence
        if self._end is None or self._end.head != link.head:
            self._end, self._over_at, self._needed_at = link, now, now
            self.lacking = (self.lacking - _in_no_need(link)).union(self.asking)
        served = {row for row, pulse in presence.pulses.items() if pulse.head == link.head}
        if self.offer_seconds is not None and (news := served & self.lacking):
            self._emit(notice(END_ARRIVED, link.table, news))
        self.lacking -= served
        self.last_racers = self.lacking.intersection(statement.seat for statement in link.statements)
        self.in_reach = any(presence.is_present(row) for row in self._others if row not in served) or any(
            local.seat is None or local.seat.held.head != link.head for local in self._seats
        )
        if self.offer_seconds is None:
            return (self.in_reach or bool(self.last_racers)) and now < self._over_at + LINGER_SECONDS
        if self.in_reach or self.lacking:
            self._needed_at = now
        deadline = self._over_at + self.offer_seconds + LINGER_SECONDS * self.in_reach
        return now < min(deadline, self._needed_at + ANSWER_SECONDS)


def _in_no_need(end: Link) -> set[int]:
    """The rows that nobody owes the end: those that resigned, and the one that made the last Turn."""
    regroups = (link.entry for link in end.since() if isinstance(link.entry, Regroup))
    rows = {resign.seat for regroup in regroups for resign in regroup.attempt.resigns}
    return rows | {end.entry.turn.seat} if isinstance(end.entry, TurnEntry) else rows

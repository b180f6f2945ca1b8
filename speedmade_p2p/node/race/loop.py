"""Runs this node's seats from a signed Table to the end of the game."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from speedmade_p2p.actions import Action, Forget, Leave, Play, Resign, Roll, SetAutopilot, SetAway, VoteOut
from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import AutopilotChanged, Ended, Event, Waiting
from speedmade_p2p.log.narrator import row_of
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.tasks import from_any_thread, now
from speedmade_p2p.node.race.absence import Absences
from speedmade_p2p.node.race.delivery import Delivery
from speedmade_p2p.node.race.departure import Departure
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.live_narrator import LiveNarrator
from speedmade_p2p.node.race.local_seat import LocalSeat, Seats
from speedmade_p2p.node.race.peers import Peers
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.seat import Seat
from speedmade_protocol.table import RowNumber

ACTIONS = Roll, Play, SetAutopilot, SetAway, VoteOut, Resign, Leave
"""What `Race.do` takes, besides a `Forget` that was offered."""

CHORE_SECONDS = PULSE_SECONDS / 2

LONGEST_TICK_SECONDS = 1.0
"""A longer gap means that this computer slept. It does not count, or all others would seem long absent."""


class Race:
    """One game on this node.

    `entry` is the Table if it has just been signed, and is then stored at once. `other_logs` are copies to
    catch up from. `return_seconds` are those of its `Clocks`. Its `departure` decides when it stops before
    the end, and its `delivery` when it does after. The caller closes the seats and engines.
    """

    def __init__(
        self,
        seats: Seats,
        emit: Callable[[Event], None],
        engines: Engines,
        discovery: Discovery | None = None,
        *,
        entry: TableEntry | None = None,
        other_logs: Sequence[Sequence[bytes]] = (),
        return_seconds: float = 0.0,
    ) -> None:
        self.stores = seats.stores
        self.forgotten = False
        """It was left by `Forget`."""
        self.on_waiting: Callable[[Waiting], None] = lambda _: None
        self._network, self._emit = seats.network, emit
        # Seats of one node trust each other's checks, so each signature is verified once.
        verifier = Verifier()
        self._by_endpoint = {
            endpoint: LocalSeat(store, endpoint, verifier, engines, from_any_thread(seats.network.wake))
            for endpoint, store in seats.stores.items()
        }
        self._seats = sorted(self._by_endpoint.values(), key=lambda local: not local.who)
        self._peers = Peers(self._seats, discovery, seats.bind)
        self.absences = Absences(self._seats, self._tell_absences, return_seconds)
        self.departure = Departure(self._seats, self._peers.rows, self.absences, emit)
        self.delivery = Delivery(self._seats, self._peers.rows, emit)
        self.table = self._seats[0].table
        self.narrator = LiveNarrator(self._seats, emit)
        self._now = self._chores_at = 0.0
        self._clock = now()
        self._ended: Ended | None = None
        for local in self._seats:
            if entry:
                local.driver.begin(entry)
                local.driver.flush()
            for records in other_logs:
                local.read_log(records)

    def do(self, action: Action) -> None:
        """Raises a Refusal if the action changes nothing."""
        self._network.wake()
        self._carry_out(action)

    def dial(self, row: RowNumber, addresses: Iterable[str]) -> None:
        self._peers.dial(row, list(addresses))

    async def run(self) -> bool:
        """Play until the game is over or this node leaves it. Return True if it was finished."""
        try:
            for local in self._seats:
                for notice in local.store.notices:
                    self._emit(notice)
            if on_autopilot := tuple(local.who for local in self._seats if local.who and local.automatic):
                self._emit(AutopilotChanged(True, on_autopilot))
            self._clock = now()
            while self._step():
                await self._wait()
        finally:
            self._peers.close()
            for local in self._seats:
                local.close()
            await self._network.drain()
        return self._ended is not None and self._ended.verdict == "finished"

    @property
    def log(self) -> Link | None:
        """The log that this node shows, once it has the signed Table."""
        return lead[1].held if (lead := self._lead()) else None

    def _tell_absences(self, event: Event) -> None:
        self._emit(event)
        if isinstance(event, Waiting):
            self.on_waiting(event)

    async def _wait(self) -> None:
        due = min([self._chores_at, *(local.roll_at for local in self._seats if local.roll_at is not None)])
        received = await self._network.wait(due - self._now)
        before, self._clock = self._clock, now()
        self._now += min(self._clock - before, LONGEST_TICK_SECONDS)
        for local in self._seats:
            local.driver.tick(self._now)
        for endpoint, peer, data in received:
            local = self._by_endpoint[endpoint]
            local.driver.receive(peer, data)
            if local.seat is None:
                self.departure.hear_without_table(RowNumber(peer), data)

    def _step(self) -> bool:
        """Run one round of the game loop. Return False when the node should stop."""
        for local in self._seats:
            local.advance(self._now)
        chores = self._now >= self._chores_at
        if chores:
            self._chores_at = self._now + CHORE_SECONDS
            self._peers.update(self._now)
        lead = self._lead()
        if lead is None:
            return self.departure.awaits_table(self._now)
        local, seat = lead
        if self._ended is None:
            self.narrator.report(local, seat)
            if chores and not seat.held.over:
                self.absences.update(seat, self._now)
                self.departure.update(seat, self._now)
        if seat.held.over and seat.held is seat.best:
            staying = self.delivery.goes_on(seat, self._now)
            if self.departure.leave_at < math.inf:
                staying = self.delivery.in_reach and self._now < self.departure.leave_at
            self.departure.is_stuck = False
            # The end is told once those within reach agree on it.
            telling = not (staying and self.delivery.in_reach)
        else:
            telling = self._ended is None and self.departure.is_leaving(seat, self._now)
            staying = self._ended is None and not telling
        if telling and self._ended is None:
            self._ended = self.narrator.end(local, seat, kept=not self.forgotten)
        return staying

    def _lead(self) -> tuple[LocalSeat, Seat] | None:
        """The seat whose log this node shows: the furthest, and of equals a person's."""
        seated = ((local, seat) for local in self._seats if (seat := local.seat))
        return max(seated, key=lambda pair: pair[1].held.rank, default=None)

    def _carry_out(self, action: Action) -> None:
        people = [local for local in self._seats if local.who and action.who in (None, local.who)]
        match action:
            case Leave(who=None) | Forget():
                self.forgotten |= isinstance(action, Forget)
                self.departure.leave(self._now)
            case Leave():
                self._set_autopilot(people, on=True, left=True)
            case _ if not people:
                raise Refusal("Only someone with a seat in this game can do that.")
            case Roll(entry) | Play(entry) if not any(local.is_rolling(entry) for local in people):
                raise Refusal("It is not your turn.")
            case Roll(entry):
                next(local for local in people if local.is_rolling(entry)).roll()
            case Play(entry, move):
                if not any(local.is_rolling(entry) and local.play(move) for local in people):
                    self.narrator.ask_again()
                    raise Refusal("That move cannot be made now.")
            case SetAutopilot(on):
                self._set_autopilot([it for it in people if not it.store.settings.left] or people, on=on)
            case SetAway(on):
                for seat_state in filter(None, (local.seat for local in people)):
                    seat_state.presence.away = on
            case VoteOut(seats):
                self.absences.vote_out(people, self._rows(seats))
            case Resign(seat):
                resigning = [it for it in people if seat is None or it.row in self._rows([seat])]
                if not resigning:
                    raise Refusal("Only someone with a seat in this game can do that.")
                for local in resigning:
                    local.resign()

    def _set_autopilot(self, people: Sequence[LocalSeat], *, on: bool, left: bool = False) -> None:
        for local in people:
            local.automatic = on
            local.store.save_settings(replace(local.store.settings, autopilot=on, left=left))
        if people:
            self._emit(AutopilotChanged(on, tuple(local.who for local in people if local.who)))
            self.narrator.ask_again()

    def _rows(self, seats: Iterable[int]) -> list[RowNumber]:
        return [row for seat in seats if self.log and (row := row_of(self.log, seat)) is not None]

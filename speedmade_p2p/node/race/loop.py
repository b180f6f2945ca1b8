"""Runs this node's seats from a signed Table to the end of the game, in one thread."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from speedmade_p2p.actions import Action, Leave, Play, Resign, Roll, SetAutopilot, VoteOut
from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import ActionRefused, AutopilotChanged, Ended, Event, MayLeave, Notice
from speedmade_p2p.narrator import row_of
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.node.race.absence import ASK_AFTER_SECONDS, Absences
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.peers import Peers
from speedmade_p2p.node.race.report import Reporter
from speedmade_p2p.node.race.seat import LocalSeat
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.numbering import RowNumber
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import ABSENT_SECONDS, PULSE_SECONDS
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Share, Yes

ACTIONS = Roll, Play, SetAutopilot, VoteOut, Resign, Leave
"""What `Race.do` takes."""

CHORE_SECONDS = PULSE_SECONDS / 2

LONGEST_TICK_SECONDS = 1.0
"""A longer gap means that this computer slept. It does not count, or all others would seem long absent."""

LINGER_SECONDS = 10.0
"""After the end, for a seat that signed the last entry but has not said that it holds it."""

HAND_OVER_SECONDS = 3.0
"""On leaving, for the others to take a Resign or a finisher's last Turn."""


class Race:
    """One game on this node. `do` and `dial` may be called from any thread.

    `entry` is the Table if it has just been signed, and is then stored at once. `other_logs` are copies to
    catch up from. A `patient` race starts a seat's grace only once it has seen that seat. One that is to
    `serve` a finished game stays until every seat has the end. The caller closes the seats and engines.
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
        patient: bool = False,
        serve: bool = False,
    ) -> None:
        self.stores = seats.stores
        self._network, self._emit, self._serve = seats.network, emit, serve
        # Seats of one node trust each other's checks, so each signature is verified once.
        verifier = Verifier()
        self._by_endpoint = {
            endpoint: LocalSeat(store, endpoint, verifier, engines, seats.network.wake)
            for endpoint, store in seats.stores.items()
        }
        self._seats = sorted(self._by_endpoint.values(), key=lambda local: not local.who)
        self._peers = Peers(self._seats, discovery, seats.bind)
        self.absences = Absences(self._seats, emit, patient)
        self.reporter = Reporter(self._seats, emit)
        self._requests: deque[Callable[[], None]] = deque()
        self._now = self._chores_at = 0.0
        self._clock = time.monotonic()
        self._leave_at: float | None = None
        self._over_at: float | None = None
        self._ended: Ended | None = None
        self._told_may_leave = self._told_no_table = False
        for local in self._seats:
            if entry:
                local.driver.begin(entry)
                local.driver.flush()
            for records in other_logs:
                local.read_log(records)

    def do(self, action: Action) -> None:
        self._request(partial(self._act, action))

    def dial(self, row: int | None, addresses: Iterable[str]) -> None:
        self._request(partial(self._peers.dial, row, list(addresses)))

    def run(self) -> bool:
        """Play until the game is over or this node leaves it. Return True if it was finished."""
        try:
            for local in self._seats:
                for notice in local.store.notices:
                    self._emit(notice)
            if on_autopilot := tuple(local.who for local in self._seats if local.who and local.automatic):
                self._emit(AutopilotChanged(True, on_autopilot))
            self._clock = time.monotonic()
            while self._step():
                self._wait()
        finally:
            self._peers.close()
            for local in self._seats:
                local.close()
        return self._ended is not None and self._ended.verdict == "finished"

    def _request(self, request: Callable[[], None]) -> None:
        self._requests.append(request)
        self._network.wake()

    def _wait(self) -> None:
        due = min([self._chores_at, *(local.roll_at for local in self._seats if local.roll_at is not None)])
        received = self._network.wait(0 if self._requests else max(0.0, due - self._now))
        before, self._clock = self._clock, time.monotonic()
        self._now += min(self._clock - before, LONGEST_TICK_SECONDS)
        for local in self._seats:
            local.driver.tick(self._now)
        for endpoint, peer, data in received:
            self._by_endpoint[endpoint].driver.receive(peer, data)

    def _step(self) -> bool:
        """Run one round of the game loop. Return False when the node should stop."""
        while self._requests:
            self._requests.popleft()()
        for local in self._seats:
            local.advance(self._now)
        chores = self._now >= self._chores_at
        if chores:
            self._chores_at = self._now + CHORE_SECONDS
            self._peers.update(self._now)
        lead = self._lead()
        if lead is None:
            return self._await_table()
        local, seat = lead
        if self._ended is None:
            self.reporter.report(local, seat)
            if chores and not seat.held.over:
                self.absences.update(seat, self._now)
                self._tell_may_leave(seat)
        if seat.held.over and seat.held is seat.best:
            return self._linger(local, seat)
        self._over_at = None
        if self._ended is None and self._is_leaving(seat):
            self._ended = self.reporter.end(local, seat)
        return self._ended is None

    def _lead(self) -> tuple[LocalSeat, Seat] | None:
        """The seat whose log this node shows: the furthest, and of equals a person's."""
        seated = ((local, seat) for local in self._seats if (seat := local.seat))
        return max(seated, key=lambda pair: pair[1].held.rank, default=None)

    def _await_table(self) -> bool:
        if self._now >= ABSENT_SECONDS and not self._told_no_table:
            self._told_no_table = True
            self._emit(
                Notice(
                    "Waiting for another player's computer to send the log of this game."
                    " If the game never began, leave and join the table again.",
                    {},
                )
            )
        return self._leave_at is None

    def _act(self, action: Action) -> None:
        try:
            self._carry_out(action)
        except Refusal as refusal:
            self._emit(ActionRefused(action, Notice.of(refusal)))

    def _carry_out(self, action: Action) -> None:
        people = [local for local in self._seats if local.who and action.who in (None, local.who)]
        match action:
            case Leave(who=None):
                self._leave_at = self._leave_at or self._now + HAND_OVER_SECONDS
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
                    self.reporter.ask_again()
                    raise Refusal("That move cannot be made now.")
            case SetAutopilot(on):
                self._set_autopilot([it for it in people if not it.store.settings.left] or people, on=on)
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
            self.reporter.ask_again()

    def _rows(self, seats: Iterable[int]) -> list[RowNumber]:
        lead = self._lead()
        return [row for seat in seats if lead and (row := row_of(lead[1].held, seat)) is not None]

    def _is_leaving(self, seat: Seat) -> bool:
        if self._leave_at is None:
            return self._is_stranded(seat)
        return self._now >= self._leave_at or self._has_handed_over(seat)

    def _is_stranded(self, seat: Seat) -> bool:
        """Whether the racers have gone, while no seat here races or holds a Turn that they may still need."""
        link = seat.held
        return self.absences.seconds_alone >= ASK_AFTER_SECONDS and all(
            self.absences.seconds_alone >= local.grace_seconds
            and local.row not in link.racing
            and not (
                local.row in link.standing.places and local.seat and local.seat.journal.anchor == link.head
            )
            for local in self._seats
        )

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

    def _tell_may_leave(self, seat: Seat) -> None:
        racing = seat.held.racing
        if (
            self._told_may_leave
            or not self._seats[0].who
            or any(local.row in racing for local in self._seats)
        ):
            return
        if all(map(seat.presence.is_present, racing)) and self._has_handed_over(seat):
            self._told_may_leave = True
            self._emit(MayLeave())

    def _linger(self, local: LocalSeat, seat: Seat) -> bool:
        """The game is over here. Say so once those within reach agree, and stay a little for the others."""
        if self._over_at is None:
            self._over_at = self._now
        link, presence = seat.held, seat.presence
        behind = [
            row
            for row in self._peers.rows
            if row not in presence.pulses or presence.pulses[row].head != link.head
        ]
        lagging_here = any(other.seat is None or other.seat.held.head != link.head for other in self._seats)
        reached = lagging_here or any(map(presence.is_present, behind))
        signers = {statement.seat for statement in link.statements if isinstance(statement, Share | Yes)}
        if self._leave_at is not None:
            staying = reached and self._now < self._leave_at
        elif self._serve:
            staying = reached or bool(behind)
        else:
            staying = (
                reached or not signers.isdisjoint(behind)
            ) and self._now < self._over_at + LINGER_SECONDS
        if self._ended is None and not (staying and reached):
            self._ended = self.reporter.end(local, seat)
        return staying

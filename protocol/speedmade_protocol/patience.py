"""How long a node waits for other seats, and whom its own seats therefore wish out. It has no I/O.

A seat holds up the game in one of two ways. It is *absent*, which its return undoes. Or its *clock* runs
out while it owes something, which only a Turn or a removal undoes.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Generic, Protocol, TypeVar

from speedmade_protocol.debts import debts
from speedmade_protocol.limits import ABSENT_SECONDS, DEBT_SECONDS, IDLE_SECONDS
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head


class Player(Protocol):
    """A seat of this node. A bot decides for it while it is `automatic`."""

    @property
    def row(self) -> int: ...

    @property
    def seat(self) -> Seat | None: ...

    automatic: bool
    grace_seconds: float
    clock_seconds: float | None


P = TypeVar("P", bound=Player)


class Clock:
    """How long one seat has owed its part of this roll while it could be reached."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._heard_at: float | None = None
        self._was_absent = False
        self._head: Head | None = None
        self._stood: dict[float, float] = {}
        """For how long each kind of debt has stood, by the seconds that it is given."""
        self._uncounted = 0.0

    def run(self, given_seconds: float | None, head: Head, heard_at: float | None) -> None:
        """`given_seconds` are those of its present debt, if it has one. `heard_at` is its last Pulse."""
        passed = self._time_passed(heard_at)
        if given_seconds is None or head != self._head:
            self._head, self._stood, self._uncounted = head, {}, 0.0
        if self._stood:
            self._stood = {kind: seconds + passed for kind, seconds in self._stood.items()}
            self._uncounted += passed
        if given_seconds is not None and self._stood.setdefault(given_seconds, 0.0) >= given_seconds:
            self.seconds, self._uncounted = self.seconds + self._uncounted, 0.0

    def _time_passed(self, heard_at: float | None) -> float:
        """Only a Pulse shows that the seat was there. Its first absence is free, and each later one short."""
        before, self._heard_at = self._heard_at, heard_at
        gap = 0.0 if before is None or heard_at is None else heard_at - before
        if gap >= ABSENT_SECONDS and not self._was_absent:
            self._was_absent = True
            return 0.0
        return min(gap, ABSENT_SECONDS)


class Patience(Generic[P]):
    """The absences, clocks and wishes of one node.

    A `patient` one starts a seat's grace only once it has seen that seat.
    """

    def __init__(self, players: Sequence[P], *, patient: bool = False) -> None:
        self.absent: dict[int, float] = {}
        """The racers that cannot be reached, with the seconds since they were."""
        self.idle: dict[int, float] = {}
        """The seats that are named as holding up the game, with the seconds on their clocks."""
        self.voters: list[P] = []
        """The people who decide for this node. With none, its bots do."""
        self.votes: dict[int, set[int]] = {player.row: set() for player in players}
        """Whom each of them has voted out."""
        self.seen: set[int] = set()
        self._players, self.patient = players, patient
        self._heard_at: dict[int, float] = {}
        self._roll: tuple[int, Sequence[int]] = 0, ()
        self._clocks: defaultdict[int, Clock] = defaultdict(Clock)
        self._out_of_time_at: dict[tuple[float, int], float] = {}

    @property
    def awaited(self) -> dict[int, float]:
        return dict(sorted((self.idle | self.absent).items()))

    def vote_out(self, voters: Iterable[P], rows: Collection[int]) -> None:
        for voter in voters:
            self.votes[voter.row] = set(rows)

    def update(self, seat: Seat, now: float) -> None:
        """Call this a few times a second, with the seat whose log the node shows."""
        self._find_absent(seat, now)
        # Only a seat that races answers attempts, and so knows which of them it has put off.
        seats = (player.seat for player in self._players)
        holding_up = self._run_clocks(
            next((it for it in seats if it and it.number in it.best.racing), seat), now
        )
        people = [player for player in self._players if not player.automatic]
        limit = min(_limit(player, bool(people)) for player in people or self._players)
        overdue = self._overdue(limit, now)
        self.idle = {
            row: clock.seconds
            for row, clock in self._clocks.items()
            if row in holding_up and clock.seconds >= limit
        }
        people = [player for player in people if player.row not in self.idle]
        # One who is out of the race may have left the room, so she decides only if nobody else can.
        self.voters = [player for player in people if player.row in seat.held.racing] or people
        for vote in self.votes.values():
            vote &= self.absent.keys() | overdue
        for player in self._players:
            if player.seat:
                player.seat.wish(self._wishes(player, now) - {player.row})

    def _wishes(self, player: P, now: float) -> set[int]:
        own = self.votes[player.row]
        if player in self.voters:
            return own
        if self.voters:
            return own | set.intersection(*(self.votes[voter.row] for voter in self.voters))
        counted = (row for row in self.absent if row in self.seen or not self.patient)
        gone = {row for row in counted if self.absent[row] >= player.grace_seconds}
        return own | gone | self._overdue(_limit(player, False), now)

    def _find_absent(self, seat: Seat, now: float) -> None:
        # Only a seat's own link shows that it is back: anyone can pass on yesterday's Pulses.
        self.seen.update(seat.presence.neighbours())
        self.absent = {}
        resigned = seat.pool.resigns_on(seat.held)
        for row in seat.held.racing:
            if row in self.votes or row in resigned:
                continue
            if seat.presence.is_present(row):
                self._heard_at[row] = now - ABSENT_SECONDS
            elif (seconds := now - self._heard_at.setdefault(row, now)) >= ABSENT_SECONDS:
                self.absent[row] = seconds

    def _run_clocks(self, seat: Seat, now: float) -> Collection[int]:
        """Return the seats that may be named: those that owe, and while a vote lasts those that were."""
        link, owed = seat.best, debts(seat)
        roll = link.number - len(link.openers), link.racing
        if roll != self._roll:
            self._roll = roll
            self._clocks.clear()
        bots_here = {player.row for player in self._players if player.automatic}
        for row in set(link.racing) - bots_here:
            heard_at = now if row in self.votes else seat.presence.pulse_times.get(row)
            self._clocks[row].run(owed.get(row), link.head, heard_at)
        return (owed.keys() | self.idle.keys() if seat.pool.yeses else owed.keys()) - bots_here

    def _overdue(self, limit: float, now: float) -> set[int]:
        """Whose clock is at this limit. That outlasts a Turn by a moment, so that none can dodge a vote."""
        for row, clock in self._clocks.items():
            if clock.seconds >= limit:
                self._out_of_time_at[limit, row] = now
        return {
            row
            for (at, row), time in self._out_of_time_at.items()
            if at == limit and now < time + DEBT_SECONDS
        }


def _limit(player: Player, people_decide: bool) -> float:
    """The seconds on a clock that are too many. A clock that has not run shows 0, and never is."""
    default = IDLE_SECONDS if people_decide else math.inf
    return default if player.clock_seconds is None else max(player.clock_seconds, math.ulp(0))

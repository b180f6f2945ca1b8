"""How long a node waits for each seat, and whom its own seats therefore wish out. It has no I/O.

A seat's clock runs while that seat is absent or owes something. It starts full, and each of the seat's turns
tops it up. To be read beside the spec's "Holding up".
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from speedmade_protocol.debts import debts, outvoted
from speedmade_protocol.limits import ABSENT_SECONDS, CLOCK_SECONDS, DEBT_SECONDS, TOP_UP_SECONDS
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head
from speedmade_protocol.vote import enough_stay, going


class Player(Protocol):
    """A seat of this node. A bot decides for it while it is `automatic`."""

    @property
    def row(self) -> int: ...

    @property
    def seat(self) -> Seat | None: ...

    automatic: bool


P = TypeVar("P", bound=Player)


@dataclass
class Time:
    """Seconds that a seat may keep the game waiting. They are used up once `left` is below 0."""

    full: float
    left: float


class Clock:
    """One seat's time. Owing and being absent draw on the same, unless either has seconds for each roll."""

    def __init__(self, clock_seconds: float | None, grace_seconds: float | None) -> None:
        self._usual = Time(CLOCK_SECONDS, CLOCK_SECONDS)
        # With less, one late message could put an honest seat out of time.
        clock_seconds = None if clock_seconds is None else max(clock_seconds, DEBT_SECONDS)
        self.owing = self._usual if clock_seconds is None else Time(clock_seconds, clock_seconds)
        self.absent = self._usual if grace_seconds is None else Time(grace_seconds, grace_seconds)
        self.owed_seconds = 0.0
        """For how long it has owed something in this roll."""
        self._head: Head | None = None
        self._stood: dict[float, float] = {}
        """For how long each kind of debt has stood, by the seconds after which that kind counts."""
        self._uncounted = 0.0
        self._silent = 0.0
        """Since its last Pulse. Only the next, or the lack of one, shows whether the seat was there."""

    def begin_roll(self, *, own: bool) -> None:
        usual_left = min(max(self._usual.left, 0.0) + TOP_UP_SECONDS * own, CLOCK_SECONDS)
        self.owing.left, self.absent.left = self.owing.full, self.absent.full
        self._usual.left, self.owed_seconds = usual_left, 0.0

    def run_while_absent(self, seconds: float) -> None:
        self.absent.left -= self._silent + seconds
        self._silent = 0.0

    def run(self, seconds: float, counts_after: float | None, head: Head, *, heard: bool) -> None:
        """`counts_after` is None unless the seat owes. `heard`: it has sent a Pulse in these `seconds`."""
        self._silent += seconds
        if counts_after is None or head != self._head:
            self._head, self._stood, self._uncounted = head, {}, 0.0
        if heard:
            self._stood = {kind: stood + self._silent for kind, stood in self._stood.items()}
            self._uncounted += self._silent if self._stood else 0.0
            self._silent = 0.0
        if counts_after is not None and self._stood.setdefault(counts_after, 0.0) >= counts_after:
            self.owing.left -= self._uncounted
            self.owed_seconds, self._uncounted = self.owed_seconds + self._uncounted, 0.0


class Clocks(Generic[P]):
    """The clocks that one node keeps for all seats, and the wishes of its own `players`.

    For the first `return_seconds`, a seat that has not been reached yet is never out of time.
    """

    def __init__(
        self,
        players: Sequence[P],
        clock_seconds: float | None = None,
        grace_seconds: float | None = None,
        return_seconds: float = 0.0,
    ) -> None:
        self.absent: dict[int, float] = {}
        """The racers that cannot be reached, with the seconds since they were."""
        self.idle: dict[int, float] = {}
        """Those that can, but are out of time or outvoted, with the seconds for which they have owed."""
        self.owing: Collection[int] = ()
        self.out_of_time: set[int] = set()
        self.voters: list[P] = []
        """The people who decide for this node. With none, its bots do."""
        self.votes: dict[int, set[int]] = {player.row: set() for player in players}
        """Whom each of them has voted out."""
        self.seen: set[int] = set()
        self._players, self._clock_seconds, self._grace_seconds = players, clock_seconds, grace_seconds
        self._return_seconds = return_seconds
        self._clocks: list[Clock] = []
        self._roll: tuple[int, Sequence[int]] = 0, ()
        self._started_at = self._now = -math.inf
        self._heard_at: dict[int, float] = {}
        self._out_of_time_at: dict[int, float] = {}

    @property
    def awaited(self) -> dict[int, float]:
        return dict(sorted((self.idle | self.absent).items()))

    def has_had_its_time(self, row: int) -> bool:
        """Whether a seat is out of time, or would be if the clocks ran in a game that has no majority."""
        return row in self.out_of_time or self.absent.get(row, 0.0) > self._clocks[row].absent.full

    def vote_out(self, voters: Iterable[P], rows: Collection[int]) -> None:
        for voter in voters:
            self.votes[voter.row] = set(rows)

    def update(self, seat: Seat, now: float) -> None:
        """Call this a few times a second, with the seat whose log the node shows."""
        if not self._clocks:
            self._clocks = [Clock(self._clock_seconds, self._grace_seconds) for _ in seat.best.table.rows]
            self._started_at = self._now = now
        seconds, self._now = now - self._now, now
        heard = self._find_absent(seat)
        # Only a seat that races answers attempts, and so knows which of them it has put off.
        seats = (player.seat for player in self._players)
        seat = next((it for it in seats if it and it.number in it.best.racing), seat)
        self._run(seat, seconds, heard)
        self._find_out_of_time(seat)
        self._decide(seat)
        self._publish(seat)

    def _find_absent(self, seat: Seat) -> set[int]:
        """Return the seats that have been heard since the last call."""
        presence, before = seat.presence, self._heard_at
        # Only a seat's own link shows that it is back: anyone can pass on yesterday's Pulses.
        self.seen.update(presence.neighbours())
        self._heard_at = presence.pulse_times | dict.fromkeys(self.votes, self._now)
        racers = going(seat.held, seat.pool.resigns_on(seat.held))
        silent = {row: self._now - self._heard_at.get(row, self._started_at) for row in racers}
        self.absent = {row: seconds for row, seconds in silent.items() if seconds >= ABSENT_SECONDS}
        return {row for row, time in self._heard_at.items() if time != before.get(row)}

    def _run(self, seat: Seat, seconds: float, heard: Collection[int]) -> None:
        link, resigned = seat.best, seat.pool.resigns_on(seat.best)
        if (roll := (link.number - len(link.openers), link.racing)) != self._roll:
            self._roll = roll
            for row in going(link, self.absent):
                self._clocks[row].begin_roll(own=row == link.roller)
        # Without a majority in reach the game is paused, and the fault may be this node's own link.
        if not enough_stay(link, going(link, [*self.absent, *resigned]), resigned):
            seconds = 0.0
        bots_here = {player.row for player in self._players if player.automatic}
        self.owing = owed = {row: after for row, after in debts(seat).items() if row not in bots_here}
        for row in link.racing:
            if row in self.absent:
                self._clocks[row].run_while_absent(seconds)
            else:
                self._clocks[row].run(seconds, owed.get(row), link.head, heard=row in heard)

    def _find_out_of_time(self, seat: Seat) -> None:
        for row in seat.best.racing:
            clock = self._clocks[row]
            may_be_late = row not in self.seen and self._now < self._started_at + self._return_seconds
            if clock.owing.left < 0 or (clock.absent.left < 0 and row in self.absent and not may_be_late):
                self._out_of_time_at[row] = self._now
        # It outlasts a Turn or a return by a moment, so that neither can dodge a vote.
        self.out_of_time = {row for row, at in self._out_of_time_at.items() if self._now < at + DEBT_SECONDS}

    def _decide(self, seat: Seat) -> None:
        voter = seat.voter
        elsewhere = {row: wishes for row, wishes in voter.wishes.items() if row not in self.votes}
        # Our own wishes are left out, or those who follow a majority could keep it up among themselves.
        majority = outvoted(voter, elsewhere) - self.votes.keys()
        holding_up = {*self.owing, *(self.idle if seat.pool.yeses else ())}
        named = {row for row in holding_up if self._clocks[row].owing.left < 0} | majority
        self.idle = {row: self._clocks[row].owed_seconds for row in named if row not in self.absent}
        people = [player for player in self._players if not player.automatic]
        in_time = [player for player in people if player.row not in self.idle]
        # One who is out of the race may have left the room, so she decides only if nobody else can.
        self.voters = [player for player in in_time if player.row in seat.held.racing] or in_time
        for vote in self.votes.values():
            vote &= self.absent.keys() | self.out_of_time | majority
        if self.voters:
            for_all = set.intersection(*(self.votes[person.row] for person in self.voters))
        elif people and self._clock_seconds is None:
            # Bots whose own people have left the room agree with other computers, but begin nothing.
            for_all = self.out_of_time & {row for wishes in elsewhere.values() for row in wishes}
        else:
            for_all = self.out_of_time | majority
        for player in self._players:
            if player.seat:
                follows = player.automatic or (self.voters and player not in self.voters)
                player.seat.wish((self.votes[player.row] | (for_all if follows else set())) - {player.row})

    def _publish(self, seat: Seat) -> None:
        """Let every seat know what its clock shows here, unless nobody could hold that against it."""
        people = sum(not player.automatic for player in self._players)
        plays_alone = len(self._players) == len(self._clocks) and people == 1 and self._clock_seconds is None
        for player in self._players:
            if player.seat:
                player.seat.presence.clocks = () if plays_alone else [it.owing.left for it in self._clocks]

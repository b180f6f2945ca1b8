"""The host's lobby as a state machine with no I/O. protocol/DOOR.md specifies its messages.

- The host's own players are visitors like any guest, but are seated first. The first member is one of them.
- No two members have one id, name, colour or key, and an id is never given twice.
- Any change while the members sign calls that signing off, and the next has a new nonce.
- A member that goes, stalls or misbehaves while they sign loses its place, and nobody else does.
"""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import Notice
from speedmade_p2p.log.referee import board_value, read_settings, settings_value
from speedmade_p2p.names import fold_name
from speedmade_p2p.net.addresses import LOOPBACK, is_loopback
from speedmade_p2p.net.door import messages
from speedmade_p2p.net.door.messages import Message, Offer, Refused, Seated, Signed, Sit, Why, WireMember
from speedmade_p2p.node.lobby.newcomers import Seating
from speedmade_p2p.node.lobby.signing import seen_at, table_of
from speedmade_p2p.roster import Roster
from speedmade_p2p.rules import Board
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import MAX_SEATS, MIN_SEATS, SIGNING_SECONDS
from speedmade_protocol.table import Table

SLOW_SECONDS = 2.0
"""A node answers sooner than this, unless it is asking a person about a changed table."""


class Awaiting(Enum):
    OPENING = auto()
    MEMBERS = auto()
    OFFERS = auto()
    SIGNATURES = auto()
    STORING = auto()
    END_OF_GAME = auto()


@dataclass(eq=False, slots=True)
class Visitor:
    """Someone who has asked for a seat: a guest at `address`, or without one a player of the host."""

    sit: Sit
    address: str | None = None
    outbox: deque[Message] = field(default_factory=deque)
    held: bool = False
    gone: bool = False


class Lobby:
    """Serves every game of one table. After each call, deliver `news` and the visitors' outboxes."""

    def __init__(self, board: Board, seats: int | None, code: str, random: Callable[[int], bytes]) -> None:
        self.board, self.seats, self.code = board, seats, code
        self.clock: tuple[int, ...] = ()
        """As `Seated` tells it."""
        self.head_starts: dict[str, int] = {}
        """By name, also for players who have yet to come."""
        self.roster: Roster | None = None
        self.makes_room = False
        """A latecomer lifts the fixed number of `seats` at a rematch, so she takes nobody's place."""
        self.awaiting = Awaiting.OPENING
        self.members: dict[Visitor, WireMember] = {}
        self.news: deque[Seated | Notice] = deque()
        """For the host's own view."""
        self.deadline: float | None = None
        self.entry: TableEntry | None = None
        """The signed Table, while it awaits STORING."""
        self._random, self._nonce, self._ids = random, b"", itertools.count()
        self._queue: list[Visitor] = []
        self._offers: dict[Visitor, Offer] = {}
        self._signatures: dict[Visitor, bytes] = {}
        self._seating = Seating()
        self._last_own, self._asked_at = 0, 0.0

    @property
    def is_full(self) -> bool:
        return len(self.members) >= (self.seats or MAX_SEATS)

    def unused(self) -> list[Notice]:
        """A warning for each head start that no member gets."""
        return [
            Notice("Nobody at the table is called {name}, who was to get a head start.", {"name": name}, True)
            for name in self.head_starts
            if fold_name(name) not in self._folded_names()
        ]

    def choose(self, board: Board, head_starts: Mapping[str, int]) -> None:
        """Set the house rules and head starts."""
        if self.awaiting not in (Awaiting.OPENING, Awaiting.MEMBERS):
            raise Refusal("That cannot be done now.")
        for point in head_starts.values():
            board.check_head_start(point)
        latest = {fold_name(name): (name, point) for name, point in head_starts.items()}
        self.board, self.head_starts = board, {name: point for name, point in latest.values() if point}
        self._settle(changed=self.awaiting is Awaiting.MEMBERS)

    def open(self) -> None:
        """Seat those who wait. At a rematch, the table grows and shrinks with the host's own players."""
        if self.seats and self._last_own:
            self.seats = max(MIN_SEATS, min(MAX_SEATS, self.seats + len(_own(self._queue)) - self._last_own))
        self._settle(changed=True)

    def knock(self, visitor: Visitor) -> None:
        self._queue.append(visitor)
        self._check_roster(visitor)
        self._settle()

    def heard(self, visitor: Visitor) -> None:
        """Note that a member's connection is alive, and so refuse whoever waits with the same key."""
        if visitor in self.members:
            for twin in [other for other in self._queue if other.sit.key == visitor.sit.key]:
                self._dismiss(twin, Refused(Why.KEY_SEATED))

    def remove(self, *visitors: Visitor) -> None:
        seated = [visitor for visitor in visitors if visitor in self.members]
        if self.awaiting is not Awaiting.MEMBERS and any(visitor.address for visitor in seated):
            self.news.append(Notice("A guest dropped out as the game was starting.", {}, warning=True))
        for visitor in visitors:
            self._dismiss(visitor)
        self._settle(changed=bool(seated))

    def turn_away(self, guest: Visitor, new_code: str) -> None:
        """Send a guest away and change the code. Those who still wait have the old one, so they go too."""
        self.code = new_code
        for visitor in [visitor for visitor in self._queue if visitor.address]:
            self._dismiss(visitor)
        self._dismiss(guest, Refused(Why.TURNED_AWAY))
        self._settle(changed=True)

    def begin(self) -> None:
        if len(self.members) < MIN_SEATS:
            raise Refusal("A game needs two players. Wait for a guest, or add a bot.")
        if not _own(self.members):
            raise Refusal("The host needs a player of its own. Add a person or a bot.")
        if self.awaiting is Awaiting.MEMBERS:
            self._nonce, self._offers, self._signatures = self._random(32), {}, {}
            self._ask_all(messages.Prepare(self._nonce), Awaiting.OFFERS)

    def receive(self, visitor: Visitor, message: Message) -> None:
        match message, self.awaiting:
            case _ if visitor not in self.members:
                self.remove(visitor)
            case Offer(self._nonce) as offer, Awaiting.OFFERS:
                self._offers[visitor] = seen_at(offer, visitor.address)
                if len(self._offers) == len(self.members):
                    self._propose()
            case Signed(self._nonce, signature), Awaiting.SIGNATURES:
                table = table_of(self._seated(0), self._nonce, list(self._offers.values()))
                self._signatures[visitor] = signature
                if visitor.address and not Verifier().check(visitor.sit.key, table.payload, signature):
                    self.remove(visitor)
                elif len(self._signatures) == len(self.members):
                    self.entry = TableEntry(table, tuple(self._signatures[it] for it in self.members))
                    self.awaiting = Awaiting.STORING

    def tick(self, now: float) -> None:
        """Name the guests who are slow to sign, and later take their places. Call it again by `deadline`."""
        if self.awaiting not in (Awaiting.OFFERS, Awaiting.SIGNATURES):
            return
        if self.deadline is None:
            self._asked_at, self.deadline = now, now + SLOW_SECONDS
        answered = self._offers if self.awaiting is Awaiting.OFFERS else self._signatures
        silent = [it for it in self.members if it not in answered and it.address]
        if now >= self._asked_at + SIGNING_SECONDS:
            self.remove(*silent)
        elif now >= self.deadline:
            self.deadline = self._asked_at + SIGNING_SECONDS
            if names := ", ".join(self.members[it].name for it in silent):
                self.news.append(Notice("Waiting for {names} to agree to this table.", {"names": names}))

    def start(self, entry: TableEntry) -> None:
        """Hand out the signatures, once the host has stored them."""
        self.await_end(entry.table, len(_own(self.members)))
        for visitor in list(self.members):
            self._dismiss(visitor, messages.Start(entry.signatures))

    def await_end(self, table: Table, own: int) -> None:
        """Wait while this game is played, with `own` seats at the host. The rematch keeps its choices."""
        self.board, points = read_settings(table.board, table.settings, len(table.rows))
        self.head_starts = {row.name: point for row, point in zip(table.rows, points, strict=True) if point}
        self._seating, self._last_own = Seating(table.rows), own
        self.awaiting, self.entry = Awaiting.END_OF_GAME, None
        self._settle()

    def end_game(self) -> None:
        self.awaiting = Awaiting.OPENING

    def close(self) -> None:
        self.awaiting = Awaiting.OPENING
        for visitor in [*self.members, *self._queue]:
            self._dismiss(visitor, Refused(Why.CLOSED))

    def _settle(self, *, changed: bool = False) -> None:
        """Answer those who wait, show the lobby if it has changed, and begin if the seats are taken."""
        if changed:
            self.awaiting, self.deadline, self.entry = Awaiting.MEMBERS, None, None
        may_grow = self.makes_room and self.awaiting is Awaiting.MEMBERS
        if may_grow and any(map(self._is_latecomer, self._queue)):
            self.seats = None
        for visitor in sorted(self._queue, key=lambda visitor: visitor.address is not None):
            why = self._obstacle(visitor)
            if why is None:
                self._seat(visitor)
                changed = True
            elif why is not Why.BUSY:
                self._dismiss(visitor, Refused(why))
            elif not visitor.held:
                visitor.held = True
                visitor.outbox.append(messages.Hold())
                if self.awaiting is Awaiting.END_OF_GAME and self._is_latecomer(visitor):
                    values: dict[str, object] = {"name": visitor.sit.name}
                    self.news.append(Notice("{name} has come, and waits for the next game.", values))
        if changed:
            self.members = {first: self.members[first] for first in _own(self.members)[:1]} | self.members
            for visitor, member in self.members.items():
                visitor.outbox.append(self._seated(member.id))
            self.news.append(self._seated(0))
            if len(self.members) == self.seats:
                self.begin()

    def _is_latecomer(self, visitor: Visitor) -> bool:
        """Whether this is a person on another computer who had no seat in the last game."""
        sit, played = visitor.sit, self._seating.last_rows
        return bool(played and visitor.address) and not sit.bot and sit.key not in played

    def _obstacle(self, visitor: Visitor) -> Why | None:
        """Why the visitor cannot sit now, or None. BUSY means that it may wait."""
        if self.awaiting is Awaiting.END_OF_GAME and not visitor.sit.patient:
            return Why.BEGUN
        if self.awaiting is not Awaiting.MEMBERS:
            return Why.BUSY
        if twin := next((other for other in self.members if other.sit.key == visitor.sit.key), None):
            # A laptop that has slept comes back while the lobby may still hold its dead connection.
            return Why.BUSY if twin.address and visitor.address else Why.KEY_SEATED
        if self.roster and visitor.address and fold_name(visitor.sit.name) in self._folded_names():
            return Why.MISNAMED
        kept_for_host = bool(visitor.address) and not _own(self.members)
        if len(self.members) + kept_for_host < (self.seats or MAX_SEATS):
            return None
        return Why.BUSY if visitor.sit.patient or len(self.members) == self.seats else Why.FULL

    def _check_roster(self, visitor: Visitor) -> None:
        name, key = visitor.sit.name, visitor.sit.key.hex()
        if self.roster and not self.roster.lists(key, name):
            values: dict[str, object] = {"name": name, "key": key}
            self.news.append(Notice("The roster lacks this line: {key} {name}", values, warning=True))
            if visitor.address:
                self._dismiss(visitor, Refused(Why.MISNAMED if self.roster.name_of(key) else Why.UNLISTED))

    def _seat(self, visitor: Visitor) -> None:
        self._queue.remove(visitor)
        seated = self._seating.add(list(self.members.values()), visitor.sit, next(self._ids))
        self.members = dict(zip([*self.members, visitor], seated, strict=True))

    def _folded_names(self) -> list[str]:
        return [fold_name(member.name) for member in self.members.values()]

    def _propose(self) -> None:
        links = Counter(offer.link for offer in self._offers.values())
        if copiers := [it for it, offer in self._offers.items() if links[offer.link] > 1 and it.address]:
            return self.remove(*copiers)
        self._offers = {visitor: self._offers[visitor] for visitor in self.members}
        return self._ask_all(messages.Propose(tuple(self._offers.values())), Awaiting.SIGNATURES)

    def _ask_all(self, message: Message, awaiting: Awaiting) -> None:
        self.awaiting, self.deadline = awaiting, None
        for visitor in self.members:
            visitor.outbox.append(message)

    def _dismiss(self, visitor: Visitor, last_word: Message | None = None) -> None:
        if last_word is not None and not visitor.gone:
            visitor.outbox.append(last_word)
        visitor.gone = True
        self.members.pop(visitor, None)
        self._queue = [other for other in self._queue if other is not visitor]

    def _seated(self, you: int) -> Seated:
        # A guest on loopback runs on the host's computer.
        hosts = [None if is_loopback(it.address or LOOPBACK) else it.address for it in self.members]
        members = tuple(
            member._replace(computer=hosts.index(host))
            for member, host in zip(self.members.values(), hosts, strict=True)
        )
        points = {fold_name(name): point for name, point in self.head_starts.items()}
        settings = settings_value(self.board, [points.get(name, 0) for name in self._folded_names()])
        return Seated(self.code, you, self.seats or 0, board_value(self.board), members, settings, self.clock)


def _own(visitors: Iterable[Visitor]) -> list[Visitor]:
    return [visitor for visitor in visitors if visitor.address is None]

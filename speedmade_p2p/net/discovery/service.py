"""Finding tables and seats on the local network. protocol/NETWORK.md specifies the announcements.

Anyone nearby can read and forge an announcement, so it holds nothing secret and is only ever a hint of
where to dial: the door's code and the mesh's keys decide who is really there.
"""

import hashlib
import ipaddress
import secrets
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Self

from speedmade_p2p.net.addresses import bind_address, parse_address
from speedmade_p2p.net.interfaces import Interface
from speedmade_protocol.limits import MAX_ADDRESSES

TAG_BYTES = 8

Kind = Literal["table", "door", "seat"]
"""A table that takes guests, a door of a running game, or a seat's place in the mesh."""


@dataclass(frozen=True, slots=True)
class Announcement:
    """Equal tags mean the same table or seat. `addresses` are filled in on those that we hear."""

    kind: Kind
    tag: str
    port: int
    name: str = ""
    addresses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FoundTable:
    """A table nearby. Try all its addresses at once: only some may be reachable from here."""

    id: str
    name: str
    started: bool
    addresses: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Heard:
    """All that is known of the network at one moment."""

    announcements: tuple[Announcement, ...] = ()
    interfaces: tuple[Interface, ...] = ()
    senders: frozenset[str] = frozenset()
    """Addresses that any multicast DNS came from, ours included."""
    trouble: str | None = None
    """Why multicast DNS cannot run, in the system's words."""


class Discovery:
    """Announces and browses in a thread of its own. No call waits for the network or fails for it."""

    def __init__(self, bind: str | None = None) -> None:
        bind_address(bind)
        self.bind = bind
        self.heard = Heard()
        self.reported = threading.Event()
        # The thread reads these at any time, so each is replaced and never changed.
        self.announced: dict[int, Announcement] = {}
        self.browsing = False
        self.surveying = False
        self.closed = False
        self.poke: Callable[[], object] = lambda: None
        self._listeners: tuple[Callable[[], None], ...] = ()
        self._salt = secrets.token_bytes(16)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def announce_table(self, name: str, port: int, game: bytes | None = None) -> None:
        """Announce the door at `port`: of an open table, or with `game` of that running game."""
        if game is None:
            self._set(port, Announcement("table", make_tag("table", self._salt, port), port, name))
        else:
            self._set(port, Announcement("door", make_tag("door", game, 0), port, name))

    def announce_seat(self, game: bytes, seat: int, port: int) -> None:
        self._set(port, Announcement("seat", make_tag("seat", game, seat), port))

    def withdraw(self, port: int) -> None:
        if port in self.announced:
            self._set(port, None)

    def browse(self, on_change: Callable[[], None] | None = None, *, survey: bool = False) -> None:
        """Keep asking for announcements. `on_change` is called in another thread and must be quick.

        A `survey` also asks printers, phones and the like to answer, which shows that multicast works.
        """
        with self._lock:
            if on_change is not None and on_change not in self._listeners:
                self._listeners += (on_change,)
            self.browsing = True
            self.surveying |= survey
            self._notify_thread()

    def unlisten(self, on_change: Callable[[], None]) -> None:
        with self._lock:
            self._listeners = tuple(each for each in self._listeners if each != on_change)

    def tables(self) -> list[FoundTable]:
        """The tables heard of, open ones first. All the doors of a running game count as one table."""
        heard = self.heard
        doors: dict[tuple[Kind, str], list[Announcement]] = {}
        for announcement in heard.announcements:
            if announcement.kind != "seat":
                doors.setdefault((announcement.kind, announcement.tag), []).append(announcement)
        tables = [
            FoundTable(
                id=tag,
                name=next((door.name for door in same if door.name), ""),
                started=kind == "door",
                addresses=tuple(_likeliest_addresses(same, heard.interfaces)),
            )
            for (kind, tag), same in doors.items()
        ]
        return sorted(tables, key=lambda table: (table.started, table.name, table.id))

    def seat_addresses(self, game: bytes, seat: int) -> list[str]:
        heard, tag = self.heard, make_tag("seat", game, seat)
        same = (each for each in heard.announcements if each.kind == "seat" and each.tag == tag)
        return _likeliest_addresses(same, heard.interfaces)

    def close(self) -> None:
        """Take back every announcement and end the thread."""
        with self._lock:
            self.closed = True
            self._notify_thread()
        if self._thread is not None:
            self._thread.join(timeout=2)

    def report(self, heard: Heard) -> None:
        """For the thread: take note of what it hears now."""
        changed = heard.announcements != self.heard.announcements
        self.heard = heard
        self.reported.set()
        for listener in self._listeners if changed else ():
            listener()

    def _set(self, port: int, announcement: Announcement | None) -> None:
        with self._lock:
            others = {each: other for each, other in self.announced.items() if each != port}
            self.announced = others | ({port: announcement} if announcement else {})
            self._notify_thread()

    def _notify_thread(self) -> None:
        if self._thread is None and not self.closed:
            self._thread = threading.Thread(target=self._run, name="discovery", daemon=True)
            self._thread.start()
        # The thread's loop may just have closed.
        with suppress(RuntimeError):
            self.poke()

    def _run(self) -> None:
        # Importing zeroconf takes a tenth of a second, which no caller should wait for.
        from speedmade_p2p.net.discovery.mdns import serve

        serve(self)


def make_tag(kind: Kind, subject: bytes, number: int) -> str:
    """A name that only those who know `subject` can work out, and that does not give it away."""
    message = b"speedmade/1/announce/" + kind.encode() + number.to_bytes(2, "big") + subject
    return hashlib.sha256(message).digest()[:TAG_BYTES].hex()


def _likeliest_addresses(announcements: Iterable[Announcement], ours: tuple[Interface, ...]) -> list[str]:
    """Those on a real network of ours come first. DNS keeps no order, so the announcer's is unknown."""
    networks = [
        ipaddress.ip_interface((each.address, each.prefix_bits)).network for each in ours if not each.virtual
    ]

    def unlikeliness(address: str) -> tuple[bool, int, str]:
        ip = ipaddress.ip_address(parse_address(address)[0])
        return not any(ip in network for network in networks), ip.version, address

    addresses = {address for each in announcements for address in each.addresses}
    return sorted(addresses, key=unlikeliness)[:MAX_ADDRESSES]

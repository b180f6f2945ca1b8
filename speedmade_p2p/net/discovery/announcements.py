"""What is announced and what is heard. protocol/NETWORK.md specifies the announcements.

Anyone nearby can read and forge an announcement, so it holds nothing secret and is only ever a hint of
where to dial: the door's code and the mesh's keys decide who is really there.
"""

import hashlib
import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from speedmade_p2p.net.addresses import parse_address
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
    """What discovery knows of the network at one moment."""

    announcements: tuple[Announcement, ...] = ()
    interfaces: tuple[Interface, ...] = ()
    trouble: str | None = None
    """Why multicast DNS cannot run, in the system's words."""

    def tables(self) -> list[FoundTable]:
        """The tables heard of, open ones first. All the doors of a running game count as one table."""
        doors: dict[tuple[Kind, str], list[Announcement]] = {}
        for announcement in self.announcements:
            if announcement.kind != "seat":
                doors.setdefault((announcement.kind, announcement.tag), []).append(announcement)
        tables = [
            FoundTable(
                id=tag,
                name=next((door.name for door in same if door.name), ""),
                started=kind == "door",
                addresses=tuple(_likeliest_addresses(same, self.interfaces)),
            )
            for (kind, tag), same in doors.items()
        ]
        return sorted(tables, key=lambda table: (table.started, table.name, table.id))

    def seat_addresses(self, game: bytes, seat: int) -> list[str]:
        tag = seat_tag(game, seat)
        same = (each for each in self.announcements if each.kind == "seat" and each.tag == tag)
        return _likeliest_addresses(same, self.interfaces)


def make_tag(kind: Kind, subject: bytes, number: int) -> str:
    """The tag of an announcement: a hash, so that it does not give `subject` away."""
    message = b"speedmade/1/announce/" + kind.encode() + number.to_bytes(2, "big") + subject
    return hashlib.sha256(message).digest()[:TAG_BYTES].hex()


def seat_tag(game: bytes, seat: int) -> str:
    """It depends on no more of a game's id than names its folder, so a node can tell a stored game unread."""
    return make_tag("seat", game[:TAG_BYTES], seat)


def _likeliest_addresses(announcements: Iterable[Announcement], ours: tuple[Interface, ...]) -> list[str]:
    """The announced addresses, those on a real network of ours first.

    DNS keeps no order, so the announcer's is unknown.
    """
    networks = [
        ipaddress.ip_interface((each.address, each.prefix_bits)).network for each in ours if not each.virtual
    ]

    def unlikeliness(address: str) -> tuple[bool, int, str]:
        ip = ipaddress.ip_address(parse_address(address)[0])
        return not any(ip in network for network in networks), ip.version, address

    addresses = {address for each in announcements for address in each.addresses}
    return sorted(addresses, key=unlikeliness)[:MAX_ADDRESSES]

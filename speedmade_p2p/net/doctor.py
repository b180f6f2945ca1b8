"""A look at the network that says why tables cannot be found or reached, and what to try."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from speedmade_p2p.events import Notice
from speedmade_p2p.net import ports
from speedmade_p2p.net.addresses import (
    announced_addresses,
    bind_address,
    format_address,
    is_confined,
    is_loopback,
    network_warning,
    parse_address,
)
from speedmade_p2p.net.discovery.announcements import FoundTable, Heard
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.discovery.survey import survey
from speedmade_p2p.net.interfaces import Interface, interfaces
from speedmade_p2p.net.reach import Reach, blocked_port, knock, local_network_denied
from speedmade_p2p.net.tasks import in_thread, run

Multicast = Literal["works", "unconfirmed", "blocked", "unavailable", "local"]
"""Another device was heard; only we were; not even we were; it cannot start; there is no network to try."""


@dataclass(frozen=True, slots=True)
class CheckedTable:
    """A table that was announced, or without `announced` the address that we were asked to try."""

    name: str
    announced: bool
    started: bool
    addresses: dict[str, Reach]
    blocked: list[str] = field(default_factory=list)
    """The addresses of seats that let no connection in, on a computer whose door does."""

    @property
    def reachable(self) -> bool:
        return "open" in self.addresses.values()


@dataclass(frozen=True, slots=True)
class Diagnosis:
    bind: str | None
    interfaces: tuple[Interface, ...]
    announced: tuple[str, ...]
    """The addresses that a table opened here would announce."""
    multicast: Multicast
    trouble: str | None
    """The system's reason why multicast is unavailable."""
    tables: tuple[CheckedTable, ...]

    @property
    def advice(self) -> list[Notice]:
        """What is wrong and what to try, most basic first. Never empty."""
        return [*_advise_on_network(self), *_advise_on_tables(self)]


def diagnose(
    bind: str | None = None, addresses: Sequence[str] = (), listen_seconds: float = 2.5
) -> Diagnosis:
    """Listen for tables, then knock at each one's door and at the resolved `addresses` of one more.

    A knock only exchanges versions, so it is no try at a code.
    """
    ports.listen("door", bind, 0, insist=True).close()
    return run(_diagnose(bind, addresses, listen_seconds))


async def _diagnose(bind: str | None, addresses: Sequence[str], listen_seconds: float) -> Diagnosis:
    async with Discovery(bind) as discovery:
        discovery.browse()
        # A slow computer may need the whole time just to start listening.
        await discovery.changes.until(lambda: discovery.heard)
        senders = await in_thread(lambda: survey(bind, listen_seconds), "survey")
        heard, found = discovery.heard or Heard(), discovery.tables()
    given = [FoundTable("", addresses[0], False, tuple(addresses))] if addresses else []
    tables = await asyncio.gather(*(_check(each, each in found, heard) for each in given + found))
    ours, announced = tuple(interfaces()), tuple(announced_addresses(bind))
    return Diagnosis(
        bind=bind_address(bind),
        interfaces=ours,
        announced=announced,
        multicast=_judge_multicast(heard, senders, announced, ours),
        trouble=heard.trouble,
        tables=tuple(tables),
    )


async def _check(table: FoundTable, announced: bool, heard: Heard) -> CheckedTable:
    reaches = await asyncio.gather(*(knock(address, door=True) for address in table.addresses))
    doors = dict(zip(table.addresses, reaches, strict=True))
    hosts = dict.fromkeys(parse_address(address)[0] for address in doors if doors[address] == "open")
    blocked = await asyncio.gather(*(_blocked_seats(host, heard) for host in hosts))
    return CheckedTable(
        table.name, announced, table.started, doors, [each for some in blocked for each in some]
    )


async def _blocked_seats(host: str, heard: Heard) -> list[str]:
    """Try the seats that `host` announces, or else the port that its first seat will take."""
    addresses = (address for each in heard.announcements if each.kind == "seat" for address in each.addresses)
    seats = sorted({address for address in addresses if parse_address(address)[0] == host})
    # Where nothing listens yet, a refusal shows that the firewall let the connection through.
    passing = {"open"} if seats else {"open", "refused"}
    seats = seats or [format_address(host, ports.candidates("mesh")[0])]
    reaches = await asyncio.gather(*(knock(address, door=False) for address in seats))
    return [address for address, reach in zip(seats, reaches, strict=True) if reach not in passing]


def _judge_multicast(
    heard: Heard, senders: set[str], announced: tuple[str, ...], ours: tuple[Interface, ...]
) -> Multicast:
    if is_loopback(announced[0]):
        return "local"
    if heard.trouble:
        return "unavailable"
    senders = {sender for sender in senders if not is_loopback(sender)}
    if senders - {interface.address for interface in ours}:
        return "works"
    return "unconfirmed" if senders else "blocked"


def _advise_on_network(diagnosis: Diagnosis) -> Iterator[Notice]:
    used = [each for each in diagnosis.interfaces if each.address in diagnosis.announced]
    real = [each for each in used if not each.virtual]
    if diagnosis.bind and is_confined(diagnosis.bind):
        yield Notice(
            "speedmade is bound to {bind}, so only this computer can play. "
            "Leave out --bind and unset SPEEDMADE_BIND to play with others.",
            {"bind": diagnosis.bind},
            warning=True,
        )
    elif not used:
        yield Notice(
            "There is no network, so only this computer can play. Connect to the Wi-Fi or a cable.",
            {},
            warning=True,
        )
    elif warning := network_warning(used[0]):
        yield warning
    if diagnosis.multicast == "unavailable":
        yield Notice(
            "The search for tables cannot start ({reason}). Join with --address and the address that the "
            "host shows.",
            {"reason": diagnosis.trouble},
            warning=True,
        )
    elif diagnosis.multicast == "blocked":
        yield Notice(
            "This computer's firewall seems to block multicast. Allow speedmade (or Python) on private "
            "networks, or join with --address and the address that the host shows.",
            {},
            warning=True,
        )
    if real and used != real and not any(table.reachable for table in diagnosis.tables):
        yield Notice(
            "If {interface} is a VPN, it may hide the home network. Pause it while you play.",
            {"interface": next(each.name for each in used if each.virtual)},
        )


def _advise_on_tables(diagnosis: Diagnosis) -> Iterator[Notice]:
    if not diagnosis.tables:
        yield Notice("No table was found. Run `speedmade host` on one computer, and then look again.", {})
    if diagnosis.multicast == "unconfirmed" and not diagnosis.tables:
        yield Notice(
            "If a table is open, its computer is on another network, or this one drops multicast, as guest "
            "Wi-Fi does. Try `speedmade doctor --address` with the address that the host shows.",
            {},
        )
    for table in diagnosis.tables:
        yield _advise_on_table(table)
        yield from map(blocked_port if table.started else _port_may_be_blocked, table.blocked)


def _port_may_be_blocked(address: str) -> Notice:
    """Before a game nothing listens there, and some firewalls hide a port until a program opens it."""
    host, port = parse_address(address)
    return Notice(
        "Port {port} of {host}, which the game needs, seems to be blocked. If no roll comes, allow "
        "speedmade (or Python) in that computer's firewall, or let in TCP ports {first} to {last} there.",
        {"host": host, "port": port, **ports.range_values()},
        warning=True,
    )


def _advise_on_table(table: CheckedTable) -> Notice:
    values: dict[str, object] = {"name": table.name or next(iter(table.addresses))}
    if table.reachable:
        values["address"] = next(address for address, reach in table.addresses.items() if reach == "open")
        if table.started:
            return Notice("The game of {name} has begun. `speedmade watch` and its code show it.", values)
        if table.announced:
            return Notice(
                "The table of {name} can be reached. `speedmade join` and its code seat you.", values
            )
        return Notice("{address} answers. Join with --address {address} and the table's code.", values)
    # The first address is the likeliest. The others may be those of a VPN or a container.
    values["address"], reach = next(iter(table.addresses.items()))
    if reach == "other-version":
        return Notice(
            "The table at {address} runs another version of speedmade. Update it on both computers.",
            values,
            warning=True,
        )
    if reach == "other-program":
        return Notice(
            "Another program answers at {address}. Check the address and the port that the host shows.",
            values,
            warning=True,
        )
    if reach == "refused":
        return Notice(
            "The computer at {address} is there, but refuses. Check that its table is still open at that "
            "port, and that its firewall allows speedmade (or Python).",
            values,
            warning=True,
        )
    if reach == "no-route" and sys.platform == "darwin":
        return Notice.of(local_network_denied(str(values["address"])))
    return Notice(
        "Nothing answers at {address}. Allow speedmade (or Python) in that computer's firewall. If this is "
        "guest Wi-Fi, which keeps computers apart, put them all on the main Wi-Fi or a phone's hotspot.",
        values,
        warning=True,
    )

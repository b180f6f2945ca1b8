"""A look at the network that says why tables cannot be found or reached, and what to try."""

import asyncio
import ipaddress
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import (
    announced_addresses,
    bind_address,
    is_confined,
    is_loopback,
)
from speedmade_p2p.net.discovery.service import Discovery, FoundTable, Heard
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.handshake import DoorError, OtherVersion
from speedmade_p2p.net.interfaces import Interface, interfaces
from speedmade_p2p.net.ports import cannot_listen
from speedmade_protocol.limits import HANDSHAKE_SECONDS

Multicast = Literal["works", "unconfirmed", "blocked", "unavailable", "local"]
"""Another device was heard; only we were; not even we were; it cannot start; there is no network to try."""

Reach = Literal["open", "refused", "silent", "no-route", "other-version", "other-program"]


@dataclass(frozen=True, slots=True)
class CheckedTable:
    """A table that was announced, or without `announced` the address that we were asked to try."""

    name: str
    announced: bool
    started: bool
    addresses: dict[str, Reach]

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
    _check_bind(bind)
    with Discovery(bind) as discovery:
        discovery.browse(survey=True)
        # A slow computer may need the whole time just to start listening.
        discovery.reported.wait(timeout=30)
        time.sleep(listen_seconds)
        heard, found = discovery.heard, discovery.tables()
    given = [FoundTable("", addresses[0], False, tuple(addresses))] if addresses else []
    reach = asyncio.run(_knock_at_all({address for table in given + found for address in table.addresses}))
    ours, announced = tuple(interfaces()), tuple(announced_addresses(bind))
    return Diagnosis(
        bind=bind_address(bind),
        interfaces=ours,
        announced=announced,
        multicast=_judge_multicast(heard, announced, ours),
        trouble=heard.trouble,
        tables=tuple(
            CheckedTable(
                table.name, table in found, table.started, {each: reach[each] for each in table.addresses}
            )
            for table in given + found
        ),
    )


def _check_bind(bind: str | None) -> None:
    if host := bind_address(bind):
        try:
            socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            raise cannot_listen(host, error) from error


async def _knock_at_all(addresses: set[str]) -> dict[str, Reach]:
    return dict(zip(addresses, await asyncio.gather(*map(_knock, addresses)), strict=True))


async def _knock(address: str) -> Reach:
    try:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            with closing(await client.connect(address)) as connection:
                await client.greet(connection)
    except OtherVersion:
        return "other-version"
    except DoorError:
        return "other-program"
    except TimeoutError:
        return "silent"
    except ConnectionError:
        return "refused"
    except OSError:
        return "no-route"
    return "open"


def _judge_multicast(heard: Heard, announced: tuple[str, ...], ours: tuple[Interface, ...]) -> Multicast:
    if is_loopback(announced[0]):
        return "local"
    if heard.trouble:
        return "unavailable"
    senders = {sender for sender in heard.senders if not is_loopback(sender)}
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
    elif not real:
        yield Notice(
            "Only a VPN or a virtual network was found. To play at home, connect to the Wi-Fi or a cable.",
            {},
            warning=True,
        )
    elif all(ipaddress.ip_address(each.address).is_link_local for each in real):
        yield Notice(
            "No router gave this computer an address. Unless a cable joins the computers directly, "
            "connect to the network again.",
            {},
            warning=True,
        )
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
    return Notice(
        "Nothing answers at {address}. Allow speedmade (or Python) in that computer's firewall. If this is "
        "guest Wi-Fi, which keeps computers apart, put them all on the main Wi-Fi or a phone's hotspot.",
        values,
        warning=True,
    )

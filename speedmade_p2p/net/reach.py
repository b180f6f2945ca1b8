"""Tries whether another computer's port lets a connection in, and says which is blocked."""

import asyncio
from contextlib import closing
from typing import Literal

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import parse_address
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.handshake import DoorError, OtherVersion
from speedmade_p2p.net.ports import range_values
from speedmade_protocol.limits import HANDSHAKE_SECONDS

Reach = Literal["open", "refused", "silent", "no-route", "other-version", "other-program"]


async def knock(address: str, *, door: bool) -> Reach:
    """Connect, and at a `door` also exchange versions, which is no try at a code."""
    try:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            with closing(await client.connect(address)) as connection:
                if door:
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


def blocked_port(address: str) -> Notice:
    """The warning for a seat's `address` that lets nobody in, on a computer whose door does."""
    host, port = parse_address(address)
    return Notice(
        "The computer at {host} answers, but its port {port}, which the game needs, is blocked. Allow "
        "speedmade (or Python) in its firewall, or let in TCP ports {first} to {last} there.",
        {"host": host, "port": port, **range_values()},
        warning=True,
    )


def local_network_denied(address: str) -> SpeedmadeError:
    """The error for "no route to host" on macOS, which is also how it refuses a program the local network."""
    return SpeedmadeError(
        "There is no route to {address}. macOS may be keeping this terminal from the local network: allow "
        "it under System Settings, Privacy & Security, Local Network, or use Apple's Terminal. Otherwise "
        "check the address, and that both computers are on one network.",
        address=address,
    )

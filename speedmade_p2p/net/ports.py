"""The TCP ports that a node listens on. They lie in one short range, so that one firewall rule lets them in.

Each use begins its search in its own part of the range. So a second table's door is one above the first,
the page keeps its address, and neither is likely to take the port that a paused seat will want back.
"""

import errno
import os
import re
import socket
from typing import Literal

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.addresses import bind_address

HOST_PORT = 27470
"""The host's door, which nothing else takes."""

Use = Literal["door", "page", "mesh"]

_DEFAULT_RANGE = range(HOST_PORT, 27490)
# Room for the doors of six nodes on one computer, and for two pages. The mesh has the other eleven.
_FIRST_OFFSETS: dict[Use, int] = {"door": 1, "page": 7, "mesh": 9}


def port_range() -> range:
    """27470 to 27489, or the FIRST-LAST of SPEEDMADE_PORTS."""
    text = os.environ.get("SPEEDMADE_PORTS", "").strip()
    if not text:
        return _DEFAULT_RANGE
    match = re.fullmatch(r"([0-9]{1,5})\s*-\s*([0-9]{1,5})", text)
    if not match or not 0 < int(match[1]) <= int(match[2]) <= 65535:
        raise SpeedmadeError(
            "SPEEDMADE_PORTS is {text}, which is no range of ports. Write it like 27470-27489.",
            text=repr(text),
        )
    return range(int(match[1]), int(match[2]) + 1)


def range_values() -> dict[str, object]:
    """`first` and `last`, for a sentence that tells people which ports to open."""
    ports = port_range()
    return {"first": ports[0], "last": ports[-1]}


def candidates(use: Use, wish: int | None = None) -> list[int]:
    """The ports to try in turn: the `wish`, the range, and at last 0 for any free one."""
    ports, first = port_range(), _FIRST_OFFSETS[use]
    in_range = [port for port in (*ports[first:], *ports[:first]) if port != HOST_PORT]
    return [*([wish] if wish and 0 < wish <= 65535 else []), *in_range, 0]


def listen(use: Use, bind: str | None, wish: int | None = None, *, insist: bool = False) -> socket.socket:
    """A listening socket on the first free of the `candidates`, or with `insist` on `wish` alone."""
    host = bind_address(bind)
    for port in [wish or 0] if insist else candidates(use, wish):
        try:
            return _create_server(host, port)
        except OSError as error:
            if not port or error.errno == errno.EADDRNOTAVAIL:
                raise cannot_listen(host, error) from error
            failure = error
    if failure.errno == errno.EADDRINUSE:
        raise SpeedmadeError(
            "Port {port} is in use. Choose another with --port, or leave that out to get a free one.",
            port=wish,
        ) from failure
    raise SpeedmadeError(
        "Port {port} is not allowed. Choose another with --port, or leave that out to get a free one.",
        port=wish,
    ) from failure


def cannot_listen(host: str | None, error: Exception) -> SpeedmadeError:
    """The error for when no port at all can be opened on `host`, a result of `bind_address`."""
    # Not `os.strerror`, which does not know Winsock's codes. `create_server` appends the address.
    reason = getattr(error, "strerror", None) or str(error)
    return SpeedmadeError(
        "Cannot listen on {address} ({reason}). `speedmade doctor` lists the addresses that --bind takes.",
        address=host or "0.0.0.0",
        reason=reason.partition(" (")[0],
    )


def _create_server(host: str | None, port: int) -> socket.socket:
    if host is None and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    family, _, _, _, address = socket.getaddrinfo(host or "0.0.0.0", port, flags=socket.AI_NUMERICHOST)[0]
    return socket.create_server(address, family=family)

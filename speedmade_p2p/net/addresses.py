"""Addresses: which are this computer's, which may be dialled, and how people write them.

A `bind` is the one address to listen on. None means the value of SPEEDMADE_BIND, or else all addresses.
While it is a loopback address, nothing here names or looks up another computer.
"""

import ipaddress
import os
import re
import socket
from collections.abc import Iterable

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.interfaces import Interface, interfaces, zones
from speedmade_protocol.limits import MAX_ADDRESSES

LOOPBACK = "127.0.0.1"

_IP = ipaddress.IPv4Address | ipaddress.IPv6Address
_HOST_AND_PORT = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+))(?::(?P<port>[0-9]{1,5}))?")
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")
# Python takes any text for an IPv6 zone, and ZeroMQ would read a second address out of it.
_ZONE = re.compile(r"[A-Za-z0-9_.-]{1,32}")


def parse_address(text: str, default_port: int | None = None) -> tuple[str, int]:
    """Split HOST[:PORT], where HOST is a name, IPv4, or IPv6 (in brackets if a port follows)."""
    host, port = text.strip(), default_port
    if match := _HOST_AND_PORT.fullmatch(host):
        host = match["bracketed"] or match["plain"]
        port = int(match["port"]) if match["port"] else default_port
    if port is None or not 0 < port <= 65535 or not (_as_ip(host) or _HOST_NAME.fullmatch(host)):
        raise SpeedmadeError(
            "{address} is not an address. Write it like 192.168.1.20, laptop.local:27470 or [fd00::2]:27470.",
            address=repr(text),
        )
    return host, port


def format_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def resolve(text: str, default_port: int | None = None, bind: str | None = None) -> list[str]:
    """Every numeric "host:port" that a person's HOST[:PORT] stands for. A name's look-up may block."""
    host, port = parse_address(text, default_port)
    if host.lower() == "localhost":
        hosts = [LOOPBACK, "::1"]
    elif is_confined(bind) and not is_loopback(host):
        raise SpeedmadeError(
            "{address} is out of reach while speedmade is bound to {bind}. "
            "Leave out --bind and unset SPEEDMADE_BIND to reach other computers.",
            address=host,
            bind=bind_address(bind),
        )
    else:
        hosts = [host] if _as_ip(host) else _look_up(host)
    if addresses := dialable((format_address(each, port) for each in hosts), bind):
        return addresses
    raise SpeedmadeError(
        "No computer called {host} was found. Check the spelling, or use the address that the host shows.",
        host=host,
    )


def dialable(addresses: Iterable[str], bind: str | None = None) -> list[str]:
    """Those of a peer's or an announcement's addresses that are safe to dial, each once and in order.

    Names are left out, so that a peer can neither cause a look-up nor stall us with one. An `fe80::`
    address without a zone stands for one on each interface, since only the dialler can know the zone.
    """
    confined = is_confined(bind)
    safe = {}
    for text in addresses:
        try:
            host, port = parse_address(text)
        except SpeedmadeError:
            continue
        ip = _as_ip(host)
        if ip and (ip.is_loopback or not (confined or ip.is_multicast or ip.is_unspecified)):
            bare = ip.version == 6 and ip.is_link_local and not ip.scope_id
            for each in [f"{ip}%{zone}" for zone in zones()] if bare else [str(ip)]:
                safe[format_address(each, port)] = True
    return list(safe)


def bind_address(bind: str | None = None) -> str | None:
    """The numeric address to listen on, or None for all."""
    text = (bind or os.environ.get("SPEEDMADE_BIND", "")).strip()
    if not text:
        return None
    ip = _as_ip(LOOPBACK if text.lower() == "localhost" else text.removeprefix("[").removesuffix("]"))
    if ip is None or ip.is_multicast:
        raise SpeedmadeError(
            "Cannot bind to {bind}. Give --bind or SPEEDMADE_BIND one of this computer's addresses, "
            "such as 127.0.0.1.",
            bind=repr(text),
        )
    return None if ip.is_unspecified else str(ip)


def is_loopback(host: str) -> bool:
    ip = _as_ip(host)
    return ip is not None and ip.is_loopback


def is_confined(bind: str | None = None) -> bool:
    """Whether nothing may leave this computer."""
    return is_loopback(bind_address(bind) or "")


def local_addresses(bind: str | None = None) -> list[str]:
    """Where a listener can be reached, best first: its `bind`, or else every interface and then loopback.

    The computer's own name is never asked, since it often resolves to 127.0.1.1.
    """
    if host := bind_address(bind):
        return [host]
    return [*dict.fromkeys(interface.address for interface in interfaces()), LOOPBACK]


def announced_addresses(bind: str | None = None) -> list[str]:
    """Loopback is left out if there is any other, since to every listener it means the listener itself."""
    hosts = local_addresses(bind)
    return ([host for host in hosts if not is_loopback(host)] or hosts)[:MAX_ADDRESSES]


def multicast_interfaces(bind: str | None = None) -> list[str] | list[int]:
    """Where to announce: an IPv4 address of each interface, or IPv6 indexes if no real network has IPv4."""
    host = bind_address(bind)
    if is_confined(bind):
        return [LOOPBACK]
    if host and ":" not in host:
        return [host]
    ours = interfaces()
    if host:
        return [each.index for each in ours if each.address == host.partition("%")[0]]
    real = [each for each in ours if not each.virtual]
    if real and all(":" in each.address for each in real):
        return sorted({each.index for each in real})
    return [*{each.name: each.address for each in ours if ":" not in each.address}.values(), LOOPBACK]


def shown_address(bind: str | None = None) -> tuple[str | None, Notice | None]:
    """The address to show to people, or None if others can reach none; and what is amiss with the network."""
    if host := bind_address(bind):
        return None if is_loopback(host) else host, None
    for best in interfaces():
        return None if best.behind_nat else best.address, network_warning(best)
    return None, None


def network_warning(best: Interface) -> Notice | None:
    """Why others may not get through, if even the `best` address is not one of an ordinary network."""
    if best.behind_nat:
        return Notice(
            "This seems to be a virtual machine or container behind NAT, and then other computers cannot "
            "reach {address}. Host on another computer, or set its network to bridged.",
            {"address": best.address},
            warning=True,
        )
    if best.virtual:
        return Notice(
            "Only a VPN or a virtual network was found. To play at home, connect to the Wi-Fi or a cable.",
            {},
            warning=True,
        )
    if best.link_local:
        return Notice(
            "No router gave this computer an address. Unless a cable joins the computers directly, "
            "connect to the network again.",
            {},
            warning=True,
        )
    return None


def _as_ip(host: str) -> _IP | None:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return None
    if ip.version == 4:
        return ip
    if ip.scope_id and not _ZONE.fullmatch(ip.scope_id):
        return None
    return ip.ipv4_mapped or ip


def _look_up(name: str) -> list[str]:
    try:
        answers = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    # Only this form keeps the zone of a link-local answer, which is what `name.local` often gives.
    return [socket.getnameinfo(answer[4], socket.NI_NUMERICHOST)[0] for answer in answers]

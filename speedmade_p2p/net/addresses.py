"""Addresses: which are this computer's, which may be dialled, and how people write them.

A `bind` is the one address to listen on. None means the value of SPEEDMADE_BIND, or else all addresses.
While it is a loopback address, nothing here names or looks up another computer.
"""

import ipaddress
import os
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass

import ifaddr

from speedmade_p2p.errors import SpeedmadeError
from speedmade_protocol.limits import MAX_ADDRESSES

LOOPBACK = "127.0.0.1"

_IP = ipaddress.IPv4Address | ipaddress.IPv6Address
_HOST_AND_PORT = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+))(?::(?P<port>[0-9]{1,5}))?")
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")
# Python takes any text for an IPv6 zone, and ZeroMQ would read a second address out of it.
_ZONE = re.compile(r"[A-Za-z0-9_.-]{1,32}")
# What container, virtual machine and VPN software calls its interfaces on Linux, macOS and Windows.
_VIRTUAL_INTERFACE = re.compile(
    r"^(br-|bridge1|cni|docker|ipsec|lx[cd]br|podman|ppp|tap|u?tun|veth|virbr|vmnet|wg|zt)"
    r"|hamachi|hyper-v|tailscale|tunnel|vbox|virtual|vmware|vpn|wireguard|zerotier",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Interface:
    """One address of this computer. A `virtual` one seems to belong to a container, a VM or a VPN."""

    name: str
    address: str
    prefix_bits: int
    virtual: bool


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

    Names are left out, so that a peer can neither cause a look-up nor stall us with one.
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
            safe[format_address(str(ip), port)] = True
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


def cannot_listen(host: str | None, error: Exception) -> SpeedmadeError:
    """Why no port at all could be opened on `host`, a result of `bind_address`."""
    number = getattr(error, "errno", None)
    return SpeedmadeError(
        "Cannot listen on {address} ({reason}). `speedmade doctor` lists the addresses that --bind takes.",
        address=host or "0.0.0.0",
        reason=os.strerror(number) if number else error,
    )


def is_loopback(host: str) -> bool:
    ip = _as_ip(host)
    return ip is not None and ip.is_loopback


def is_confined(bind: str | None = None) -> bool:
    """Whether nothing may leave this computer."""
    return is_loopback(bind_address(bind) or "")


def interfaces() -> list[Interface]:
    """The addresses at which other computers might reach this one, likeliest first."""
    found = []
    try:
        adapters = ifaddr.get_adapters()
    except OSError:
        # Such as a moment without a free file. Every caller that lasts looks again.
        return []
    for adapter in adapters:
        for entry in adapter.ips:
            ip = ipaddress.ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            # An IPv6 link-local address needs a zone, which only the computer that dials it can know.
            if ip.is_loopback or ip.is_unspecified or (ip.version == 6 and ip.is_link_local):
                continue
            if not _is_usable(ip):
                continue
            point_to_point = ip.version == 4 and entry.network_prefix == 32
            virtual = point_to_point or bool(_VIRTUAL_INTERFACE.search(adapter.nice_name))
            found.append(Interface(adapter.nice_name, str(ip), entry.network_prefix, virtual))
    return sorted(found, key=_unlikeliness)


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


def _is_usable(ip: _IP) -> bool:
    """Systems also list addresses that are still being set up, or whose cable is out."""
    try:
        with socket.socket(
            socket.AF_INET if ip.version == 4 else socket.AF_INET6, socket.SOCK_DGRAM
        ) as probe:
            probe.bind((str(ip), 0))
    except OSError:
        return False
    return True


def _unlikeliness(interface: Interface) -> tuple[bool, bool, int, bool]:
    ip = ipaddress.ip_address(interface.address)
    return interface.virtual, ip.is_link_local, ip.version, not interface.address.startswith("192.168.")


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

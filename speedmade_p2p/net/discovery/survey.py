"""Finds out whether multicast works at all, by asking printers, phones and the like to answer."""

import socket
import struct
import sys
import time
from contextlib import suppress

from speedmade_p2p.net.addresses import multicast_interfaces

_PORT, _GROUP, _GROUP_6 = 5353, "224.0.0.251", "ff02::fb"
# One DNS question: the PTR records that list all types of service.
_QUESTION = struct.pack("!6H", 0, 0, 1, 0, 0, 0) + b"\x09_services\x07_dns-sd\x04_udp\x05local\0\0\x0c\0\x01"


def survey(bind: str | None, seconds: float) -> set[str]:
    """The addresses that any multicast DNS comes from within `seconds`, ours included."""
    interfaces, senders = multicast_interfaces(bind), set()
    family = socket.AF_INET if all(isinstance(each, str) for each in interfaces) else socket.AF_INET6
    deadline = time.monotonic() + seconds
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform != "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        listener.bind(("", _PORT))
        for interface in interfaces:
            with suppress(OSError):
                _ask(listener, interface)
        while (left_seconds := deadline - time.monotonic()) > 0:
            listener.settimeout(left_seconds)
            senders.add(listener.recvfrom(65535)[1][0].partition("%")[0])
    return senders


def _ask(listener: socket.socket, interface: str | int) -> None:
    if isinstance(interface, str):
        own = socket.inet_aton(interface)
        listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(_GROUP) + own)
        listener.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
        listener.sendto(_QUESTION, (_GROUP, _PORT))
    else:
        membership = socket.inet_pton(socket.AF_INET6, _GROUP_6) + struct.pack("I", interface)
        listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, membership)
        listener.sendto(_QUESTION, (_GROUP_6, _PORT, 0, interface))

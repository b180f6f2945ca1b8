"""A seat's listening port, with a count of the connections that ZeroMQ has accepted at it."""

import secrets
import sys
from collections.abc import Collection
from contextlib import suppress

import zmq

from speedmade_p2p.net.addresses import format_address
from speedmade_p2p.net.mesh.peer import NOW, Socket
from speedmade_protocol.limits import MAX_INBOUND_LINKS


class Listener:
    """Takes over `router` and binds it, or closes it and raises `ZMQError`.

    With `only_from`, other IP addresses are hung up on at once. Call `count` when `monitor` is readable.
    """

    def __init__(self, router: Socket, host: str | None, port: int, only_from: Collection[str] = ()) -> None:
        self.router = router
        self.wary = bool(only_from)
        self.connections: set[int] = set()
        router.curve_server = True
        router.router_mandatory = True
        router.ipv6 = host is None or ":" in host
        # A ROUTER cannot hang up, so the system has to clear away the links of peers that vanished.
        router.tcp_keepalive = 1
        router.tcp_keepalive_idle = 60
        for allowed in only_from:
            # An IPv4 port takes no IPv6 filter, and needs none.
            with suppress(zmq.ZMQError):
                router.tcp_accept_filter = allowed.encode()
        try:
            router.bind("tcp://" + format_address(host or "*", port))
            self.monitor = _open_monitor(router)
        except zmq.ZMQError:
            router.disable_monitor()
            router.close()
            raise
        self.port = int(router.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])

    def count(self) -> None:
        with suppress(zmq.Again):
            for _ in range(MAX_INBOUND_LINKS):
                news, _address = self.monitor.recv_multipart(NOW)
                event, descriptor = (int.from_bytes(part, sys.byteorder) for part in (news[:2], news[2:]))
                if event == zmq.EVENT_ACCEPTED:
                    self.connections.add(descriptor)
                else:
                    self.connections.discard(descriptor)


def _open_monitor(router: Socket) -> Socket:
    address = f"inproc://monitor-{secrets.token_hex(8)}"
    monitor: Socket = router.context.socket(zmq.PAIR)
    # A full queue would block ZeroMQ's own thread, and every link with it.
    monitor.rcvhwm = 0
    monitor.linger = 0
    try:
        monitor.connect(address)
        router.monitor(address, zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
    except zmq.ZMQError:
        monitor.close()
        raise
    return monitor

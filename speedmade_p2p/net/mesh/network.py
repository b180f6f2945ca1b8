"""The encrypted ZeroMQ mesh between the seats of a table. protocol/NETWORK.md specifies it.

- Only the link keys given to `admit` get past the handshake, and a message's seat is the one whose key
  made that handshake. A routing id is only ever a return path.
- Nothing blocks but `wait` and, briefly, `close`. Any message may be lost; the seats resend.
- Everything but `wake` is called from one thread, and links are accepted and mended only during `wait`.
"""

import math
import socket as plain_socket
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Self

import zmq
from zmq.utils import z85

from speedmade_p2p.net.addresses import LOOPBACK, bind_address, dialable, parse_address
from speedmade_p2p.net.mesh.listener import Listener
from speedmade_p2p.net.mesh.peer import NOW, Dial, Peer, Socket
from speedmade_p2p.net.ports import candidates, cannot_listen
from speedmade_protocol.limits import (
    HANDSHAKE_SECONDS,
    MAX_FRAME_BYTES,
    MAX_INBOUND_LINKS,
    MAX_QUEUED_MESSAGES,
    WARY_SECONDS,
)

_CURVE_OVERHEAD_BYTES = 33
_TEND_SECONDS = 0.5
_FAREWELL_MILLISECONDS = 500
_POLLIN = int(zmq.POLLIN)
_EVENTS = zmq.EVENTS

Received = tuple["Endpoint", int, bytes]
"""Who received it, the seat that sent it, and the message."""


class Network:
    """The sockets of all the seats in one process."""

    def __init__(self, bind: str | None = None) -> None:
        self._bind = bind
        self._host = bind_address(bind)
        self._context = zmq.Context()
        self._endpoints: dict[bytes, Endpoint] = {}
        self._received: list[Received] = []
        self._readers: dict[Socket | int, Callable[[float], None]] = {}
        self._polled: list[tuple[Socket | int, int]] = []
        self._tend_at = 0.0
        self._woken = False
        self._crowded = False
        self._wary_until = -math.inf
        self._alarm, self._alarm_button = plain_socket.socketpair()
        self._alarm_button.setblocking(False)
        self._watch(self._alarm.fileno(), self._read_alarm)
        self._zap = self._context.socket(zmq.REP)
        self._zap.linger = 0
        self._zap.bind("inproc://zeromq.zap.01")
        self._watch(self._zap, self._answer_zap)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def listen(self, link_secret: bytes, port: int | None = 0) -> "Endpoint":
        """Open a seat's endpoint, on another port if `port` is 0 or taken.

        With None it opens no port, which is enough when every seat is in this Network.
        """
        endpoint = Endpoint(self, link_secret, port)
        self._endpoints[endpoint.key] = endpoint
        return endpoint

    def wait(self, timeout_seconds: float) -> list[Received]:
        """Return as soon as there are messages, or with none at a `wake` or the time-out."""
        now = time.monotonic()
        deadline = now + timeout_seconds
        while True:
            pause_seconds = 0 if self._received else max(0, min(deadline, self._tend_at) - now)
            ready = zmq.zmq_poll(self._polled, math.ceil(pause_seconds * 1000))
            now = time.monotonic()
            for source, _ in ready:
                self._readers[source](now)
            if self._crowded:
                self._shed_crowd(now)
            # After reading, or a pause of our own would look like the silence of every peer.
            if now >= self._tend_at:
                self._tend_at = now + _TEND_SECONDS
                for endpoint in self._endpoints.values():
                    endpoint._tend(now)
            if self._received or self._woken or now >= deadline:
                received, self._received, self._woken = self._received, [], False
                return received

    def wake(self) -> None:
        """End the current `wait`, or else the next. Safe from any thread, even after `close`."""
        with suppress(OSError):
            self._alarm_button.send(b"!")

    def close(self) -> None:
        """Close every endpoint, and wait at most half a second for last messages to leave."""
        for endpoint in list(self._endpoints.values()):
            endpoint.close()
        self._zap.close()
        self._context.term()
        self._alarm.close()
        self._alarm_button.close()

    def _watch(self, source: Socket | int, reader: Callable[[float], None]) -> None:
        self._readers[source] = reader
        self._polled.append((source, _POLLIN))

    def _discard(self, socket: Socket, linger_milliseconds: int = 0) -> None:
        del self._readers[socket]
        self._polled.remove((socket, _POLLIN))
        socket.close(linger_milliseconds)

    def _count_connections(self, listener: Listener, _now: float) -> None:
        listener.count()
        listeners = (endpoint._listener for endpoint in self._endpoints.values())
        self._crowded = sum(len(each.connections) for each in listeners if each) > MAX_INBOUND_LINKS

    def _shed_crowd(self, now: float) -> None:
        """Strangers could take all our open files, and ZeroMQ cannot drop one connection, so drop all.

        The ports reopen at once, for a while to the peers' addresses alone, and the links mend as always.
        """
        self._crowded, self._wary_until = False, now + WARY_SECONDS
        for endpoint in self._endpoints.values():
            endpoint._close_listener()

    def _read_alarm(self, _now: float) -> None:
        self._alarm.recv(4096)
        self._woken = True

    def _answer_zap(self, _now: float) -> None:
        """Tell ZeroMQ whether a client's key may pass, and have it stamp that key on each message."""
        version, request, domain, _address, _route, mechanism, *credentials = self._zap.recv_multipart()
        endpoint = self._endpoints.get(bytes.fromhex(domain.decode()))
        user = credentials[0].hex() if mechanism == b"CURVE" else ""
        status = b"200" if endpoint and user in endpoint._peers_by_user else b"400"
        self._zap.send_multipart([version, request, status, b"", user.encode(), b""])


class Endpoint:
    """One seat's place in the mesh. `key` is its public link key, and `port` is 0 if it has none."""

    def __init__(self, network: Network, link_secret: bytes, port: int | None) -> None:
        self.key: bytes = z85.decode(zmq.curve_public(z85.encode(link_secret)))
        self.port = 0
        self._network = network
        self._secret = link_secret
        self._user = self.key.hex()
        self._peers: dict[int, Peer] = {}
        self._peers_by_user: dict[str, Peer] = {}
        self._listener: Listener | None = None
        if port is None:
            return
        for candidate in candidates("mesh", port):
            try:
                self._open_listener(candidate)
                return
            except zmq.ZMQError as error:
                if not candidate:
                    raise cannot_listen(network._host, error) from error

    def admit(self, own_seat: int, link_keys: Mapping[int, bytes]) -> None:
        """Let in these seats and no others. `link_keys` may include our own."""
        self._hang_up()
        self._peers = {
            seat: Peer(seat, key, leads=own_seat < seat)
            for seat, key in link_keys.items()
            if seat != own_seat
        }
        self._peers_by_user = {peer.key.hex(): peer for peer in self._peers.values()}

    def dial(self, seat: int, addresses: Iterable[str]) -> None:
        """Add numeric "host:port" addresses to those tried while `seat` is silent. Others are ignored."""
        if peer := self._peers.get(seat):
            peer.add_addresses(dialable(addresses, self._network._bind))
            self._network._tend_at = 0.0

    def send(self, seat: int, data: bytes) -> None:
        """Send one copy over the link that works. With none, it waits a moment for one."""
        peer = self._peers.get(seat)
        if peer is None or not 0 < len(data) <= MAX_FRAME_BYTES:
            return
        neighbour = self._network._endpoints.get(peer.key)
        if neighbour is None:
            peer.send(data)
        elif sender := neighbour._peers_by_user.get(self._user):
            self._network._received.append((neighbour, sender.seat, data))

    def close(self) -> None:
        network = self._network
        self._hang_up()
        self._close_listener(_FAREWELL_MILLISECONDS)
        if network._endpoints.get(self.key) is self:
            del network._endpoints[self.key]
        network._received = [each for each in network._received if each[0] is not self]

    def _hang_up(self) -> None:
        for peer in self._peers.values():
            for dial in peer.dials:
                self._network._discard(dial.socket, _FAREWELL_MILLISECONDS if peer.uses(dial) else 0)
        self._peers, self._peers_by_user = {}, {}

    def _tend(self, now: float) -> None:
        wary = now < self._network._wary_until
        if self._listener and self._listener.wary != wary:
            self._close_listener()
        elif self._listener is None and self.port:
            hosts = {parse_address(each)[0] for peer in self._peers.values() for each in peer.addresses}
            # ZeroMQ may not have let go of the port yet: the next round tries again.
            with suppress(zmq.ZMQError):
                self._open_listener(self.port, {LOOPBACK, *hosts} if wary else ())
        for peer in self._peers.values():
            if peer.key in self._network._endpoints:
                continue
            for dial in peer.take_spent_dials(now):
                self._network._discard(dial.socket)
            for address in peer.addresses_to_dial(now):
                # Out of sockets, or an address that this system cannot dial: the next round tries again.
                with suppress(zmq.ZMQError):
                    self._open_dealer(peer, address, now)

    def _open_socket(self, kind: zmq.SocketType) -> Socket:
        socket = self._network._context.socket(kind)
        socket.linger = 0
        socket.curve_secretkey = self._secret
        socket.curve_publickey = self.key
        socket.maxmsgsize = MAX_FRAME_BYTES + _CURVE_OVERHEAD_BYTES
        socket.sndhwm = socket.rcvhwm = MAX_QUEUED_MESSAGES
        socket.handshake_ivl = int(HANDSHAKE_SECONDS * 1000)
        return socket

    def _open_listener(self, port: int, only_from: Collection[str] = ()) -> None:
        router = self._open_socket(zmq.ROUTER)
        router.zap_domain = self._user.encode()
        self._listener = listener = Listener(router, self._network._host, port, only_from)
        self.port = listener.port
        self._network._watch(router, partial(self._read_router, router))
        self._network._watch(listener.monitor, partial(self._network._count_connections, listener))

    def _close_listener(self, linger_milliseconds: int = 0) -> None:
        listener, self._listener = self._listener, None
        if listener is None:
            return
        for peer in self._peers.values():
            peer.forget(listener.router)
        listener.router.disable_monitor()
        self._network._discard(listener.monitor)
        self._network._discard(listener.router, linger_milliseconds)

    def _open_dealer(self, peer: Peer, address: str, now: float) -> None:
        # Not IMMEDIATE: with it, a DEALER throws away the last messages of a peer that has closed.
        dealer = self._open_socket(zmq.DEALER)
        dial = Dial(dealer, address, now)
        peer.dials.append(dial)
        self._network._watch(dealer, partial(self._read_dealer, peer, dial))
        dealer.curve_serverkey = peer.key
        dealer.ipv6 = address.startswith("[")
        dealer.reconnect_ivl = 200
        dealer.connect("tcp://" + address)
        dealer.send(b"", NOW)

    def _read_router(self, router: Socket, now: float) -> None:
        for _ in range(MAX_QUEUED_MESSAGES):
            route = router.recv()
            frame = router.recv(copy=False)
            if frame.more:
                while router.recv(copy=False).more:
                    pass
            elif peer := self._peers_by_user.get(frame.get("User-Id")):  # type: ignore[arg-type]
                data = frame.bytes
                peer.heard(router, route, now, greeting=not data)
                if data:
                    self._network._received.append((self, peer.seat, data))
                else:
                    peer.send(b"")
            if not router.get(_EVENTS) & _POLLIN:  # type: ignore[operator]
                return

    def _read_dealer(self, peer: Peer, dial: Dial, now: float) -> None:
        dealer = dial.socket
        dial.heard_at = now
        try:
            for _ in range(MAX_QUEUED_MESSAGES):
                if data := dealer.recv(NOW):
                    self._network._received.append((self, peer.seat, data))
                if not dealer.get(_EVENTS) & _POLLIN:  # type: ignore[operator]
                    break
        except zmq.Again:
            # The link broke after the poll and took the message with it.
            return
        peer.heard(dealer, None, now)

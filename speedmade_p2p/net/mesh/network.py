"""The encrypted ZeroMQ mesh between the seats of a table. protocol/NETWORK.md specifies it.

- Only the link keys given to `admit` get past the handshake, and a message's seat is the one whose key
  made that handshake.
- No peer or stranger can make it hold more than a few megabytes, or keep it from reading the others.
- Any message may be lost; the seats resend.
- It lives on one asyncio loop, and accepts and dials only during `wait`.
"""

import asyncio
import socket
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

import zmq
from zmq.utils import z85

from speedmade_p2p.net import ports
from speedmade_p2p.net.addresses import LOOPBACK, bind_address, dialable, parse_address
from speedmade_p2p.net.mesh.inbox import Inbox, Socket
from speedmade_p2p.net.mesh.peer import TEND_SECONDS, Address, Peer, is_spent
from speedmade_p2p.net.mesh.tunnel import Tunnel
from speedmade_protocol.limits import MAX_FRAME_BYTES, MAX_MESH_STRANGERS, WANTED_DESCRIPTORS

# Seats of one process keep each other busy. Between two of their steps the loop gets enough turns to show
# the last on the phones, or to read a tap and answer it.
_TURNS_FOR_OTHERS = 8
_FAREWELL_SECONDS = 0.5
_FAREWELL_LOOK_SECONDS = 0.005

Received = tuple["Endpoint", int, bytes]
"""Who received it, the seat that sent it, and the message."""


@dataclass(slots=True)
class _Stranger:
    """An accepted connection that has sent no message yet. It has a `peer` once its key has passed."""

    endpoint: "Endpoint"
    origin: str
    """Its address if that is a peer's. All other addresses count as one, the empty string."""
    peer: Peer | None = None


class Network:
    """The sockets of all the seats in one process."""

    def __init__(self, bind: str | None = None) -> None:
        bind_address(bind)
        self._bind = bind
        self._context = zmq.Context()
        self._loop = asyncio.get_running_loop()
        self._endpoints: dict[bytes, Endpoint] = {}
        self._strangers: dict[Tunnel, _Stranger] = {}
        self._arrivals: Counter[str] = Counter()
        self._received: list[Received] = []
        self._tend_at = 0.0
        self._woken = False
        self._waiter: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._zap = self._context.socket(zmq.REP)
        self._zap.linger = 0
        self._zap.bind("inproc://zeromq.zap.01")
        self._zap_inbox = Inbox(self._zap, self._answer_zap)
        self._zap_inbox.watch(True)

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

    async def wait(self, timeout_seconds: float) -> list[Received]:
        """Return as soon as there are messages, or with none at a `wake` or the time-out."""
        loop = self._loop
        deadline = loop.time() + timeout_seconds
        while True:
            if self._received or self._woken:
                for _ in range(_TURNS_FOR_OTHERS):
                    await asyncio.sleep(0)
            else:
                self._waiter = loop.create_future()
                self._end_wait_by(min(deadline, self._tend_at))
                await self._waiter
            now = loop.time()
            # After reading, or a pause of our own would look like the silence of every peer.
            if now >= self._tend_at:
                self._tend(now)
            if self._received or self._woken or now >= deadline:
                received, self._received, self._woken = self._received, [], False
                return received

    def wake(self) -> None:
        """End the current `wait`, or else the next."""
        self._woken = True
        self._end_wait()

    async def drain(self) -> None:
        """Wait at most half a second for last messages to leave."""
        peers = [peer for endpoint in self._endpoints.values() for peer in endpoint._peers.values()]
        deadline = self._loop.time() + _FAREWELL_SECONDS
        while any(peer.sending for peer in peers) and self._loop.time() < deadline:
            await asyncio.sleep(_FAREWELL_LOOK_SECONDS)

    def close(self) -> None:
        for endpoint in list(self._endpoints.values()):
            endpoint.close()
        self._zap_inbox.watch(False)
        self._zap.close()
        self._context.term()

    def _end_wait_by(self, due: float) -> None:
        """Most waits end with a message. A new timer for each would take a twentieth of a roll."""
        if self._timer is None or due < self._timer.when():
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(due, self._ring)

    def _ring(self) -> None:
        self._timer = None
        self._end_wait()

    def _end_wait(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def _deliver(self, received: Received) -> None:
        self._received.append(received)
        self._end_wait()

    def _tend(self, now: float) -> None:
        self._tend_at = now + TEND_SECONDS
        self._arrivals.clear()
        self._drop_strangers([tunnel for tunnel in self._strangers if is_spent(tunnel, now)])
        for endpoint in self._endpoints.values():
            endpoint._tend(now)

    def _drop_strangers(self, tunnels: list[Tunnel]) -> None:
        for tunnel in tunnels:
            del self._strangers[tunnel]
            tunnel.close()

    def _make_room(self, origin: str) -> bool:
        """Whether to take one more stranger. A crowd is hung up on, or displaces only itself."""
        self._arrivals[origin] += 1
        if self._arrivals[origin] > MAX_MESH_STRANGERS:
            return False
        if len(self._strangers) >= MAX_MESH_STRANGERS:
            crowds = Counter(stranger.origin for stranger in self._strangers.values())
            self._drop_strangers(
                [max(self._strangers, key=lambda tunnel: crowds[self._strangers[tunnel].origin])]
            )
        return True

    def _answer_zap(self) -> None:
        """Tell ZeroMQ whether the key that a stranger has proved may pass, and note whose it is."""
        version, request, domain, _address, _route, _mechanism, key = self._zap.recv_multipart()
        status = b"400"
        for tunnel, stranger in self._strangers.items():
            if tunnel.name == domain and (peer := stranger.endpoint._peers_by_key.get(key)):
                stranger.peer, status = peer, b"200"
        self._zap.send_multipart([version, request, status, b"", b"", b""])


class Endpoint:
    """One seat's place in the mesh. `key` is its public link key, and `port` is 0 if it has none."""

    def __init__(self, network: Network, link_secret: bytes, port: int | None) -> None:
        self.key: bytes = z85.decode(zmq.curve_public(z85.encode(link_secret)))
        self.port = 0
        self._network = network
        self._secret = link_secret
        self._peers: dict[int, Peer] = {}
        self._peers_by_key: dict[bytes, Peer] = {}
        self._listener: socket.socket | None = None
        if port is not None:
            _allow_enough_descriptors()
            self._listener = ports.listen("mesh", network._bind, port)
            self._listener.setblocking(False)
            self.port = self._listener.getsockname()[1]

    def admit(self, own_seat: int, link_keys: Mapping[int, bytes]) -> None:
        """Let in these seats and no others. `link_keys` may include our own."""
        self._hang_up()
        self._peers = {
            seat: Peer(seat, key, self._network._loop.time, leads=own_seat < seat)
            for seat, key in link_keys.items()
            if seat != own_seat
        }
        self._peers_by_key = {peer.key: peer for peer in self._peers.values()}

    def dial(self, seat: int, addresses: Iterable[str]) -> None:
        """Add numeric "host:port" addresses to those tried while `seat` is silent. Others are ignored."""
        network = self._network
        # Every peer lists loopback, and often has the same port as a seat of ours.
        here = bind_address(network._bind) or LOOPBACK
        ours = {(here, endpoint.port) for endpoint in network._endpoints.values()}
        if peer := self._peers.get(seat):
            listed = map(parse_address, dialable(addresses, network._bind))
            peer.add_addresses([address for address in listed if address not in ours])

    def send(self, seat: int, data: bytes) -> None:
        """Send one copy over the link that works. With none, it waits a moment for one."""
        peer = self._peers.get(seat)
        if peer is None or not 0 < len(data) <= MAX_FRAME_BYTES:
            return
        neighbour = self._network._endpoints.get(peer.key)
        if neighbour is None:
            peer.send(data)
        elif sender := neighbour._peers_by_key.get(self.key):
            self._network._deliver((neighbour, sender.seat, data))

    def flush(self) -> None:
        """Have the messages leave now, so that the peers need not wait for what this node does next."""
        for peer in self._peers.values():
            peer.flush()

    def silent_seats(self) -> list[int]:
        """The seats of other nodes with which no link works now."""
        remote = (peer for peer in self._peers.values() if peer.key not in self._network._endpoints)
        return [peer.seat for peer in remote if peer.is_silent(self._network._loop.time())]

    def was_linked(self) -> bool:
        """Whether a link with any seat of another node has ever worked."""
        return any(peer.was_linked for peer in self._peers.values())

    def close(self) -> None:
        network = self._network
        self._hang_up()
        if self._listener:
            network._loop.remove_reader(self._listener)
            self._listener.close()
            self._listener = None
        if network._endpoints.get(self.key) is self:
            del network._endpoints[self.key]
        network._received = [each for each in network._received if each[0] is not self]

    def _hang_up(self) -> None:
        strangers = self._network._strangers
        self._network._drop_strangers([tunnel for tunnel in strangers if strangers[tunnel].endpoint is self])
        for peer in self._peers.values():
            peer.hang_up()
        self._peers, self._peers_by_key = {}, {}

    def _tend(self, now: float) -> None:
        if self._listener:
            self._network._loop.add_reader(self._listener, self._accept, self._listener)
        for peer in self._peers.values():
            peer.tend(now)
            if peer.key not in self._network._endpoints and (address := peer.address_to_dial(now)):
                # Out of descriptors, or an address that this system cannot dial: a later round tries again.
                with suppress(OSError):
                    self._connect(peer, address)

    def _connect(self, peer: Peer, address: Address) -> None:
        family, *_, target = socket.getaddrinfo(*address, flags=socket.AI_NUMERICHOST)[0]
        wire = socket.socket(family)
        secure, take = partial(self._new_dealer, peer), partial(self._take, peer)
        peer.tunnels[Tunnel(wire, secure, take, dialled=True)] = address
        wire.connect_ex(target)

    def _accept(self, listener: socket.socket) -> None:
        network = self._network
        try:
            wire, (host, *_) = listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError:
            # Out of descriptors. Watching on would spin, so the next round of tending does that.
            network._loop.remove_reader(listener)
            return
        host = host.removeprefix("::ffff:").partition("%")[0]
        known = {each.partition("%")[0] for peer in self._peers.values() for each, _ in peer.addresses}
        origin = host if host in known else ""
        if network._make_room(origin):
            tunnel = Tunnel(wire, partial(self._new_dealer, None), self._take_accepted, dialled=False)
            network._strangers[tunnel] = _Stranger(self, origin)
        else:
            wire.close()

    def _new_dealer(self, dialled: Peer | None, tunnel: Tunnel) -> Socket:
        dealer = self._network._context.socket(zmq.DEALER)
        dealer.curve_secretkey, dealer.curve_publickey = self._secret, self.key
        if dialled:
            dealer.curve_serverkey = dialled.key
        else:
            dealer.curve_server, dealer.zap_domain = True, tunnel.name
        return dealer

    def _take_accepted(self, tunnel: Tunnel, data: bytes) -> None:
        if peer := self._network._strangers[tunnel].peer:
            del self._network._strangers[tunnel]
            tunnel.on_message = partial(self._take, peer)
            tunnel.on_message(tunnel, data)

    def _take(self, peer: Peer, tunnel: Tunnel, data: bytes) -> None:
        peer.heard(tunnel, data)
        if data:
            self._network._deliver((self, peer.seat, data))


def _allow_enough_descriptors() -> None:
    """Raise this process's limit, which on macOS starts at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < WANTED_DESCRIPTORS:
            wanted = WANTED_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, WANTED_DESCRIPTORS)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

"""One seat's links to one other seat: which to send on, which to close, and where to dial.

A link is dialled by either side, and carries messages both ways. One rule mends every fault: while the
peer is silent, dial its addresses afresh.
"""

from collections import deque
from collections.abc import Callable
from itertools import zip_longest

from speedmade_p2p.net.mesh.tunnel import Tunnel
from speedmade_protocol.limits import (
    HANDSHAKE_SECONDS,
    MAX_ADDRESSES,
    MAX_PEER_LINKS,
    MAX_QUEUED_MESSAGES,
    PEER_BYTES_PER_SECOND,
    PEER_MESSAGES_PER_SECOND,
    SILENT_LINK_SECONDS,
)

TEND_SECONDS = 0.25
"""Between two rounds of closing spent links, dialling silent peers and renewing their allowances."""

Address = tuple[str, int]


class Peer:
    """Another seat, as one endpoint sees it. Of the two, the lower seat `leads` in choosing the link."""

    def __init__(self, seat: int, key: bytes, clock: Callable[[], float], *, leads: bool) -> None:
        self._clock = clock
        self.seat = seat
        self.key = key
        self.tunnels: dict[Tunnel, Address | None] = {}
        """Those that we dialled, with the address, and those that the peer dialled and has proved."""
        self._leads = leads
        self._first_addresses: list[Address] = []
        self._later_addresses: list[Address] = []
        self._turns: list[Address] = []
        self._tunnel: Tunnel | None = None
        self._unsent: deque[tuple[float, bytes]] = deque(maxlen=MAX_QUEUED_MESSAGES)
        self._allowance_seconds = TEND_SECONDS

    @property
    def addresses(self) -> list[Address]:
        """Likeliest first: the first addresses take turns with those learnt later."""
        pairs = zip_longest(self._first_addresses, self._later_addresses)
        return [address for pair in pairs for address in pair if address]

    @property
    def was_linked(self) -> bool:
        return self._tunnel is not None

    @property
    def sending(self) -> bool:
        return self._tunnel is not None and self._tunnel.sending

    def add_addresses(self, addresses: list[Address]) -> None:
        """The first are kept for good, so that forged announcements cannot push out the true ones."""
        if not self._first_addresses:
            self._first_addresses = addresses[:MAX_ADDRESSES]
        later = dict.fromkeys(addresses + self._later_addresses)
        self._later_addresses = [each for each in later if each not in self._first_addresses][:MAX_ADDRESSES]

    def address_to_dial(self, now: float) -> Address | None:
        """The next in turn, if the peer is silent. One at a time, since every link that answers is dear."""
        if not self.is_silent(now):
            return None
        dials = [
            tunnel
            for tunnel, each in self.tunnels.items()
            if each and not (tunnel is self._tunnel or tunnel.ended)
        ]
        if any(tunnel.answered and now - tunnel.active_at < SILENT_LINK_SECONDS for tunnel in dials):
            return None
        # New addresses queue at the end, or a stream of forged ones would leave no turn for the others.
        known, trying = self.addresses, {self.tunnels[tunnel] for tunnel in dials}
        self._turns = [each for each in dict.fromkeys(self._turns + known) if each in known]
        address = next((each for each in self._turns if each not in trying), None)
        self._turns.sort(key=lambda each: each == address)
        return address

    def send(self, data: bytes) -> None:
        if self._tunnel is None or self._tunnel.ended:
            self._unsent.append((self._clock(), data))
        else:
            self._tunnel.send(data)

    def flush(self) -> None:
        if self._tunnel:
            self._tunnel.flush()

    def heard(self, tunnel: Tunnel, data: bytes) -> None:
        """Count a message against the peer's allowance, and choose the link to send on.

        The leader keeps its link while that works and the other follows, so both settle on one link and
        messages stay in order. A greeting always moves us: the peer dials only when it hears nothing.
        """
        greeting = not data and self.tunnels.get(tunnel) is None
        if tunnel is not self._tunnel:
            self.tunnels.setdefault(tunnel, None)
            now = tunnel.active_at = self._clock()
            if not tunnel.ended and (greeting or not self._leads or self.is_silent(now)):
                self._use(tunnel, now)
            spare = [each for each in self.tunnels if each.proved and each not in (tunnel, self._tunnel)]
            for each in sorted(spare, key=lambda each: -each.active_at)[MAX_PEER_LINKS - 2 :]:
                self._close(each)
        if greeting:
            tunnel.send(b"")
        self._allowance_seconds -= max(1 / PEER_MESSAGES_PER_SECOND, len(data) / PEER_BYTES_PER_SECOND)
        if self._allowance_seconds <= 0:
            for each in self.tunnels:
                each.pause(each.proved or each is tunnel)

    def tend(self, now: float) -> None:
        """Renew the allowance, and close the links that lead nowhere."""
        self._allowance_seconds = min(0, self._allowance_seconds) + TEND_SECONDS
        for tunnel in list(self.tunnels):
            tunnel.pause(tunnel.proved and self._allowance_seconds <= 0)
            # The link in use stays until another works: the peer may only be busy.
            if is_spent(tunnel, now) and (tunnel is not self._tunnel or tunnel.ended or tunnel.full):
                self._close(tunnel)

    def hang_up(self) -> None:
        for tunnel in list(self.tunnels):
            self._close(tunnel)

    def _use(self, tunnel: Tunnel, now: float) -> None:
        self._tunnel, self._turns = tunnel, []
        while self._unsent:
            sent_at, data = self._unsent.popleft()
            # Anything older is stale, and the seat has resent what still matters.
            if now - sent_at < SILENT_LINK_SECONDS:
                tunnel.send(data)

    def _close(self, tunnel: Tunnel) -> None:
        tunnel.close()
        del self.tunnels[tunnel]

    def is_silent(self, now: float) -> bool:
        return (
            self._tunnel is None or self._tunnel.ended or now - self._tunnel.active_at > SILENT_LINK_SECONDS
        )


def is_spent(tunnel: Tunnel, now: float) -> bool:
    """Whether a link has been quiet for too long. One that ended gets a moment to deliver its last."""
    return now - tunnel.active_at > (TEND_SECONDS if tunnel.ended else HANDSHAKE_SECONDS)

"""One seat's links to one other seat: which to send on, which to close, and where to dial.

A link is dialled by either side, and carries messages both ways. One rule mends every fault: while the
peer is silent, dial its addresses afresh.
"""

from collections import deque
from collections.abc import Callable
from itertools import zip_longest

from speedmade_p2p.net.mesh.link import Link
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
        self.links: dict[Link, Address | None] = {}
        """Those that we dialled, with the address, and those that the peer dialled and has proved."""
        self._leads = leads
        self._first_addresses: list[Address] = []
        self._later_addresses: list[Address] = []
        self._turns: list[Address] = []
        self._link: Link | None = None
        self._unsent: deque[tuple[float, bytes]] = deque(maxlen=MAX_QUEUED_MESSAGES)
        self._allowance_seconds = TEND_SECONDS

    @property
    def addresses(self) -> list[Address]:
        """Likeliest first: the first addresses take turns with those learnt later."""
        pairs = zip_longest(self._first_addresses, self._later_addresses)
        return [address for pair in pairs for address in pair if address]

    @property
    def was_linked(self) -> bool:
        return self._link is not None

    @property
    def sending(self) -> bool:
        return self._link is not None and self._link.sending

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
        dials = [link for link, each in self.links.items() if each and not (link is self._link or link.ended)]
        if any(link.answered and now - link.active_at < SILENT_LINK_SECONDS for link in dials):
            return None
        # New addresses queue at the end, or a stream of forged ones would leave no turn for the others.
        known, trying = self.addresses, {self.links[link] for link in dials}
        self._turns = [each for each in dict.fromkeys(self._turns + known) if each in known]
        address = next((each for each in self._turns if each not in trying), None)
        self._turns.sort(key=lambda each: each == address)
        return address

    def send(self, data: bytes) -> None:
        if self._link is None or self._link.ended:
            self._unsent.append((self._clock(), data))
        else:
            self._link.send(data)

    def heard(self, link: Link, data: bytes) -> None:
        """Count a message against the peer's allowance, and choose the link to send on.

        The leader keeps its link while that works and the other follows, so both settle on one link and
        messages stay in order. A greeting always moves us: the peer dials only when it hears nothing.
        """
        greeting = not data and self.links.get(link) is None
        if link is not self._link:
            self.links.setdefault(link, None)
            now = link.active_at = self._clock()
            if not link.ended and (greeting or not self._leads or self.is_silent(now)):
                self._use(link, now)
            spare = [each for each in self.links if each.proved and each not in (link, self._link)]
            for each in sorted(spare, key=lambda each: -each.active_at)[MAX_PEER_LINKS - 2 :]:
                self._close(each)
        if greeting:
            link.send(b"")
        self._allowance_seconds -= max(1 / PEER_MESSAGES_PER_SECOND, len(data) / PEER_BYTES_PER_SECOND)
        if self._allowance_seconds <= 0:
            for each in self.links:
                each.pause(each.proved or each is link)

    def tend(self, now: float) -> None:
        """Renew the allowance, and close the links that lead nowhere."""
        self._allowance_seconds = min(0, self._allowance_seconds) + TEND_SECONDS
        for link in list(self.links):
            link.pause(link.proved and self._allowance_seconds <= 0)
            # The link in use stays until another works: the peer may only be busy.
            if is_spent(link, now) and (link is not self._link or link.ended or link.full):
                self._close(link)

    def hang_up(self) -> None:
        for link in list(self.links):
            self._close(link)

    def _use(self, link: Link, now: float) -> None:
        self._link, self._turns = link, []
        while self._unsent:
            sent_at, data = self._unsent.popleft()
            # Anything older is stale, and the seat has resent what still matters.
            if now - sent_at < SILENT_LINK_SECONDS:
                link.send(data)

    def _close(self, link: Link) -> None:
        link.close()
        del self.links[link]

    def is_silent(self, now: float) -> bool:
        return self._link is None or self._link.ended or now - self._link.active_at > SILENT_LINK_SECONDS


def is_spent(link: Link, now: float) -> bool:
    """Whether a link has been quiet for too long. One that ended gets a moment to deliver its last."""
    return now - link.active_at > (TEND_SECONDS if link.ended else HANDSHAKE_SECONDS)

"""One seat's links to one other seat, and the choice of the link to send on.

A link is one CURVE connection, dialled by either side, and carries messages both ways. One rule mends
every fault: while the peer is silent, dial all its addresses afresh. ZeroMQ's own reconnection is not
enough, since it gives up after a refusal and never notices a link that died without a reset.
"""

import time
from collections import deque
from dataclasses import dataclass

import zmq

from speedmade_protocol.limits import (
    HANDSHAKE_SECONDS,
    MAX_ADDRESSES,
    MAX_QUEUED_MESSAGES,
    SILENT_LINK_SECONDS,
)

Socket = zmq.Socket[bytes]
# Plain integers, because combining pyzmq's flags takes longer than a send.
NOW = int(zmq.DONTWAIT)
_NOW_AND_MORE = int(zmq.DONTWAIT | zmq.SNDMORE)


@dataclass(slots=True, eq=False)
class Dial:
    """A DEALER that is connected to one of the peer's addresses, or is trying to be."""

    socket: Socket
    address: str
    heard_at: float


class Peer:
    """Another seat, as one endpoint sees it. Of the two, the lower seat `leads` in choosing the link."""

    def __init__(self, seat: int, key: bytes, *, leads: bool) -> None:
        self.seat = seat
        self.key = key
        self.dials: list[Dial] = []
        self._leads = leads
        self._first_addresses: list[str] = []
        self._later_addresses: list[str] = []
        self._socket: Socket | None = None
        self._route: bytes | None = None
        self._heard_at = 0.0
        self._unsent: deque[tuple[float, bytes]] = deque(maxlen=MAX_QUEUED_MESSAGES)

    @property
    def addresses(self) -> list[str]:
        return self._later_addresses + self._first_addresses

    def add_addresses(self, addresses: list[str]) -> None:
        """The first are kept for good, so that forged announcements cannot push out the true ones."""
        if not self._first_addresses:
            self._first_addresses = addresses[:MAX_ADDRESSES]
        later = dict.fromkeys(addresses + self._later_addresses)
        self._later_addresses = [each for each in later if each not in self._first_addresses][:MAX_ADDRESSES]

    def send(self, data: bytes) -> None:
        if self._socket is None:
            self._unsent.append((time.monotonic(), data))
            return
        try:
            if self._route is not None:
                self._socket.send(self._route, _NOW_AND_MORE)
            self._socket.send(data, NOW)
        except zmq.Again:
            pass
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            self._socket = None
            self._unsent.append((time.monotonic(), data))

    def heard(self, socket: Socket, route: bytes | None, now: float, *, greeting: bool = False) -> None:
        """Note a message over the link `route` of our ROUTER, or over a DEALER.

        The leader keeps its link while that works and the other follows, so both settle on one link and
        messages stay in order. A greeting always moves us: the peer dials only when it hears nothing.
        """
        if socket is self._socket and route == self._route:
            self._heard_at = now
        elif greeting or not self._leads or self._is_silent(now):
            self._socket, self._route, self._heard_at = socket, route, now
            for _ in range(len(self._unsent)):
                sent_at, data = self._unsent.popleft()
                # Anything older is stale, and the seat has resent what still matters.
                if now - sent_at < SILENT_LINK_SECONDS:
                    self.send(data)

    def forget(self, socket: Socket) -> None:
        if socket is self._socket:
            self._socket = None

    def uses(self, dial: Dial) -> bool:
        return dial.socket is self._socket

    def take_spent_dials(self, now: float) -> list[Dial]:
        """Give up the dials that lead nowhere."""
        spent = [dial for dial in self.dials if self._is_spent(dial, now)]
        self.dials = [dial for dial in self.dials if dial not in spent]
        return spent

    def addresses_to_dial(self, now: float) -> list[str]:
        if not self._is_silent(now):
            return []
        trying = {dial.address for dial in self.dials if not self.uses(dial)}
        return [each for each in self.addresses if each not in trying]

    def _is_silent(self, now: float) -> bool:
        return self._socket is None or now - self._heard_at > SILENT_LINK_SECONDS

    def _is_spent(self, dial: Dial, now: float) -> bool:
        # The link in use stays until another works: the peer may only be busy.
        if self.uses(dial):
            return False
        # A DEALER that was refused can no longer be written to.
        return now - dial.heard_at > HANDSHAKE_SECONDS or not dial.socket.poll(0, zmq.POLLOUT)

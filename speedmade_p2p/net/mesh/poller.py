"""Waits for ZeroMQ sockets and plain ones at once."""

import math
import socket
from collections.abc import Callable

import zmq

Dealer = zmq.Socket[bytes]
Handler = Callable[[], None]

# Plain integers, because combining pyzmq's flags takes longer than a send.
NOW = int(zmq.DONTWAIT)
READABLE, _WRITABLE, _FAILED = int(zmq.POLLIN), int(zmq.POLLOUT), int(zmq.POLLERR)


class Poller:
    """Calls a handler for each socket that is ready. A handler must allow for a false alarm."""

    def __init__(self) -> None:
        self._readers: dict[Dealer | int, Handler] = {}
        self._writers: dict[Dealer | int, Handler] = {}
        self._polled: list[tuple[Dealer | int, int]] | None = None

    def on_readable(self, source: Dealer | socket.socket, handler: Handler | None) -> None:
        """Set the handler, or with None stop watching, as must be done before a socket is closed."""
        self._set(self._readers, source, handler)

    def on_writable(self, sink: socket.socket, handler: Handler | None) -> None:
        self._set(self._writers, sink, handler)

    def poll(self, timeout_seconds: float) -> None:
        """Wait until something is ready, and call each ready socket's handler once."""
        if self._polled is None:
            self._polled = [(source, READABLE | _FAILED) for source in self._readers]
            self._polled += [(sink, _WRITABLE) for sink in self._writers]
        for key, events in zmq.zmq_poll(self._polled, math.ceil(max(0, timeout_seconds) * 1000)):
            if events != _WRITABLE and (reader := self._readers.get(key)):
                reader()
            if events != READABLE and (writer := self._writers.get(key)):
                writer()

    def _set(
        self, handlers: dict[Dealer | int, Handler], target: Dealer | socket.socket, handler: Handler | None
    ) -> None:
        key = target.fileno() if isinstance(target, socket.socket) else target
        self._polled = None
        if handler:
            handlers[key] = handler
        else:
            handlers.pop(key, None)

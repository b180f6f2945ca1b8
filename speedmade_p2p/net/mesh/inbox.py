"""Reads a ZeroMQ socket on the running asyncio loop."""

import asyncio
from collections.abc import Callable

import zmq

from speedmade_protocol.limits import MAX_MESSAGES_AT_ONCE

Socket = zmq.Socket[bytes]

# Plain integers, because combining pyzmq's flags takes longer than a send.
NOW = int(zmq.DONTWAIT)
_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)


class Inbox:
    """Calls `read` for each message that waits in `socket`, while it is `watching`.

    The socket's descriptor only tells of a change, and a send may use that up. So call `check` after each.
    """

    def __init__(self, socket: Socket, read: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._socket, self._descriptor, self._read = socket, socket.fileno(), read
        self._watching = False

    def watch(self, watching: bool) -> None:
        """Begin or stop, as must be done before the socket is closed."""
        if watching != self._watching:
            self._watching = watching
            if watching:
                self._loop.add_reader(self._descriptor, self._drain)
                self.check()
            else:
                self._loop.remove_reader(self._descriptor)

    def check(self) -> None:
        if self._has_message():
            self._loop.call_soon(self._drain)

    def _drain(self) -> None:
        for _ in range(MAX_MESSAGES_AT_ONCE):
            if not self._has_message():
                return
            self._read()
        self.check()

    def _has_message(self) -> bool:
        return self._watching and bool(self._socket.get(_EVENTS) & _READABLE)  # type: ignore[operator]

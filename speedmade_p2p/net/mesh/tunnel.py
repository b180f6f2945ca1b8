"""One link of the mesh, with a bound on the memory that its other end can make ZeroMQ use.

ZeroMQ gathers all the frames of a message before it shows any, and nothing limits their number. So it never
gets the TCP connection. A tunnel owns that, and passes the encrypted bytes to and from a DEALER of its own:

    the peer <- TCP -> Tunnel <- local socket -> DEALER (ZMTP and CURVE) <- messages -> Tunnel

It passes on no more than one longest message ahead of what the DEALER has delivered.
"""

import asyncio
import secrets
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress

import zmq

from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.net.mesh.inbox import NOW, Inbox, Socket
from speedmade_protocol.limits import (
    MAX_FRAME_BYTES,
    MAX_LINK_BACKLOG_BYTES,
    MAX_MESSAGES_AT_ONCE,
    MAX_QUEUED_MESSAGES,
)

_CURVE_OVERHEAD_BYTES = 33
_READ_BYTES = 64 * 1024
_WINDOW_BYTES = MAX_FRAME_BYTES + _READ_BYTES
# ZeroMQ may keep a whole buffer for each read, so a trickle of tiny frames must fill the window too.
_LEAST_READ_BYTES = 512
# ZeroMQ's thread mostly takes a twentieth of this.
_ENCRYPTING_SECONDS = 0.001
_MORE = int(zmq.RCVMORE)


class Tunnel:
    """Takes over `wire`. `secure` sets the DEALER's keys, and `on_message` gets what it delivers.

    A link that we `dialled` costs one descriptor until the other end speaks, and any other up to five.
    """

    def __init__(
        self,
        wire: socket.socket,
        secure: Callable[["Tunnel"], Socket],
        on_message: Callable[["Tunnel", bytes], None],
        *,
        dialled: bool,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.name = secrets.token_hex(8).encode()
        self.proved = False
        """Whether a message has come, which shows that the other end holds the right key."""
        self.ended = False
        """Whether it can carry no more. Its last messages may still be delivered."""
        self.active_at = self._loop.time()
        """When it was opened or, once it is proved, when bytes last came."""
        self._wire, self._secure, self.on_message = wire, secure, on_message
        self._dealer: Socket | None = None
        self._inbox: Inbox | None = None
        self._outward: _Pump | None = None
        self._undelivered_bytes = self._backlog_bytes = 0
        self._paused = False
        self._open = ExitStack()
        self._keep(wire)
        if dialled:
            self._loop.add_reader(wire, self._await_answer)
        else:
            self._start_dealer()

    @property
    def answered(self) -> bool:
        return self._dealer is not None

    @property
    def full(self) -> bool:
        """Whether the DEALER has been given more than a message since it last delivered one."""
        return self._undelivered_bytes >= _WINDOW_BYTES

    @property
    def sending(self) -> bool:
        return not self.ended and bool(self._backlog_bytes or (self._outward and self._outward.unsent))

    def send(self, data: bytes) -> None:
        """Queue a message, or drop it if the queue is full."""
        if self._dealer is None or self._backlog_bytes > MAX_LINK_BACKLOG_BYTES:
            return
        try:
            self._dealer.send(data, NOW)
        except zmq.Again:
            return
        if self._inbox:
            self._inbox.check()
        frame_bytes = len(data) + _CURVE_OVERHEAD_BYTES
        self._backlog_bytes += frame_bytes + (2 if frame_bytes < 256 else 9)

    def flush(self) -> None:
        """Put what was sent on the wire now, which the loop would do only after all else that is due."""
        if self._backlog_bytes and self._outward and not self.ended:
            self._outward.read_within(_ENCRYPTING_SECONDS)

    def pause(self, paused: bool) -> None:
        """Stop delivering, or go on. Nothing is lost: the window fills, and TCP holds back the sender."""
        self._paused = paused
        if self._inbox:
            self._inbox.watch(not paused)

    def close(self) -> None:
        self.ended, self._dealer, self._inbox = True, None, None
        self._open.close()

    def _keep(self, stream: socket.socket) -> None:
        self._open.enter_context(stream)
        self._open.callback(self._loop.remove_reader, stream.fileno())
        self._open.callback(self._loop.remove_writer, stream.fileno())
        stream.setblocking(False)
        # Refused for a socket that is not TCP, and on macOS for one that has already failed.
        with suppress(OSError):
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _await_answer(self) -> None:
        try:
            answered = self._wire.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return
        except OSError:
            answered = b""
        self._loop.remove_reader(self._wire)
        if answered:
            self._start_dealer()
            self.send(b"")
        else:
            self.close()

    def _start_dealer(self) -> None:
        """Have a new DEALER connect to us. It listens nowhere, so that nobody can get past the window."""
        try:
            dealer = self._dealer = self._open.enter_context(self._secure(self))
            dealer.linger = 0
            dealer.reconnect_ivl = -1
            dealer.maxmsgsize = MAX_FRAME_BYTES + _CURVE_OVERHEAD_BYTES
            dealer.sndhwm, dealer.rcvhwm = MAX_QUEUED_MESSAGES, MAX_MESSAGES_AT_ONCE
            listener, address = _listen_locally()
            self._open.callback(self._close_listener, listener)
            dealer.connect(address)
        except (OSError, zmq.ZMQError):
            # Out of descriptors. The peer is dialled again.
            self.close()
        else:
            self._loop.add_reader(listener, self._join, listener, dealer)

    def _join(self, listener: socket.socket, dealer: Socket) -> None:
        try:
            local, _ = listener.accept()
        except BlockingIOError:
            return
        except OSError:
            self.close()
            return
        self._close_listener(listener)
        self._keep(local)
        inward = _Pump(self._wire, local, self._came_in)
        self._outward = _Pump(local, self._wire, self._went_out)
        self._inbox = Inbox(dealer, lambda: self._deliver(dealer, inward))
        self._open.callback(self._inbox.watch, False)
        self.pause(self._paused)

    def _close_listener(self, listener: socket.socket) -> None:
        if listener.fileno() >= 0:
            self._loop.remove_reader(listener)
            listener.close()

    def _came_in(self, count: int) -> bool:
        self._undelivered_bytes += max(count, _LEAST_READ_BYTES)
        # The DEALER is not told of the end, since it would throw away the peer's last messages.
        self.ended |= not count
        if self.proved:
            self.active_at = self._loop.time()
        return not self.full

    def _went_out(self, count: int) -> bool:
        self._backlog_bytes = max(0, self._backlog_bytes - count)
        self.ended |= not count
        return True

    def _deliver(self, dealer: Socket, inward: "_Pump") -> None:
        data = dealer.recv(NOW)
        if dealer.get(_MORE):
            self.close()
            return
        self._undelivered_bytes = 0
        inward.go_on()
        self.on_message(self, data)
        self.proved = True


class _Pump:
    """Copies bytes one way. `on_read` gets each count, 0 at the end, and says whether to read on."""

    def __init__(self, source: socket.socket, sink: socket.socket, on_read: Callable[[int], bool]) -> None:
        self.unsent = b""
        self._loop = asyncio.get_running_loop()
        self._source, self._sink, self._on_read = source, sink, on_read
        self._held = self._ended = False
        self._watch()

    def go_on(self) -> None:
        if self._held:
            self._held = False
            self._watch()

    def read_within(self, seconds: float) -> None:
        if not self.unsent:
            self._source.settimeout(seconds)
            with suppress(OSError):
                self._source.recv(1, socket.MSG_PEEK)
            self._source.setblocking(False)
            self._read()

    def _watch(self) -> None:
        self._loop.remove_reader(self._source)
        self._loop.remove_writer(self._sink)
        if self.unsent:
            self._loop.add_writer(self._sink, self._write_rest)
        elif not (self._held or self._ended):
            self._loop.add_reader(self._source, self._read)

    def _read(self) -> None:
        try:
            self.unsent = self._source.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self.unsent = b""
        self._ended, self._held = not self.unsent, not self._on_read(len(self.unsent))
        self._write()
        if self.unsent or self._held or self._ended:
            self._watch()

    def _write(self) -> None:
        try:
            self.unsent = self.unsent[self._sink.send(self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            # The other direction finds the end, after what the sink sent last.
            self.unsent = b""

    def _write_rest(self) -> None:
        self._write()
        self._watch()


def _listen_locally() -> tuple[socket.socket, str]:
    """A listener for one moment, and its address for ZeroMQ. A Linux firewall may also filter loopback."""
    if sys.platform == "linux":
        listener = socket.create_server("", family=socket.AF_UNIX)
        address = "ipc://@" + listener.getsockname()[1:].decode()
    else:
        listener = socket.create_server((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{listener.getsockname()[1]}"
    listener.setblocking(False)
    return listener, address

"""A TCP connection at the door, before and after the code is proved."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn, TypeVar

from speedmade_p2p.net.door.handshake import LENGTH_BYTES, DoorError, Keys, frame_length
from speedmade_p2p.net.tasks import either
from speedmade_protocol import limits

_T = TypeVar("_T")


class Connection:
    """A stream on which every failure is a `DoorError`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self.host = _host_of(writer.get_extra_info("peername"))
        """The peer's IP address as seen from here, or "" if it hung up at once."""

    async def read(self, count: int) -> bytes:
        try:
            return await self._reader.readexactly(count)
        except (OSError, EOFError) as error:
            raise DoorError("the connection was lost") from error

    async def expect_silence(self) -> NoReturn:
        await self.read(1)
        raise DoorError("the peer spoke out of turn")

    def write(self, data: bytes) -> None:
        """Queue `data` without waiting. A peer that lets too much pile up is cut off."""
        if self._writer.transport.get_write_buffer_size() > limits.MAX_DOOR_BACKLOG_BYTES:
            self.close()
        if not self._writer.is_closing():
            self._writer.write(data)

    async def drain(self) -> None:
        try:
            await self._writer.drain()
        except OSError as error:
            raise DoorError("the connection was lost") from error

    async def finish(self) -> None:
        """Let the peer hang up first. Closing on unread bytes would reset it, and lose our last words."""
        with suppress(OSError):
            async with asyncio.timeout(limits.DOOR_SILENCE_SECONDS):
                self._writer.write_eof()
                while await self._reader.read(limits.MAX_GUEST_MESSAGE_BYTES):
                    pass

    def close(self) -> None:
        self._writer.transport.abort()


class Channel:
    """Encrypted messages between two sides that hold the same code. Each pings, so silence means loss."""

    def __init__(self, connection: Connection, keys: Keys, max_message_bytes: int) -> None:
        self.host = connection.host
        self.binding = keys.binding
        self.on_frame: Callable[[], None] = lambda: None
        """Called for every frame that arrives, pings too."""
        self._connection = connection
        self._keys = keys
        self._max_message_bytes = max_message_bytes
        self._length: int | None = None
        self._open = True
        self._ping_later()

    def send(self, message: bytes) -> None:
        if self._open:
            self._connection.write(self._keys.seal(message))

    async def drain(self) -> None:
        await self._connection.drain()

    async def receive(self) -> bytes:
        """The next message. Cancelling this loses nothing."""
        while not (message := await self._next_frame()):
            # Buffered frames are read without a pause, and a flood of pings must not starve other tasks.
            await asyncio.sleep(0)
        return message

    async def quiet_during(self, work: Awaitable[_T]) -> _T:
        """Await `work`, but give up with `DoorError` if the peer goes or speaks meanwhile."""

        async def listen() -> NoReturn:
            await self.receive()
            raise DoorError("the peer spoke out of turn")

        return await either(listen(), work)

    async def finish(self) -> None:
        self._fall_silent()
        await self._connection.finish()

    def close(self) -> None:
        self._fall_silent()
        self._connection.close()

    async def _next_frame(self) -> bytes:
        try:
            async with asyncio.timeout(limits.DOOR_SILENCE_SECONDS):
                if self._length is None:
                    header = await self._connection.read(LENGTH_BYTES)
                    self._length = frame_length(header, self._max_message_bytes)
                sealed = await self._connection.read(self._length)
        except TimeoutError:
            raise DoorError("the peer fell silent") from None
        self._length = None
        self.on_frame()
        return self._keys.open(sealed)

    def _ping_later(self) -> None:
        self._pinger = asyncio.get_running_loop().call_later(limits.DOOR_PING_SECONDS, self._ping)

    def _ping(self) -> None:
        self.send(b"")
        self._ping_later()

    def _fall_silent(self) -> None:
        self._open = False
        self._pinger.cancel()


def _host_of(peer: tuple[str, int] | tuple[str, int, int, int] | None) -> str:
    if peer is None:
        return ""
    host = peer[0].removeprefix("::ffff:") if "." in peer[0] else peer[0]
    return f"{host}%{peer[3]}" if len(peer) == 4 and peer[3] and "%" not in host else host

"""The door: the one socket that strangers can talk to. Only those who prove the code get a `Channel`."""

import asyncio
import secrets
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from speedmade_p2p.net.door import handshake as door_keys
from speedmade_p2p.net.door.channel import Channel, Connection
from speedmade_p2p.net.door.handshake import DoorError, Handshake, Keys, OtherVersion, WrongCode
from speedmade_p2p.net.door.throttle import Throttle
from speedmade_p2p.net.ports import HOST_PORT
from speedmade_p2p.net.tasks import cancel, either, spawn
from speedmade_protocol import limits

DEFAULT_PORT = HOST_PORT

# asyncio accepts a whole backlog in one go. In a flood that would use up macOS's 256 descriptors, and
# displace a guest before its hello is read. So asyncio is told of a short one, and the system of a long one.
_ACCEPTED_AT_ONCE = 8


class Door:
    """Serves a listening socket from `open` to `close`.

    `admit` gets each proved channel, which is closed when it returns. `on_refusal` gets a visitor's IP
    address and why it stays outside.
    """

    def __init__(
        self,
        listener: socket.socket,
        admit: Callable[[Channel], Awaitable[None]],
        on_refusal: Callable[[str, WrongCode | OtherVersion], None],
    ) -> None:
        self.port: int = listener.getsockname()[1]
        self.code = ""
        self._id = b""
        self._listener = listener
        self._admit = admit
        self._on_refusal = on_refusal
        self._throttle = Throttle()
        self._visits: dict[Connection, asyncio.Future[None]] = {}
        self._strangers: dict[Connection, bool] = {}
        """Those who have not proved the code, oldest first, and whether they are idle."""
        self._channels: set[Channel] = set()
        self._server: asyncio.Server | None = None

    async def open(self, code: str, door_id: bytes | None = None) -> None:
        """Begin to serve. A guest tries its code once per `door_id`, so one game's doors share theirs."""
        self.code = code
        self._id = door_id or secrets.token_bytes(door_keys.DOOR_ID_BYTES)
        self._server = await asyncio.start_server(
            self._accept, sock=self._listener, limit=limits.MAX_GUEST_MESSAGE_BYTES, backlog=_ACCEPTED_AT_ONCE
        )
        self._listener.listen()

    def change_code(self, code: str, keep: Collection[Channel]) -> None:
        """Shut out all who came with the old code, except for those to `keep`."""
        self.code = code
        self._id = secrets.token_bytes(door_keys.DOOR_ID_BYTES)
        for stranger in self._strangers:
            self._visits[stranger].cancel()
        for channel in self._channels.difference(keep):
            channel.close()

    async def close(self, farewell_seconds: float = 0) -> None:
        """Stop listening, and give those inside that long to read what they were sent."""
        (self._server or self._listener).close()
        try:
            if inside := [visit for who, visit in self._visits.items() if who not in self._strangers]:
                await asyncio.wait(inside, timeout=farewell_seconds)
        finally:
            await cancel(*self._visits.values())

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer)
        if len(self._strangers) >= limits.MAX_DOOR_STRANGERS:
            self._make_room()
        self._strangers[connection] = True
        self._visits[connection] = spawn(self._visit(connection))
        # Not a `finally` in the task, which may be cancelled before it has run at all.
        self._visits[connection].add_done_callback(lambda _: self._forget(connection))

    def _forget(self, connection: Connection) -> None:
        del self._visits[connection]
        self._strangers.pop(connection, None)
        connection.close()

    def _make_room(self) -> None:
        """Drop the oldest idler of the address that takes most room, so a crowd displaces only itself."""
        crowds = Counter(stranger.host for stranger in self._strangers)
        dropped = max(
            self._strangers, key=lambda stranger: (crowds[stranger.host], self._strangers[stranger])
        )
        del self._strangers[dropped]
        self._visits[dropped].cancel()

    async def _visit(self, connection: Connection) -> None:
        with suppress(DoorError, TimeoutError):
            try:
                async with asyncio.timeout(limits.DOOR_QUEUE_SECONDS):
                    keys = await self._shake_hands(connection)
            except (WrongCode, OtherVersion) as refusal:
                self._strangers[connection] = True
                self._on_refusal(connection.host, refusal)
                await connection.finish()
                return
            del self._strangers[connection]
            if len(self._channels) >= limits.MAX_DOOR_VISITORS:
                return
            channel = Channel(connection, keys, limits.MAX_GUEST_MESSAGE_BYTES)
            self._channels.add(channel)
            try:
                await self._admit(channel)
                await channel.finish()
            finally:
                self._channels.remove(channel)
                channel.close()

    async def _shake_hands(self, connection: Connection) -> Keys:
        async with asyncio.timeout(limits.DOOR_HANDSHAKE_SECONDS):
            greeting = await connection.read(door_keys.HELLO_BYTES)
            connection.write(door_keys.hello() + self._id)
            door_keys.check_hello(greeting)
            their_offer = await connection.read(door_keys.OFFER_BYTES)
        self._strangers[connection] = False
        allowance = await either(connection.expect_silence(), self._throttle.turn(connection.host))
        handshake = Handshake("door", self.code, self._id)
        # Sent before our own arithmetic, so that the guest does its half meanwhile.
        connection.write(handshake.offer)
        keys = handshake.finish(their_offer)
        try:
            keys.check(await connection.read(door_keys.CONFIRMATION_BYTES))
        except WrongCode:
            connection.write(door_keys.REFUSAL)
            raise
        allowance.give_back()
        connection.write(keys.confirmation)
        return keys

"""A node's door, and where each visitor is sent from it: to the lobby, the gallery or the mesh."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import Self

from speedmade_p2p.actions import Leave
from speedmade_p2p.events import Event, Notice
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.handshake import DOOR_ID_BYTES, VERSION, OtherVersion, WrongCode
from speedmade_p2p.net.door.messages import Here, Hold, Refused, Sit, Watch, Where, Why, receive, send
from speedmade_p2p.net.door.server import Door
from speedmade_p2p.net.tasks import Changes, in_thread
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.spectators import Gallery
from speedmade_protocol.crypto import digest
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import DOOR_SILENCE_SECONDS

_FAREWELL_SECONDS = 2.0
# The neighbours' guests try every door, so a few wrong codes are no news during a game.
_WRONG_CODES_IN_A_GAME = 8


class Reception:
    """Closes the door on exit. Only the host's has a `lobby`, to which it hands those who ask for a seat."""

    def __init__(self, node: Node, listener: socket.socket, table_name: str = "") -> None:
        self.door = Door(listener, self._admit, self._refused)
        self.table_name = table_name
        self.lobby: Callable[[Channel, Sit], Awaitable[None]] | None = None
        self._node = node
        self._gallery: Gallery | None = None
        self._ports: tuple[tuple[int, int], ...] = ()
        self._closing = False
        self._changes = Changes()
        self._wrong_codes = 0
        self._told_version = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closing = True
        self._changes.tell()
        if self._gallery:
            self._gallery.close()
        self._node.discovery.withdraw(self.door.port)
        await self.door.close(_FAREWELL_SECONDS)

    async def open_for_game(self, code: str, game: bytes) -> None:
        await self.door.open(code, digest("speedmade door", game)[:DOOR_ID_BYTES])

    def prepare_race(
        self,
        seats: Seats,
        *,
        emit: Callable[[Event], None] | None = None,
        entry: TableEntry | None = None,
        other_logs: Iterable[Sequence[bytes]] = (),
        patient: bool = False,
        serve: bool = False,
    ) -> Race:
        """The race of these seats, which spectators and returning seats can then find at this door."""
        node, first = self._node, next(iter(seats.stores.values()))
        gallery = Gallery(first.game, first.settings.doors)
        race = Race(
            seats,
            emit or node.emit,
            node.engines,
            node.discovery,
            entry=entry,
            other_logs=list(other_logs),
            patient=patient,
            serve=serve,
        )
        race.reporter.feed = gallery.feed
        self._gallery = gallery
        self._ports = tuple((store.seat, endpoint.port) for endpoint, store in seats.stores.items())
        node.discovery.announce_table(self.table_name, self.door.port, first.game)
        self._changes.tell()
        return race

    async def run(self, race: Race) -> bool:
        """Whether the game was finished. The race gets a thread, and leaves in order if we are cancelled."""
        running = in_thread(race.run, "race")
        try:
            with self._node.acting(race.do):
                return await asyncio.shield(running)
        except asyncio.CancelledError:
            race.do(Leave())
            # Its sockets and files are closed after this, so not even a second cancel may cut it short.
            while not running.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([running])
            running.result()
            raise
        finally:
            if self._gallery:
                self._gallery.close()

    async def _admit(self, channel: Channel) -> None:
        async with asyncio.timeout(DOOR_SILENCE_SECONDS):
            request = await receive(channel)
        gallery = self._gallery
        match request:
            case Sit() if self.lobby:
                await self.lobby(channel, request)
            case Sit(patient=False):
                send(channel, Refused(Why.BEGUN))
            case Watch(b""):
                await self._show_next_game(channel)
            case Watch(game) if gallery and gallery.game == game:
                await gallery.serve(channel)
            case Where(game) if gallery and gallery.game == game:
                send(channel, Here(self._ports))
            case _:
                send(channel, Refused(Why.ELSEWHERE))

    async def _show_next_game(self, channel: Channel) -> None:
        if self.lobby and not self._is_playing():
            send(channel, Hold())
            await channel.quiet_during(self._changes.until(lambda: self._is_playing() or self._closing))
        if self._gallery and not self._closing:
            await self._gallery.serve(channel)
        else:
            send(channel, Refused(Why.CLOSED))

    def _is_playing(self) -> bool:
        return self._gallery is not None and not self._gallery.closed

    def _refused(self, host: str, refusal: WrongCode | OtherVersion) -> None:
        if isinstance(refusal, OtherVersion):
            if not self._told_version:
                self._told_version = True
                self._node.emit(_other_version(host, refusal.version))
            return
        self._wrong_codes = count = self._wrong_codes + 1
        # Each doubling is told, so that a guesser cannot flood the screen.
        if count.bit_count() == 1 and (count >= _WRONG_CODES_IN_A_GAME or not self._is_playing()):
            self._node.emit(_wrong_codes(host, count))


def _wrong_codes(host: str, count: int) -> Notice:
    if count == 1:
        return Notice("Someone at {address} tried a wrong code.", {"address": host})
    return Notice(
        "A wrong code has been tried {count} times, last from {address}. Guessers are slowed down.",
        {"count": count, "address": host},
        warning=True,
    )


def _other_version(host: str, theirs: int) -> Notice:
    values: dict[str, object] = {"address": host, "theirs": theirs, "ours": VERSION}
    if theirs > VERSION:
        return Notice(
            "A guest at {address} speaks protocol version {theirs}, and this program version {ours}. "
            "To play with them, update speedmade on this computer.",
            values,
            warning=True,
        )
    return Notice(
        "A guest at {address} speaks protocol version {theirs}, and this program version {ours}. "
        "They must update speedmade to get in.",
        values,
        warning=True,
    )

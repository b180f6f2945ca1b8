"""A node's door: how it is made known, and whether a visitor goes to the lobby, spectators or mesh."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NoReturn

from speedmade_p2p.events import Notice, TableOpened
from speedmade_p2p.net import ports
from speedmade_p2p.net.addresses import LOOPBACK, format_address, is_loopback, local_addresses, shown_address
from speedmade_p2p.net.door import handshake
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.handshake import VERSION, OtherVersion, WrongCode
from speedmade_p2p.net.door.messages import Here, Hold, Refused, Sit, Watch, Where, Why, receive, send
from speedmade_p2p.net.door.server import DEFAULT_PORT, Door
from speedmade_p2p.net.tasks import alongside
from speedmade_p2p.node.diagnosis import command_line
from speedmade_p2p.node.end_giver import give_ends, run_online
from speedmade_p2p.node.firewalls import FirewallWatch
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.peers import OWN_ADDRESSES_SECONDS
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.spectators import SpectatorServer
from speedmade_p2p.text import N_
from speedmade_protocol.crypto import digest
from speedmade_protocol.limits import DOOR_SILENCE_SECONDS

_FAREWELL_SECONDS = 2.0
# The neighbours' guests try every door, so a few wrong codes are no news during a game.
_WRONG_CODES_IN_A_GAME = 8

_GUESSER = N_("A wrong code has been tried {count} times, last from {address}. Guessers are slowed down.")
_NEWER_GUEST = N_(
    "A guest at {address} speaks protocol version {theirs}, and this program version {ours}. "
    "To play with them, update speedmade on this computer."
)
_OLDER_GUEST = N_(
    "A guest at {address} speaks protocol version {theirs}, and this program version {ours}. "
    "They must update speedmade to get in."
)


class Router(AbstractAsyncContextManager["Router"]):
    """Listens until exit, on `port` if that is free. Only the host's has a `lobby`."""

    def __init__(
        self, session: Session, port: int | None = None, table_name: str = "", *, insist: bool = False
    ) -> None:
        listener = ports.listen("door", session.options.bind, port, insist=insist)
        self.door = Door(listener, self._admit, self._refused)
        session.door_port = self.door.port
        give_ends(session)
        self.lobby: Callable[[Channel, Sit], Awaitable[None]] | None = None
        self._session, self._table_name = session, table_name
        self._spectators: SpectatorServer | None = None
        self._ports: tuple[tuple[int, int], ...] = ()
        self._closing = self._told_version = False
        self._wrong_codes = 0

    async def __aexit__(self, *_: object) -> None:
        self._closing, self._session.door_port = True, 0
        self._session.changes.tell()
        self._session.discovery.withdraw(self.door.port)
        await self.door.close(_FAREWELL_SECONDS)

    def invite(self) -> str:
        """Tell the view and the network of the open table, and return this computer's best address."""
        session, code, port = self._session, self.door.code, self.door.port
        hosts = local_addresses(session.options.bind)
        shown, warning = shown_address(session.options.bind)
        best = shown or (hosts[0] if is_loopback(hosts[0]) else LOOPBACK)
        if port != DEFAULT_PORT:
            best = format_address(best, port)
        reachable = tuple(host for host in hosts if shown and not is_loopback(host))
        lines = command_line("join", code), command_line("join", code, best)
        session.discovery.announce_table(self._table_name, port)
        session.emit(TableOpened(code, port, reachable, *lines))
        if warning:
            session.emit(warning)
        return hosts[0]

    async def keep_inviting(self, best: str) -> NoReturn:
        """Invite again whenever this computer has got another address than `best`."""
        while True:
            await asyncio.sleep(OWN_ADDRESSES_SECONDS)
            if local_addresses(self._session.options.bind)[0] != best:
                best = self.invite()

    async def open_for_game(self, code: str, game: bytes) -> None:
        await self.door.open(code, digest("speedmade door", game)[: handshake.DOOR_ID_BYTES])

    async def run_race(self, race: Race, *helpers: Awaitable[object]) -> bool:
        """Run the race with `helpers` beside it, and let spectators and returning seats find it here."""
        first = next(iter(race.stores.values()))
        self._spectators = SpectatorServer(first.game, first.settings.doors)
        race.narrator.feed, race.on_waiting = self._spectators.feed, self._spectators.feed_waiting
        self._ports = tuple((store.row, endpoint.port) for endpoint, store in race.stores.items())
        self._session.discovery.announce_table(self._table_name, self.door.port, first.game)
        self._session.changes.tell()
        firewalls = FirewallWatch(self._session, race, self.door.code).run(hosting=self.lobby is not None)
        async with alongside(firewalls, *helpers, *(begin(race) for begin in self._session.companions)):
            try:
                return await run_online(self._session, race)
            finally:
                self._ports = ()
                self._spectators.close()

    async def _admit(self, channel: Channel) -> None:
        async with asyncio.timeout(DOOR_SILENCE_SECONDS):
            request = await receive(channel)
        spectators = self._spectators
        match request:
            case Sit() if self._closing:
                send(channel, Refused(Why.CLOSED))
            case Sit() if self.lobby:
                await self.lobby(channel, request)
            case Sit(patient=False):
                send(channel, Refused(Why.BEGUN))
            case Watch(b""):
                await self._show_next_game(channel)
            case Watch(game) if spectators and spectators.game == game:
                await spectators.serve(channel)
            case Where(game) if spectators and spectators.game == game:
                send(channel, Here(self._ports))
            case _:
                send(channel, Refused(Why.ELSEWHERE))

    async def _show_next_game(self, channel: Channel) -> None:
        if self.lobby and not self._is_playing():
            send(channel, Hold())
            changes = self._session.changes
            await channel.quiet_during(changes.until(lambda: self._is_playing() or self._closing))
        if self._spectators and not self._closing:
            await self._spectators.serve(channel)
        else:
            send(channel, Refused(Why.CLOSED))

    def _is_playing(self) -> bool:
        return self._spectators is not None and not self._spectators.closed

    def _refused(self, host: str, refusal: WrongCode | OtherVersion) -> None:
        if isinstance(refusal, WrongCode):
            self._tell_wrong_code(host)
        elif not self._told_version:
            self._told_version = True
            template = _NEWER_GUEST if refusal.version > VERSION else _OLDER_GUEST
            values: dict[str, object] = {"address": host, "theirs": refusal.version, "ours": VERSION}
            self._session.emit(Notice(template, values, warning=True))

    def _tell_wrong_code(self, host: str) -> None:
        self._wrong_codes = count = self._wrong_codes + 1
        # Each doubling is told, so that a guesser cannot flood the screen.
        if count.bit_count() > 1 or (count < _WRONG_CODES_IN_A_GAME and self._is_playing()):
            return
        if count == 1:
            self._session.emit(Notice("Someone at {address} tried a wrong code.", {"address": host}))
        else:
            self._session.emit(Notice(_GUESSER, {"count": count, "address": host}, warning=True))

"""Serves the page, tells the laptop's screen about it, and stores what `resume` will need."""

import asyncio
import logging
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from aiohttp import web

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import NextAddress, PhonesChanged
from speedmade_cli.model.table import Scored, TableState
from speedmade_cli.web.live import limits, stored
from speedmade_cli.web.live.devices import Room
from speedmade_cli.web.live.guards import Doorway, Guards
from speedmade_cli.web.live.routes import Routes
from speedmade_p2p.actions import SetAway
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice, Started
from speedmade_p2p.net import addresses, ports
from speedmade_p2p.net.tasks import either, in_thread, now
from speedmade_p2p.standings import standings
from speedmade_p2p.text import N_

_FAREWELL_SECONDS = 1.0
_MOVED = Notice("The phones' page has a new address. Scan it, and ask for your seat.", {}, warning=True)

# aiohttp logs each malformed request, which would let a stranger write on the laptop's screen.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())


class Server:
    def __init__(
        self,
        hub: Hub,
        data_dir: stored.DataDir,
        bind: str | None,
        report: Callable[[Exception], None],
        *,
        watching: bool,
    ) -> None:
        self._hub, self._data_dir, self._bind = hub, data_dir, bind
        game = hub.state.game
        before = stored.load(data_dir, game.started.game) if game and not watching else stored.StoredPage()
        self._hosts, self._on_home_network = _reachable(bind)
        self._chosen = before.host
        """The address that the phones know or that was picked. It is shown whenever this computer has it."""
        self._kept = before.host
        """The one to store: never one that was shown only because the Wi-Fi had dropped."""
        self._listener = ports.listen("page", bind, before.port)
        self._port = self._listener.getsockname()[1]
        self._room = Room(hub, before, watching=watching)
        self._guards = Guards(self._room, report)
        self._told_away: set[str] = set()
        self._saved: tuple[str, stored.StoredPage] | None = None
        seated = any(each.people for each in before.devices)
        self._moved = seated and (before.host, before.port) != (self._host, self._port)
        if self._moved:
            hub.tell(_MOVED)

    @property
    def _host(self) -> str:
        return self._chosen if self._chosen and self._chosen in self._hosts else self._hosts[0]

    async def serve(self) -> None:
        """Serve until cancelled. Then send each page the last state, and close the port."""
        loop, room = asyncio.get_running_loop(), self._room
        runner = web.AppRunner(
            Routes(room, self._guards).application(),
            access_log=None,
            logger=_LOG,
            handler_cancellation=True,
            auto_decompress=False,
            shutdown_timeout=_FAREWELL_SECONDS,
        )
        await runner.setup()
        assert runner.server is not None
        http = runner.server
        listening = await loop.create_server(lambda: Doorway(self._guards, http), sock=self._listener)
        follower = self._hub.follow(lambda state: loop.call_soon_threadsafe(self._follow, state), ())
        try:
            self._publish()
            if warning := addresses.shown_address(self._bind)[1]:
                self._hub.tell(warning)
            await either(self._tell_changes(), self._watch(), self._keep_score(), self._open_big_screens())
        finally:
            await self._save()
            self._hub.unfollow(follower)
            listening.close()
            room.close()
            await runner.cleanup()

    def _follow(self, state: TableState) -> None:
        if isinstance(state.cause, NextAddress):
            self._chosen = self._hosts[(self._hosts.index(self._host) + 1) % len(self._hosts)]
        self._room.follow(state)
        self._tell_who_is_away(state)

    def _tell_who_is_away(self, state: TableState) -> None:
        """So that other laptops can say why the game waits. Each game begins with nobody away."""
        if isinstance(state.cause, Started):
            self._told_away = set()
        racing = state.game.racing_people if state.game and not state.game.ended else {}
        away = set(state.away) - state.autopilot
        for who in (away ^ self._told_away).intersection(racing):
            self._hub.do(SetAway(who in away, who=who))
        self._told_away = away.intersection(racing)

    async def _tell_changes(self) -> None:
        while await self._room.changed.wait():
            self._room.changed.clear()
            self._publish()
            await self._save()

    async def _watch(self) -> None:
        """Notice what no event tells: silence, and a change of this computer's addresses."""
        advise_at: float | None = now() + limits.ADVICE_SECONDS
        while True:
            await asyncio.sleep(limits.PING_SECONDS)
            self._guards.drop_silent()
            self._hosts, self._on_home_network = await asyncio.to_thread(_reachable, self._bind)
            self._room.changed.set()
            if any(device.connected for device in self._room.devices.values()):
                advise_at = None
            elif advise_at and now() > advise_at:
                advise_at = None
                self._hub.tell(self._advice())

    async def _keep_score(self) -> None:
        counted = -1
        while True:
            counted = await self._until_above(counted, lambda state: state.games_ended)
            with suppress(SpeedmadeError, OSError):
                self._hub.tell(Scored(await in_thread(lambda: standings(data_dir=self._data_dir), "scores")))

    async def _open_big_screens(self) -> None:
        """In this computer's browser, at an address that stays when the Wi-Fi's changes."""
        address = addresses.format_address(
            addresses.bind_address(self._bind) or addresses.LOOPBACK, self._port
        )
        opened = 0
        while True:
            opened = await self._until_above(opened, lambda state: state.big_screens)
            url = f"http://{address}/?screen#{self._room.secret}"
            if not await in_thread(partial(webbrowser.open, url), "browser"):
                template = N_("No browser could be started. Open {address} in one, and choose Just watch.")
                self._hub.tell(Notice(template, {"address": address}, warning=True))

    async def _until_above(self, seen: int, count: Callable[[TableState], int]) -> int:
        await self._hub.until(lambda state: count(state) > seen)
        return count(self._hub.state)

    def _publish(self) -> None:
        room, address = self._room, addresses.format_address(self._host, self._port)
        url = f"http://{address}/#{room.secret}"
        served = PhonesChanged(url, address, room.words, room.shown(), len(self._hosts) > 1, self._moved)
        if served != self._hub.state.phones:
            self._hub.tell(served)

    async def _save(self) -> None:
        room, game = self._room, self._hub.state.game
        if self._host == self._chosen or self._on_home_network:
            self._kept = self._host
        page = stored.StoredPage(self._kept or self._host, self._port, room.secret, room.words, room.stored())
        if game and game.started.local and self._saved != (game.started.game, page):
            self._saved = (game.started.game, page)
            try:
                await asyncio.to_thread(stored.save, self._data_dir, *self._saved)
            except SpeedmadeError as error:
                self._hub.tell(Notice.of(error))

    def _advice(self) -> Notice:
        if addresses.is_loopback(self._host):
            return Notice(
                "No phone can reach {address}. Connect this computer to the Wi-Fi, and leave out --bind and "
                "SPEEDMADE_BIND.",
                {"address": self._host},
                warning=True,
            )
        return Notice(
            "No phone has come yet. Put it on this computer's Wi-Fi, not on a guest network, mobile data or "
            "a VPN. Let port {port} through the firewall, or try another address.",
            {"port": self._port},
            warning=True,
        )


def _reachable(bind: str | None) -> tuple[list[str], bool]:
    """This computer's addresses, the best for a phone first, and whether that is a home network's."""
    # No browser opens a link-local IPv6 address.
    hosts = [host for host in addresses.local_addresses(bind) if not host.startswith("fe80:")]
    shown, trouble = addresses.shown_address(bind)
    outer = [host for host in hosts if not addresses.is_loopback(host)]
    return outer or [*hosts, addresses.LOOPBACK][:1], bool(shown and not trouble)

"""A guest that asks nothing, and may stay with its table for ever."""

import asyncio
import math
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NoReturn

from speedmade_p2p.actions import Leave
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.names import BOT_NAME
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Seated, receive
from speedmade_p2p.net.tasks import either
from speedmade_p2p.node.finding.diagnosis import Trouble
from speedmade_p2p.node.finding.search import Entrance, Search
from speedmade_p2p.node.lobby.guest import CutOff
from speedmade_p2p.node.lobby.players import Players, free_the_last_game
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.serving.ends import open_rows, serve_ends
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.ways.join import play_as_guest
from speedmade_p2p.node.ways.paused import NeverBegan, PausedGame
from speedmade_p2p.storage import Settings, dues
from speedmade_protocol.limits import PULSE_SECONDS


def bot(options: Options, code: str, *, address: str | None = None, forever: bool = False) -> Session:
    """Take a seat that asks nothing. `forever` takes every rematch, and waits for a table that is away."""

    async def work(session: Session) -> None:
        players, settings = Players(session), options.settings(Settings(bot=True, engine=options.engine))
        players.add(options.name or BOT_NAME, options.colour, settings)
        await (_ForeverBot(players, search).play() if forever else play_as_guest(players, search))

    session = Session(options, work)
    search = Search(session, code, address)
    return session


class _ForeverBot:
    """A bot that plays every game of its table."""

    def __init__(self, players: Players, search: Search) -> None:
        self._session, self._players, self._search = search.session, players, search
        self._bot = players.all[0]
        search.patience_seconds = math.inf
        search.session.companions.append(self._move_on_with_the_table)

    async def play(self) -> NoReturn:
        serve_ends(self._session)
        with closing(self._search):
            while True:
                await self._take_seat_back()
                with suppress(CutOff):
                    while True:
                        await play_as_guest(self._players, self._search, patient=True)
                        free_the_last_game()

    async def _take_seat_back(self) -> None:
        """Go on with the last game, since its table may be waiting."""
        folder, key = self._session.folder, self._bot.signer.key.hex()
        own = [game for game in folder.games() if any(player.key == key for player in game.players)]
        # A game that was only signed has no place in the order of play.
        latest = [*own[:1], *(game for game in own if game.log is None)]
        game = max(latest, key=lambda game: game.played, default=None)
        if game is None or game.finished or not (game.racing or dues.load(game.folders)):
            return
        with ExitStack() as held, suppress(NeverBegan):
            try:
                row = folder.row_of(game, self._bot.secret)
                stores = open_rows(self._session, game, [] if row is None else [row], held)
            except SpeedmadeError:
                return
            if stores and stores[0].settings.code in self._search.codes:
                addresses = [self._search.address] if self._search.address else []
                await PausedGame(self._session, game, stores, addresses).rejoin()

    async def _move_on_with_the_table(self, race: Race) -> None:
        """Leave the race if it is stuck and its host offers a seat at the next."""

        async def until(*, stuck: bool) -> bool:
            while race.departure.is_stuck != stuck:
                await asyncio.sleep(PULSE_SECONDS)
            return False

        while True:
            await until(stuck=True)
            # Another table may be at the host's address for a while.
            with suppress(Trouble):
                if await either(self._is_offered_a_seat(), until(stuck=False)):
                    break
            await asyncio.sleep(PULSE_SECONDS)
        if race.log:
            self._session.emit(Notice("The table has moved on to a new game. This one is kept.", {}))
        race.departure.table_has_moved_on = True
        race.do(Leave())

    async def _is_offered_a_seat(self) -> bool:
        """If so, the search keeps the connection, since to hang up would call off the host's start."""
        channel, answer, address = await self._search.enter(partial(self._bot.request, patient=True))
        with ExitStack() as opened, suppress(DoorError):
            opened.enter_context(closing(channel))
            while isinstance(answer, Hold):
                answer = await receive(channel)
            if isinstance(answer, Seated):
                opened.pop_all()
                self._search.keep(Entrance(channel, answer, address))
        return isinstance(answer, Seated)

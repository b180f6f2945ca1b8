"""A guest that asks nothing, and may stay with its table for ever."""

import asyncio
import math
from contextlib import closing, suppress
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.names import BOT_NAME
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Seated, receive
from speedmade_p2p.net.tasks import either
from speedmade_p2p.node.finding.search import Search
from speedmade_p2p.node.lobby.players import Players, free_the_last_game
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.serving.router import Router
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.ways.join import play_as_guest
from speedmade_p2p.node.ways.resume import PausedGame
from speedmade_p2p.storage import Settings
from speedmade_protocol.limits import PULSE_SECONDS


def bot(options: Options, code: str, *, address: str | None = None, forever: bool = False) -> Session:
    """Take a seat that asks nothing. `forever` takes every rematch, and waits for a table that is away."""

    async def work() -> None:
        players, settings = Players(session), options.settings(Settings(bot=True, engine=options.engine))
        players.add(options.name or BOT_NAME, options.colour, settings)
        await (_ForeverBot(players, search).play() if forever else play_as_guest(players, search))

    session = Session(options, work)
    search = Search(session, code, address)
    return session


class _ForeverBot:
    """A bot that plays every game of its table."""

    def __init__(self, players: Players, search: Search) -> None:
        self._session, self._players, self._search, self._bot = (
            search.session,
            players,
            search,
            players.all[0],
        )
        search.patience_seconds = math.inf

    async def play(self) -> None:
        await self._take_seat_back()
        while True:
            await play_as_guest(self._players, self._search, patient=True, run=self._run)
            free_the_last_game()

    async def _take_seat_back(self) -> None:
        """A bot that is started again goes on with its last game, since its table may be waiting for it."""
        folder, key = self._session.folder, self._bot.signer.key.hex()
        game = next((it for it in folder.games() if any(player.key == key for player in it.players)), None)
        if game is None or game.log is None or not game.racing:
            return
        for row in game.folders.rows():
            try:
                store = folder.open_seat(bytes.fromhex(game.game), row)
            except SpeedmadeError:
                continue
            with store:
                if store.signing_secret == self._bot.secret and store.settings.code in self._search.codes:
                    addresses = [self._search.address] if self._search.address else []
                    await PausedGame(self._session, game, [store], addresses).rejoin(self._run)

    async def _run(self, router: Router, race: Race) -> bool:
        return await either(router.run_race(race), self._until_table_moves_on(race))

    async def _until_table_moves_on(self, race: Race) -> bool:
        """Nobody comes back to a stalled game if its host was started afresh, or has finished without us."""

        async def until(*, stalled: bool) -> bool:
            while race.absences.stalled != stalled:
                await asyncio.sleep(PULSE_SECONDS)
            return False

        while True:
            await until(stalled=True)
            if await either(self._is_offered_a_seat(), until(stalled=False)):
                self._session.emit(Notice("The table has moved on to a new game. This one is kept.", {}))
                return False
            await asyncio.sleep(PULSE_SECONDS)

    async def _is_offered_a_seat(self) -> bool:
        channel, answer, _ = await self._search.enter(partial(self._bot.request, patient=True))
        with closing(channel), suppress(DoorError):
            while isinstance(answer, Hold):
                answer = await receive(channel)
        return isinstance(answer, Seated)

"""The games of one table, from lobby to rematch. A series of a given length outlasts its process."""

import itertools
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.node.lobby.host import Host
from speedmade_p2p.node.lobby.invitation import Invitation
from speedmade_p2p.node.lobby.players import Players, free_the_last_game
from speedmade_p2p.node.lobby.state import Lobby
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.ends import serve_ends
from speedmade_p2p.node.serving.router import Router
from speedmade_p2p.node.ways.paused import NeverBegan, PausedGame
from speedmade_p2p.numbering import RowNumber
from speedmade_p2p.storage import DataFolder, StoredGame, dues
from speedmade_p2p.text import N_

_SERIES_KEPT = 16


@dataclass(frozen=True, slots=True)
class Progress:
    """The latest game of a series: its id, its number from 1, and the host's rows in it."""

    code: str = ""
    game: str = ""
    number: int = 0
    rows: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class _Unfinished:
    FILE: ClassVar[str] = "series.json"

    by_terms: dict[str, Progress] = field(default_factory=dict)


class Bookmark:
    """Where the series with these `terms` stands in the data folder."""

    def __init__(self, folder: DataFolder, terms: str) -> None:
        self._folder, self._terms = folder, terms
        progress = folder.load(_Unfinished).by_terms.get(terms)
        self.game = next(iter(folder.games(progress.game)), None) if progress and progress.game else None
        self.progress = progress if self.game else None

    def move(self, progress: Progress | None) -> None:
        """None closes the series."""
        others = [each for each in self._folder.load(_Unfinished).by_terms.items() if each[0] != self._terms]
        own = {self._terms: progress} if progress else {}
        self._folder.save(_Unfinished(dict(others[-_SERIES_KEPT:]) | own))


class Series:
    """The games of one table. Without a `router` they stay on this computer."""

    def __init__(self, players: Players, lobby: Lobby, router: Router | None = None) -> None:
        self._session, self._players, self._lobby, self._router = players.session, players, lobby, router
        self.host = Host(players, lobby, router)

    async def play(self, games: int = 1, bookmark: Bookmark | None = None) -> None:
        """Play that many games, less those before the `bookmark`, and then each rematch that is wanted."""
        for played in itertools.count(await self._go_on(bookmark, games) if bookmark else 0):
            self._lobby.end_game()
            if played >= games:
                if bookmark:
                    bookmark.move(None)
                    bookmark = None
                if self._session.options.autopilot:
                    return
                await self._players.offer_rematch()
            if played:
                free_the_last_game()
            await self._play_one(bookmark, played + 1)

    async def _play_one(self, bookmark: Bookmark | None, number: int) -> None:
        session, router = self._session, self._router
        with Seats(session.options.bind if router else LOOPBACK) as seats:
            entry = await self.host.gather(seats)
            if bookmark:
                rows = tuple(store.row for store in seats.stores.values())
                bookmark.move(Progress(self._lobby.code, entry.table.game.hex(), number, rows))
            discovery = session.discovery if router else None
            race = Race(seats, session.emit, session.engines, discovery, entry=entry)
            self.host.start(entry)
            await (router or session).run_race(race)

    async def _go_on(self, bookmark: Bookmark, games: int) -> int:
        """Finish the game at which an earlier process stopped. Return how many games count as played."""
        session, progress, game = self._session, bookmark.progress, bookmark.game
        if not (progress and game and self._router):
            return 0
        if game.finished and progress.number >= games and not dues.load(game.folders):
            return 0
        values: dict[str, object] = {"number": progress.number, "games": games}
        session.emit(Notice("This series stopped at game {number} of {games}, and goes on there.", values))
        if game.finished and not game.behind and progress.number < games:
            serve_ends(session)
            return progress.number
        if (played := await self._finish(self._router, game, progress)) is not None:
            return played
        bookmark.move(None)
        template = N_(
            "Game {game} cannot go on now, and is kept for `speedmade resume`. A new series begins."
        )
        session.emit(Notice(template, {"game": game.game[:8]}, warning=True))
        return 0

    async def _finish(self, router: Router, game: StoredGame, progress: Progress) -> int | None:
        """Return how many games count as played then, or None if this one cannot go on."""
        session, races = self._session, []

        async def run(router: Router, race: Race) -> bool:
            races.append(race)
            race.absences.patient, race.departure.gives_up_alone = False, True
            return await router.run_race(race)

        with ExitStack() as held:
            try:
                open_seat = partial(session.folder.open_seat, bytes.fromhex(game.game))
                stores = [held.enter_context(open_seat(RowNumber(row))) for row in progress.rows]
            except SpeedmadeError as error:
                session.emit(Notice.of(error))
                return None
            Invitation(session, router).show()
            try:
                await PausedGame(session, game, stores).play(router, run)
            except NeverBegan:
                return progress.number - 1
        (race,) = races
        if race.log is None or race.departure.gave_up or race.forgotten:
            return None
        self._lobby.await_end(race.log.table, len(stores))
        return progress.number


@asynccontextmanager
async def open_table(
    players: Players, lobby: Lobby, port: int | None, *, insist: bool = False
) -> AsyncIterator[tuple[Series, Router]]:
    """Open the host's door, on `port` if that is free."""
    session = players.session
    async with Router(session, port, players.all[0].name, insist=insist) as router:
        if port and router.door.port != port:
            values: dict[str, object] = {"wanted": port, "port": router.door.port}
            session.emit(Notice("Port {wanted} is in use, so this table is at port {port}.", values))
        series = Series(players, lobby, router)
        with closing(series.host):
            router.lobby = series.host.admit
            await router.door.open(lobby.code)
            yield series, router

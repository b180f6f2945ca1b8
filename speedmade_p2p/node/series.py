"""The games of one table, from lobby to rematch. A series of a given length outlasts its process."""

import itertools
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import ClassVar

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.node.lobby.host import Host
from speedmade_p2p.node.lobby.players import Players, free_the_last_game
from speedmade_p2p.node.lobby.state import Lobby
from speedmade_p2p.node.paused import NeverBegan, PausedGame
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.reopening import open_rows
from speedmade_p2p.node.router import Router
from speedmade_p2p.storage import DataFolder, undelivered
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


@asynccontextmanager
async def open_table(
    players: Players, lobby: Lobby, port: int | None, *, insist: bool = False
) -> AsyncIterator[Host]:
    """Open the host's door, on `port` if that is free."""
    session = players.session
    async with Router(session, port, players.all[0].name, insist=insist) as router:
        if port and router.door.port != port:
            values: dict[str, object] = {"wanted": port, "port": router.door.port}
            session.emit(Notice("Port {wanted} is in use, so this table is at port {port}.", values))
        with closing(Host(players, lobby, router)) as host:
            router.lobby = host.admit
            await router.door.open(lobby.code)
            yield host


async def play_series(host: Host, games: int = 1, bookmark: Bookmark | None = None) -> None:
    """Play that many games, less those before the `bookmark`, and then each rematch that is wanted."""
    for played in itertools.count(await _go_on(host, bookmark, games) if bookmark else 0):
        host.lobby.end_game()
        if played >= games:
            if bookmark:
                bookmark.move(None)
                bookmark = None
            if host.session.options.autopilot:
                return
            # One person cannot answer for the others, so the table waits in its lobby for a `Begin`.
            if (await host.players.offer_rematch()).who and host.session.options.attended:
                host.lobby.seats = None
        if played:
            free_the_last_game()
        await _play_one(host, bookmark, played + 1)


async def _play_one(host: Host, bookmark: Bookmark | None, number: int) -> None:
    session, router = host.session, host.router
    with Seats(session.options.bind if router else LOOPBACK) as seats:
        entry = await host.gather(seats)
        if bookmark:
            rows = tuple(store.row for store in seats.stores.values())
            bookmark.move(Progress(host.lobby.code, entry.table.game.hex(), number, rows))
        race = Race(seats, session.emit, session.engines, session.discovery if router else None, entry=entry)
        race.departure.may_give_up = bookmark is not None
        host.start(entry)
        await (router or session).run_race(race)
    if race.departure.gave_up:
        _tell_kept(host, entry.table.game.hex())


async def _go_on(host: Host, bookmark: Bookmark, games: int) -> int:
    """Finish the game at which an earlier process stopped. Return how many games count as played."""
    session, router, progress, game = host.session, host.router, bookmark.progress, bookmark.game
    if not (progress and game and router):
        return 0
    if game.finished and progress.number >= games and not undelivered.is_noted(game.folders):
        return 0
    values: dict[str, object] = {"number": progress.number, "games": games}
    session.emit(Notice("This series stopped at game {number} of {games}, and goes on there.", values))
    if game.finished and not game.behind and progress.number < games:
        return progress.number
    with ExitStack() as held:
        try:
            stores = open_rows(session, game, progress.rows, held)
        except SpeedmadeError as error:
            session.emit(Notice.of(error))
        else:
            router.invite()
            paused = PausedGame(session, game, stores)
            try:
                await paused.play(router, may_give_up=True)
            except NeverBegan:
                return progress.number - 1
            if (log := paused.race.log) and log.over:
                host.lobby.await_end(log.table, len(stores))
                return progress.number
            if not paused.race.departure.gave_up:
                return progress.number
    _tell_kept(host, game.game)
    return progress.number


def _tell_kept(host: Host, game: str) -> None:
    template = N_("Game {game} cannot go on now, and is kept for `speedmade resume`.")
    host.session.emit(Notice(template, {"game": game[:8]}, warning=True))

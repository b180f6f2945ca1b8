"""The sessions of guests, people or bots: through the door, the lobby, a game, and again for a rematch."""

import asyncio
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from speedmade_p2p.actions import Leave, WatchUntilRematch
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice, WatchOffered
from speedmade_p2p.names import BOT_NAME
from speedmade_p2p.net.discovery.announcements import FoundTable
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.door.codes import Code, clean
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Seated, receive
from speedmade_p2p.net.tasks import alongside, either, run
from speedmade_p2p.node import arguments
from speedmade_p2p.node.diagnosis import Insight, Trouble
from speedmade_p2p.node.lobby.guest import CutOff, Guests
from speedmade_p2p.node.lobby.players import LocalPlayer, Players, free_the_last_game
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.paused import NeverBegan, PausedGame, poll
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.reopening import open_rows
from speedmade_p2p.node.router import Router
from speedmade_p2p.node.search import Entrance, Search
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.watching import Spectator
from speedmade_p2p.storage import Settings, undelivered
from speedmade_protocol.limits import PULSE_SECONDS


def join(
    options: Options, code: str, *, address: str | None = None, players: str | Sequence[str] = ()
) -> Session:
    """Take a seat for each person at the table with this code, nearby or at HOST[:PORT]."""
    names = arguments.guests(players)

    async def work(session: Session) -> None:
        here = Players(session)
        here.add_people(names)
        try:
            finished = await _play_one(here, search)
        except Trouble as trouble:
            if not (trouble.insight is Insight.BEGUN and options.attended):
                raise
            finished = await _watch_and_then_play(here, search)
        if finished and not options.autopilot:
            await play_rematches(here, search)

    session = Session(options, work)
    search = Search(session, code, address)
    return session


def bot(options: Options, code: str, *, address: str | None = None, forever: bool = False) -> Session:
    """Take a seat that asks nothing. `forever` takes every rematch, and waits for a table that is away."""

    async def work(session: Session) -> None:
        players, settings = Players(session), options.settings(Settings(bot=True, engine=options.engine))
        players.add(options.name or BOT_NAME, options.colour, settings)
        await session.engines.try_all()
        await (_play_forever(players, search) if forever else _play_one(players, search))

    session = Session(options, work)
    search = Search(session, code, address)
    return session


async def _play_one(players: Players, search: Search, *, patient: bool = False) -> bool:
    """Play one game, and return True if it was finished."""
    session = search.session
    async with Router(session) as router:
        with Seats(session.options.bind) as seats:
            entry = await Guests(players, search, seats, patient).gather()
            await router.open_for_game(search.code, entry.table.game)
            race = Race(seats, session.emit, session.engines, session.discovery, entry=entry)
            return await router.run_race(race)


async def _watch_and_then_play(players: Players, search: Search) -> bool:
    """Offer a latecomer to look on, while a request for a seat tells the host that she waits."""
    session, accepted = search.session, asyncio.Event()
    session.emit(WatchOffered())
    with session.acting(lambda _: accepted.set(), WatchUntilRematch):
        await accepted.wait()

    async def queue_up(player: LocalPlayer) -> None:
        # If the table has gone, the request for a seat after this game says so.
        with suppress(Trouble):
            search.entrance = await search.enter(partial(player.request, patient=True))

    with closing(search):
        async with alongside(*map(queue_up, players.all[:1])):
            await Spectator(Search(session, Code(search.code), search.address)).watch()
        return await _play_one(players, search, patient=True)


async def play_rematches(players: Players, search: Search) -> None:
    finished = True
    while finished:
        free_the_last_game()
        await players.offer_rematch()
        finished = await _play_one(players, search, patient=True)


async def _play_forever(players: Players, search: Search) -> NoReturn:
    """Let a bot play every game of its table."""
    session, player = search.session, players.all[0]
    search.patience_seconds = math.inf
    session.companions.append(partial(_move_on_with_the_table, player, search))
    with closing(search):
        while True:
            await _take_seat_back(player, search)
            with suppress(CutOff):
                while True:
                    await _play_one(players, search, patient=True)
                    free_the_last_game()


async def _take_seat_back(player: LocalPlayer, search: Search) -> None:
    """Go on with a bot's last game, since its table may be waiting."""
    session, key = search.session, player.signer.key.hex()
    own = [game for game in session.folder.games() if any(each.key == key for each in game.players)]
    # A game that was only signed has no place in the order of play.
    latest = [*own[:1], *(game for game in own if game.log is None)]
    game = max(latest, key=lambda game: game.played, default=None)
    if game is None or game.finished or not (game.racing or undelivered.is_noted(game.folders)):
        return
    with ExitStack() as held, suppress(NeverBegan):
        try:
            row = session.folder.row_of(game, player.secret)
            stores = open_rows(session, game, [] if row is None else [row], held)
        except SpeedmadeError:
            return
        if stores and clean(stores[0].settings.code or "") == search.code:
            await PausedGame(session, game, stores, [search.address] if search.address else []).rejoin()


async def _move_on_with_the_table(player: LocalPlayer, search: Search, race: Race) -> None:
    """Leave the race if it is stuck and its host offers a seat at the next."""
    while True:
        await poll(lambda: race.departure.is_stuck)
        # Another table may be at the host's address for a while.
        with suppress(Trouble):
            if await either(_is_offered_a_seat(player, search), poll(lambda: not race.departure.is_stuck)):
                break
        await asyncio.sleep(PULSE_SECONDS)
    if race.log:
        search.session.emit(Notice("The table has moved on to a new game. This one is kept.", {}))
    race.departure.table_has_moved_on = True
    race.do(Leave())


async def _is_offered_a_seat(player: LocalPlayer, search: Search) -> bool:
    """If so, the search keeps the connection, since to hang up would call off the host's start."""
    channel, answer, address = await search.enter(partial(player.request, patient=True))
    with ExitStack() as opened, suppress(DoorError):
        opened.enter_context(closing(channel))
        while isinstance(answer, Hold):
            answer = await receive(channel)
        if isinstance(answer, Seated):
            opened.pop_all()
            search.entrance = Entrance(channel, answer, address)
    return isinstance(answer, Seated)


@dataclass(frozen=True, slots=True)
class NearbyTable:
    """Anyone can announce any `name`. Only the code shows whose table it is."""

    name: str
    address: str
    started: bool


def nearby_tables(options: Options, wait_seconds: float = 1.5) -> list[NearbyTable]:
    """Listen for that long, and list the tables that were announced, open ones first."""

    async def listen() -> list[FoundTable]:
        async with Discovery(options.bind) as discovery:
            discovery.browse()
            await asyncio.sleep(wait_seconds)
            return discovery.tables()

    # In a thread, since the caller's may be running a loop already.
    with ThreadPoolExecutor(1) as thread:
        tables = thread.submit(run, listen()).result()
    return [NearbyTable(table.name, table.addresses[0], table.started) for table in tables if table.addresses]

"""A guest's session: through the door, into the lobby, a game, and the same again for each rematch."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from speedmade_p2p.actions import WatchUntilRematch
from speedmade_p2p.events import WatchOffered
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.door.codes import Code
from speedmade_p2p.node.finding.diagnosis import Insight, Trouble
from speedmade_p2p.node.finding.search import Search
from speedmade_p2p.node.lobby.guest import Guests
from speedmade_p2p.node.lobby.players import LocalPlayer, Players, free_the_last_game
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.router import Router
from speedmade_p2p.node.session import Session, alongside
from speedmade_p2p.node.ways import checks
from speedmade_p2p.node.ways.watch import Spectator


def join(
    options: Options, code: str, *, address: str | None = None, players: str | Sequence[str] = ()
) -> Session:
    """Take a seat for each person at the table with this code, nearby or at HOST[:PORT]."""
    names = checks.guests(players)

    async def work(session: Session) -> None:
        here = Players(session)
        here.add_people(names)
        search.outwaits_sleep = not options.autopilot
        try:
            finished = await play_as_guest(here, search)
        except Trouble as trouble:
            if not (trouble.insight is Insight.BEGUN and options.attended):
                raise
            finished = await _watch_and_then_play(here, search)
        if finished and not options.autopilot:
            await play_rematches(here, search)

    session = Session(options, work)
    search = Search(session, code, address)
    return session


async def play_as_guest(players: Players, search: Search, *, patient: bool = False) -> bool:
    """Play one game, and return True if it was finished."""
    session = search.session
    async with Router(session) as router:
        with Seats(session.options.bind) as seats:
            entry = await Guests(players, search, seats, router.door.port, patient).gather()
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
        search.keep(await search.enter(partial(player.request, patient=True)))

    with closing(search):
        async with alongside(*map(queue_up, players.all[:1])):
            await Spectator(Search(session, Code(search.code), search.address)).watch()
        return await play_as_guest(players, search, patient=True)


async def play_rematches(players: Players, search: Search) -> None:
    finished = search.outwaits_sleep = True
    while finished:
        free_the_last_game()
        await players.offer_rematch()
        finished = await play_as_guest(players, search, patient=True)


@dataclass(frozen=True, slots=True)
class NearbyTable:
    """Anyone can announce any `name`. Only the code shows whose table it is."""

    name: str
    address: str
    started: bool


def nearby_tables(options: Options, wait_seconds: float = 1.5) -> list[NearbyTable]:
    """Listen for that long, and list the tables that were announced, open ones first."""
    with Discovery(options.bind) as discovery:
        discovery.browse()
        time.sleep(wait_seconds)
        return [
            NearbyTable(it.name, it.addresses[0], it.started) for it in discovery.tables() if it.addresses
        ]

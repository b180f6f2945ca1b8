"""Taking back this data folder's seats in a stored game."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.names import BOT_NAME
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.net.door.codes import Code, new_code
from speedmade_p2p.net.tasks import cancel
from speedmade_p2p.node.finding.search import Search, check_addresses, find_peers
from speedmade_p2p.node.lobby.players import Players
from speedmade_p2p.node.lobby.state import Lobby
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.router import Router
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.ways import checks
from speedmade_p2p.node.ways.host import Series, open_table
from speedmade_p2p.node.ways.join import RunRace, play_rematches
from speedmade_p2p.referee import read_settings
from speedmade_p2p.storage import DataFolder, SeatStore, StoredGame
from speedmade_p2p.storage.logs import read_records
from speedmade_protocol import codec
from speedmade_protocol.dice import Seed
from speedmade_protocol.table import Table


def resume(options: Options, game: str | None = None, *, addresses: str | Sequence[str] = ()) -> Session:
    """Go on with the game whose id begins so, or the latest unfinished one, in every seat that is free."""
    addresses = checks.listed(addresses)
    check_addresses(options, *addresses)
    stored = game_to_resume(DataFolder(options.data_dir), game)
    session: Session = Session(options, lambda: _resume(session, stored, addresses))
    return session


def game_to_resume(folder: DataFolder, start_of_id: str | None) -> StoredGame:
    if start_of_id:
        game = folder.find_game(start_of_id)
        if not game.local:
            raise SpeedmadeError(
                "No seat of game {start} was played from here. Resume it on the computer where you played.",
                start=start_of_id,
            )
        return game
    played = folder.resumable()
    # A game that we have left, or that may never have begun, must not hide an older one that waits for us.
    for game in sorted(played, key=lambda game: (not game.racing, game.log is None)):
        if not game.finished:
            return game
    # As when others in this folder have voted a seat out, and finished without it.
    if played and played[0].behind:
        return played[0]
    raise SpeedmadeError(
        "There is no unfinished game in {path}. `speedmade games` lists what is there.", path=folder.path
    )


async def _resume(session: Session, game: StoredGame, addresses: Sequence[str]) -> None:
    """Finish the game, and then go on as the `play`, `host` or `join` that began it would have."""
    stores, damage = session.folder.open_seats(game, session.resources)
    for problem in damage:
        session.emit(Notice.of(problem))
    table = Table.read(codec.unpack(stores[0].table_body))
    players, paused = _take_players_back(session, table, stores), PausedGame(session, game, stores, addresses)
    settings, code = stores[0].settings, paused.code
    board, _ = read_settings(table.board, table.settings, len(table.rows))
    lobby = Lobby(board, settings.table_seats if code else len(stores), code or "", secrets.token_bytes)
    lobby.await_end(table, len(stores))
    has_person = any(not store.settings.bot and not store.settings.autopilot for store in stores)
    may_host = session.options.attended and players.all and not game.finished and not settings.guest_name
    if code is None and len(stores) == len(table.rows):
        if await paused.play(None) and may_host:
            await Series(players, lobby).play(0)
    elif code and may_host:
        async with open_table(players, lobby, settings.door_port) as (series, router):
            if await paused.play(router):
                await series.play(0)
    elif await paused.rejoin() and code and settings.guest_name and has_person:
        await play_rematches(players, Search(session, Code(code), settings.host_address))


def _take_players_back(session: Session, table: Table, stores: Sequence[SeatStore]) -> Players:
    players = Players(session)
    for store in stores:
        row, settings = table.rows[store.row], store.settings
        if not settings.left:
            name = settings.guest_name or (BOT_NAME if settings.bot else row.name)
            next_time = session.options.settings(replace(settings, autopilot=False))
            player = players.add(name, row.colour, next_time, store.signing_secret)
            store.save_settings(replace(settings, who=player.settings.who))
    return players


class PausedGame:
    """Stored seats that are to play on. `addresses` are where people say that their peers are."""

    def __init__(self, session: Session, game: StoredGame, stores: list[SeatStore], addresses: Sequence[str]):
        self._session, self._game, self._stores, self._addresses = session, game, stores, addresses
        self.code = next((store.settings.code for store in stores if store.settings.code), None)
        for store in stores:
            store.save_settings(session.options.settings(store.settings))

    async def rejoin(self, run: RunRace = Router.run_race) -> bool:
        """Play on behind a door that has no lobby."""
        async with Router(self._session, self._stores[0].settings.door_port) as router:
            # If the settings were lost, the door is there but nobody knows its code.
            await router.open_for_game(self.code or new_code().text, self._stores[0].game)
            return await self.play(router, run)

    async def play(self, router: Router | None, run: RunRace = Router.run_race) -> bool:
        """Play on at the old ports, or without a `router` at none. Return True if the game was finished."""
        session, game = self._session, self._game
        up_to_date = all(len(store.entries) == game.entries for store in self._stores)
        other_logs = [] if up_to_date else _best_copy(game)
        with Seats(session.options.bind if router else LOOPBACK) as seats:
            for store in self._stores:
                port = (store.settings.mesh_port or 0) if router else None
                endpoint = seats.network.listen(Seed(store.seed).link_secret(), port)
                seats.stores[endpoint] = store
                store.save_settings(replace(store.settings, mesh_port=endpoint.port or None))
            make_race = partial(Race, seats, session.emit, session.engines, other_logs=other_logs)
            if router is None:
                return await session.run_race(make_race())
            patient = session.options.grace_seconds is None
            race = make_race(session.discovery, patient=patient, serve=game.finished and up_to_date)
            find = partial(find_peers, session, race, self._stores[0], router.door.code)
            searches = [asyncio.create_task(find(address)) for address in self._addresses]
            try:
                return await run(router, race)
            finally:
                await cancel(*searches)


def _best_copy(game: StoredGame) -> list[list[bytes]]:
    """The best log in the data folder, which may be all that is left of a table that has gone home."""
    with suppress(SpeedmadeError):
        if game.log and (contents := read_records(game.log, "log")[1]):
            return [contents.records]
    return []

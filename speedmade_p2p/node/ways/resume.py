"""Taking back this data folder's seats in a stored game."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.names import BOT_NAME
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.net.tasks import cancel
from speedmade_p2p.node.finding.search import Destination, Search, check_addresses, find_peers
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
    return Session(options, lambda session: _resume(session, stored, addresses))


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
    players = _take_players_back(session, table, stores)
    settings, code = stores[0].settings, _code_of(stores)
    board, _ = read_settings(table.board, table.settings, len(table.rows))
    lobby = Lobby(board, settings.table_seats if code else len(stores), code or "", secrets.token_bytes)
    lobby.await_end(table.rows, len(stores))
    asked = any(not store.settings.bot and not store.settings.autopilot for store in stores)
    hosting = session.options.attended and players.all and not game.finished
    if code is None and len(stores) == len(table.rows):
        with Seats(LOOPBACK) as seats:
            for store in stores:
                seats.stores[seats.network.listen(Seed(store.seed).link_secret(), None)] = store
            await session.run_race(
                Race(seats, session.emit, session.engines, other_logs=_other_logs(game, stores))
            )
        if hosting:
            await Series(session, players, lobby).play(0)
    elif code and hosting and not settings.guest_name:
        async with open_table(session, players, lobby, settings.door_port) as (series, router):
            if await _race_again(session, router, game, stores, addresses, Router.run_race):
                await series.play(0)
    elif await rejoin(session, game, stores, addresses) and code and settings.guest_name and asked:
        await play_rematches(session, players, Search(session, Destination((code,), settings.host_address)))


def _take_players_back(session: Session, table: Table, stores: Sequence[SeatStore]) -> Players:
    players = Players(session)
    for store in stores:
        row, settings = table.rows[store.row], session.options.settings(store.settings)
        if not settings.left:
            name = settings.guest_name or (BOT_NAME if settings.bot else row.name)
            next_time = replace(settings, autopilot=session.options.autopilot)
            settings = replace(
                settings, who=players.add(name, row.colour, next_time, store.signing_secret).settings.who
            )
        store.save_settings(settings)
    return players


async def rejoin(
    session: Session,
    game: StoredGame,
    stores: Sequence[SeatStore],
    addresses: Sequence[str],
    run: RunRace = Router.run_race,
) -> bool:
    """Play on behind a door with no lobby, and return True if the game was finished."""
    async with Router(session, stores[0].settings.door_port) as router:
        # If the settings were lost, the door is there but nobody knows its code.
        await router.open_for_game(_code_of(stores) or new_code().text, stores[0].game)
        return await _race_again(session, router, game, stores, addresses, run)


async def _race_again(
    session: Session,
    router: Router,
    game: StoredGame,
    stores: Sequence[SeatStore],
    addresses: Sequence[str],
    run: RunRace,
) -> bool:
    """Run these seats at their old ports. `addresses` are where people say that peers are."""
    with Seats(session.options.bind) as seats:
        for store in stores:
            endpoint = seats.network.listen(Seed(store.seed).link_secret(), store.settings.mesh_port or 0)
            seats.stores[endpoint] = store
            store.save_settings(replace(session.options.settings(store.settings), mesh_port=endpoint.port))
        race = Race(
            seats,
            session.emit,
            session.engines,
            session.discovery,
            other_logs=_other_logs(game, stores),
            patient=session.options.grace_seconds is None,
            serve=game.finished and _are_up_to_date(game, stores),
        )
        code = router.door.code
        searches = [asyncio.create_task(find_peers(session, race, stores[0], code, it)) for it in addresses]
        try:
            return await run(router, race)
        finally:
            await cancel(*searches)


def _code_of(stores: Sequence[SeatStore]) -> str | None:
    return next((store.settings.code for store in stores if store.settings.code), None)


def _other_logs(game: StoredGame, stores: Sequence[SeatStore]) -> list[list[bytes]]:
    """The best copy in the data folder, which may be all that is left of a table that has gone home."""
    if game.log is None or _are_up_to_date(game, stores):
        return []
    with suppress(SpeedmadeError):
        if contents := read_records(game.log, "log")[1]:
            return [contents.records]
    return []


def _are_up_to_date(game: StoredGame, stores: Sequence[SeatStore]) -> bool:
    return all(len(store.entries) == game.entries for store in stores)

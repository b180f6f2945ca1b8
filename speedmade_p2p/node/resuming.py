"""Taking back this data folder's seats in a stored game."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.log.referee import read_settings
from speedmade_p2p.net.door.codes import Code
from speedmade_p2p.net.tasks import alongside
from speedmade_p2p.node import arguments
from speedmade_p2p.node.end_giver import EndGiver
from speedmade_p2p.node.joining import play_rematches
from speedmade_p2p.node.lobby.host import Host
from speedmade_p2p.node.lobby.players import Players
from speedmade_p2p.node.lobby.state import Lobby
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.paused import AWAITS_FETCH, PausedGame, poll
from speedmade_p2p.node.race.departure import RETURN_SECONDS, notice
from speedmade_p2p.node.search import Search, check_addresses
from speedmade_p2p.node.series import open_table, play_series
from speedmade_p2p.node.session import Session
from speedmade_p2p.roster import Roster
from speedmade_p2p.storage import DataFolder, SeatStore, StoredGame, undelivered
from speedmade_protocol import codec
from speedmade_protocol.limits import ABSENT_SECONDS
from speedmade_protocol.table import Table


def resume(options: Options, game: str | None = None, *, addresses: str | Sequence[str] = ()) -> Session:
    """Go on with the game whose id begins so, or the latest that needs us, in every seat that is free."""
    addresses = arguments.listed(addresses)
    check_addresses(options, addresses)
    folder = DataFolder(options.data_dir)
    stored = folder.find_game(game) if game else _latest_game(folder)
    if stored and not stored.local:
        raise SpeedmadeError(
            "No seat of game {start} was played from here. Resume it on the computer where you played.",
            start=game,
        )
    if stored:
        return Session(options, lambda session: _resume(session, stored, addresses))
    if folder.with_undelivered_ends():
        return Session(options, _offer_old_ends)
    raise _nothing_to_resume(folder)


def _latest_game(folder: DataFolder) -> StoredGame | None:
    played = folder.resumable()
    # A game that may never have begun must not hide an older one that waits for us.
    for game in sorted(played, key=lambda game: game.log is None):
        if not game.finished and (game.racing or undelivered.is_noted(game.folders)):
            return game
    # As when others in this folder have voted a seat out, and finished without it.
    return played[0] if played and played[0].finished and played[0].behind else None


async def _offer_old_ends(session: Session) -> None:
    """Give ends to whoever is asking, and wait a while for those who believe that their game is still on."""
    giver = EndGiver(session)

    def is_done() -> bool:
        return not any(race.delivery.last_racers or race.delivery.in_reach for race in giver.races)

    async with alongside(giver.run()):
        await asyncio.sleep(ABSENT_SECONDS)
        for race in giver.races:
            if rows := race.delivery.last_racers:
                session.emit(notice(AWAITS_FETCH, race.table, rows, seconds=round(RETURN_SECONDS)))
        with suppress(TimeoutError):
            await asyncio.wait_for(poll(is_done), RETURN_SECONDS)
    if not giver.has_given:
        raise _nothing_to_resume(session.folder)


def _nothing_to_resume(folder: DataFolder) -> SpeedmadeError:
    return SpeedmadeError(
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
    seats = len(table.rows) if settings.table_seats is None and not code else settings.table_seats
    lobby = Lobby(board, seats or None, code or "", secrets.token_bytes)
    lobby.await_end(table, len(stores))
    if settings.roster:
        lobby.roster = Roster({row.key.hex(): row.name for row in table.rows})
    has_person = any(not store.settings.bot and not store.settings.autopilot for store in stores)
    may_host = session.options.attended and has_person and not game.finished and not settings.guest_name
    # A game at home whose Table was not yet signed may lack some of its seats.
    if code is None and (len(game.local) == len(table.rows) or game.log is None):
        if await paused.play(None) and may_host:
            await play_series(Host(players, lobby, None), games=0)
    elif code and may_host:
        async with open_table(players, lobby, settings.door_port) as host:
            if await paused.play(host.router):
                await play_series(host, games=0)
    elif await paused.rejoin() and code and settings.guest_name and has_person and not game.finished:
        search = Search(session, Code(code), settings.host_address)
        search.known = settings.doors
        await play_rematches(players, search)


def _take_players_back(session: Session, table: Table, stores: Sequence[SeatStore]) -> Players:
    players = Players(session)
    for store in stores:
        row, settings = table.rows[store.row], store.settings
        if not settings.left:
            name = settings.guest_name or row.name
            next_time = session.options.settings(replace(settings, autopilot=False))
            player = players.add(name, row.colour, next_time, store.signing_secret)
            store.save_settings(replace(settings, who=player.settings.who))
    return players

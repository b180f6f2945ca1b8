"""Reopens stored seats, and hands the end of a game to those who were away when it came."""

import asyncio
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.net.tasks import spawn
from speedmade_p2p.node.race.departure import END_ARRIVED, LINGER_SECONDS, RETURN_SECONDS
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.session import Session
from speedmade_p2p.numbering import RowNumber
from speedmade_p2p.storage import SeatStore, StoredGame, catalogue, dues
from speedmade_p2p.storage.layout import GameFolders
from speedmade_p2p.storage.logs import read_records
from speedmade_p2p.text import N_
from speedmade_protocol.dice import Seed
from speedmade_protocol.limits import PULSE_SECONDS

# Each takes a port.
_ENDS_AT_ONCE = 2


def open_rows(session: Session, game: StoredGame, rows: Iterable[int], held: ExitStack) -> list[SeatStore]:
    """Open all of these seats until `held` closes, or raise."""
    game_id = bytes.fromhex(game.game)
    return [held.enter_context(session.folder.open_seat(game_id, RowNumber(row))) for row in rows]


@contextmanager
def reopened(
    session: Session, game: StoredGame, stores: list[SeatStore], emit: Callable[[Event], None], listeners: int
) -> Iterator[Race]:
    """A race of these seats, so many of which listen. If they hold the end, it only serves that."""
    up_to_date = all(len(store.entries) == game.entries for store in stores)
    with Seats(session.options.bind if listeners else LOOPBACK) as seats:
        for number, store in enumerate(stores):
            if game.finished or not game.racing:
                store.settings, store.is_played = replace(store.settings, engine=None, level=None), False
            port = (store.settings.mesh_port or 0) if number < listeners else None
            endpoint = seats.network.listen(Seed(store.seed).link_secret(), port)
            seats.stores[endpoint] = store
            store.save_settings(replace(store.settings, mesh_port=endpoint.port or None))
        race = Race(
            seats,
            emit,
            session.engines,
            session.discovery if listeners else None,
            other_logs=[] if up_to_date else _best_copy(game),
            patient=session.options.grace_seconds is None,
        )
        if game.finished and up_to_date:
            departure, owed = race.departure, dues.load(game.folders)
            departure.serve_seconds, departure.serves_all = RETURN_SECONDS, not (owed and owed.pressing)
            if owed and owed.lacking is not None:
                departure.lacking.intersection_update(owed.lacking)
        yield race


async def run_with_dues(session: Session, race: Race) -> bool:
    """Run a networked race, serve earlier ends meanwhile, and note what is owed when it stops."""
    folders, departure = _folders(session, race), race.departure
    if departure.serve_seconds is None:
        dues.begin(folders)
    serve_ends(session, is_wanted=is_pressing)
    try:
        finished = await session.run_race(race)
    finally:
        _settle(session, race, pressing=departure.serve_seconds is None)
    if finished and departure.serve_seconds is None and departure.pressing:
        template = N_(
            "The end of this game may not have reached {names}. This computer hands it over for as long as"
            " speedmade is open, and later with `speedmade resume`."
        )
        session.emit(replace(departure.notice(template, departure.awaited), warning=True))
    serve_ends(session, is_wanted=lambda game: game.folders.name == folders.name)
    return finished


def serve_ends(
    session: Session, seconds: float = math.inf, is_wanted: Callable[[StoredGame], bool] = lambda _: True
) -> None:
    """Offer the latest ends that are owed, in the background. Each task says whether an end changed hands.

    A look of some `seconds` also asks for the ends that a seat here has given up waiting for.
    """
    serving = session.serving
    owed = [game for game in session.folder.with_dues() if is_wanted(game)]
    owed = [game for game in owed if game.finished or seconds < math.inf]
    for game in reversed(owed[:_ENDS_AT_ONCE]):
        if game.game not in serving or serving[game.game].done():
            serving[game.game] = spawn(_serve(session, game, seconds))
    for task in [task for task in serving.values() if not task.done()][:-_ENDS_AT_ONCE]:
        task.cancel()


def is_pressing(game: StoredGame) -> bool:
    return bool((owed := dues.load(game.folders)) and owed.pressing)


async def _serve(session: Session, game: StoredGame, seconds: float) -> bool:
    def tell(event: Event) -> None:
        if isinstance(event, Notice):
            session.emit(event)

    # By then the race that has just ended has closed these seats, and one that begins has its ports.
    await asyncio.sleep(PULSE_SECONDS)
    with suppress(SpeedmadeError), ExitStack() as held:
        if not (owed := dues.load(game.folders)):
            return False
        stores = open_rows(session, game, owed.own or game.folders.rows(), held)
        race = held.enter_context(reopened(session, game, stores, tell, listeners=1))
        if not game.finished:
            return await _fetch(session, race)
        race.departure.serve_seconds, race.departure.serves_all = seconds, True
        held.callback(_settle, session, race, pressing=owed.pressing)
        await session.run_race(race, aside=True)
        return race.departure.has_served
    return False


async def _fetch(session: Session, race: Race) -> bool:
    """Ask for an end. That lasts longer than the others' look, so that the two need not begin together."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            await session.run_race(race, aside=True)
    if not (race.log and race.log.over):
        return False
    _settle(session, race, pressing=False)
    session.emit(race.departure.notice(END_ARRIVED, (store.row for store in race.stores.values())))
    return True


def _settle(session: Session, race: Race, *, pressing: bool) -> None:
    """Store what is still owed after this race."""
    folders, departure, log = _folders(session, race), race.departure, race.log
    own, lacking = tuple(store.row for store in race.stores.values()), set(departure.lacking)
    with suppress(SpeedmadeError):
        if log and log.over:
            if lacking and (game := catalogue.describe(folders)) and not game.behind:
                lacking.difference_update(folders.rows())
            # An end that was asked for by name is not owed just because nobody came for it.
            owed = lacking and (departure.serve_seconds is None or dues.load(folders))
            left = dues.Dues(own, tuple(sorted(lacking)), pressing and departure.pressing)
            dues.save(folders, left if owed else None)
        elif not (log and (set(own).intersection(log.racing) or departure.may_come_back)):
            dues.save(folders, dues.Dues(own, pressing=False) if log and departure.is_stranded else None)


def _folders(session: Session, race: Race) -> GameFolders:
    return GameFolders.of(session.folder.path, next(iter(race.stores.values())).game)


def _best_copy(game: StoredGame) -> list[list[bytes]]:
    """The best log in the data folder, which may be all that is left of a table that has gone home."""
    with suppress(SpeedmadeError):
        if game.log and (contents := read_records(game.log, "log")[1]):
            return [contents.records]
    return []

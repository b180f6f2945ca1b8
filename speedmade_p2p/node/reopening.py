"""Makes a race of stored seats."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.node.race.departure import RETURN_SECONDS
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.session import Session
from speedmade_p2p.storage import SeatStore, StoredGame, undelivered
from speedmade_p2p.storage.logs import read_records
from speedmade_protocol import codec
from speedmade_protocol.crypto import SigningKey
from speedmade_protocol.dice import Seed
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import CLOCK_SECONDS
from speedmade_protocol.table import RowNumber, Table


def open_rows(session: Session, game: StoredGame, rows: Iterable[int], held: ExitStack) -> list[SeatStore]:
    """Open all of these seats until `held` closes, or raise."""
    game_id = bytes.fromhex(game.game)
    return [held.enter_context(session.folder.open_seat(game_id, RowNumber(row))) for row in rows]


@contextmanager
def reopened(
    session: Session,
    game: StoredGame,
    stores: list[SeatStore],
    emit: Callable[[Event], None],
    *,
    online: bool,
) -> Iterator[Race]:
    """A race of these seats, `online` at their old ports. If they hold the end, it only offers that."""
    up_to_date = all(len(store.entries) == game.entries for store in stores)
    with Seats(session.options.bind if online else LOOPBACK) as seats:
        for store in stores:
            if game.finished or not game.racing:
                store.settings, store.is_played = replace(store.settings, engine=None, level=None), False
            port = (store.settings.mesh_port or 0) if online else None
            endpoint = seats.network.listen(Seed(store.seed).link_secret(), port)
            seats.stores[endpoint] = store
            store.save_settings(replace(store.settings, mesh_port=endpoint.port or None))
        race = Race(
            seats,
            emit,
            session.engines,
            session.discovery if online else None,
            entry=_signed_again(stores) if game.log is None and len(stores) == len(game.players) else None,
            other_logs=[] if up_to_date else _best_copy(game),
            # A short grace from yesterday must not put out whoever is a little later to resume.
            return_seconds=CLOCK_SECONDS if session.options.grace_seconds is None else 0.0,
        )
        race.delivery.lacking = undelivered.lacking(game.folders, sorted(race.delivery.lacking))
        if game.finished and up_to_date:
            race.delivery.offer_seconds = RETURN_SECONDS
            # Nobody is known to lack this end, so whoever wants it offered knows better than the log.
            race.delivery.asking = () if undelivered.is_noted(game.folders) else set(race.delivery.lacking)
        yield race


def _signed_again(stores: list[SeatStore]) -> TableEntry:
    """The first entry of a lost log, from the keys of all its seats. Their journals hold the rest."""
    table = Table.read(codec.unpack(stores[0].table_body))
    keys = (SigningKey(store.signing_secret) for store in sorted(stores, key=lambda store: store.row))
    return TableEntry(table, tuple(key.sign(table.payload) for key in keys))


def _best_copy(game: StoredGame) -> list[list[bytes]]:
    """The best log in the data folder, which may be all that is left of a table that has gone home."""
    with suppress(SpeedmadeError):
        if game.log and (contents := read_records(game.log, "log")[1]):
            return [contents.records]
    return []

"""The ways to a table. Each checks its arguments at once, and returns a `Session` that has not started."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name
from speedmade_p2p.net.addresses import bind_address, parse_address
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.door.codes import new_code, parse_code
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.ways.host import Hosting
from speedmade_p2p.node.ways.join import Visiting
from speedmade_p2p.node.ways.play import AtHome
from speedmade_p2p.node.ways.resume import Resuming, game_to_resume
from speedmade_p2p.node.ways.watch import Watching
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS, Board, load_board
from speedmade_p2p.storage import DataFolder

_DEFAULT_BOARD = "garden"
_BOTS_FOR_ONE_PERSON = 2


def play(
    options: Options,
    *,
    players: Sequence[str] = (),
    bots: int | None = None,
    board: Board | None = None,
    lobby: bool = False,
) -> Session:
    """A game on this computer, with no network. By default, one person alone gets two bots."""
    people = len(players) or 1
    if bots is None:
        bots = _BOTS_FOR_ONE_PERSON if people == 1 else 0
    _check_bots(bots, people, MAX_SEATS)
    _check_seats(people + bots)
    names = tuple(map(check_name, players))
    return Session(AtHome(options, names, bots, board or load_board(_DEFAULT_BOARD)).run)


def host(
    options: Options,
    *,
    seats: int | None = None,
    bots: int = 0,
    code: str | None = None,
    port: int | None = None,
    games: int | None = None,
    board: Board | None = None,
    players: Sequence[str] = (),
) -> Session:
    """Open a table, which starts when its `seats` are taken or at `Begin`, and plays `games` unasked."""
    if seats is not None:
        _check_seats(seats)
    elif options.autopilot:
        raise SpeedmadeError(
            "On autopilot nobody can say when to start. Give the number of seats with --seats."
        )
    _check_bots(bots, 1, seats or MAX_SEATS)
    if port is not None and not 0 <= port <= 65535:
        raise SpeedmadeError("There is no port {port}. Choose one up to 65535, or 0 for any.", port=port)
    if games is not None and games < 1:
        raise SpeedmadeError("A series has at least one game. Give --games 1 or more.")
    _check_addresses(options)
    words = new_code() if code is None else parse_code(code)
    hosting = Hosting(words.text, board or load_board(_DEFAULT_BOARD), seats, bots, port, games or 1)
    return Session(partial(Node.run, options, hosting.run))


def join(options: Options, code: str, *, address: str | None = None, players: Sequence[str] = ()) -> Session:
    """Take a person's seat at the table with this code, nearby or at HOST[:PORT]."""
    _check_addresses(options, address)
    return Session(partial(Node.run, options, Visiting(parse_code(code), address).run))


def bot(options: Options, code: str, *, address: str | None = None, forever: bool = False) -> Session:
    """Take a seat that asks nothing. `forever` takes every rematch, and waits for a table that is away."""
    _check_addresses(options, address)
    visiting = Visiting(parse_code(code), address, headless=True, forever=forever)
    return Session(partial(Node.run, options, visiting.run))


def watch(options: Options, code: str, *, address: str | None = None) -> Session:
    """Follow and verify one game. If every door goes, wait `options.grace_seconds` for one to come back."""
    _check_addresses(options, address)
    return Session(partial(Node.run, options, Watching(parse_code(code), address).run))


def resume(options: Options, game: str | None = None, *, addresses: Sequence[str] = ()) -> Session:
    """Go on with the game whose id begins so, or the latest unfinished one, in every seat that is free."""
    _check_addresses(options, *addresses)
    stored = game_to_resume(DataFolder(options.data_dir), game)
    return Session(Resuming(options, stored, tuple(addresses)).run)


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


def _check_seats(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise SpeedmadeError(
            "A game has {least} to {most} players, not {seats}. Bots count as players.",
            least=MIN_SEATS,
            most=MAX_SEATS,
            seats=seats,
        )


def _check_bots(bots: int, people: int, seats: int) -> None:
    if people <= seats and not 0 <= bots <= seats - people:
        raise SpeedmadeError(
            "This table has room for 0 to {room} bots, not {bots}. Change --bots.",
            room=seats - people,
            bots=bots,
        )


def _check_addresses(options: Options, *addresses: str | None) -> None:
    bind_address(options.bind)
    for address in addresses:
        if address is not None:
            parse_address(address, DEFAULT_PORT)

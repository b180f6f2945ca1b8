"""The sessions that set up a table.

A game at home has the same lobby, protocol and log as any other, but no door or port.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import bot_name, check_name
from speedmade_p2p.net import ports
from speedmade_p2p.net.addresses import bind_address
from speedmade_p2p.net.door.codes import new_code, parse_code
from speedmade_p2p.node import arguments
from speedmade_p2p.node.lobby.host import Host
from speedmade_p2p.node.lobby.players import Players, usual_name
from speedmade_p2p.node.lobby.state import Lobby
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.series import Bookmark, open_table, play_series
from speedmade_p2p.node.session import Session
from speedmade_p2p.roster import RosterLike, load_roster
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS, BoardLike
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import find_board

_BOTS_FOR_ONE_PERSON = 2


def play(
    options: Options,
    *,
    players: str | Sequence[str] = (),
    bots: int | None = None,
    levels: str | Sequence[str] = (),
    against: str | Sequence[str] = (),
    board: BoardLike | None = None,
    rules: str | Sequence[str] = (),
    head_starts: Mapping[str, int] | None = None,
    lobby: bool = False,
) -> Session:
    """A game on this computer, with no network. By default, one person alone gets two bots.

    `levels` are those of the first bots. `against` adds more, written as a league's entrants are. With
    `lobby`, only those who are named sit down, and more can be added until `Begin`.
    """
    names = arguments.names(players)
    people = len(names) or int(not lobby or options.name is not None)
    if bots is None and not (levels or against):
        bots = _BOTS_FOR_ONE_PERSON if people == 1 and not lobby else 0
    rivals = arguments.rivals(bots, levels, against, people, MAX_SEATS)
    state = _set_table(options, board, rules, head_starts, None if lobby else people + len(rivals), "")
    if state.head_starts and not lobby:
        wishes = list(names or [usual_name(options)])
        for rival in rivals:
            wishes.append(rival.name or bot_name(dict.fromkeys(wishes)))
        arguments.check_known(state.head_starts, wishes)

    async def work(session: Session) -> None:
        await play_series(Host(await _bring(session, state, names if people else None, rivals), state, None))

    return Session(options, work)


def host(
    options: Options,
    *,
    seats: int | None = None,
    players: str | Sequence[str] = (),
    bots: int | None = None,
    levels: str | Sequence[str] = (),
    against: str | Sequence[str] = (),
    code: str | None = None,
    language: str = "en",
    port: int | None = None,
    games: int | None = None,
    board: BoardLike | None = None,
    rules: str | Sequence[str] = (),
    head_starts: Mapping[str, int] | None = None,
    roster: RosterLike | None = None,
) -> Session:
    """Open a table, which starts when its `seats` are taken or at `Begin`, and plays `games` unasked.

    Its code is drawn in `language`. `options.engine` plays the host's own seat, and implies autopilot.
    """
    options = replace(options, autopilot=options.autopilot or bool(options.engine))
    if seats is None and options.autopilot:
        raise SpeedmadeError(
            "On autopilot nobody can say when to start. Give the number of seats with --seats."
        )
    names, words = arguments.names(players), new_code(language) if code is None else parse_code(code)
    lobby = _set_table(options, board, rules, head_starts, seats, words.text)
    lobby.roster = None if roster is None else load_roster(roster)
    rivals = arguments.rivals(bots or None, levels, against, len(names) or 1, seats or MAX_SEATS)
    if port is not None and not 0 <= port <= 65535:
        raise SpeedmadeError("There is no port {port}. Choose one up to 65535, or 0 for any.", port=port)
    if games is not None and games < 1:
        raise SpeedmadeError("A series has at least one game. Give --games 1 or more.")
    bind_address(options.bind)

    async def work(session: Session) -> None:
        here = await _bring(session, lobby, names, rivals, options.engine)
        wanted = ports.HOST_PORT if port is None else port
        # The host's key keeps apart two tables that are open at once.
        terms = lobby.board.to_json(), lobby.board.rules, lobby.head_starts, seats, games, code and words.text
        name = sha256(repr((terms, here.all[0].signer.key)).encode()).hexdigest()[:16]
        bookmark = Bookmark(session.folder, name) if games else None
        if bookmark and bookmark.progress:
            lobby.code = bookmark.progress.code
        async with open_table(here, lobby, wanted, insist=port is not None) as table:
            await play_series(table, games or 1, bookmark)

    return Session(options, work)


def _set_table(
    options: Options,
    board: BoardLike | None,
    rules: str | Sequence[str],
    head_starts: Mapping[str, int] | None,
    seats: int | None,
    code: str,
) -> Lobby:
    if seats is not None:
        arguments.check_seats(seats)
    lobby = Lobby(
        find_board(DataFolder(options.data_dir).path, board or "garden"), seats, code, secrets.token_bytes
    )
    ruled = lobby.board.with_rules([*lobby.board.rules, *arguments.listed(rules)])
    lobby.choose(ruled, {check_name(name): point for name, point in (head_starts or {}).items()})
    return lobby


async def _bring(
    session: Session,
    lobby: Lobby,
    names: Sequence[str] | None,
    rivals: Sequence[arguments.Rival],
    engine: str | None = None,
) -> Players:
    players = Players(session)
    if names is not None:
        players.add_people(names, engine)
    for rival in rivals:
        players.add_bot(rival.level, engine=rival.engine, name=rival.name)
    await session.engines.try_all(lobby.board, lobby.seats or MIN_SEATS)
    return players

"""Gives the end of a finished game to any of its seats that asks, for as long as this node is open.

A seat asks by announcing itself, as every seat in a game does. Since a network may pass on no announcements,
the latest ends that some seat is known to lack are also offered unasked, at their old ports.
"""

import asyncio
import math
import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NoReturn

from speedmade_p2p.disk import reading
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice
from speedmade_p2p.net.discovery.announcements import seat_tag
from speedmade_p2p.net.tasks import cancel, spawn
from speedmade_p2p.node.race.delivery import END_ARRIVED
from speedmade_p2p.node.race.departure import notice
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.reopening import open_rows, reopened
from speedmade_p2p.node.session import Session
from speedmade_p2p.storage import SeatInUse, SeatStore, StoredGame, catalogue, undelivered
from speedmade_p2p.storage.layout import LOG_SUFFIX, GameFolders
from speedmade_p2p.text import N_
from speedmade_protocol.limits import MAX_SEATS
from speedmade_protocol.table import RowNumber

_LOOK_SECONDS = 1.0
# Each takes a port. So many are offered unasked, and as many again to seats that ask.
_ENDS_AT_ONCE = 2


class EndGiver:
    """Runs one race aside for each finished game whose end a seat lacks."""

    def __init__(self, session: Session) -> None:
        self.races: set[Race] = set()
        self.has_given = False
        self._session, self._folder = session, session.folder

    async def run(self) -> NoReturn:
        giving: dict[tuple[str, frozenset[int]], asyncio.Future[None]] = {}
        heard: set[str] = set()
        lasting: set[str] = set()
        asked: dict[str, frozenset[int]] = {}
        self._session.discovery.browse()
        # A node that was killed has not summed up its game.
        with suppress(SpeedmadeError):
            self._folder.with_undelivered_ends()
        try:
            while True:
                # By then a race that is beginning has taken its ports.
                await asyncio.sleep(_LOOK_SECONDS)
                # The seats of a game that has just ended are gone by the second look.
                earlier, heard = heard, self._session.discovery.seat_tags()
                with suppress(SpeedmadeError):
                    if lasting != (lasting := earlier & heard):
                        asked = self._asked_for(lasting)
                    # An end that is offered unasked reaches those who ask too.
                    wanted = (asked | dict.fromkeys(self._lacked(), frozenset[int]())).items()
                    await cancel(*[giving.pop(each) for each in giving.keys() - wanted])
                    giving |= {each: spawn(self._give(*each)) for each in wanted - giving.keys()}
        finally:
            await cancel(*giving.values())

    def _asked_for(self, tags: set[str]) -> dict[str, frozenset[int]]:
        """The finished games that these seats ask for, by the name of their folders, with the seats' rows."""
        asked: dict[str, frozenset[int]] = {}
        for folders in GameFolders.all_in(self._folder.path) if tags else ():
            game = bytes.fromhex(folders.name)
            rows = frozenset(row for row in range(MAX_SEATS) if seat_tag(game, row) in tags)
            if rows and len(asked) < _ENDS_AT_ONCE and _finished_at(folders):
                asked[folders.name] = rows.difference(folders.rows())
        return {name: rows for name, rows in asked.items() if rows}

    def _lacked(self) -> list[str]:
        times = {folders.name: _finished_at(folders) for folders in undelivered.games_in(self._folder.path)}
        return sorted(filter(times.get, times), key=times.__getitem__)[-_ENDS_AT_ONCE:]

    async def _give(self, name: str, asking: frozenset[int]) -> None:
        folders = GameFolders(self._folder.path, name)
        with suppress(SpeedmadeError):
            # One seat that holds the end will do. Any other is left for a `resume` in another window.
            while (game := catalogue.describe(folders)) and (rows := _rows_with_the_end(game)):
                for row in rows:
                    with suppress(SeatInUse), ExitStack() as held:
                        await self._give_from(game, open_rows(self._session, game, [row], held), asking)
                        return
                await asyncio.sleep(_LOOK_SECONDS)

    async def _give_from(self, game: StoredGame, stores: list[SeatStore], asking: frozenset[int]) -> None:
        with reopened(self._session, game, stores, self._tell, online=True) as race:
            race.delivery.offer_seconds = math.inf
            race.delivery.asking = asking
            if not undelivered.is_noted(game.folders):
                race.delivery.lacking = set()
            self.races.add(race)
            try:
                await self._session.run_race(race, aside=True)
            finally:
                self.races.remove(race)
                _note_who_lacks(game.folders, race)

    def _tell(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.has_given |= event.template == END_ARRIVED
            self._session.emit(event)


def give_ends(session: Session) -> None:
    """From now until the session closes."""
    session.giving_ends = session.giving_ends or spawn(EndGiver(session).run())


async def run_online(session: Session, race: Race) -> bool:
    """Run a networked race, and keep a note of its game for as long as a seat may lack the end."""
    folders, delivery = GameFolders.of(session.folder.path, race.table.game), race.delivery
    if delivery.offer_seconds is None:
        undelivered.note(folders)
    try:
        finished = await session.run_race(race)
    finally:
        _note_who_lacks(folders, race)
    if finished and delivery.offer_seconds is None and delivery.last_racers:
        template = N_(
            "The end of this game may not have reached {names}. This computer hands it over for as long as"
            " speedmade is open, and later with `speedmade resume`."
        )
        session.emit(replace(notice(template, race.table, delivery.last_racers), warning=True))
    return finished


def _note_who_lacks(folders: GameFolders, race: Race) -> None:
    with suppress(SpeedmadeError):
        if race.log is None or race.departure.is_done:
            undelivered.save(folders, set())
        elif race.log.over and undelivered.is_noted(folders):
            lacking = race.delivery.lacking
            if lacking and (game := catalogue.describe(folders)) and not game.behind:
                lacking = lacking.difference(folders.rows())
            undelivered.save(folders, lacking)


def _finished_at(folders: GameFolders) -> float:
    """When a game that was played from here ended, or 0. It reads no log."""
    played_here, seconds = catalogue.finished_unchanged(folders) or (False, 0.0)
    return seconds if played_here else 0.0


def _rows_with_the_end(game: StoredGame) -> list[RowNumber]:
    logs = {
        row: game.folders.shared + game.folders.seat(row).name + LOG_SUFFIX for row in game.folders.rows()
    }
    with reading(game.folders.shared):
        size = game.log and os.path.getsize(game.log)
        return [row for row, log in logs.items() if os.path.exists(log) and os.path.getsize(log) == size]

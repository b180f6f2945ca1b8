"""Plays on with stored seats, for `resume`, for a restarted bot and for a restarted series."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

from speedmade_p2p.actions import Forget
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import ForgetOffered, Notice
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.node.race.departure import RETURN_SECONDS, notice
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.reopening import reopened
from speedmade_p2p.node.router import Router
from speedmade_p2p.node.search import find_peers
from speedmade_p2p.node.session import Session
from speedmade_p2p.storage import SeatStore, StoredGame
from speedmade_p2p.text import N_
from speedmade_protocol.limits import PULSE_SECONDS

AWAITS_FETCH = N_(
    "Game {game} is over. Waiting {seconds} seconds for {names} to fetch its end with `speedmade resume`."
)


class NeverBegan(SpeedmadeError):
    """The Table was signed here, but never by all. Its seats have been deleted."""


class PausedGame:
    """Stored seats that are to play on. `addresses` are where people say that their peers are."""

    def __init__(
        self, session: Session, game: StoredGame, stores: list[SeatStore], addresses: Sequence[str] = ()
    ) -> None:
        self._session, self._game, self._stores, self._addresses = session, game, stores, addresses
        self.code = next((store.settings.code for store in stores if store.settings.code), None)
        for store in stores:
            store.save_settings(session.options.settings(store.settings))

    async def rejoin(self) -> bool:
        """Play on behind a door that has no lobby."""
        async with Router(self._session, self._stores[0].settings.door_port) as router:
            # If the settings were lost, the door is there but nobody knows its code.
            await router.open_for_game(self.code or new_code().text, self._stores[0].game)
            return await self.play(router)

    async def play(self, router: Router | None, *, may_give_up: bool = False) -> bool:
        """Play on at the old ports, or without a `router` at none. Return True if the game was finished."""
        session, game = self._session, self._game
        short = game.game[:8]
        # With no network, only the seats that are here can bring the log back.
        if router is None and game.log is None and len(self._stores) < len(game.players):
            if any(store.journal for store in self._stores):
                raise SpeedmadeError(
                    "Game {game} cannot be mended: its log is lost, and so are the private files of a seat."
                    " `speedmade forget {game}` takes it off the list.",
                    game=short,
                )
            self._discard()
        with reopened(session, game, self._stores, session.emit, online=router is not None) as race:
            self.race, race.departure.may_give_up = race, may_give_up
            finished = await (self._play_online(router, race) if router else session.run_race(race))
        if race.departure.never_began:
            self._discard()
        if race.forgotten:
            session.folder.forget(game)
            session.emit(Notice("Game {game} is forgotten.", {"game": short}))
        elif race.delivery.offer_seconds is not None and race.delivery.lacking:
            template = N_(
                "Nothing was heard of {names}. If the end is still missing there, type"
                " `speedmade resume {game}` on both computers."
            )
            session.emit(notice(template, race.table, race.delivery.lacking))
        return finished

    def _discard(self) -> NoReturn:
        for store in self._stores:
            store.discard()
        raise NeverBegan(
            "Game {game} never began, so there is nothing to go on with.", game=self._game.game[:8]
        )

    async def _play_online(self, router: Router, race: Race) -> bool:
        find = partial(find_peers, self._session, race, self._stores[0], router.door.code)
        explain = self._offer_to_forget if race.delivery.offer_seconds is None else self._tell_who_is_awaited
        return await router.run_race(race, *map(find, self._addresses), explain(race))

    async def _tell_who_is_awaited(self, race: Race) -> None:
        await poll(lambda: race.delivery.lacking and not race.delivery.in_reach)
        self._session.emit(
            notice(AWAITS_FETCH, race.table, race.delivery.lacking, seconds=round(RETURN_SECONDS))
        )

    async def _offer_to_forget(self, race: Race) -> None:
        session, game = self._session, self._game.game
        await asyncio.sleep(RETURN_SECONDS)
        await poll(lambda: race.departure.is_deserted and not (race.log and race.log.over))
        if session.options.attended:
            with session.acting(race.do, Forget):
                session.emit(ForgetOffered(game))
                await asyncio.Future()
        template = N_("If nobody will come back to this game, leave it and type `speedmade forget {game}`.")
        session.emit(Notice(template, {"game": game[:8]}))


async def poll(holds: Callable[[], object]) -> None:
    """Wait for a state of a race."""
    while not holds():
        await asyncio.sleep(PULSE_SECONDS)

"""Taking back this data folder's seats in a stored game."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net import door, door_guest
from speedmade_p2p.net.addresses import LOOPBACK, dialable, format_address, parse_address, resolve
from speedmade_p2p.net.codes import new_code
from speedmade_p2p.net.door_keys import DoorError, OtherVersion, WrongCode
from speedmade_p2p.net.door_tries import Allowance
from speedmade_p2p.net.tasks import cancel, in_thread
from speedmade_p2p.node.at_home import run_race
from speedmade_p2p.node.messages import Here, Message, Where, receive, send
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.reception import Reception
from speedmade_p2p.node.seats import Seats
from speedmade_p2p.node.session import Desk
from speedmade_p2p.node.sitters import settings_of
from speedmade_p2p.storage import DataFolder, SeatInUse, SeatStore, StoredGame
from speedmade_p2p.storage.logs import read_records
from speedmade_protocol import limits
from speedmade_protocol.dice import Seed


def game_to_resume(folder: DataFolder, start_of_id: str | None) -> StoredGame:
    if start_of_id:
        game = folder.find_game(start_of_id)
        if not game.seats:
            raise SpeedmadeError(
                "No seat of game {start} was played from here. Resume it on the computer where you played.",
                start=start_of_id,
            )
        return game
    played = [game for game in folder.games() if game.seats]
    # A game that we have left must not hide an older one that waits for us.
    for game in sorted(played, key=lambda game: not game.racing):
        if not game.finished:
            return game
    if played and _has_a_seat_behind(folder, played[0]):
        return played[0]
    raise SpeedmadeError(
        "There is no unfinished game in {path}. `speedmade games` lists what is there.", path=folder.path
    )


def _has_a_seat_behind(folder: DataFolder, game: StoredGame) -> bool:
    """As when seats that share this folder have voted one of them out, and finished without it."""
    for row in game.seats:
        with suppress(SpeedmadeError), folder.open_seat(bytes.fromhex(game.game), row) as store:
            if len(store.entries) != game.entries:
                return True
    return False


@dataclass(frozen=True, slots=True)
class Resuming:
    options: Options
    game: StoredGame
    addresses: tuple[str, ...]

    def run(self, desk: Desk) -> None:
        with ExitStack() as held:
            stores = self._open_stores(desk, held)
            code = next((store.settings.code for store in stores if store.settings.code), None)
            if code is None and len(stores) == len(self.game.players):
                with Seats(LOOPBACK) as seats:
                    for store in stores:
                        store.save_settings(settings_of(self.options, store.settings))
                        seats.add(store, seats.network.listen(Seed(store.seed).link_secret(), None))
                    run_race(Race(seats.pairs, seats.network, desk.emit, other_logs=self._logs(stores)), desk)
            else:
                Node.run(self.options, partial(self._rejoin, stores, code), desk)

    def _open_stores(self, desk: Desk, held: ExitStack) -> list[SeatStore]:
        """A damaged seat does not keep the others from playing."""
        folder, stores, damage = DataFolder(self.options.data_dir), [], []
        for row in self.game.seats:
            try:
                stores.append(held.enter_context(folder.open_seat(bytes.fromhex(self.game.game), row)))
            except SeatInUse:
                continue
            except SpeedmadeError as error:
                damage.append(error)
        if not stores:
            raise (
                damage[0]
                if damage
                else SpeedmadeError(
                    "Every seat of that game is in use in another window. Go on there, or close it."
                )
            )
        for problem in damage:
            desk.emit(Notice(problem.template, problem.values, warning=True))
        return stores

    def _logs(self, stores: Sequence[SeatStore]) -> list[list[bytes]]:
        """The best copy in the data folder, which may be all that is left of a table that has gone home."""
        if self.game.log is None or self._are_up_to_date(stores):
            return []
        with suppress(SpeedmadeError):
            if contents := read_records(self.game.log, "log")[1]:
                return [contents.records]
        return []

    def _are_up_to_date(self, stores: Sequence[SeatStore]) -> bool:
        return all(len(store.entries) == self.game.entries for store in stores)

    async def _rejoin(self, stores: Sequence[SeatStore], code: str | None, node: Node) -> None:
        bind = self.options.bind
        async with Reception(node, door.listen(bind, _port(stores[0].settings.door_port))) as reception:
            with Seats(bind) as seats:
                for store in stores:
                    settings = settings_of(self.options, store.settings)
                    endpoint = seats.network.listen(Seed(store.seed).link_secret(), _port(settings.mesh_port))
                    seats.add(store, endpoint)
                    store.save_settings(replace(settings, mesh_port=endpoint.port))
                race = reception.prepare_race(
                    seats,
                    other_logs=self._logs(stores),
                    patient=self.options.grace_seconds is None,
                    serve=self.game.finished and self._are_up_to_date(stores),
                )
                # If the settings were lost, the door is there but nobody knows its code.
                await reception.open_for_game(code or new_code().text, stores[0].game)
                finder = _Finder(node, race, stores[0], reception.door.code)
                searches = [asyncio.create_task(finder.search(address)) for address in self.addresses]
                try:
                    await reception.run(race)
                finally:
                    await cancel(*searches)


def _port(stored: int | None) -> int:
    return stored if stored and stored <= 65535 else 0


class _Finder:
    """Finds a peer's mesh ports from what people know: its computer, and perhaps its door's port."""

    def __init__(self, node: Node, race: Race, store: SeatStore, code: str) -> None:
        self._node, self._race, self._code = node, race, code
        self._game, self._settings = store.game, store.settings
        self._tries = Allowance(limits.GUEST_TRIES_AT_ONCE, limits.GUEST_TRY_GAP_SECONDS)

    async def search(self, address: str) -> None:
        look_up = partial(resolve, address, door.DEFAULT_PORT, self._node.options.bind)
        try:
            places = [parse_address(found) for found in await in_thread(look_up, "look-up")]
        except SpeedmadeError as error:
            self._node.emit(Notice(error.template, error.values, warning=True))
            return
        doors = set(places)
        for host, _ in places:
            doors.update((host, port) for port in _ports(self._settings.doors))
            for row, earlier in self._settings.addresses.items():
                self._race.dial(row, [format_address(host, port) for port in _ports(earlier)])
        await asyncio.gather(*(self._ask_until_answered(*place) for place in doors))

    async def _ask_until_answered(self, host: str, port: int) -> None:
        while True:
            try:
                async with asyncio.timeout(limits.DOOR_HANDSHAKE_SECONDS):
                    answer = await self._ask(format_address(host, port))
            except (WrongCode, OtherVersion):
                return
            except (OSError, DoorError):
                await asyncio.sleep(limits.DOOR_PING_SECONDS)
                continue
            for row, mesh_port in answer.ports if isinstance(answer, Here) else ():
                self._race.dial(row, [format_address(host, mesh_port)])
            return

    async def _ask(self, address: str) -> Message:
        with closing(await door_guest.connect(address)) as connection:
            door_id = await door_guest.greet(connection)
            if not self._tries.take(time.monotonic()):
                raise DoorError("the code has been tried too often")
            with closing(await door_guest.prove(connection, self._code, door_id)) as channel:
                send(channel, Where(self._game))
                return await receive(channel)


def _ports(addresses: Sequence[str]) -> set[int]:
    return {parse_address(address)[1] for address in dialable(addresses, "0.0.0.0")}

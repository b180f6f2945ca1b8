"""Running stored seats again, and finding the peers of their game."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice
from speedmade_p2p.net import ports
from speedmade_p2p.net.addresses import dialable, format_address, parse_address, resolve
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.net.door.handshake import DoorError, OtherVersion, WrongCode
from speedmade_p2p.net.door.messages import Here, Message, Where, receive, send
from speedmade_p2p.net.door.throttle import Allowance
from speedmade_p2p.net.tasks import cancel, in_thread
from speedmade_p2p.node.lobby.players import settings_of
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.router import Reception
from speedmade_p2p.storage import SeatStore, StoredGame
from speedmade_p2p.storage.logs import read_records
from speedmade_protocol import limits
from speedmade_protocol.dice import Seed


async def rejoin(
    node: Node,
    game: StoredGame,
    stores: Sequence[SeatStore],
    addresses: Sequence[str],
    emit: Callable[[Event], None] | None = None,
) -> bool:
    """Whether the game was finished. `addresses` are where people say that peers are."""
    options = node.options
    async with Reception(node, ports.listen("door", options.bind, stores[0].settings.door_port)) as reception:
        with Seats(options.bind) as seats:
            for store in stores:
                settings = settings_of(options, store.settings)
                endpoint = seats.network.listen(Seed(store.seed).link_secret(), settings.mesh_port or 0)
                seats.stores[endpoint] = store
                store.save_settings(replace(settings, mesh_port=endpoint.port))
            race = reception.prepare_race(
                seats,
                emit=emit,
                other_logs=other_logs(game, stores),
                patient=options.grace_seconds is None,
                serve=game.finished and _are_up_to_date(game, stores),
            )
            # If the settings were lost, the door is there but nobody knows its code.
            await reception.open_for_game(code_of(stores) or new_code().text, stores[0].game)
            finder = _Finder(node, race, stores[0], reception.door.code)
            searches = [asyncio.create_task(finder.search(address)) for address in addresses]
            try:
                return await reception.run(race)
            finally:
                await cancel(*searches)


def code_of(stores: Sequence[SeatStore]) -> str | None:
    return next((store.settings.code for store in stores if store.settings.code), None)


def other_logs(game: StoredGame, stores: Sequence[SeatStore]) -> list[list[bytes]]:
    """The best copy in the data folder, which may be all that is left of a table that has gone home."""
    if game.log is None or _are_up_to_date(game, stores):
        return []
    with suppress(SpeedmadeError):
        if contents := read_records(game.log, "log")[1]:
            return [contents.records]
    return []


def _are_up_to_date(game: StoredGame, stores: Sequence[SeatStore]) -> bool:
    return all(len(store.entries) == game.entries for store in stores)


class _Finder:
    """Finds a peer's mesh ports from what people know: its computer, and perhaps its door's port."""

    def __init__(self, node: Node, race: Race, store: SeatStore, code: str) -> None:
        self._node, self._race, self._code = node, race, code
        self._game, self._settings = store.game, store.settings
        self._tries = Allowance(limits.GUEST_TRIES_AT_ONCE, limits.GUEST_TRY_GAP_SECONDS)

    async def search(self, address: str) -> None:
        look_up = partial(resolve, address, ports.HOST_PORT, self._node.options.bind)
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
        with closing(await client.connect(address)) as connection:
            door_id = await client.greet(connection)
            if not self._tries.take(time.monotonic()):
                raise DoorError("the code has been tried too often")
            with closing(await client.prove(connection, self._code, door_id)) as channel:
                send(channel, Where(self._game))
                return await receive(channel)


def _ports(addresses: Sequence[str]) -> set[int]:
    return {parse_address(address)[1] for address in dialable(addresses, "0.0.0.0")}

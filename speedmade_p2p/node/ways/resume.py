"""Taking back this data folder's seats in a stored game."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.net.door.codes import parse_code
from speedmade_p2p.node.lobby.players import Sitter, settings_of
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.session import Desk
from speedmade_p2p.node.ways.join import Visiting
from speedmade_p2p.node.ways.play import run_race
from speedmade_p2p.node.ways.rejoin import code_of, other_logs, rejoin
from speedmade_p2p.storage import DataFolder, SeatInUse, SeatStore, StoredGame
from speedmade_protocol.crypto import SigningKey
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
    # A game that we have left, or that may never have begun, must not hide an older one that waits for us.
    for game in sorted(played, key=lambda game: (not game.racing, game.log is None)):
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
            if code_of(stores) is None and len(stores) == len(self.game.players):
                with Seats(LOOPBACK) as seats:
                    for store in stores:
                        store.save_settings(settings_of(self.options, store.settings))
                        seats.stores[seats.network.listen(Seed(store.seed).link_secret(), None)] = store
                    logs = other_logs(self.game, stores)
                    run_race(Race(seats, desk.emit, Engines(desk.emit), other_logs=logs), desk)
            else:
                Node.run(self.options, partial(self._rejoin, stores), desk)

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

    async def _rejoin(self, stores: Sequence[SeatStore], node: Node) -> None:
        settings = settings_of(self.options, stores[0].settings)
        finished = await rejoin(node, self.game, stores, self.addresses)
        is_person = len(stores) == 1 and not (settings.bot or settings.autopilot)
        if finished and is_person and settings.guest_name and settings.code:
            key = SigningKey(stores[0].signing_secret).key.hex()
            colour = next((player.colour for player in self.game.players if player.key == key), None)
            visiting = Visiting(parse_code(settings.code), settings.host_address)
            with Sitter(node.folder, settings.guest_name, colour, settings) as sitter:
                await visiting.stay_for_rematches(node, sitter)

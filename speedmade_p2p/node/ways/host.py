"""A host's session: a lobby, a game, and the same again for each rematch."""

import itertools
from contextlib import closing
from dataclasses import dataclass

from speedmade_p2p.events import Notice
from speedmade_p2p.net import ports
from speedmade_p2p.node.lobby import players as sitters
from speedmade_p2p.node.lobby.host import Lobby
from speedmade_p2p.node.lobby.invitation import Placard
from speedmade_p2p.node.node import Node, free_the_last_game
from speedmade_p2p.node.serving.router import Reception
from speedmade_p2p.rules import Board


@dataclass(frozen=True, slots=True)
class Hosting:
    code: str
    board: Board
    seats: int | None
    bots: int
    port: int | None
    games: int

    async def run(self, node: Node) -> None:
        with sitters.person(node.folder, node.options) as person:
            wanted = ports.HOST_PORT if self.port is None else self.port
            listener = ports.listen("door", node.options.bind, wanted, insist=self.port is not None)
            async with Reception(node, listener, person.name) as reception:
                if wanted and reception.door.port != wanted:
                    values: dict[str, object] = {"wanted": wanted, "port": reception.door.port}
                    node.emit(Notice("Port {wanted} is in use, so this table is at port {port}.", values))
                with closing(Lobby(node, Placard(node, reception), self.board, self.seats)) as lobby:
                    lobby.add_sitter(person)
                    for _ in range(self.bots):
                        lobby.add_sitter(sitters.house_bot(node.folder, node.options))
                    reception.lobby = lobby.seat
                    await reception.door.open(self.code)
                    await self._play_series(node, reception, lobby)

    async def _play_series(self, node: Node, reception: Reception, lobby: Lobby) -> None:
        for played in itertools.count(1):
            await _play_one(reception, lobby)
            if played >= self.games:
                if node.options.autopilot:
                    return
                await node.offer_rematch()
            free_the_last_game()


async def _play_one(reception: Reception, lobby: Lobby) -> None:
    seats, entry = await lobby.gather()
    with seats:
        race = reception.prepare_race(seats, entry=entry)
        lobby.start(entry)
        await reception.run(race)
    lobby.game_over()

"""A game on one computer. It has the same protocol and log as any other, but no door, port or loop."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from queue import SimpleQueue

from speedmade_p2p.actions import Action, Leave, Rematch
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import RematchOffered
from speedmade_p2p.net.addresses import LOOPBACK
from speedmade_p2p.node.lobby import players as sitters
from speedmade_p2p.node.lobby.players import Sitter
from speedmade_p2p.node.lobby.signing import Signing
from speedmade_p2p.node.lobby.state import Roster
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.session import Desk
from speedmade_p2p.rules import Board
from speedmade_p2p.storage import DataFolder
from speedmade_protocol.entries import TableEntry


@dataclass(frozen=True, slots=True)
class AtHome:
    options: Options
    players: tuple[str, ...]
    bots: int
    board: Board

    def run(self, desk: Desk) -> None:
        folder, options = DataFolder(self.options.data_dir), self.options
        with ExitStack() as held:
            here = [] if self.players else [held.enter_context(sitters.person(folder, options))]
            for name in self.players:
                colour = None if here else options.colour
                here.append(held.enter_context(Sitter(folder, name, colour, sitters.settings_of(options))))
            here += [held.enter_context(sitters.house_bot(folder, options)) for _ in range(self.bots)]
            self._play(folder, here, desk)
            while not options.autopilot and _takes_rematch(desk):
                self._play(folder, here, desk)

    def _play(self, folder: DataFolder, here: Sequence[Sitter], desk: Desk) -> None:
        roster = Roster()
        for sitter in here:
            roster.add(sitter.name, sitter.colour, sitter.settings.bot, sitter.signer.key)
        with Signing(folder, LOOPBACK, secrets.token_bytes(32)) as seats:
            offers = [seats.offer(sitter, None) for sitter in here]
            table = seats.table(self.board, list(roster.chairs.values()), offers)
            try:
                entry = TableEntry(table, tuple(seats.sign(table, offers, None).values()))
            except SpeedmadeError:
                seats.discard()
                raise
            run_race(Race(seats, desk.emit, Engines(desk.emit), entry=entry), desk)


def run_race(race: Race, desk: Desk) -> None:
    with desk.handing_to(race.do):
        race.run()


def _takes_rematch(desk: Desk) -> bool:
    if desk.leaving:
        return False
    actions: SimpleQueue[Action] = SimpleQueue()
    with desk.handing_to(actions.put):
        desk.emit(RematchOffered())
        while not isinstance(action := actions.get(), Leave | Rematch):
            pass
    return isinstance(action, Rematch)

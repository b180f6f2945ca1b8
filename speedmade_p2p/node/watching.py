"""A spectator's session. It believes no door: it judges every entry and proof as a seat does."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import closing, suppress

from speedmade_p2p.events import Absence, Notice, Waiting
from speedmade_p2p.log import narrator
from speedmade_p2p.log.referee import referee
from speedmade_p2p.net.addresses import dialable
from speedmade_p2p.net.door import messages
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Awaited, Message, Watch, receive
from speedmade_p2p.node import diagnosis
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.search import Search
from speedmade_p2p.node.session import Session
from speedmade_p2p.rules.terms import SeatNumber
from speedmade_p2p.text import N_
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import Entry, decode_entry, encode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.proofs import encode_proof, proof_name
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

_PAUSE_SECONDS = 60.0
"""How long a spectator that nobody attends waits for a game that all have paused."""


def watch(options: Options, code: str, *, address: str | None = None) -> Session:
    """Follow and verify one game. If every door goes, wait the grace, or with a person until she leaves."""
    session = Session(options, lambda _: Spectator(search).watch())
    search: Search = Search(session, code, address)
    return session


class Spectator:
    def __init__(self, search: Search) -> None:
        self._session, self._search = search.session, search
        self._log: _StoredLog | None = None
        self._doors: list[str] = []
        search.wants_seat = False

    async def watch(self) -> None:
        try:
            while not (self._log and self._log.over):
                await self._visit_a_door()
        finally:
            if self._log:
                self._log.close()

    async def _visit_a_door(self) -> None:
        search, options = self._search, self._session.options
        channel, answer, address = await search.enter(lambda _: Watch(self._log.game if self._log else b""))
        try:
            with closing(channel):
                await self._follow(channel, answer)
                return
        except DoorError:
            self._session.emit(Notice("The link to the table was lost. Looking for another way in.", {}))
        except Fault as fault:
            search.shunned.add(address)
            template = N_("The log from {address} does not hold ({fault}). Looking for another.")
            self._session.emit(Notice(template, {"address": address, "fault": fault}, warning=True))
        if self._log:
            # Any door of the game will do now, and a seat may take as long to come back as a bot allows.
            search.address, search.known = None, [*self._doors, address]
            usual_seconds = math.inf if options.attended else _PAUSE_SECONDS
            given_seconds = options.grace_seconds
            search.patience_seconds = usual_seconds if given_seconds is None else given_seconds
            search.gone, search.outwaits_sleep = diagnosis.GAME_PAUSED, False
        await asyncio.sleep(PULSE_SECONDS)

    async def _follow(self, channel: Channel, message: Message) -> None:
        while True:
            match message:
                case messages.Hold():
                    self._session.emit(Notice("The game has not begun. You will see it when it does.", {}))
                case messages.Doors(addresses):
                    self._doors = dialable(addresses, self._session.options.bind)
                case messages.Entries(entries) if entries:
                    self._log = self._log or _StoredLog(self._session, entries[0])
                    self._log.take(entries)
                case messages.Claim(proof) if self._log:
                    self._log.take((), proof)
                case messages.Awaited() if self._log:
                    self._log.tell_awaited(message)
                case messages.Refused(why):
                    raise diagnosis.refusal(why, self._search.code, self._search.address)
                case _:
                    raise DoorError("a message came out of turn")
            if self._log and self._log.over:
                return
            # A long log must not keep the loop from its pings, or from a Leave.
            await asyncio.sleep(0)
            message = await receive(channel)


class _StoredLog:
    """The spectator's own log, which is stored before it is told."""

    def __init__(self, session: Session, first: Entry) -> None:
        self._emit = session.emit
        self._tree = Tree(first, referee)
        self.game = self._tree.table.game
        self._store = session.folder.spectator_log(self.game)
        self._narrator = narrator.Narrator()
        self._held: Link | None = None
        self._saved_proofs = 0
        self._awaits_anyone = False
        with suppress(Fault):
            for record in self._store.entries:
                self._held = self._tree.add(decode_entry(record))
        self._intact = len(self._store.entries) == (self._held.number + 1 if self._held else 0)

    @property
    def over(self) -> bool:
        return self._tree.best().over

    def take(self, entries: Sequence[Entry], proof: Proof | None = None) -> None:
        try:
            for entry in entries:
                self._tree.add(entry)
            if proof:
                self._tree.accept(proof)
        finally:
            self._follow_the_best()

    def tell_awaited(self, awaited: Awaited) -> None:
        """This is the door's word, which nothing proves. The names come from the log."""
        players = narrator.players_of(self._tree.best())
        absent = tuple(
            Absence(SeatNumber(seat), players[seat].name, seconds, idle)
            for seat, seconds, idle in awaited.seats
            if seat < len(players)
        )
        if absent or self._awaits_anyone:
            self._awaits_anyone = bool(absent)
            wishing, missing = (
                tuple(players[seat].name for seat in seats if seat < len(players))
                for seats in (awaited.wishing, awaited.undecided)
            )
            self._emit(Waiting(absent, awaited.can_vote, wishing, missing))

    def close(self) -> None:
        with self._store:
            if self._held:
                for event in self._narrator.tell(self._held, last=True):
                    self._emit(event)
                self._emit(narrator.ended(self._held, self._store.log_path))

    def _follow_the_best(self) -> None:
        held, best, proofs = self._held, self._tree.best(), self._tree.witness.proofs
        if best is not held or not self._intact:
            self.tell_awaited(Awaited((), can_vote=False))
            if self._intact and (held is None or best.contains(held.head)):
                news = best.since(held.number) if held else best.since()
                self._store.append_log([encode_entry(link.entry) for link in news])
            else:
                self._store.replace_log([encode_entry(link.entry) for link in best.since()])
            self._held, self._intact = best, True
        for proof in proofs[self._saved_proofs :]:
            self._store.save_proof(proof_name(proof), encode_proof(proof, self._tree))
        self._saved_proofs = len(proofs)
        cheats = self._narrator.cheats(best, proofs, self._store.proof_path)
        for event in *self._narrator.follow(best), *cheats:
            self._emit(event)

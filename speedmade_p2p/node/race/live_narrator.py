"""Turns what this node's seats have stored into events, each told once."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from speedmade_p2p.events import Ended, Event, MoveWanted, Rolled, RollWanted
from speedmade_p2p.log import narrator
from speedmade_p2p.log.referee import standing_of
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_p2p.rules.terms import SeatNumber
from speedmade_protocol.chain import Link
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head
from speedmade_protocol.witness import Proof

Proofs = tuple[tuple[Proof, tuple[Link, ...]], ...]
"""Each proof, with the logs that it needs."""


class LiveNarrator:
    """Adds to what the narrator tells: the open die, and the questions to the person who rolls."""

    def __init__(self, seats: Sequence[LocalSeat], emit: Callable[[Event], None]) -> None:
        self.feed: Callable[[Link, Proofs], None] | None = None
        """Gets the log and the proofs, whenever either changes."""
        self._seats, self._emit = seats, emit
        self._narrator = narrator.Narrator({local.row: (local.who, local.level) for local in seats})
        self._head: Head | None = None
        self._proof_count = 0
        self._die_told = False
        self._asked: type[Event] | None = None

    def ask_again(self) -> None:
        self._asked = None

    def report(self, lead: LocalSeat, seat: Seat) -> None:
        link, proofs = seat.held, seat.tree.witness.proofs
        if self._head != link.head or self._proof_count != len(proofs):
            if self._head != link.head:
                self._die_told, self._asked = False, None
            self._head, self._proof_count = link.head, len(proofs)
            cheats = self._narrator.cheats(link, proofs, lead.store.proof_path)
            for event in *self._narrator.follow(link), *cheats:
                self._emit(event)
            if self.feed:
                logs = (
                    tuple(log for statement in proof.statements if (log := seat.tree.find(statement.head)))
                    for proof in proofs
                )
                self.feed(link, tuple(zip(proofs, logs, strict=True)))
        if link.order is not None and link.roller is not None:
            self._tell_roll(link, seat, narrator.seat_of(link, link.roller))

    def end(self, lead: LocalSeat, seat: Seat, *, kept: bool) -> Ended:
        for event in self._narrator.tell(seat.held, last=True):
            self._emit(event)
        racing = any(local.row in seat.held.racing for local in self._seats)
        stand_ins = {it.table.rows[it.row].name: it.stand_in_moves for it in self._seats if it.stand_in_moves}
        ended = narrator.ended(seat.held, lead.store.log_path)
        ended = replace(ended, resumable=racing and kept, stand_in_moves=tuple(stand_ins.items()))
        self._emit(ended)
        return ended

    def _tell_roll(self, link: Link, seat: Seat, number: SeatNumber) -> None:
        entry = link.number + 1
        roller = next((local for local in self._seats if local.is_rolling(entry)), None)
        seat = roller.seat if roller and roller.seat else seat
        die = seat.die
        if die is not None and not self._die_told:
            self._die_told = True
            self._emit(Rolled(entry, number, die))
        if not (roller and roller.who and seat.may_act) or roller.automatic or roller.resigning:
            return
        if die is not None:
            self._ask(MoveWanted(entry, number, die, standing_of(link).position, roller.who))
        elif not roller.has_rolled:
            self._ask(RollWanted(entry, number, roller.who))

    def _ask(self, question: Event) -> None:
        if self._asked is not type(question):
            self._asked = type(question)
            self._emit(question)

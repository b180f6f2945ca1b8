"""Turns what this node's seats have stored into events, each told once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from speedmade_p2p import narrator
from speedmade_p2p.events import Ended, Event, MoveWanted, Rolled, RollWanted, TurnBegan
from speedmade_p2p.node.race.seat import LocalSeat
from speedmade_p2p.referee import standing_of
from speedmade_protocol.chain import Link
from speedmade_protocol.proofs import proof_name
from speedmade_protocol.seat import Seat
from speedmade_protocol.witness import Proof

Feed: TypeAlias = Callable[[Link, tuple[tuple[Proof, tuple[Link, ...]], ...]], None]
"""Gets the log, and each proof with the logs that it needs, whenever either changes."""

LIVE_ENTRIES = 3
"""More new entries than this at once were played while the node was away."""


class Reporter:
    def __init__(self, seats: Sequence[LocalSeat], emit: Callable[[Event], None], feed: Feed | None) -> None:
        self._seats, self._emit, self._feed = seats, emit, feed
        self._narrator = narrator.Narrator(
            [local.row for local in seats], [local.row for local in seats if local.person]
        )
        self._link: Link | None = None
        self._proof_count = 0
        self._culprits: set[int] = set()
        self._die_told = False
        self._asked: type[Event] | None = None

    def ask_again(self) -> None:
        self._asked = None

    def report(self, lead: LocalSeat, seat: Seat) -> None:
        link, proofs = seat.held, seat.tree.witness.proofs
        moved = self._link is None or self._link.head != link.head
        if moved:
            self._tell_log(link)
        if moved or len(proofs) != self._proof_count:
            self._tell_proofs(lead, seat)
        if link.order is not None and not link.over:
            self._tell_roll(link, seat)

    def end(self, lead: LocalSeat, seat: Seat) -> Ended:
        for event in self._narrator.tell(seat.held, last=True):
            self._emit(event)
        racing = any(local.row in seat.held.racing for local in self._seats)
        ended = replace(narrator.ended(seat.held, lead.store.log_path), resumable=racing)
        self._emit(ended)
        return ended

    def _tell_log(self, link: Link) -> None:
        missed = self._link is None or link.number - self._link.number > LIVE_ENTRIES
        self._link, self._die_told, self._asked = link, False, None
        for event in self._narrator.tell(link, missed=missed):
            self._emit(event)
        roller = standing_of(link).position.seat
        if link.order is not None and roller is not None:
            self._emit(TurnBegan(link.number + 1, roller))

    def _tell_proofs(self, lead: LocalSeat, seat: Seat) -> None:
        proofs = seat.tree.witness.proofs
        self._proof_count = len(proofs)
        for proof in proofs:
            if proof.culprit not in self._culprits:
                self._culprits.add(proof.culprit)
                self._emit(narrator.cheat_proved(seat.held, proof, lead.store.proof_path(proof_name(proof))))
        if self._feed:
            chains = (
                tuple(link for statement in proof.statements if (link := seat.tree.find(statement.head)))
                for proof in proofs
            )
            self._feed(seat.held, tuple(zip(proofs, chains, strict=True)))

    def _tell_roll(self, link: Link, seat: Seat) -> None:
        position, entry = standing_of(link).position, link.number + 1
        roller = next((local for local in self._seats if local.is_rolling(entry)), None)
        seat = roller.seat if roller and roller.seat else seat
        die = seat.die
        if position.seat is None:
            return
        if die is not None and not self._die_told:
            self._die_told = True
            self._emit(Rolled(entry, position.seat, die))
        if roller is None or roller.automatic or roller.resigning or not seat.may_act:
            return
        if die is not None:
            self._ask(MoveWanted(entry, position.seat, die, position))
        elif not roller.has_rolled:
            self._ask(RollWanted(entry, position.seat))

    def _ask(self, question: Event) -> None:
        if self._asked is not type(question):
            self._asked = type(question)
            self._emit(question)

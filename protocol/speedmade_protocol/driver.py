"""Runs one seat against a store and a network, for the real node and the simulator alike.

This is the one place that orders the two: nothing is sent until all that was signed is durable.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from speedmade_protocol import codec, files
from speedmade_protocol.budget import Cost
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Signer, Verifier
from speedmade_protocol.dice import Seed
from speedmade_protocol.entries import Entry, TableEntry, decode_entry, encode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.journal import Journal
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.messages import Batch, Message, Want, decode_message, encode_message
from speedmade_protocol.outbox import Write, WriteJournal, WriteLog, WriteProof
from speedmade_protocol.proofs import load_proof
from speedmade_protocol.referee import Referee
from speedmade_protocol.seat import Seat
from speedmade_protocol.statements import Head
from speedmade_protocol.table import Table
from speedmade_protocol.tree import Tree


class Store(Protocol):
    """Each call returns only once its bytes are durable, and raises otherwise."""

    def append_log(self, entries: Sequence[bytes], *, journalled: bool = False) -> None:
        """Entries that are `journalled` need not be durable before the next that are not."""

    def replace_log(self, entries: Sequence[bytes]) -> None:
        """Atomic. What the log held is kept as a separate file."""

    def append_journal(self, records: Sequence[bytes]) -> None: ...

    def save_proof(self, name: str, data: bytes) -> None: ...


@dataclass(frozen=True)
class Stored:
    """What a seat finds when it starts: the records of its log and journal, and its proof files."""

    table: Table
    seat: int
    signer: Signer
    seed: Seed
    entries: Sequence[bytes] = ()
    journal: Sequence[bytes] = ()
    proofs: Sequence[bytes] = ()
    restored: bool = False
    """The journal is not the file that this seat last wrote."""


class Driver:
    """Feed it with `receive` and `tick`, or through `seat`, and then call `flush`."""

    def __init__(
        self,
        stored: Stored,
        referee: Referee,
        store: Store,
        send: Callable[[int, bytes], object],
        verifier: Verifier | None = None,
    ) -> None:
        """Raises a Fault if the journal cannot be read. A bad log is cut back, and refilled by peers."""
        self.seat: Seat | None = None
        """None until the signed Table is here."""
        self._table, self._number = stored.table, stored.seat
        self._signer, self._proofs, self._restored = stored.signer, stored.proofs, stored.restored
        self._referee, self._store, self._send = referee, store, send
        self._verifier = verifier or Verifier()
        self._journal = Journal(stored.table, stored.seat, stored.seed, stored.journal)
        self._now = self._ask_at = 0.0
        self._failed = False
        self._open_log(stored.entries)

    def tick(self, now: float) -> None:
        self._now = now
        if self.seat:
            self.seat.tick(now)

    def receive(self, peer: int, data: bytes) -> None:
        """Take a message from the link of seat `peer`. Junk is dropped, and so is all beyond its budget."""
        if self.seat and not self.seat.budget.spend(peer, Cost.MESSAGE + len(data) // Cost.BYTES_FOR_ONE):
            return
        try:
            message = decode_message(self._table.game, data)
        except Fault:
            return
        if self.seat is None and isinstance(message, Batch) and message.entries:
            self.begin(message.entries[0])
        if self.seat:
            self.seat.receive(peer, message)

    def begin(self, entry: Entry) -> None:
        """Start from the signed Table, if the seat lacks it and this is it."""
        if self.seat is None and (tree := self._plant(entry)):
            self._sit(tree, None)

    def flush(self) -> None:
        """Step the seat, store, then send. After a store has raised, this driver never sends again."""
        if self._failed:
            raise RuntimeError("a store failed, so this seat must be started again from its files")
        if self.seat is None:
            self._ask_for_table()
            return
        self.seat.step()
        outbox = self.seat.outbox
        self._failed = True
        self._write_all(outbox.writes)
        self._failed = False
        self._send_all(list(outbox.messages()))
        outbox.clear()

    def _write_all(self, writes: Sequence[Write]) -> None:
        for write in writes:
            match write:
                case WriteJournal(items):
                    self._store.append_journal([codec.pack(tuple(items))])
                case WriteLog(links, replace, journalled):
                    entries = [encode_entry(link.entry) for link in links]
                    if replace:
                        self._store.replace_log(entries)
                    else:
                        self._store.append_log(entries, journalled=journalled)
                case WriteProof(name, data):
                    self._store.save_proof(name, data)

    def _send_all(self, messages: Sequence[tuple[int, Message]]) -> None:
        encoded: dict[int, bytes] = {}
        for peer, message in messages:
            if id(message) not in encoded:
                encoded[id(message)] = encode_message(self._table.game, message)
            self._send(peer, encoded[id(message)])

    def _ask_for_table(self) -> None:
        if self._now >= self._ask_at:
            self._ask_at = self._now + PULSE_SECONDS
            want = Want(Head(0, self._table.game), ())
            self._send_all([(peer, want) for peer in range(len(self._table.rows)) if peer != self._number])

    def _plant(self, entry: Entry) -> Tree | None:
        if isinstance(entry, TableEntry) and entry.table.game == self._table.game:
            with suppress(Fault):
                return Tree(entry, self._referee, self._verifier)
        return None

    def _open_log(self, records: Sequence[bytes]) -> None:
        tree, held = None, None
        with suppress(Fault):
            if records and (tree := self._plant(decode_entry(records[0]))):
                held = tree.root
                for record in records[1:]:
                    held = tree.extend(held, decode_entry(record))
        if tree and held:
            seat = self._sit(tree, held)
            if held.number + 1 < len(records):
                seat.outbox.writes.append(WriteLog(held.since(), replace=True, journalled=False))

    def _sit(self, tree: Tree, held: Link | None) -> Seat:
        for data in self._proofs:
            with suppress(Fault):
                load_proof(files.parse(data).records, tree)
        self.seat = Seat(
            self._number, self._signer, self._journal, tree, held, self._now, restored=self._restored
        )
        return self.seat

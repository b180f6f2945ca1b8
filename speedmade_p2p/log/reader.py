"""Takes a log or a proof through the judge of live play. Only the entries that hold stay in memory."""

import io
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO

from speedmade_p2p.disk import open_to_read
from speedmade_p2p.log import pages
from speedmade_p2p.log.json_game import is_recorded
from speedmade_p2p.log.referee import referee
from speedmade_protocol import files
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import decode_entry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_FILE_BYTES, MAX_FRAME_BYTES
from speedmade_protocol.proofs import load_proof
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

FIRST_LINE_BYTES = 32
_WORD_BYTES = 4
_PAGE_IN_MEMORY_BYTES = 4 * 1024 * 1024


class Trusting(Verifier):
    """Takes every signature as good. For listing our own files, never for a verdict."""

    def holds(self, key: bytes, payload: bytes, signature: bytes) -> bool:
        return True


@dataclass
class Reading:
    """How far a file holds. Reading stops at the first fault."""

    is_proof: bool = False
    in_page: bool = False
    unsigned: bool = False
    """The file is a game in JSON lines, and so no log."""
    link: Link | None = None
    """The good beginning of a log, or the best log in a proof."""
    cut: bool = False
    fault: Fault | None = None
    fault_at: int | None = None
    """The number of the bad record, unless the file is refused as a whole."""
    proofs: list[tuple[int, Proof]] = field(default_factory=list)
    """The cheats that the file shows, each with the entry that it concerns."""


def read_file(path: Path, verifier: Verifier) -> Reading:
    """Read a log, a proof or a page. Raises a SpeedmadeError only if the system refuses."""
    with open_to_read(path) as file:
        return read(file, verifier)


def read(file: IO[bytes], verifier: Verifier) -> Reading:
    start = file.read(FIRST_LINE_BYTES)
    found = Reading(in_page=pages.is_page(start), unsigned=is_recorded(start))
    try:
        if found.in_page:
            with tempfile.SpooledTemporaryFile(_PAGE_IN_MEMORY_BYTES) as log:
                for piece in pages.carried_log(file):
                    log.write(piece)
                _judge(_Records(log), verifier, found)
        else:
            _judge(_Records(file), verifier, found)
    except Fault as fault:
        found.fault = fault
    return found


class _Records:
    """A file's good records, read from its start at each iteration. `tail` is set once they run out."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self.kind = files.read_kind(file.read(FIRST_LINE_BYTES))
        if file.seek(0, io.SEEK_END) > MAX_FILE_BYTES:
            raise Fault(Reason.TOO_LARGE, f"a file has at most {MAX_FILE_BYTES} bytes")
        self.tail = files.Tail.NOTHING
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(len(files.header(self.kind)))
        while True:
            # A record is its length, a checksum, its bytes and another checksum.
            length = self._file.read(_WORD_BYTES)
            rest = self._file.read(min(int.from_bytes(length), MAX_FRAME_BYTES) + 2 * _WORD_BYTES)
            record = files.record_at(length + rest, 0)
            if not isinstance(record, bytes):
                self.tail = record
                return
            yield record


def _judge(records: _Records, verifier: Verifier, found: Reading) -> None:
    if records.kind == "journal":
        raise Fault(Reason.NOT_A_LOG, "it is a seat's private journal")
    found.is_proof = records.kind == "proof"
    (_judge_proof if found.is_proof else _judge_log)(records, verifier, found)
    found.fault_at = None


def _judge_log(records: _Records, verifier: Verifier, found: Reading) -> None:
    found.fault_at, entries = 0, map(decode_entry, records)
    if table := next(entries, None):
        tree = Tree(table, referee, verifier)
        found.link, found.fault_at = tree.root, 1
        for entry in entries:
            try:
                found.link = tree.extend(found.link, entry)
            finally:
                found.proofs += [(found.fault_at, new) for new in tree.witness.proofs[len(found.proofs) :]]
            found.fault_at += 1
    found.cut = records.tail is files.Tail.CUT
    # Nothing is ever appended to a finished log, so no crash can have cut it there.
    if records.tail is files.Tail.DAMAGED or (found.cut and found.link and found.link.over):
        raise _damaged()
    if found.link is None:
        raise Fault(Reason.NO_TABLE, "it ends before its Table")


def _judge_proof(records: _Records, verifier: Verifier, found: Reading) -> None:
    found.fault_at = count = sum(1 for _ in records)
    if records.tail is not files.Tail.NOTHING:
        raise _damaged()
    found.fault_at, rest = 0, iter(records)
    if count < 2:
        raise Fault(Reason.NO_TABLE, "a proof needs a Table before its claim")
    tree = Tree(decode_entry(next(rest, b"")), referee, verifier)
    found.link, found.fault_at = tree.root, 1
    for record in islice(rest, count - 2):
        tree.add(decode_entry(record))
        found.fault_at += 1
    proof = load_proof([next(rest, b"")], tree)
    found.proofs = [(proof.statements[0].head.number + 1, proof)]
    found.link = tree.best()


def _damaged() -> Fault:
    return Fault(Reason.DAMAGED, "a record is not whole, or does not match its checksum")

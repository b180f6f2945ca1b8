"""Takes a log or a proof file through the judge of live play."""

from dataclasses import dataclass, field
from pathlib import Path

from speedmade_p2p.referee import referee
from speedmade_p2p.storage.disk import read_start, reading
from speedmade_protocol import files
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import decode_entry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_FILE_BYTES
from speedmade_protocol.proofs import load_proof
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

FIRST_LINE_BYTES = 32


class Trusting(Verifier):
    """Takes every signature as good. For listing our own files, never for a verdict."""

    def holds(self, key: bytes, payload: bytes, signature: bytes) -> bool:
        return True


@dataclass
class Reading:
    """How far a file holds. Reading stops at the first fault."""

    is_proof: bool = False
    link: Link | None = None
    """The good beginning of a log, or the best log in a proof."""
    cut: bool = False
    fault: Fault | None = None
    fault_at: int | None = None
    """The number of the bad record, unless the file is refused as a whole."""
    proofs: list[tuple[int, Proof]] = field(default_factory=list)
    """The cheats that the file shows, each with the entry that it concerns."""


def load(path: Path) -> bytes:
    """A file's bytes. One that is not ours, or too large, raises a Fault before it is read."""
    files.read_kind(read_start(path, FIRST_LINE_BYTES))
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Fault(Reason.TOO_LARGE, f"a file has at most {MAX_FILE_BYTES} bytes")
    return read_start(path, MAX_FILE_BYTES)


def read_file(path: Path, verifier: Verifier) -> Reading:
    """Raises a SpeedmadeError only if the system does not let us read the file."""
    try:
        return read_bytes(load(path), verifier)
    except Fault as fault:
        return Reading(fault=fault)


def read_bytes(data: bytes, verifier: Verifier) -> Reading:
    found = Reading()
    try:
        contents = files.parse(data)
        if contents.kind == "journal":
            raise Fault(Reason.NOT_A_LOG, "it is a seat's private journal")
        found.is_proof = contents.kind == "proof"
        (_read_proof if found.is_proof else _read_log)(contents, verifier, found)
        found.fault_at = None
    except Fault as fault:
        found.fault = fault
    return found


def _read_log(contents: files.Contents, verifier: Verifier, found: Reading) -> None:
    if contents.records:
        found.fault_at = 0
        tree = Tree(decode_entry(contents.records[0]), referee, verifier)
        found.link = tree.root
        for number, record in enumerate(contents.records[1:], 1):
            found.fault_at = number
            try:
                found.link = tree.extend(found.link, decode_entry(record))
            finally:
                found.proofs += [(number, proof) for proof in tree.witness.proofs[len(found.proofs) :]]
    found.fault_at = len(contents.records)
    found.cut = contents.tail is files.Tail.CUT
    # Nothing is ever appended to a finished log, so no crash can have cut it there.
    if contents.tail is files.Tail.DAMAGED or (found.cut and found.link and found.link.over):
        raise _damaged()
    if found.link is None:
        raise Fault(Reason.NO_TABLE, "it ends before its Table")


def _read_proof(contents: files.Contents, verifier: Verifier, found: Reading) -> None:
    records = contents.records
    if contents.tail is not files.Tail.NOTHING:
        found.fault_at = len(records)
        raise _damaged()
    found.fault_at = 0
    if len(records) < 2:
        raise Fault(Reason.NO_TABLE, "a proof needs a Table before its claim")
    tree = Tree(decode_entry(records[0]), referee, verifier)
    found.link = tree.root
    for number, record in enumerate(records[1:-1], 1):
        found.fault_at = number
        tree.add(decode_entry(record))
    found.fault_at = len(records) - 1
    proof = load_proof(records[-1:], tree)
    found.proofs = [(proof.statements[0].head.number + 1, proof)]
    found.link = tree.best()


def _damaged() -> Fault:
    return Fault(Reason.DAMAGED, "a record is not whole, or does not match its checksum")

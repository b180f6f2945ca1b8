"""What seats send each other. A link may lose, repeat or reorder any of it, and none of it is trusted."""

from typing import NamedTuple, TypeAlias

from speedmade_protocol import codec
from speedmade_protocol.codec import Value
from speedmade_protocol.entries import Entry, read_entry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_BATCH_ENTRIES, MAX_SEATS
from speedmade_protocol.proofs import claim, read_claim
from speedmade_protocol.statements import Head, Statement, read_statement
from speedmade_protocol.witness import Proof

MARK_BYTES = 8


def mark(digest: bytes) -> bytes:
    """A short name for something held. A collision could only spare a resend."""
    return digest[:MARK_BYTES]


class News(NamedTuple):
    """Things that the receiver may lack, to be taken in this order."""

    entries: tuple[Entry, ...] = ()
    statements: tuple[Statement, ...] = ()
    proofs: tuple[Proof, ...] = ()


class Status(NamedTuple):
    """The sender's best log, the seats that it hears directly, what else it holds, and its clocks."""

    head: Head
    neighbours: tuple[int, ...]
    marks: tuple[bytes, ...]
    clocks: tuple[int, ...] = ()
    away: int = 0
    """Like the clocks, this is only shown to people."""


class Want(NamedTuple):
    """Asks for the entries that lead to `head`, after the last of `known` that is among them."""

    head: Head
    known: tuple[Head, ...]


class Batch(NamedTuple):
    """The answer to a Want: the next entries on the way to `head`."""

    head: Head
    entries: tuple[Entry, ...]


class Remind(NamedTuple):
    """Asks what the receiver holds of the sender's own statements."""


class Reminder(NamedTuple):
    """The answer to a Remind: the sender's best log, and the asker's statements outside that log."""

    head: Head
    statements: tuple[Statement, ...]


Message: TypeAlias = News | Status | Want | Batch | Remind | Reminder


def encode_message(game: bytes, message: Message) -> bytes:
    fields: tuple[Value, ...]
    match message:
        case News(entries, statements, proofs):
            wires = tuple([entry.wire for entry in entries]), tuple([item.wire for item in statements])
            fields = "news", game, *wires, tuple(map(claim, proofs))
        case Status():
            fields = "status", game, *message
        case Want():
            fields = "want", game, *message
        case Batch(head, entries):
            fields = "batch", game, head, tuple(entry.wire for entry in entries)
        case Remind():
            fields = "remind", game
        case Reminder(head, statements):
            fields = "reminder", game, head, tuple(item.wire for item in statements)
    return codec.pack(fields)


def decode_message(game: bytes, data: bytes) -> Message:
    tag, fields = codec.tagged(codec.unpack(data))
    if not fields or codec.bytes32(fields[0]) != game:
        raise Fault(Reason.WRONG_GAME, "it belongs to another game")
    match tag, fields[1:]:
        case "news", (entries, statements, proofs):
            return News(
                codec.each(entries, read_entry, MAX_BATCH_ENTRIES),
                codec.each(statements, read_statement),
                codec.each(proofs, read_claim),
            )
        case "status", (head, neighbours, marks, clocks, away):
            return Status(
                Head.read(head),
                codec.each(neighbours, codec.number, MAX_SEATS),
                codec.each(marks, lambda item: codec.blob(item, MARK_BYTES)),
                codec.each(clocks, codec.number, MAX_SEATS),
                codec.number(away),
            )
        case "want", (head, known):
            return Want(Head.read(head), codec.each(known, Head.read))
        case "batch", (head, entries):
            return Batch(Head.read(head), codec.each(entries, read_entry, MAX_BATCH_ENTRIES))
        case "remind", ():
            return Remind()
        case "reminder", (head, statements):
            return Reminder(Head.read(head), codec.each(statements, read_statement))
    raise codec.malformed("a message")

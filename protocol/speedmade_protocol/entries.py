"""What a log is made of. Each entry is a body and its signatures; its hash covers the body alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import TypeAlias

from speedmade_protocol import codec
from speedmade_protocol.codec import Value
from speedmade_protocol.limits import MAX_SEATS
from speedmade_protocol.statements import Attempt, Head, Share, Turn, Yes, fresh_commitment, read_body
from speedmade_protocol.table import TABLE_TAG, Table

REGROUP_TAG = "speedmade regroup"


@dataclass(frozen=True)
class TableEntry:
    """Entry 0, with every seat's signature of `table.payload`."""

    table: Table
    signatures: tuple[bytes, ...]

    @property
    def made(self) -> Head:
        return Head(0, self.table.game)

    @property
    def wire(self) -> Value:
        return self.table.body, self.signatures


@dataclass(frozen=True)
class TurnEntry:
    """A Turn or the Order, with the signatures of the Shares in it."""

    turn: Turn
    share_signatures: tuple[bytes, ...]

    @property
    def game(self) -> bytes:
        return self.turn.game

    @property
    def parent(self) -> Head:
        return self.turn.head

    @property
    def made(self) -> Head:
        return self.turn.made

    @property
    def wire(self) -> Value:
        return self.turn.body, (self.turn.signature, *self.share_signatures)

    def shares(self, racing: Sequence[int]) -> list[Share]:
        return [
            Share(self.game, seat, self.parent, *pair, signature=signature)
            for seat, pair, signature in zip(racing, self.turn.shares, self.share_signatures, strict=True)
        ]


@dataclass(frozen=True)
class Regroup:
    """An attempt, with the commitment and signature from the Yes of each seat that stays."""

    game: bytes
    parent: Head
    attempt: Attempt
    commitments: tuple[bytes, ...]
    signatures: tuple[bytes, ...]

    @classmethod
    def of(cls, yeses: Sequence[Yes]) -> "Regroup":
        first = yeses[0]
        commitments = tuple(yes.commitment for yes in yeses)
        return cls(first.game, first.head, first.attempt, commitments, tuple(yes.signature for yes in yeses))

    @property
    def body(self) -> Value:
        return REGROUP_TAG, self.game, self.parent, self.attempt, self.commitments

    @cached_property
    def made(self) -> Head:
        return Head(self.parent.number + 1, sha256(codec.pack(self.body)).digest())

    @property
    def wire(self) -> Value:
        return self.body, self.signatures

    def yeses(self) -> list[Yes]:
        return [
            Yes(self.game, seat, self.parent, self.attempt, commitment, signature=signature)
            for seat, commitment, signature in zip(
                self.attempt.stay, self.commitments, self.signatures, strict=True
            )
        ]


Entry: TypeAlias = TableEntry | TurnEntry | Regroup


def encode_entry(entry: Entry) -> bytes:
    return codec.pack(entry.wire)


def decode_entry(data: bytes) -> Entry:
    return read_entry(codec.unpack(data))


def read_entry(value: object) -> Entry:
    body, listed = codec.array(value, 2)
    signatures = codec.each(listed, codec.signature)
    tag, fields = codec.tagged(body)
    if tag == TABLE_TAG:
        return TableEntry(Table.read(body), signatures)
    if tag == REGROUP_TAG:
        game, parent, attempt, commitments = codec.array(fields, 4)
        fresh = codec.each(commitments, fresh_commitment, MAX_SEATS)
        return Regroup(codec.bytes32(game), Head.read(parent), Attempt.read(attempt), fresh, signatures)
    if signatures and isinstance(turn := read_body(body, signatures[0]), Turn):
        return TurnEntry(turn, signatures[1:])
    raise codec.malformed("an entry")

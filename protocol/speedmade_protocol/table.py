"""The Table: who plays what. Its hash is the game id."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple, NewType

from speedmade_protocol import codec
from speedmade_protocol.codec import Value
from speedmade_protocol.crypto import is_sound_key
from speedmade_protocol.dice import Seed, commit
from speedmade_protocol.faults import Fault, NewerVersion, Reason
from speedmade_protocol.limits import MAX_NAME_CHARACTERS, MAX_SEATS, MIN_SEATS

FORMAT_VERSION = 1
TABLE_TAG = "speedmade table"

RowNumber = NewType("RowNumber", int)
"""A row of the Table, as the protocol, the mesh and the stored files count. It is not the turn order."""

# Fixed ranges, not Unicode categories, so that a verdict never depends on a program's Unicode version.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def is_sound_name(name: str) -> bool:
    return 1 <= len(name) <= MAX_NAME_CHARACTERS and not _CONTROLS.search(name)


class Row(NamedTuple):
    """One seat. `link` is its CURVE key, by which its peers know its connections."""

    name: str
    colour: str
    key: bytes
    link: bytes
    commitment: bytes

    @classmethod
    def make(cls, name: str, colour: str, key: bytes, seed: Seed, nonce: bytes) -> "Row":
        return cls(name, colour, key, seed.link_key(), commit(nonce, key, seed.first_secret()))

    @classmethod
    def read(cls, value: object) -> "Row":
        name, colour, *keys = codec.array(value, 5)
        return cls(codec.text(name), codec.text(colour), *map(codec.bytes32, keys))


@dataclass(frozen=True)
class Table:
    rules: int
    board: Value
    settings: Value
    nonce: bytes
    rows: tuple[Row, ...]

    @property
    def body(self) -> Value:
        return TABLE_TAG, FORMAT_VERSION, self.rules, self.board, self.settings, self.nonce, self.rows

    @cached_property
    def payload(self) -> bytes:
        """What every seat signs."""
        return codec.pack(self.body)

    @cached_property
    def game(self) -> bytes:
        return sha256(self.payload).digest()

    @classmethod
    def read(cls, body: object) -> "Table":
        tag, fields = codec.tagged(body)
        if tag != TABLE_TAG or not fields:
            raise codec.malformed("a Table")
        version = codec.number(fields[0])
        if version > FORMAT_VERSION:
            raise NewerVersion(Reason.NEWER_FORMAT, version, FORMAT_VERSION)
        if version < FORMAT_VERSION:
            raise codec.malformed("a format version")
        rules, board, settings, nonce, rows = codec.array(fields[1:], 5)
        return cls(
            codec.number(rules),
            codec.plain(board),
            codec.plain(settings),
            codec.bytes32(nonce),
            codec.each(rows, Row.read),
        )

    def check_rows(self) -> None:
        if not MIN_SEATS <= len(self.rows) <= MAX_SEATS:
            raise Fault(Reason.BAD_SEATS, f"a table has {MIN_SEATS} to {MAX_SEATS} seats")
        names, colours, keys, links, _ = zip(*self.rows, strict=True)
        if not all(map(is_sound_name, names)):
            raise Fault(Reason.BAD_SEATS, "a name is empty, too long or not printable")
        if _repeats(names) or _repeats(colours):
            raise Fault(Reason.BAD_SEATS, "two seats have one name or colour")
        if not all(map(is_sound_key, keys)):
            raise Fault(Reason.BAD_KEY, "a key is one under which signatures prove nothing")
        if _repeats(keys) or _repeats(links):
            raise Fault(Reason.BAD_KEY, "two seats have one key")


def _repeats(values: tuple[object, ...]) -> bool:
    return len(set(values)) < len(values)

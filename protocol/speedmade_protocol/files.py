"""The framing of logs, proofs and journals: a line of text, then records with checksums.

A record is its length, a CRC-32 of the length, its bytes, and a CRC-32 of those. The checksums tell a
file that was cut off from one that was damaged. They guard against accidents; signatures do the rest.
"""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeAlias, cast
from zlib import crc32

from speedmade_protocol.faults import Fault, NewerVersion, Reason
from speedmade_protocol.limits import MAX_FILE_BYTES, MAX_FRAME_BYTES
from speedmade_protocol.table import FORMAT_VERSION

Kind: TypeAlias = Literal["log", "proof", "journal"]

_HEADER = re.compile(rb"speedmade (log|proof|journal) ([1-9][0-9]{0,8})\n")
_WORD = struct.Struct(">I")
_START = struct.Struct(">II")


class Tail(Enum):
    """What follows the last good record."""

    NOTHING = "nothing"
    CUT = "cut"
    DAMAGED = "damaged"


@dataclass(frozen=True)
class Contents:
    kind: Kind
    records: list[bytes]
    good_bytes: int
    tail: Tail


def header(kind: Kind) -> bytes:
    return f"speedmade {kind} {FORMAT_VERSION}\n".encode()


def frame(records: Iterable[bytes]) -> bytes:
    return b"".join(_checked(_WORD.pack(len(record))) + _checked(record) for record in records)


def read_kind(data: bytes) -> Kind:
    """What a file is, from its first 32 bytes."""
    match = _HEADER.match(data)
    if match is None:
        raise Fault(Reason.NOT_A_LOG, "it does not begin like a speedmade file")
    if int(match[2]) > FORMAT_VERSION:
        raise NewerVersion(Reason.NEWER_FORMAT, int(match[2]), FORMAT_VERSION)
    return cast(Kind, match[1].decode())


def parse(data: bytes) -> Contents:
    """The good records at the beginning of a file. Only a bad first line or size raises a Fault."""
    kind = read_kind(data)
    if len(data) > MAX_FILE_BYTES:
        raise Fault(Reason.TOO_LARGE, f"a file has at most {MAX_FILE_BYTES} bytes")
    records = []
    offset = len(header(kind))
    while isinstance(record := record_at(data, offset), bytes):
        records.append(record)
        offset += _START.size + len(record) + _WORD.size
    return Contents(kind, records, offset, record)


def record_at(data: bytes, offset: int) -> bytes | Tail:
    """The record that starts at `offset`, or why there is none."""
    start = offset + _START.size
    if start > len(data):
        return Tail.NOTHING if offset == len(data) else Tail.CUT
    length, check = _START.unpack_from(data, offset)
    if check != crc32(data[offset : offset + _WORD.size]) or length > MAX_FRAME_BYTES:
        return Tail.DAMAGED
    end = start + length
    if end + _WORD.size > len(data):
        return Tail.CUT
    record = data[start:end]
    return record if _WORD.unpack_from(data, end)[0] == crc32(record) else Tail.DAMAGED


def _checked(data: bytes) -> bytes:
    return data + _WORD.pack(crc32(data))

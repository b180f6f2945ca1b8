"""The one encoding: shortest-form MessagePack of arrays, whole numbers, strings and byte strings.

`unpack` proves that the bytes are canonical. The readers below then prove each value's type and size,
exactly, since `True == 1` in Python.
"""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

import msgpack

from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_ARRAY_ITEMS, MAX_FIELD_BYTES, MAX_FRAME_BYTES, MAX_NESTING

Value: TypeAlias = "int | str | bytes | tuple[Value, ...]"
T = TypeVar("T")


def pack(value: Value) -> bytes:
    # A Packer's default buffer is 256 KiB, and allocating it costs more than the packing.
    return msgpack.Packer(buf_size=1024).pack(value)  # type: ignore[call-arg]


def unpack(data: bytes) -> object:
    if len(data) > MAX_FRAME_BYTES:
        raise Fault(Reason.TOO_LARGE, f"{len(data)} bytes are more than one record may have")
    try:
        value = msgpack.unpackb(
            data,
            use_list=False,
            max_array_len=MAX_ARRAY_ITEMS,
            max_str_len=MAX_FIELD_BYTES,
            max_bin_len=MAX_FIELD_BYTES,
            max_map_len=0,
            max_ext_len=0,
        )
        canonical = pack(value) == data
    except (ValueError, TypeError, OverflowError, RecursionError, msgpack.UnpackException) as error:
        raise malformed("MessagePack within the limits") from error
    if not canonical:
        raise malformed("the shortest encoding")
    return value


def malformed(expected: str) -> Fault:
    return Fault(Reason.ENCODING, f"expected {expected}")


def array(value: object, length: int | None = None) -> tuple[object, ...]:
    if type(value) is not tuple or (length is not None and len(value) != length):
        raise malformed("an array" if length is None else f"an array of {length}")
    return value


def each(value: object, read: Callable[[object], T], most: int = MAX_ARRAY_ITEMS) -> tuple[T, ...]:
    items = array(value)
    if len(items) > most:
        raise malformed(f"at most {most} items")
    return tuple(map(read, items))


def tagged(value: object) -> tuple[str, tuple[object, ...]]:
    """Split an array into the string that opens it and the rest."""
    items = array(value)
    if not items:
        raise malformed("a tag")
    return text(items[0]), items[1:]


def number(value: object) -> int:
    if type(value) is not int or value < 0:
        raise malformed("a whole number")
    return value


def text(value: object) -> str:
    if type(value) is not str:
        raise malformed("a string")
    return value


def blob(value: object, *lengths: int) -> bytes:
    if type(value) is not bytes or len(value) not in lengths:
        raise malformed(f"{' or '.join(map(str, lengths))} bytes")
    return value


def bytes32(value: object) -> bytes:
    return value if type(value) is bytes and len(value) == 32 else blob(value, 32)


def signature(value: object) -> bytes:
    return blob(value, 64)


def plain(value: object, depth: int = MAX_NESTING) -> Value:
    """A value whose meaning only the referee knows: numbers, strings and arrays of them."""
    if type(value) is str:
        return value
    if type(value) is tuple and depth > 0:
        return tuple([plain(item, depth - 1) for item in value])
    return number(value)

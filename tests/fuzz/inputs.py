"""The form of a fuzzer's input, and mutations that keep it well-formed enough to get past the decoder.

An input is one byte that picks a mode, and then records with a separator between them.
"""

import msgpack

SEPARATOR = b"\xc1cut"
ODD_VALUES = (
    *(0, 1, 2, 3, 5, 6, 7, 19, 200, 2**16 + 1, 2**32, 2**64 - 1, -1, True, None, 1.0, {}),
    *("", "home", "parked", "bay:orange", "red", "\x1b[2J", "{0}", "x" * 257),
    *(b"", bytes(32), b"\xff" * 32, bytes(64)),
)


def join(mode, records):
    return bytes([mode]) + SEPARATOR.join(records)


def split(data):
    return (data[0], data[1:].split(SEPARATOR)) if data else (0, [])


def as_editors_save(lines):
    """One input for each usual encoding and line end."""
    endings = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16-le", "\r\n"), ("cp1252", "\r")]
    return [join(0, [(line + end).encode(encoding) for line in lines]) for encoding, end in endings]


def mutate(data, random):
    """Drop, repeat or move a record, or change one value inside one."""
    mode, records = split(data)
    if not records:
        return data
    # Late records are favoured, since a log is not read beyond its first fault.
    at = max(random.randrange(len(records)) for _ in range(2))
    if random.random() < 0.2:
        _shuffle(records, at, random)
        return join(mode, records)
    try:
        root = [msgpack.unpackb(records[at], max_map_len=0, max_ext_len=0)]
    except (ValueError, TypeError):
        return data
    slots = list(_slots(root))
    holder, index = random.choice(slots)
    kin = [items[n] for items, n in slots if type(items[n]) is type(holder[index])]
    match random.randrange(4):
        case 0 if holder is not root:
            _shuffle(holder, index, random)
        case 1:
            holder[index] = msgpack.unpackb(msgpack.packb(random.choice(kin)))
        case 2 if type(holder[index]) is int:
            holder[index] = (holder[index] + random.choice((-1, 1, 2))) % 2**64
        case _:
            holder[index] = random.choice(ODD_VALUES)
    records[at] = msgpack.packb(root[0])
    return join(mode, records)


def with_each_number(record, number):
    """The record once for each number in it, with `number` in that one's place."""
    root = [msgpack.unpackb(record)]
    for holder, index in _slots(root):
        if type(before := holder[index]) is int:
            holder[index] = number
            yield msgpack.packb(root[0])
            holder[index] = before


def _slots(items, depth=12):
    for index, item in enumerate(items):
        yield items, index
        if isinstance(item, list) and depth:
            yield from _slots(item, depth - 1)


def _shuffle(items, index, random):
    item = items.pop(index)
    for _ in range(random.randrange(3)):
        items.insert(random.randrange(len(items) + 1), item)

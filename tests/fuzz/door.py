"""The door's greeting, key exchange, frames and messages. The bytes come from memory; no socket is opened."""

import asyncio
from contextlib import suppress
from functools import cache
from unittest.mock import Mock

from speedmade_p2p.log.referee import board_of
from speedmade_p2p.net.door import handshake, messages
from speedmade_p2p.net.door.channel import Channel, Connection
from speedmade_p2p.net.door.handshake import DoorError, Handshake, Keys
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import MAX_FRAME_BYTES
from speedmade_protocol.witness import Proof
from tests.fuzz.inputs import join, split
from tests.p2p.node.test_messages import SAMPLES
from tests.vectors.forge import ANN, BEN, Forge, fixed

UNSEALED = 1
# One mode in 256, because its arithmetic takes as long as a hundred other inputs.
HANDSHAKE = 255
CODE, DOOR_ID, SECRET = "maple otter river", bytes(handshake.DOOR_ID_BYTES), fixed("door")
WRITER = Mock(get_extra_info=lambda _: None, transport=Mock(abort=lambda: None))
LOOP = asyncio.new_event_loop()


@cache
def seeds():
    forge = Forge()
    link = forge.vote(forge.play(2), [ANN, BEN])
    more = [
        messages.Entries(tuple(step.entry for step in link.since())),
        messages.Claim(Proof(Cheat.FALSE_REVEAL, (forge.share(link, ANN),))),
    ]
    records = list(map(messages.encode, [*SAMPLES, *more]))
    return [
        *(join(0, [b"", record]) for record in records),
        join(UNSEALED, [Keys("guest", SECRET).seal(records[0])]),
        join(HANDSHAKE, [handshake.hello() + Handshake("guest", CODE, DOOR_ID).offer]),
    ]


def check(data):
    """Whatever arrives, the only error is a DoorError, and what is taken has one encoding."""
    mode, records = split(data)
    with suppress(DoorError):
        if mode == HANDSHAKE:
            handshake.check_hello(data[1 : 1 + handshake.HELLO_BYTES])
            Handshake("door", CODE, DOOR_ID).finish(data[1 + handshake.HELLO_BYTES :])
        else:
            stream = data[1:] if mode & UNSEALED else b"".join(map(Keys("guest", SECRET).seal, records))
            LOOP.run_until_complete(_listen(stream))


async def _listen(stream):
    reader = asyncio.StreamReader()
    reader.feed_data(stream)
    reader.feed_eof()
    channel = Channel(Connection(reader, WRITER), Keys("door", SECRET), MAX_FRAME_BYTES)
    try:
        while record := await channel.receive():
            message = messages.decode(record)
            assert messages.encode(message) == record
            if isinstance(message, messages.Seated):
                with suppress(Fault):
                    board_of(message.board)
    finally:
        channel.close()

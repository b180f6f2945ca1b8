"""The guest's side of the door's handshake. The caller sets the time limits."""

import asyncio

from speedmade_p2p.net.addresses import parse_address
from speedmade_p2p.net.door import handshake as door_keys
from speedmade_p2p.net.door.channel import Channel, Connection
from speedmade_protocol import limits


async def connect(address: str) -> Connection:
    """Reach a numeric "host:port", or raise `OSError`."""
    return Connection(*await asyncio.open_connection(*parse_address(address)))


async def greet(connection: Connection) -> bytes:
    """Exchange hellos, which is no try of a code, and return the door's id."""
    connection.write(door_keys.hello())
    door_keys.check_hello(await connection.read(door_keys.HELLO_BYTES))
    return await connection.read(door_keys.DOOR_ID_BYTES)


async def prove(connection: Connection, code: str, door_id: bytes) -> Channel:
    """Prove the code, and see the door prove it too. This gives a false door one guess."""
    handshake = door_keys.Handshake("guest", code, door_id)
    connection.write(handshake.offer)
    keys = handshake.finish(await connection.read(door_keys.OFFER_BYTES))
    connection.write(keys.confirmation)
    keys.check(await connection.read(door_keys.CONFIRMATION_BYTES))
    return Channel(connection, keys, limits.MAX_FRAME_BYTES)

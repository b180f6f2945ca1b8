import asyncio
import functools
import socket
from contextlib import AsyncExitStack, closing

import pytest

from speedmade_p2p.net import ports
from speedmade_p2p.net.door import client, handshake
from speedmade_p2p.net.door import server as door
from speedmade_p2p.net.door.handshake import DoorError, OtherVersion, WrongCode
from speedmade_p2p.net.door.throttle import Allowance, Throttle
from speedmade_protocol import limits
from tests.p2p.node.parties import CODE, inside


class Echo(door.Door):
    def __init__(self, bind=None):
        self.refusals = []
        super().__init__(
            ports.listen("door", bind), self.echo, lambda *refusal: self.refusals.append(refusal)
        )
        self.address = f"[{bind}]:{self.port}" if bind else f"127.0.0.1:{self.port}"

    async def echo(self, channel):
        while True:
            channel.send(await channel.receive())

    async def __aenter__(self):
        await self.open(CODE)
        return self

    async def __aexit__(self, *_):
        await self.close()

    async def works(self):
        async with inside(self.address, self.code) as channel:
            return await echoes(channel)


async def echoes(channel):
    channel.send(b"hello")
    return await channel.receive() == b"hello"


async def is_cut_off(connection):
    with pytest.raises(DoorError, match="lost"):
        await connection.read(1 << 20)
    return True


def in_a_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


@in_a_loop
async def test_a_wrong_code_is_told_to_both_sides_and_the_right_one_still_works():
    async with Echo() as echo:
        with pytest.raises(WrongCode):
            async with inside(echo.address, "maple otter robot"):
                pass
        assert await echo.works()
        ((host, refusal),) = echo.refusals
        assert host == "127.0.0.1" and isinstance(refusal, WrongCode)


@in_a_loop
async def test_a_connection_gets_one_guess():
    async with Echo() as echo:
        with closing(await client.connect(echo.address)) as connection:
            door_id = await client.greet(connection)
            with pytest.raises(WrongCode):
                await client.prove(connection, "a b c", door_id)
            with pytest.raises(DoorError, match="lost"):
                await client.prove(connection, CODE, door_id)


@in_a_loop
async def test_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this computer has no IPv6")
    async with Echo("::1") as echo:
        assert await echo.works()


@in_a_loop
async def test_another_version_is_answered_with_ours():
    async with Echo() as echo:
        with closing(await client.connect(echo.address)) as connection:
            connection.write(b"SMDOOR\0\x09")
            assert await connection.read(8) == handshake.hello()
            assert await is_cut_off(connection)
        ((_, refusal),) = echo.refusals
        assert isinstance(refusal, OtherVersion) and refusal.version == 9


@pytest.mark.parametrize(
    "junk", [b"GET / HTTP/1.1\r\n\r\n", handshake.hello() + bytes(100_000)], ids=["http", "zeros"]
)
@in_a_loop
async def test_junk_is_cut_off(junk):
    async with Echo() as echo:
        with closing(await client.connect(echo.address)) as connection:
            connection.write(junk)
            assert await is_cut_off(connection)
        assert await echo.works()


@in_a_loop
async def test_a_crowd_of_silent_strangers_displaces_itself_and_no_guest(monkeypatch):
    monkeypatch.setattr(limits, "DOOR_HANDSHAKE_SECONDS", 3600)
    monkeypatch.setattr(limits, "DOOR_QUEUE_SECONDS", 3600)
    async with Echo() as echo, inside(echo.address, CODE) as seated, AsyncExitStack() as stack:
        crowd = [
            stack.enter_context(closing(await client.connect(echo.address)))
            for _ in range(limits.MAX_DOOR_STRANGERS + 10)
        ]
        assert await echo.works()
        assert await echoes(seated)
        for stranger in crowd[:10]:
            assert await is_cut_off(stranger)


@in_a_loop
async def test_a_silent_stranger_is_dropped_in_time(monkeypatch):
    monkeypatch.setattr(limits, "DOOR_HANDSHAKE_SECONDS", 0.05)
    async with Echo() as echo:
        with closing(await client.connect(echo.address)) as connection:
            assert await is_cut_off(connection)


@in_a_loop
async def test_a_message_past_the_limit_ends_the_channel():
    async with Echo() as echo, inside(echo.address, CODE) as channel:
        channel.send(bytes(limits.MAX_GUEST_MESSAGE_BYTES))
        assert len(await channel.receive()) == limits.MAX_GUEST_MESSAGE_BYTES
        channel.send(bytes(limits.MAX_GUEST_MESSAGE_BYTES + 1))
        with pytest.raises(DoorError, match="lost"):
            await channel.receive()


@in_a_loop
async def test_a_guest_that_vanishes_is_noticed(monkeypatch):
    monkeypatch.setattr(limits, "DOOR_SILENCE_SECONDS", 0.05)
    monkeypatch.setattr(limits, "DOOR_PING_SECONDS", 3600)
    async with Echo() as echo:
        with closing(await client.connect(echo.address)) as connection:
            await client.prove(connection, CODE, await client.greet(connection))
            assert await is_cut_off(connection)


@in_a_loop
async def test_visitors_past_the_limit_are_not_admitted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOOR_VISITORS", 1)
    async with Echo() as echo, inside(echo.address, CODE) as first:
        with pytest.raises(DoorError):
            await echo.works()
        assert await echoes(first)


@in_a_loop
async def test_a_new_code_shuts_out_a_handshake_that_began_with_the_old():
    async with Echo() as echo, inside(echo.address, CODE) as admitted:
        with closing(await client.connect(echo.address)) as connection:
            door_id = await client.greet(connection)
            echo.change_code("a b c", keep=[])
            with pytest.raises(DoorError):
                await client.prove(connection, CODE, door_id)
        with pytest.raises(DoorError):
            await echoes(admitted)
        assert await echo.works()


@in_a_loop
async def test_wrong_codes_use_up_an_addresss_tries_and_right_ones_do_not(monkeypatch):
    monkeypatch.setattr(limits, "ADDRESS_TRIES_AT_ONCE", 1)
    monkeypatch.setattr(limits, "ADDRESS_TRY_GAP_SECONDS", 3600)
    async with Echo() as echo:
        assert await echo.works() and await echo.works()
        with pytest.raises(WrongCode):
            async with inside(echo.address, "a b c"):
                pass
        monkeypatch.setattr(limits, "DOOR_QUEUE_SECONDS", 0.5)
        with pytest.raises(DoorError, match="lost"):
            await echo.works()


def test_an_allowance_gives_its_burst_and_then_one_try_for_each_gap():
    allowance = Allowance(3, 10)
    assert [allowance.take(now) for now in (0, 0, 0, 0, 9, 10, 10)] == [1, 1, 1, 0, 0, 1, 0]
    assert allowance.wait_seconds(12) == 8
    assert sum(allowance.take(1000) for _ in range(10)) == 3
    allowance.give_back()
    assert allowance.take(1000)


async def passing(throttle, hosts):
    turns = [asyncio.ensure_future(throttle.turn(host)) for host in hosts]
    for _ in range(3 * len(hosts)):
        await asyncio.sleep(0)
    return [host for host, turn in zip(hosts, turns, strict=True) if not turn.cancel()]


@in_a_loop
async def test_a_guessers_queue_does_not_hold_up_another_address(monkeypatch):
    monkeypatch.setattr(limits, "ADDRESS_TRY_GAP_SECONDS", 3600)
    passed = await passing(Throttle(), ["guesser"] * 50 + ["guest"])
    assert passed == ["guesser"] * limits.ADDRESS_TRIES_AT_ONCE + ["guest"]


@in_a_loop
async def test_a_guesser_with_many_addresses_is_slowed_too(monkeypatch):
    monkeypatch.setattr(limits, "DOOR_TRY_GAP_SECONDS", 3600)
    assert len(await passing(Throttle(), list(map(str, range(50))))) == limits.DOOR_TRIES_AT_ONCE

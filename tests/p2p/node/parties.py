"""Sessions in this process, and guests and hosts that follow a script instead of the rules."""

import asyncio
import math
import secrets
import socket
from contextlib import ExitStack, asynccontextmanager, closing

from speedmade_p2p import node
from speedmade_p2p.actions import Leave, Play, Roll
from speedmade_p2p.events import (
    Closed,
    Ended,
    Event,
    LobbyChanged,
    Moved,
    MoveWanted,
    Notice,
    RollWanted,
    TableOpened,
)
from speedmade_p2p.net import ports
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door import server as door
from speedmade_p2p.net.door.messages import Sit, receive, send, sit_payload
from speedmade_p2p.node import Options
from speedmade_p2p.rules import Board
from speedmade_protocol.crypto import SigningKey

TINY = Board("tiny", 20, (), ())
CODE = "maple otter river"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
ANN = Options(name="Ann")
AUTOPILOT = Options(name="Ann", autopilot=True)


class Seen:
    """A session, with every event that a test has read of it."""

    def __init__(self, session):
        self.session, self.do, self.events = session, session.do, []

    def until(self, kind, holds=lambda event: True):
        for event in self.session:
            self.events.append(event)
            if isinstance(event, kind) and holds(event):
                return event
        raise AssertionError(f"closed before any {kind}: {self.events[-1].error!r} {self.events[-1].error}")

    def lobby(self, *names):
        return self.until(LobbyChanged, lambda lobby: tuple(each.name for each in lobby.members) == names)

    def notice(self, text):
        return self.until(Notice, lambda notice: text in str(notice))

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def error(self):
        return str(self.until(Closed).error)

    def finish(self):
        assert self.until(Closed).error is None
        return self.all(Ended)[-1]


class Party(ExitStack):
    """Starts sessions. Guests go to the table that was hosted last."""

    def __init__(self):
        super().__init__()
        self.code, self.address = CODE, None

    def start(self, session):
        return Seen(self.enter_context(session))

    def host(self, options=ANN, **table):
        seen = self.start(node.host(options, **{"port": 0, "board": TINY} | table))
        opened = seen.until(TableOpened)
        self.code, self.address = opened.code, f"127.0.0.1:{opened.port}"
        return seen

    def join(self, name, **options):
        return self.start(node.join(Options(name=name, **options), self.code, address=self.address))

    def bot(self, forever=False, **options):
        return self.start(node.bot(Options(**options), self.code, address=self.address, forever=forever))

    def watch(self, **options):
        return self.start(node.watch(Options(**options), self.code, address=self.address))

    def resume(self, game=None, addresses=(), **options):
        return self.start(node.resume(Options(**options), game, addresses=addresses))


def pause(*sessions):
    for each in sessions:
        each.do(Leave())
    assert {each.finish().verdict for each in sessions} == {"unfinished"}


def take_turns(person, count=math.inf, until=lambda moved: False):
    """Roll and move for her, so many times or until anyone has made such a move."""
    while count > 0:
        match event := person.until(Event):
            case RollWanted():
                person.do(Roll(event.entry))
            case MoveWanted():
                person.do(Play(event.entry, event.position.moves(event.die)[0]))
                count -= 1
            case Moved() if until(event):
                return


@asynccontextmanager
async def inside(address, code):
    with closing(await client.connect(address)) as connection:
        door_id = await client.greet(connection)
        with closing(await client.prove(connection, code, door_id)) as channel:
            yield channel


def sit(channel, name="Eve", signer=None):
    signer = signer or SigningKey(secrets.token_bytes(32))
    send(channel, Sit(name, "", False, False, signer.key, signer.sign(sit_payload(channel.binding))))
    return signer


async def expect(channel, kind):
    while not isinstance(message := await receive(channel), kind):
        pass
    return message


def be_the_door(party, script, then):
    """Let `script` answer the first visitor that `then` brings about, and return what `then` returned."""

    async def run():
        served = asyncio.get_running_loop().create_future()

        async def admit(channel):
            if not served.done():
                served.set_result(asyncio.ensure_future(script(channel)))
                await asyncio.wait([served.result()])

        false_door = door.Door(ports.listen("door", None), admit, lambda *_: None)
        await false_door.open(CODE)
        party.code, party.address = CODE, f"127.0.0.1:{false_door.port}"
        try:
            outcome = await asyncio.to_thread(then)
            await (await served)
            return outcome
        finally:
            await false_door.close()

    return asyncio.run(run())


def closed_port():
    """A socket that holds a port at which every connection is refused."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder

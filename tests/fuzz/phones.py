"""Requests to the phones' page, as bytes from memory: a request line, some headers and a body each."""

import asyncio
import json
import re
from unittest.mock import Mock

import msgpack
from aiohttp import web

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.questions import questions, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.live.devices import Room
from speedmade_cli.web.live.guards import Guards
from speedmade_cli.web.live.routes import Routes
from speedmade_cli.web.live.stored import StoredDevice, StoredPage
from speedmade_p2p.actions import AddPerson
from tests.cli.script import Script, asked, started
from tests.fuzz.inputs import join, split

ADDRESS = ("127.0.0.1", 27477)
OWN, STRANGER = "0123456789abcdef" * 2, "fedcba9876543210" * 2
PAGE = StoredPage(secret="Zq8wXv5tRk2mYp7nLc4bHg", words="plum heron kettle")
NEWS = asked(started(names=("Rosalind", "Thaddeus", *"CDEF"), local=(0, 1), people=(0, 1)), 6)
LOOP = asyncio.new_event_loop()


def request(line, device, **fields):
    """As lists of strings, so that the mutations can reach each part."""
    headers = [["Host", "127.0.0.1:27477"], ["Origin", "http://127.0.0.1:27477"], ["Accept-Language", "de"]]
    return msgpack.packb([[*line.split(), "?device=", device], headers, list(map(list, fields.items()))])


def seeds():
    state = TableState().after(*NEWS)
    move = token(state, questions(state)["move"].answers[0])
    return [
        join(0, [request("POST /answer", OWN, answer=move)] * 2),
        join(0, [request("POST /sit", OWN, name="Zoë", colour="red"), request("POST /here", OWN)]),
        join(0, [request("GET /events", OWN), request("POST /sit", OWN, name="Thaddeus")]),
        join(0, [request("POST /enter", STRANGER, secret="wrong"), request("GET /events", STRANGER)]),
        join(
            0,
            [request("POST /enter", STRANGER, words="a b c"), request("POST /answer", STRANGER, answer=move)],
        ),
        join(0, [b"GET /%ff?lang=de HTTP/1.1\r\nHost: 127.0.0.1:27477\r\nExpect: 100-continue\r\n\r\n"]),
    ]


def check(data):
    """No request makes the server fail, tells a stranger a name, or acts for another device's seat."""
    replies, done = LOOP.run_until_complete(_serve(map(_on_the_wire, split(data)[1][:4])))
    assert b"500" not in re.findall(rb"HTTP/1\.[01] (\d+)", replies)
    assert all(action.who == "Rosalind" or isinstance(action, AddPerson) for action in done)
    if not any(key.encode() in data for key in (OWN, PAGE.secret, *PAGE.words.split())):
        assert not done and (b"Thaddeus" in data or b"Thaddeus" not in replies)
    return replies, done


def _on_the_wire(record):
    """A record that is no such list is sent as it is."""
    try:
        (method, *target), headers, fields = msgpack.unpackb(record)
        body = json.dumps(dict(fields), default=repr).encode()
        lines = [f"{method} {''.join(map(str, target))} HTTP/1.1", *(f"{a}: {b}" for a, b in headers)]
    except (ValueError, TypeError):
        return record
    return "\r\n".join([*lines, f"Content-Length: {len(body)}", "", ""]).encode() + body


async def _serve(requests):
    hub, replies = Hub(script := Script()), bytearray()
    hub.state = hub.state.after(*NEWS)
    known = StoredPage(
        secret=PAGE.secret, words=PAGE.words, devices=(StoredDevice(OWN, "iPad", 1, ("Rosalind",)),)
    )
    room, errors = Room(hub, known, watching=False), []
    runner = web.AppRunner(
        Routes(room, Guards(room, errors.append)).application(), logger=Mock(), handler_cancellation=True
    )
    await runner.setup()
    transport = Mock(
        get_extra_info={"sockname": ADDRESS, "peername": ADDRESS}.get,
        is_closing=lambda: False,
        write=replies.extend,
        writelines=lambda parts: replies.extend(b"".join(parts)),
    )
    for data in requests:
        connection = runner.server()
        connection.connection_made(transport)
        connection.data_received(data)
        for _ in range(10):
            await asyncio.sleep(0)
        connection.connection_lost(None)
    await runner.cleanup()
    assert errors == []
    return bytes(replies), script.done

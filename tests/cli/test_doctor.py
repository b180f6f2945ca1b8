"""On loopback. What it says of broken networks is tested in tests/network."""

import asyncio
import json
import secrets
import socket
import socketserver
import threading
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.doctor import CheckedTable, Diagnosis, diagnose
from speedmade_p2p.net.door import handshake
from speedmade_p2p.net.interfaces import Interface

WIFI = Interface("wlan0", "192.168.1.5", 24, virtual=False)
VPN = Interface("tun0", "10.8.0.2", 32, virtual=True)
NO_ROUTER = Interface("eth0", "169.254.1.5", 16, virtual=False)


def doctor(*args):
    return CliRunner().invoke(main, ["doctor", *args])


@contextmanager
def answering(greeting):
    """A port at which every connection gets this answer."""

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(handshake.HELLO_BYTES)
            self.request.sendall(greeting)

    with socketserver.TCPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@pytest.fixture
def door():
    with answering(handshake.hello() + bytes(handshake.DOOR_ID_BYTES)) as port:
        yield port


@pytest.fixture
def shut_door():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


async def test_it_lists_a_table_and_knocks_at_a_given_address(loop, door, shut_door):
    name = secrets.token_hex(4)
    async with Discovery() as host:
        host.announce_table(f"{name}\x1b[2J", door)
        result = await asyncio.to_thread(doctor, "--address", f"127.0.0.1:{shut_door}")
    assert result.exit_code == 0
    assert f"  {name}\\x1b[2J, open\n    127.0.0.1:{door} answers.\n" in result.output
    assert f"    127.0.0.1:{shut_door} refuses the connection.\n" in result.output
    assert "bound to 127.0.0.1, so only this computer can play" in result.output


def test_json_is_one_object_in_english(door):
    report = json.loads(doctor("--json", "--lang", "de", "--address", f"127.0.0.1:{door}").stdout)
    assert (report["bind"], report["announced"], report["multicast"]) == ("127.0.0.1", ["127.0.0.1"], "local")
    assert report["tables"][0]["addresses"] == {f"127.0.0.1:{door}": "open"}
    assert report["tables"][0]["reachable"]
    assert any(f"Join with --address 127.0.0.1:{door}" in line for line in report["advice"])


@pytest.mark.parametrize(
    ("greeting", "reach", "words"),
    [
        (b"HTTP/1.0 400 Bad Request", "other-program", "Another program answers"),
        (handshake.hello()[:-1] + b"\x63", "other-version", "runs another version"),
    ],
)
def test_what_answers_must_be_a_table_of_our_version(greeting, reach, words):
    with answering(greeting) as port:
        diagnosis = diagnose(addresses=[f"127.0.0.1:{port}"], listen_seconds=0)
    assert diagnosis.tables[0].addresses == {f"127.0.0.1:{port}": reach}
    assert words in str(diagnosis.advice[1])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--address", "a b"], "is not an address"),
        (["--address", "laptop.invalid"], "bound to 127.0.0.1"),
        (["--bind", "wifi"], "Cannot bind to 'wifi'"),
        (["--bind", "203.0.113.9"], "Cannot listen on 203.0.113.9"),
    ],
)
def test_bad_input_gets_one_line(args, cause):
    result = doctor(*args)
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("interfaces", "multicast", "words"),
    [
        ((VPN,), "unconfirmed", "Only a VPN"),
        ((WIFI, VPN), "unconfirmed", "If tun0 is a VPN"),
        ((NO_ROUTER,), "unconfirmed", "No router"),
        ((WIFI,), "unavailable", "cannot start (Address in use)"),
    ],
)
def test_advice_names_the_fault_of_this_computer_first(interfaces, multicast, words):
    announced = tuple(interface.address for interface in interfaces)
    assert words in str(Diagnosis(None, interfaces, announced, multicast, "Address in use", ()).advice[0])


def test_a_working_table_gets_no_warning_for_its_other_addresses():
    table = CheckedTable("Ann", True, False, {"172.17.0.1:9": "refused", "192.168.1.6:9": "open"})
    [advice] = Diagnosis(None, (WIFI, VPN), (WIFI.address, VPN.address), "works", None, (table,)).advice
    assert str(advice).startswith("The table of Ann can be reached.")

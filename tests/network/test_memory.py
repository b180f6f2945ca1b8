"""A seat or a stranger sends a real node more than fits in memory, on loopback."""

import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import zmq
from zmq.utils import z85

from speedmade_p2p.storage import DataFolder
from speedmade_protocol import codec
from speedmade_protocol.dice import Seed
from speedmade_protocol.table import Table
from tests.network.family import HeldRoll
from tests.processes import PATIENCE_SECONDS, Nodes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads a process's peak memory from /proc")

FRAME = bytes(200_000)
GIGABYTE = [FRAME] * 5000


class Spoiler:
    """Holds the link key of Mal's seat, and speaks to Ann's with bare ZeroMQ sockets."""

    def __init__(self, stack, folder, game):
        self.stack, self.context = stack, stack.enter_context(zmq.Context())
        [mal], _ = folder.open_seats(*folder.games(game), stack)
        self.secret, self.port = Seed(mal.seed).link_secret(), mal.settings.mesh_port
        self.victim_key = Table.read(codec.unpack(mal.table_body)).rows[0].link
        [self.victim] = mal.settings.addresses[0]

    def open(self, kind):
        link = self.stack.enter_context(self.context.socket(kind))
        link.linger, link.reconnect_ivl, link.sndhwm, link.rcvtimeo = 0, -1, 0, PATIENCE_SECONDS * 1000
        link.curve_secretkey, link.curve_publickey = self.secret, zmq.curve_public(z85.encode(self.secret))
        monitor = self.stack.enter_context(link.get_monitor_socket(zmq.EVENT_DISCONNECTED))
        return link, monitor

    def dial(self):
        dealer, monitor = self.open(zmq.DEALER)
        dealer.curve_serverkey = self.victim_key
        dealer.connect(f"tcp://{self.victim}")
        dealer.send(b"")
        dealer.recv()
        return dealer, monitor

    def send_on_many_links(self):
        monitors = []
        for _ in range(12):
            dealer, monitor = self.dial()
            dealer.send_multipart(GIGABYTE, copy=False)
            monitors.append(monitor)
        return monitors

    def send_to_those_who_dial(self):
        router, monitor = self.open(zmq.ROUTER)
        router.curve_server = True
        router.bind(f"tcp://127.0.0.1:{self.port}")
        for route in [router.recv_multipart()[0] for _ in range(2)]:
            router.send_multipart([route, *GIGABYTE], copy=False)
        return [monitor]

    def send_whole_messages(self):
        dealer, _ = self.dial()
        for frame in GIGABYTE[:40]:
            dealer.send(frame, copy=False)
        dealer.send(b"")
        for frame in GIGABYTE:
            dealer.send(frame, copy=False)
        # The answer to that greeting shows that the flood is being read.
        while dealer.recv():
            pass

    def send_without_a_handshake(self):
        greeting = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"CURVE".ljust(52, b"\0")
        host, port = self.victim.split(":")
        for _ in range(100):
            stranger = self.stack.enter_context(socket.create_connection((host, int(port))))
            with suppress(ConnectionError):
                stranger.sendall(greeting + b"\x06" + (len(FRAME) + 1).to_bytes(8) + FRAME)


def peak_megabytes(node):
    status = Path(f"/proc/{node.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


@pytest.mark.slow
def test_gigabytes_from_a_seat_cost_little_memory_and_only_that_seat(tmp_path):
    with ExitStack() as stack, Nodes() as nodes:
        brisk = "--grace", 2
        ann, address = nodes.host("--seats", 3, "--board", "sprint", "--autopilot", "--name", "Ann", *brisk)
        ben = SimpleNamespace(
            name="Ben", folder=tmp_path, start=nodes.start, lan=SimpleNamespace(stack=stack)
        )
        roll = HeldRoll(ben, "--address", address, *brisk)
        mal = nodes.bot(address, "--name", "Mal", "--data-dir", tmp_path / "mal")
        roll.reach()
        mal.kill()
        spoiler = Spoiler(stack, DataFolder(tmp_path / "mal"), ann.event("start")["game"])

        for attack in spoiler.send_to_those_who_dial, spoiler.send_on_many_links:
            for monitor in attack():
                while not monitor.poll(100):
                    assert peak_megabytes(ann) < 200
        spoiler.send_whole_messages()
        spoiler.send_without_a_handshake()
        assert max(peak_megabytes(ann), peak_megabytes(roll.node)) < 200

        roll.release()
        assert ann.finish()["head"] == roll.node.finish()["head"]
        names = [seat["name"] for seat in ann.event("start")["seats"]]
        assert [removal["seats"] for removal in ann.events("removal")] == [[names.index("Mal")]]

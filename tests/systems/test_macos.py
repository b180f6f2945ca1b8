"""What can be imitated of macOS on Linux."""

import errno
import sys

import pytest

from speedmade_p2p.net.doctor import CheckedTable, Diagnosis
from speedmade_p2p.net.interfaces import Interface
from speedmade_p2p.node.diagnosis import no_answer
from tests.network.family import PATIENT, finish_together, join
from tests.processes import CODE

# There each ZeroMQ socket takes two descriptors, where on Linux it takes one.
AS_ON_MACOS = """
import os, zmq
from speedmade_cli.main import main

spare, open_socket, close_socket = {}, zmq.Context.socket, zmq.Socket.close

def socket(context, kind):
    descriptor = os.dup(0)
    spare[made := open_socket(context, kind)] = descriptor
    return made

def close(socket, linger=None):
    close_socket(socket, linger)
    if socket in spare:
        os.close(spare.pop(socket))

zmq.Context.socket, zmq.Socket.close = socket, close
main()
"""


@pytest.mark.namespace
@pytest.mark.slow
@pytest.mark.parametrize("limit", ["256:", "256:256"], ids=["as by default", "which cannot be raised"])
def test_a_table_of_six_with_twelve_addresses_a_laptop_and_256_descriptors(lan, limit):
    ann, *guests = computers = [lan.computer(name) for name in ["Ann", "Ben", "Cat", "Dan"]]
    for number, computer in enumerate(computers, 1):
        computer.shell(*(f"ip address add 10.{net}.0.{number}/24 dev eth0" for net in range(1, 12)))
    options = "--seats", 6, "--bots", 2, "--board", "sprint", "--autopilot", "--pace", 0, *PATIENT
    program = "prlimit", f"--nofile={limit}", sys.executable, "-c", AS_ON_MACOS
    table = ann.start("host", "--json", "--code", CODE, *options, program=program)
    players = list(map(join, guests))
    table.event("turn")
    limits = ann.shell(f"prlimit --pid {table.process.pid} --nofile --output SOFT --noheadings")
    assert (int(limits) > 256) == (limit == "256:")
    finish_together(table, *players)


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_no_route_to_a_table_is_put_down_to_the_local_network_permission(monkeypatch, platform):
    wifi = Interface("en0", "192.168.1.5", 24, virtual=False)
    table = CheckedTable("", False, False, {"192.168.1.6:27470": "no-route"})
    monkeypatch.setattr(sys, "platform", platform)
    advice = Diagnosis(None, (wifi,), (wifi.address,), "works", None, (table,)).advice
    assert ("Local Network" in str(advice[0])) == (platform == "darwin")
    trouble = no_answer("192.168.1.6", OSError(errno.EHOSTUNREACH, "No route to host"))
    assert ("Local Network" in str(trouble)) == (platform == "darwin")

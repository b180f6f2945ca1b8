"""What someone else on the network can try, and can see."""

import re
import sys
from pathlib import Path

import pytest

from speedmade_protocol.limits import (
    ADDRESS_TRIES_AT_ONCE,
    ADDRESS_TRY_GAP_SECONDS,
    MAX_MESH_STRANGERS,
    MAX_PEER_LINKS,
)
from tests.network.family import HeldRoll, doctor, finish_together, host, join
from tests.processes import CODE

pytestmark = pytest.mark.namespace

# Joins with one wrong code after another, and prints when each was refused.
GUESSER = """
import sys, time
from speedmade_p2p import node
print(time.monotonic(), flush=True)
for guess in range(int(sys.argv[2])):
    code = "maple otter " + "x" * (guess + 1)
    with node.join(node.Options(name="Eve"), code, address=sys.argv[1]) as session:
        *_, closed = session
    print(time.monotonic(), closed.error, flush=True)
"""
# Connects again and again, and says nothing.
CROWD = """
import socket, sys
address, crowd = (sys.argv[1], int(sys.argv[2])), []
for _ in range(600):
    try:
        crowd.append(socket.create_connection(address, timeout=0.1))
    except OSError:
        pass
print("crowded", flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
def test_a_silent_crowd_at_a_seats_port_does_not_stop_the_game(lan):
    ann, ben, eve = map(lan.computer, ["Ann", "Ben", "Eve"])
    # So the only link is one that Ann's crowded port must accept.
    ben.filter("inet", "input", "tcp flags == syn drop")
    table, roll = host(ann, seats=2), HeldRoll(ben)
    roll.reach()
    ann.shell(f"prlimit --pid {table.process.pid} --nofile=256")
    [port] = set(re.findall(r":(\d+) ", ann.shell("ss -Hltn"))) - {"27470"}
    eve.start(ann.address, port, program=(sys.executable, "-c", CROWD)).line("crowded")
    ann.shell(f"kill -STOP {table.process.pid}")
    accepted = [line for line in ann.shell("ss -Htnp state established").splitlines() if "pid=" in line]
    ann.shell(f"kill -CONT {table.process.pid}")
    assert 0 < len(accepted) <= MAX_PEER_LINKS + MAX_MESH_STRANGERS
    roll.release()
    finish_together(table, roll.node)


@pytest.mark.slow
def test_a_guesser_is_slowed_and_shown_and_guests_still_get_in(lan):
    ann, ben, eve = map(lan.computer, ["Ann", "Ben", "Eve"])
    table = host(ann, seats=2)
    guesser = eve.start(ann.address, 100, program=(sys.executable, "-c", GUESSER))
    slowed = 4
    guesser.line("code", count=ADDRESS_TRIES_AT_ONCE + slowed)
    began, *_, ended = (float(line.split()[0]) for line in guesser.out)
    assert ended - began >= slowed * ADDRESS_TRY_GAP_SECONDS
    assert "code" in table.line(eve.address)
    finish_together(table, join(ben))


def test_a_capture_shows_nothing_but_the_tables_name(lan):
    # Long names, since short ones turn up in any ciphertext.
    computers = [lan.computer(name) for name in ["Annabella", "Benedikt", "Catherine"]]
    with lan.capture() as path:
        table = host(computers[0])
        end = finish_together(table, *map(join, computers[1:]))
    capture, log = path.read_bytes(), Path(end["log"]).read_bytes()
    assert len(capture) > len(log)
    assert b"name=Annabella" in capture
    assert capture.count(b"Annabella") == capture.count(b"name=Annabella")
    start = table.event("start")
    hashes = [start["game"], end["head"], *(seat["key"] for seat in start["seats"])]
    words = [*CODE.split(), "benedikt", "catherine", "-laptop", "sprint", *(each[:12] for each in hashes)]
    assert [word for word in words if word.encode() in capture.lower()] == []
    assert not any(bytes.fromhex(each)[:8] in capture for each in hashes)
    # The log holds every move, secret and signature as it was sent.
    pieces = {log[at : at + 12] for at in range(len(log) - 12)}
    leaked = pieces.intersection(capture[at : at + 12] for at in range(len(capture)))
    # A piece may run a byte or two into what happens to stand beside a public word.
    public = b"Annabella speedmade"
    assert {piece for piece in leaked if piece[2:-2] not in public} == set()


@pytest.mark.slow
def test_bound_to_loopback_nothing_leaves_the_computer_whatever_is_asked_or_announced(lan):
    ann, ben = map(lan.computer, ["Ann", "Ben"])
    host(ben, code="apple tiger cloud")
    confined = ("--bind", "127.0.0.1")
    table = host(ann, *confined, seats=2)
    # Like the system's own responder, this makes the network's multicast reach every socket on the computer.
    ann.shell("ip address add 224.0.0.251/32 dev eth0 autojoin")
    ann.filter("inet", "output", "oifname eth0 meta l4proto { tcp, udp } counter")
    assert [each["name"] for each in doctor(ben)["tables"]] == ["Ben"]
    assert [each["name"] for each in doctor(ann, *confined)["tables"]] == ["Ann"]
    finish_together(table, join(ann, *confined))
    assert "counter packets 0 " in ann.shell("nft list ruleset")

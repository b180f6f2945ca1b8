"""Whole games between real processes on loopback, all on one data folder."""

import json
import re
import signal
import sys

import pytest

from tests.cli.script import SHORT_GAME
from tests.processes import CODE, audited, free_port

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.mark.parametrize(("seats", "forks"), [(2, False), pytest.param(4, True, marks=pytest.mark.slow)])
def test_every_process_ends_on_one_head(nodes, seats, forks):
    nodes.forks = forks
    host, address = nodes.host("--seats", seats, "--autopilot", "--board", "sprint", "--name", "Sam")
    table = [host, *(nodes.bot(address, "--name", "Sam") for _guest in range(seats - 1))]
    ends = [node.finish() for node in table]

    assert len({end["head"] for end in ends}) == 1
    assert len({end["log"] for end in ends}) == seats
    for report in audited(*(end["log"] for end in ends)):
        assert (report["verdict"], report["head"], report["removed"]) == ("finished", ends[0]["head"], [])
    players = host.event("start")["seats"]
    assert sorted(seat["name"] for seat in players) == ["Sam", *(f"Sam {n}" for n in range(2, seats + 1))]
    assert len({seat["key"] for seat in players}) == len({seat["colour"] for seat in players}) == seats
    assert all(node.events("turn") == host.events("turn") for node in table)


def test_the_live_json_has_its_keys_and_equals_the_replay(nodes):
    host, address = nodes.host("--seats", 3, "--bots", 1, "--autopilot", "--board", "sprint")
    guest = nodes.start("join", *CODE.upper().split(), "--address", address, "--autopilot", "--json")
    end = guest.finish()
    host.finish()

    assert host.events()[0] == {"event": "table", "code": CODE, "port": int(address.split(":")[1])}
    assert {(event["event"], *event) for event in guest.events()} == {
        ("start", "event", "game", "board", "seats", "rules", "cones"),
        ("turn", "event", "entry", "seat", "die", "move", "cones"),
        ("end", "event", "verdict", "places", "head", "log"),
    }
    assert [turn["entry"] for turn in guest.events("turn")] == list(range(2, len(guest.out)))
    assert nodes.run("replay", end["log"], "--json").out == guest.out
    by_id = nodes.run("--json", "replay", guest.event("start")["game"][:6])
    assert by_id.out[:-1] == guest.out[:-1]


def test_a_late_spectator_gets_the_whole_game(nodes):
    host, address = nodes.host("--seats", 2, "--board", "sprint", "--name", "Ann", "--head-start", "Ann=14")
    guest = nodes.bot(address)
    host.type("", "1")
    host.event("turn")
    spectator = nodes.start("watch", CODE, "--address", address, "--json")
    spectator.event("turn")
    host.type("autopilot")

    assert spectator.finish()["head"] == host.finish()["head"] == guest.finish()["head"]
    assert spectator.out[:-1] == guest.out[:-1]
    assert audited(spectator.finish()["log"])[0]["verdict"] == "finished"


def test_a_guest_resigns_and_the_rest_finish(nodes):
    host, address = nodes.host("--seats", 3, "--bots", 1, "--autopilot", "--board", "sprint")
    guest = nodes.start("join", CODE, "--address", address, "--name", "Ann", "--json")
    guest.line("Ann, press Enter to roll.")
    guest.type("quit", "resign")
    end = host.finish()

    assert guest.wait() == 0
    ann = [seat["name"] for seat in host.event("start")["seats"]].index("Ann")
    [removal] = host.events("removal")
    assert removal["seats"] == removal["resigned"] == [ann]
    assert host.events("turn")[-1]["cones"][ann] == [] and ann not in end["places"]
    assert "Ann resigned." in nodes.run("replay", end["log"]).out


@posix
def test_a_bot_for_ever_plays_a_series_and_then_the_next_table(nodes):
    port = free_port()
    bot = nodes.bot(f"127.0.0.1:{port}", "--forever")
    heads = []
    for games in (2, 1):
        host, _address = nodes.host(
            "--seats", 2, "--autopilot", "--games", games, "--port", port, *SHORT_GAME
        )
        host.finish()
        assert len(host.events("end")) == games
        heads += [end["head"] for end in host.events("end")]
    bot.event("end", 3)
    bot.signal(signal.SIGTERM)

    assert bot.wait() == 0
    assert [end["head"] for end in bot.events("end")] == heads and len(set(heads)) == 3
    assert all(re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d ", line) for line in bot.err)
    assert bot.err[-1].endswith("Stopped.")


def test_an_engine_plays_a_seat(nodes, tmp_path):
    engine, asked = tmp_path / "engine.py", tmp_path / "asked"
    engine.write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    move = json.loads(line)['moves'][-1]\n"
        "    with open(sys.argv[1], 'a') as file: print(json.dumps(move), file=file)\n"
        "    print(json.dumps({'move': move}), flush=True)\n"
    )
    host, address = nodes.host("--seats", 2, "--autopilot", "--board", "sprint")
    command = f'"{sys.executable}" "{engine}" "{asked}"'
    bot = nodes.bot(address, "--engine", command, "--think", 120, "--name", "Engine")
    assert bot.finish()["head"] == host.finish()["head"]

    seat = [seat["name"] for seat in bot.event("start")["seats"]].index("Engine")
    played = iter(turn["move"] for turn in bot.events("turn") if turn["seat"] == seat)
    # The first request is the trial before it takes its seat.
    _, *chosen = [json.loads(line) for line in asked.read_text().splitlines()]
    assert chosen and all(move in played for move in chosen)

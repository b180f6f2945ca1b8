"""Which game a bare `resume` takes, and how each of its waits ends."""

import os
import re
from pathlib import Path

import pytest

from speedmade_p2p.rules import load_board
from speedmade_p2p.storage import DataFolder
from tests.cli.terminal import Terminal, needs_tmux
from tests.processes import CODE, free_port
from tests.waits.altered import altered
from tests.waits.people import at_terminal, has_nothing_to_resume, pause, posix, seat_two

pytestmark = posix


def test_a_game_whose_host_never_returns_is_offered_to_be_forgotten(nodes, tmp_path):
    folder, hasty = tmp_path / "ben", altered(RETURN_SECONDS=0)
    ann, ben, _ = seat_two(nodes, folder)
    pause(ann, ben)
    game = ben.event("start")["game"][:8]
    journals = {path: path.read_bytes() for path in folder.rglob("journal")}

    script = nodes.start("resume", "--json", "--data-dir", folder, program=hasty)
    script.line(f"type `speedmade forget {game}`")
    pause(script)
    with at_terminal("resume", "--data-dir", folder, program=hasty) as person:
        person.expect("Forget this game")
        person.sendline("forget")
        person.expect(f"Game {game} is forgotten")
        assert "To go on with it" not in person.before and person.wait() == 0
    assert has_nothing_to_resume(nodes.run("resume", "--data-dir", folder))
    assert journals and all(path.read_bytes().startswith(data) for path, data in journals.items())


@pytest.mark.slow
@needs_tmux
def test_the_screen_offers_to_forget_too(nodes, tmp_path):
    ann, ben, _ = seat_two(nodes, tmp_path / "ben")
    pause(ann, ben)
    with Terminal(tmp_path, "resume") as screen:
        screen.shows("Waiting for Ben")
        screen.shows("Forget this game")
        screen.tmux("send-keys", "Down", "Enter")
        last_words = screen.shows("exit=0.")
        assert "is forgotten" in last_words and "To go on with it" not in last_words
    assert not DataFolder().games()


@pytest.mark.parametrize("way", ["resigns", pytest.param("wins", marks=pytest.mark.slow)])
def test_a_game_that_is_ours_no_more_is_skipped(nodes, tmp_path, way):
    start = ("--head-start", f"Ben={load_board('sprint').head_start_points[-1]}") if way == "wins" else ()
    ann, address = nodes.host("--seats", 3, "--bots", 1, "--name", "Ann", "--board", "sprint", *start)
    own = ("--data-dir", tmp_path / "ben")
    ben = nodes.start("join", CODE, "--json", "--name", "Ben", "--address", address, *own)
    ben.event("start")
    if way == "wins":
        ann.type(*["", "1"] * 6)
        ben.type("autopilot")
        ben.line("Your race is over")
    ben.type("quit", *["resign"] * (way == "resigns"))
    assert ben.wait() == 0 and ben.event("end")["verdict"] == "unfinished"
    assert has_nothing_to_resume(nodes.run("resume", *own))


def test_a_resignation_that_has_reached_nobody_is_told_and_handed_over(nodes, tmp_path):
    own = ("--data-dir", tmp_path / "ben")
    ann, ben, _ = seat_two(nodes, own[1])
    pause(ann)
    ben.line("Waiting for Ann")
    ben.type("quit", "resign")
    assert ben.wait() == 0
    ben = nodes.start("resume", "--json", *own)
    ben.line("Your resignation has reached nobody yet. Waiting to hand it to Ann.")
    ann = nodes.start("resume", "--json")
    assert ann.finish()["head"] == ben.finish()["head"] and ann.event("removal")["resigned"]


@pytest.mark.slow
def test_a_resumed_table_takes_a_rematch_with_its_code_and_colours(nodes, tmp_path):
    ann, address = nodes.host("--seats", 3, "--name", "Ann", "--board", "sprint")
    guests = []
    for name in "Ben", "Cat":
        own = ("--name", name, "--data-dir", tmp_path / name)
        guests.append(nodes.start("join", CODE, "--json", "--address", address, *own))
        ann.line(f". {name} (")
    colours = {seat["name"]: seat["colour"] for seat in ann.event("start")["seats"]}
    for guest in guests:
        guest.event("start")
    pause(ann, *guests)

    ben, cat = (nodes.start("resume", "--pace", 0, "--data-dir", tmp_path / name) for name in ("Ben", "Cat"))
    with at_terminal("resume") as host:
        host.expect("At any time")
        host.sendline("autopilot")
        ben.type("autopilot")
        cat.type("autopilot")
        host.expect("Play again")
        host.sendline("yes")
        host.expect(CODE)
        for name, guest in ("Cat", cat), ("Ben", ben):
            guest.line("Play again")
            guest.type("yes")
            host.expect(rf"\. {name} \(")
        host.expect("At any time")
    second, first = DataFolder().games()
    assert first.finished and {player.name: player.colour for player in second.players} == colours


@pytest.mark.slow
def test_a_guest_does_not_look_for_ever_for_a_resumed_host_that_has_gone(nodes, tmp_path):
    ann, address = nodes.host("--seats", 2, "--autopilot", "--board", "sprint")
    ben = nodes.start("join", CODE, "--address", address, "--pace", 0, "--data-dir", tmp_path / "ben")
    ben.line("press Enter to roll")
    pause(ben)
    ben = nodes.start("resume", "--data-dir", tmp_path / "ben", program=altered(GUEST_PATIENCE_SECONDS=2))
    ben.type("autopilot")
    ann.finish()
    ben.type("yes")
    assert ben.wait() == 1 and "can no longer be reached" in ben.err[-1]


def test_a_game_whose_host_died_while_the_table_was_signed_never_began(nodes, tmp_path):
    own, port = ("--data-dir", tmp_path / "ben"), free_port()
    table = ("host", "--seats", 2, "--code", CODE, "--port", port)
    ann = nodes.start(*table, program=altered(die_before_storing=True))
    ann.line(CODE)
    ben = nodes.run("bot", CODE, "--address", f"127.0.0.1:{port}", *own)
    assert ann.wait() == 9 and ben.code == 1 and "just as the game began" in ben.err[-1]
    ben = nodes.start("resume", *own)
    ben.line("or say that it never began")
    for node in nodes.start("resume"), ben:
        assert node.wait() == 1 and "never began, so there is nothing to go on with" in node.err[-1]
    assert not DataFolder().games() and not DataFolder(own[1]).games()


@pytest.mark.skipif(not os.path.exists("/proc/net/tcp"), reason="reads Linux's list of sockets")
def test_a_game_at_home_opens_no_port_even_with_a_damaged_seat(nodes, data_dir):
    game = nodes.start("play", "--json", "--name", "Ann")
    game.event("start")
    pause(game)
    next(data_dir.rglob("seat-2/journal")).write_bytes(b"")
    again = nodes.start("resume", "--json")
    again.line("is missing or damaged")
    again.event("start")
    process = Path(f"/proc/{again.process.pid}")
    own = set(re.findall(r"socket:\[(\d+)]", " ".join(map(os.readlink, (process / "fd").iterdir()))))
    tables = "".join((process / "net" / kind).read_text("ascii") for kind in ("tcp", "udp"))
    assert own and own.isdisjoint(line.split()[9] for line in tables.splitlines())


def test_quitting_before_the_draw_claims_no_order(nodes):
    port = free_port()
    ann = nodes.start("host", "--seats", 2, "--code", CODE, "--port", port)
    ann.line(CODE)
    nodes.start("bot", CODE, "--address", f"127.0.0.1:{port}", program=altered(die_before_storing=True))
    ann.line("Waiting for Bot")
    ann.type("quit")
    assert ann.wait() == 0
    assert "The game is not finished." in ann.out and not any("order" in line for line in ann.out)

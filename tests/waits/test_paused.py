"""What only real processes show of `resume`: its terminals, its sockets, and a death in mid-signing."""

import os
import re
from pathlib import Path

import pytest

from speedmade_p2p.storage import DataFolder
from tests.cli.terminal import Terminal, needs_tmux
from tests.processes import CODE, free_port
from tests.waits.altered import altered
from tests.waits.people import at_terminal, pause, posix, seat_two

pytestmark = posix


@pytest.mark.slow
@needs_tmux
def test_the_screen_offers_to_forget_a_game_that_nobody_comes_back_to(nodes, tmp_path):
    ann, ben, _ = seat_two(nodes, tmp_path / "ben")
    pause(ann, ben)
    with Terminal(tmp_path, "resume") as screen:
        screen.shows("Waiting for Ben")
        screen.shows("Forget this game")
        screen.tmux("send-keys", "Down", "Enter")
        last_words = screen.shows("exit=0.")
        assert "is forgotten" in last_words and "To go on with it" not in last_words
    assert not DataFolder().games()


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


@pytest.mark.slow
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
    # Unlike readlink, realpath does not fail for a descriptor that has just been closed.
    own = set(re.findall(r"socket:\[(\d+)]", " ".join(map(os.path.realpath, (process / "fd").iterdir()))))
    tables = "".join((process / "net" / kind).read_text("ascii") for kind in ("tcp", "udp"))
    assert own and own.isdisjoint(line.split()[9] for line in tables.splitlines())


@pytest.mark.slow
def test_quitting_before_the_draw_claims_no_order(nodes):
    port = free_port()
    ann = nodes.start("host", "--seats", 2, "--code", CODE, "--port", port)
    ann.line(CODE)
    nodes.start("bot", CODE, "--address", f"127.0.0.1:{port}", program=altered(die_before_storing=True))
    ann.line("Waiting for Bot")
    ann.type("quit")
    assert ann.wait() == 0
    assert "The game is not finished." in ann.out and not any("order" in line for line in ann.out)

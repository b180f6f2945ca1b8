"""Guests and spectators who come early or late, and tables that are asleep, paused or crowded."""

import signal

import pytest

from tests.processes import CODE, free_port
from tests.waits.altered import altered
from tests.waits.people import at_terminal, pause, posix, seat_two

pytestmark = posix


@pytest.mark.slow
def test_people_and_bots_wait_for_a_host_that_sleeps_in_the_lobby(nodes):
    ann, address = nodes.host("--seats", 4, "--autopilot", "--name", "Ann", "--board", "sprint")
    ben = nodes.start("join", CODE, "--json", "--name", "Ben", "--address", address)
    spectator, bot = nodes.start("watch", CODE, "--json", "--address", address), nodes.bot(address)
    ben.line("Waiting for 1 more player")
    spectator.line("has not begun")
    ann.signal(signal.SIGSTOP)
    for guest in ben, spectator, bot:
        guest.line("may be asleep")
    ann.signal(signal.SIGCONT)
    spectator.line("has not begun", 2)
    nodes.bot(address)
    ben.event("start")
    ben.type("autopilot")
    assert ann.finish()["head"] == ben.finish()["head"] == spectator.finish()["head"] == bot.finish()["head"]


@pytest.mark.slow
def test_a_spectator_learns_who_is_awaited_and_that_the_game_is_paused(nodes, tmp_path):
    ann, ben, address = seat_two(nodes, tmp_path / "ben")
    spectator = nodes.start("watch", CODE, "--json", "--address", address)
    spectator.event("start")
    pause(ann)
    spectator.line("Waiting for Ann (away for")
    pause(ben)
    spectator.line("the game is paused until they type `speedmade resume`")
    nodes.start("resume", "--json", "--autopilot", "--data-dir", tmp_path / "ben")
    assert nodes.start("resume", "--json", "--autopilot").finish()["head"] == spectator.finish()["head"]
    spectator.line("Everyone is here again")


@pytest.mark.slow
def test_a_person_who_comes_late_watches_and_then_plays(nodes):
    port = free_port()
    address, table = f"127.0.0.1:{port}", ("--code", CODE, "--port", port, "--board", "sprint", "--pace", 0)
    ann = nodes.start("host", "--name", "Ann", "--bots", 1, *table)
    ann.type("start")
    ann.line("press Enter to roll")
    script = nodes.run("join", CODE, "--address", address)
    assert script.code == 1 and "its game has begun" in script.err[-1]
    with at_terminal("join", CODE, "--address", address, "--name", "Ben") as ben:
        ben.expect("Watch it, and play the next one")
        ben.sendline("")
        ann.line("Ben has come, and waits for the next game")
        ben.expect("It is Ann's turn")
        ann.type("autopilot")
        ben.expect("Places: ")
        ann.type("yes")
        ann.line(". Ben (")
        ann.type("start")
        ben.expect(r"The lot gave this order: [^\r]*Ben \(")


def test_a_spectator_too_many_is_told_the_true_cause_and_gets_the_next_place(nodes):
    one = altered(MAX_SPECTATORS=1)
    ann, address = nodes.host("--seats", 2, "--bots", 1, program=one)
    first = nodes.start("watch", CODE, "--json", "--address", address)
    first.event("start")
    second = nodes.start("watch", CODE, "--json", "--address", address, program=one)
    second.line("has 1 spectators, which is all that it takes")
    first.kill()
    assert second.event("start") == ann.event("start")
    assert not any("wrong codes" in line for line in second.err)


@pytest.mark.parametrize("command", ["join", "watch"])
@pytest.mark.namespace
def test_quit_ends_the_search_for_a_table(lan, command):
    # On loopback it would find the table of a test that runs beside this one.
    person = lan.computer("Ben").start(command, CODE)
    person.type("quit")
    assert person.wait() == 0


def test_quit_ends_watching(nodes):
    _, address = nodes.host("--seats", 2, "--bots", 1, "--name", "Ann")
    spectator = nodes.start("watch", CODE, "--address", address)
    spectator.line("It is Ann's turn")
    spectator.type("quit")
    assert spectator.wait() == 0

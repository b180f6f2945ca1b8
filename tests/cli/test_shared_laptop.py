"""Ann and Ben share a laptop, and play with a second one through a pause and a rematch."""

import itertools
import re

import pytest

from tests.cli.terminal import Terminal, needs_tmux
from tests.processes import CODE, audited, free_port

HOST = "--players", "Ann,Ben", "--seats", "3", "--board", "sprint", "--code", CODE, "--pace", "0"
HOST += "--head-start", "Ann=14", "--head-start", "Ben=14"


def second_laptop(nodes, folder, port):
    """Cem lets the autopilot play, and takes the rematch."""
    address = f"127.0.0.1:{port}"
    cem = nodes.start("join", CODE, "--address", address, "--name", "Cem", "--pace", 0, "--data-dir", folder)
    cem.type("autopilot", "yes", "autopilot", "no")
    return cem


def assert_two_fair_games(cem):
    assert cem.wait() == 0
    reports = audited(
        *(line.removeprefix("The log is ") for line in cem.out if line.startswith("The log is "))
    )
    assert [report["verdict"] for report in reports] == ["finished"] * 2
    assert {seat["name"] for report in reports for seat in report["seats"]} == {"Ann", "Ben", "Cem"}


def answer_until(laptop, last, start=0):
    """Take the first choice of every turn, until a line matches `last`. Return who rolled."""
    rolled = set()
    for index in itertools.count(start):
        (line,) = laptop.until(lambda index=index: laptop.out[index : index + 1])
        if re.match(last, line):
            return rolled, index + 1
        if roller := re.match(r"(\w+), press Enter to roll", line):
            rolled.add(roller[1])
        if roller or line.startswith("Your move"):
            laptop.type("1")
    raise AssertionError


@pytest.mark.slow
def test_in_the_plain_view(nodes, tmp_path):
    laptop = nodes.start("host", *HOST, "--port", port := free_port())
    cem = second_laptop(nodes, tmp_path / "cem", port)
    answer_until(laptop, "Ben, you rolled")
    laptop.type("quit", "pause")
    assert laptop.wait() == 0 and "speedmade resume" in laptop.out[-1]

    # A resumed table offers a rematch only to someone who is sure to see the question.
    laptop = nodes.start("resume", "--phones")
    rolled, seen = answer_until(laptop, "Play again")
    assert rolled == {"Ann", "Ben"}
    laptop.type("yes")
    _rolled, seen = answer_until(laptop, "Ben, press Enter to roll", seen)
    laptop.type("autopilot ben")
    assert answer_until(laptop, "Play again", seen)[0] == {"Ann"}
    laptop.line("Wins after 2 games")
    laptop.type("no")
    assert laptop.wait() == 0
    assert_two_fair_games(cem)


def press_until(terminal, last):
    """Play every turn by keys, until the screen shows `last`. Return who was called on."""
    called, keys = set(), itertools.cycle(["Space", "Enter"])

    def step():
        screen = terminal.screen()
        if last in screen:
            return True
        if turn := re.match(r" (Ann|Ben), ", screen):
            called.add(turn[1])
            terminal.tmux("send-keys", next(keys))
        return False

    terminal.until(step)
    return called


@needs_tmux
@pytest.mark.slow
def test_on_the_screen(nodes, tmp_path):
    with Terminal(tmp_path, "host", *HOST, "--port", str(port := free_port()), "--no-animation") as laptop:
        laptop.shows("Waiting for 1 more player.")
        cem = second_laptop(nodes, tmp_path / "cem", port)
        press_until(laptop, "Ben, it is your turn!")
        laptop.tmux("send-keys", "q")
        laptop.shows("Leave the game?")
        laptop.tmux("send-keys", "Down", "Enter")
        assert "speedmade resume" in laptop.shows("exit=0.")

    with Terminal(tmp_path, "resume", "--no-animation") as laptop:
        assert press_until(laptop, "Press r to play again!") == {"Ann", "Ben"}
        laptop.tmux("send-keys", "r")
        laptop.shows("Autopilot for one")
        laptop.tmux("send-keys", "z")
        first = re.search(r"The autopilot plays for (\w+)", laptop.shows("The autopilot plays for"))[1]
        laptop.tmux("send-keys", "Down", "Down", "Enter")
        laptop.shows(f"The autopilot plays for {first}.")
        assert press_until(laptop, "Wins after 2 games") == {"Ann", "Ben"} - {first}
        laptop.tmux("send-keys", "q")
        assert laptop.shows("exit=0.").count("Places: ") == 2
    assert_two_fair_games(cem)

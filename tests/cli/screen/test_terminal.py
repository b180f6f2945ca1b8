"""The command in a real terminal, which it must leave as it found it."""

import os
import signal

import psutil
import pytest

from tests.cli.script import SHORT_GAME
from tests.cli.terminal import Terminal, needs_tmux
from tests.processes import PATIENCE_SECONDS, audited

pytestmark = needs_tmux


def test_a_game_in_tmux_ends_with_the_result_in_a_restored_terminal(tmp_path):
    with Terminal(tmp_path, "play", "--bots", "1", "--pace", "0", "--no-animation", *SHORT_GAME) as terminal:
        terminal.shows("Press Space to roll")
        assert terminal.modes().startswith("screen=1 cursor=0 mouse=1")
        terminal.tmux("send-keys", "Space")
        terminal.shows("you rolled a")
        terminal.tmux("send-keys", "a")
        terminal.shows("checks out")
        terminal.tmux("send-keys", "q")
        screen = terminal.shows("exit=0.")
        assert terminal.is_restored()
    assert "Places: 1. " in screen
    log = screen.partition("The log is ")[2].splitlines()[0].strip()
    assert audited(log)[0]["verdict"] == "finished"


def test_sigterm_pauses_the_game_and_restores_the_terminal(tmp_path):
    with Terminal(tmp_path, "play", "--pace", "0") as terminal:
        terminal.shows("Press Space to roll")
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
        assert "speedmade resume" in terminal.shows("exit=143.")
        assert terminal.is_restored()


@pytest.mark.parametrize(
    ("view", "ready"),
    [([], "Press Space to roll"), (["--plain", "--autopilot", "--pace", "3600"], "The game begins")],
)
def test_closing_the_terminal_pauses_a_node_that_ignores_sighup(tmp_path, nodes, view, ready):
    with Terminal(tmp_path, "play", "--players", "Ann,Ben", *view, before="trap '' HUP; ") as terminal:
        terminal.shows(ready)
        process = psutil.Process(int((tmp_path / "pid").read_text()))
    try:
        process.wait(PATIENCE_SECONDS)
    finally:
        if process.is_running():
            process.kill()
    nodes.start("resume", "--autopilot", "--json").event("start")

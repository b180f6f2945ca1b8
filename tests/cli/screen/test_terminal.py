"""The command in a real terminal, which it must leave as it found it."""

import os
import shlex
import shutil
import signal
import subprocess
import time

import pytest

from tests.processes import PATIENCE_SECONDS, SPEEDMADE, audited

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")

MODES = "screen=#{alternate_on} cursor=#{cursor_flag} mouse=#{mouse_any_flag} wrap=#{wrap_flag}"
RESTORED = "screen=0 cursor=1 mouse=0 wrap=1"


class Terminal:
    """A tmux server of its own, with one window that runs `speedmade` between two `stty -g`."""

    def __init__(self, folder, *args):
        self.folder, self._socket = folder, f"speedmade-test-{os.getpid()}"
        command = shlex.join(["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *SPEEDMADE, *args])
        script = f"stty -g >before; {command}; code=$?; stty -g >after; echo exit=$code.; read line"
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", str(folder), "sh", "-c", script)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.tmux("kill-server")

    def tmux(self, *args):
        command = ["tmux", "-u", "-f", os.devnull, "-L", self._socket, *args]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def shows(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := self.tmux("capture-pane", "-p", "-J")):
            assert time.monotonic() < deadline and "exit=" not in screen, screen
            time.sleep(0.1)
        return screen

    def modes(self):
        return self.tmux("display-message", "-p", MODES).strip()

    def is_restored(self):
        before, after = ((self.folder / name).read_text() for name in ("before", "after"))
        return self.modes() == RESTORED and before == after


def test_a_game_in_tmux_ends_with_the_result_in_a_restored_terminal(tmp_path):
    with Terminal(tmp_path, "play", "--name", "Ann", "--board", "sprint", "--pace", "0") as terminal:
        terminal.shows("Press Space to roll")
        assert terminal.modes().startswith("screen=1 cursor=0 mouse=1")
        terminal.tmux("send-keys", "Space")
        terminal.shows("you rolled a")
        terminal.tmux("send-keys", "a")
        terminal.shows("Fair game")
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

"""The command in a real terminal of 80 by 24."""

import contextlib
import os
import shlex
import shutil
import subprocess
import time
import uuid

import pytest

from tests.processes import PATIENCE_SECONDS, SPEEDMADE

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")

MODES = "screen=#{alternate_on} cursor=#{cursor_flag} mouse=#{mouse_any_flag} wrap=#{wrap_flag}"
RESTORED = "screen=0 cursor=1 mouse=0 wrap=1"


class Terminal:
    """A tmux server of its own, with one window that runs `speedmade` between two `stty -g`."""

    def __init__(self, folder, *args, before=""):
        self.folder, self._socket = folder, f"speedmade-test-{uuid.uuid4().hex}"
        command = shlex.join(["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *SPEEDMADE, *args])
        script = f"{before}stty -g >before; {command}; code=$?; stty -g >after; echo exit=$code.; read line"
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", str(folder), "sh", "-c", script)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.tmux("kill-server")

    def tmux(self, *args):
        command = ["tmux", "-u", "-f", os.devnull, "-L", self._socket, *args]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def shows(self, text):
        return self.until(lambda: text in (screen := self.screen()) and screen)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            screen = self.screen()
            assert time.monotonic() < deadline and ("exit=" not in screen or condition()), screen
            time.sleep(0.1)
        return result

    def modes(self):
        return self.tmux("display-message", "-p", MODES).strip()

    def is_restored(self):
        before, after = ((self.folder / name).read_text() for name in ("before", "after"))
        return self.modes() == RESTORED and before == after

"""`speedmade --help` beside importing click, and `play` up to its board beside importing Textual."""

import shutil
import sys
import sysconfig
import tempfile
import time

import pexpect

from tests.benchmarks.beside import beside, command_seconds
from tests.processes import PATIENCE_SECONDS

SPEEDMADE = shutil.which("speedmade", path=sysconfig.get_path("scripts"))


def _importing(module):
    return lambda: command_seconds(sys.executable, "-c", f"import {module}")


def _board_seconds():
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        arguments = ["TERM=xterm-256color", SPEEDMADE, "play", "--lang", "en", "--data-dir", folder]
        with pexpect.spawn("env", arguments, timeout=PATIENCE_SECONDS) as screen:
            screen.expect_exact("Autopilot")
            return time.perf_counter() - began


def main():
    helping = beside(lambda: command_seconds(SPEEDMADE, "--help"), _importing("click"), rounds=21)
    helping.show("speedmade --help", "import click", "<= 1.2")
    playing = beside(_board_seconds, _importing("textual.app"))
    playing.show("From play to a board that takes keys", "import Textual", "<= 2.3")

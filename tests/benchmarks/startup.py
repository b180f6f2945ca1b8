"""`speedmade --help` beside the import of click alone."""

import shutil
import statistics
import subprocess
import sys
import sysconfig
import time


def help_and_click_seconds(rounds=30):
    """Medians of wall time. The two take turns, so that other load hits both alike."""
    speedmade = shutil.which("speedmade", path=sysconfig.get_path("scripts"))
    commands = [speedmade, "--help"], [sys.executable, "-c", "import click"]
    trials = [[_seconds(command) for command in commands] for _ in range(rounds)]
    return tuple(map(statistics.median, zip(*trials, strict=True)))


def _seconds(command):
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began

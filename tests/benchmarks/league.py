"""A round robin of twenty built-in bots: its speed beside the first release's league, and its memory."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.beside import beside
from tests.released.release import released_environment

TABLES = 190
PEAK_MEMORY = """
import resource, sys
from speedmade_p2p.league import play_league
play_league(["random"] * 20, int(sys.argv[1]), seats=2, seed=1, board="sprint", jobs=int(sys.argv[2]))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def seconds_for_1000_rolls(*arguments, env=()):
    """By the league's own clock, on one core."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "speedmade_cli",
        "league",
        *arguments,
        "--jobs=1",
        "--seed=1",
        "--json",
    ]
    report = json.loads(subprocess.run(command, env=os.environ | dict(env), capture_output=True).stdout)
    return 1000 * report["seconds"] / report["rolls"]


def peak_memory(games, jobs):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games), str(jobs)]))


def main(rounds=5):
    with tempfile.TemporaryDirectory() as folder:
        released = released_environment(Path(folder))
        for level, games in ("normal", 15), ("random", 100):
            ours = [level] * 20 + ["--seats=2", f"--games={games}"]
            theirs = [level] * 2 + [f"--games={games * TABLES}"]
            beside(
                lambda ours=ours: seconds_for_1000_rolls(*ours),
                lambda theirs=theirs: seconds_for_1000_rolls(*theirs, env=released),
                rounds,
            ).show(f"1,000 rolls among twenty {level} bots", "two, in 1.0", "<= 1.11")
    for jobs in 1, 2:
        few, many = (peak_memory(games, jobs) for games in (100, 1000))
        figure = f"Peak memory of {1000 * TABLES:,} games, {jobs} at once"
        print(f"{figure:44} {f'beside {100 * TABLES:,} games':>41} {many / few:>7.2f}x   target <= 1.05")

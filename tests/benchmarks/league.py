"""A round robin of twenty built-in bots: its speed beside a league of two, and its memory."""

import json
import subprocess
import sys

from tests.benchmarks.beside import beside

TABLES = 190
PEAK_MEMORY = """
import resource, sys
from speedmade_p2p.league import play_league
play_league(["random"] * 20, int(sys.argv[1]), seats=2, seed=1, board="sprint", jobs=int(sys.argv[2]))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def seconds_for_1000_rolls(*arguments):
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
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    return 1000 * report["seconds"] / report["rolls"]


def peak_memory(games, jobs):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games), str(jobs)]))


def main(rounds=5):
    for level, games in ("normal", 15), ("random", 100):
        twenty = [level] * 20 + ["--seats=2", f"--games={games}"]
        two = [level] * 2 + [f"--games={games * TABLES}"]
        beside(
            lambda twenty=twenty: seconds_for_1000_rolls(*twenty),
            lambda two=two: seconds_for_1000_rolls(*two),
            rounds,
        ).show(f"1,000 rolls among twenty {level} bots", "among two", "<= 1.11")
    for jobs in 1, 2:
        few, many = (peak_memory(games, jobs) for games in (100, 1000))
        figure = f"Peak memory of {1000 * TABLES:,} games, {jobs} at once"
        print(f"{figure:44} {f'beside {100 * TABLES:,} games':>41} {many / few:>7.2f}x   target <= 1.05")

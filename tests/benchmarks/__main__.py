"""Every speed figure beside its floor or peer, in one run: `python -m tests.benchmarks [NAME...]`.

The figures are reported, never asserted. Run it on an otherwise idle machine.
"""

import os
import platform
import statistics
import sys

from tests.benchmarks import (
    audit,
    keys,
    league,
    long_game,
    phones,
    playouts,
    rolls,
    seating,
    startup,
    stored,
    waiting,
)
from tests.benchmarks.beside import beside
from tests.network.lan import Unavailable


def row(figure, measured, floor, ratio, target):
    print(f"{figure:44} {measured:>14} {floor:>26} {ratio:>7.2f}x   target {target}", flush=True)


def ms(seconds):
    return f"{seconds * 1000:.2f} ms"


def roll():
    games = []

    def median_of_a_game():
        games.append(rolls.play(1))
        return games[-1].median

    figure = "A roll among four processes, median"
    beside(median_of_a_game, rolls.signature_floor_seconds).show(figure, "signatures", "<= 2.5")
    played = games[-1]
    print(f"  for each roll {played.wire_bytes:.0f} bytes on the wire, {played.log_bytes:.0f} in the log")
    print(f"  one durable write takes {ms(rolls.sync_seconds())}")


def playout():
    rates = playouts.measure()
    row("Random playouts, rolls/s", f"{rates.ours:,.0f}", f"maedn {rates.maedn:,.0f}", rates.ratio, ">= 0.75")
    print(f"  maedn from a loop unrolled by hand: {rates.maedn_unrolled:,.0f}")


def seated():
    try:
        seconds = seating.seating_seconds()
    except Unavailable as reason:
        print(f"Seating was not measured: {reason}")
    else:
        print(
            f"Seated by the code alone: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
        )


FIGURES = {
    "roll": roll,
    "audit": audit.main,
    "stored": stored.main,
    "playouts": playout,
    "league": league.main,
    "help": startup.main,
    "long": long_game.main,
    "seating": seated,
    "keys": keys.main,
    "phones": phones.main,
    "waiting": waiting.main,
}

if __name__ == "__main__":
    names = sys.argv[1:] or FIGURES
    if unknown := set(names) - FIGURES.keys():
        sys.exit(f"There is no figure {', '.join(sorted(unknown))}. Choose from {', '.join(FIGURES)}.")
    # An installed program has its bytecode.
    os.environ |= {"SPEEDMADE_BIND": "127.0.0.1", "PYTHONDONTWRITEBYTECODE": ""}
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in names:
        FIGURES[name]()

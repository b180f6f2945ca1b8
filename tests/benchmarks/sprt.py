"""The error rates and lengths of `--sprt 50,51`: `python -m tests.benchmarks.sprt [GAMES [TESTS]]`.

Each match is played once on `garden`, for a pool of real samples. Tests then draw from that pool, with
weights that tilt its mean to exactly 50% or 51%, and are stopped by the league's own rule. All is seeded.
"""

import json
import math
import sys
import tempfile
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean, pvariance

from speedmade_p2p.league import play_league
from speedmade_p2p.league.sprt import Samples
from tests.p2p.engines import EXAMPLE, engine_command

BOUNDS = (50, 51)


def tilted(pool, mean):
    """The weights, nearest to equal ones, that give the pool this mean. They keep its shape."""
    low, high = -200, 200
    for _ in range(50):
        tilt = (low + high) / 2
        weights = [math.exp(tilt * (sample - mean)) for sample in pool]
        low, high = (tilt, high) if fmean(pool, weights) < mean else (low, tilt)
    return weights


def simulate(pool, bounds, true_per_cent, tests):
    """How often each decision fell, and the mean number of games."""
    rng, decisions, games = Random(true_per_cent), Counter(), 0
    weights = list(accumulate(tilted(pool, true_per_cent / 100)))
    for _ in range(tests):
        samples, decision = Samples(), None
        while not decision:
            samples.add(*rng.choices(pool, cum_weights=weights))
            decision = samples.decision(bounds)
        decisions[decision] += 1
        games += 2 * samples.count
    return decisions, games / tests


def pools(bots, games, paired):
    """The samples of a real league, without the luck and with it."""
    with tempfile.TemporaryDirectory() as folder:
        # Bounds this close are never settled, so all the games are played.
        play_league(bots, games, seed=1, paired=paired, sprt=(50, 50 + 1e-9), record=folder)
        ends = [json.loads(path.read_bytes().splitlines()[-1]) for path in sorted(Path(folder).iterdir())]
    wins = [end["places"][0] == number % 2 for number, end in enumerate(ends)]
    adjusted = [win - end["league"]["luck"] for win, end in zip(wins, ends, strict=True)]
    return [[fmean(scores[at : at + 2]) for at in range(0, games, 2)] for scores in (adjusted, wins)]


def show(title, pool, tests):
    (low, low_games), (high, high_games) = (simulate(pool, BOUNDS, true, tests) for true in BOUNDS)
    print(
        f"{title}: variance / {0.125 / pvariance(pool):.1f}; at 50% {low['high'] / tests:.1%} wrong in "
        f"{low_games:,.0f} games; at 51% {high['low'] / tests:.1%} wrong in {high_games:,.0f} games",
        flush=True,
    )


def main(games=2000, tests=4000):
    with tempfile.TemporaryDirectory() as folder:
        engines = {}
        for name, source in ("old", EXAMPLE), ("new", EXAMPLE.replace("2 * evicted", "3 * evicted")):
            Path(folder, name).mkdir()
            engines[name] = "exec:" + engine_command(Path(folder, name), source)
        for title, bots, paired in [
            ("the manual's engine and a change to it, paired", engines, True),
            ("the same, not paired", engines, False),
            ("normal and normal, not paired", ["normal"] * 2, False),
            ("random and random, not paired", ["random"] * 2, False),
        ]:
            adjusted, counted = pools(bots, games, paired)
            print(f"{title}: {fmean(counted):.1%} counted, {fmean(adjusted):.1%} without the luck")
            show(title, adjusted, tests)
        show("the same, counting wins", counted, tests // 4)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Is my change better: paired dice, the estimate without luck, and the sequential test."""

import json
from dataclasses import replace
from random import Random
from statistics import fmean, stdev

import pytest

from speedmade_p2p.bots import make_bot
from speedmade_p2p.league import play_league
from speedmade_p2p.league.engines import FORFEIT
from speedmade_p2p.league.games import play_out
from speedmade_p2p.league.luck import first_seat_luck
from speedmade_p2p.league.sprt import Samples
from speedmade_p2p.rules import DICE, Position
from tests.benchmarks.sprt import simulate
from tests.p2p.engines import answering, engine_command


class Sulky:
    """As far from the valuation as can be: it plays the rearmost cone, and forfeits at some ones."""

    def choose(self, position, die):
        return FORFEIT if die == 1 and 4 in position.cones[position.seat] else position.moves(die)[0]


def test_two_copies_of_one_engine_draw_exactly(tmp_path):
    engine = "exec:" + engine_command(tmp_path, answering())
    standings = play_league([engine, engine], 7, board="sprint", paired=True, think_seconds=99)
    assert [(score.wins, score.rating) for score in standings.bots] == [(4, 1500)] * 2
    assert standings.estimate.rate == 0.5


def test_in_a_set_each_seat_keeps_its_own_dice(tmp_path):
    play_league(["normal", "random", "easy"], 6, board="sprint", paired=True, seed=1, record=tmp_path)
    games = [
        list(map(json.loads, path.read_bytes().splitlines()))[1:-1] for path in sorted(tmp_path.iterdir())
    ]
    dice = [[[t["die"] for t in turns if t["seat"] == seat][:12] for seat in range(3)] for turns in games]
    assert dice == [dice[0]] * 3 + [dice[3]] * 3
    assert len({tuple(stream) for stream in dice[0] + dice[3]}) == 6


def test_the_luck_of_a_roll_averages_to_zero_whatever_is_played():
    position = Position("sprint", [(17, 8, 4), (18, 9, "home")], seat=1)
    for pick in 0, -1, None:
        moves = [FORFEIT if pick is None else position.moves(die)[pick] for die in DICE]
        afters = [
            position.remove([1]) if pick is None else position.play(*roll)
            for roll in zip(DICE, moves, strict=True)
        ]
        lucks = [
            first_seat_luck(position, [turn], [None, None]) for turn in zip(DICE, moves, afters, strict=True)
        ]
        assert sum(lucks) == pytest.approx(0, abs=1e-5)
        assert lucks[5] < -0.02  # A six for the second seat.


@pytest.mark.slow
@pytest.mark.parametrize("twin", [None, "normal"])
def test_the_luck_of_whole_games_averages_to_zero_against_an_odd_engine(twin):
    start, lucks = Position.start("sprint", 2), []
    for seed in range(120):
        turns = play_out(start, [Sulky(), make_bot("normal", seed)], Random(f"dice {seed}"))
        lucks.append(first_seat_luck(start, turns, [None, twin and make_bot(twin, f"twin {seed}")]))
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5


@pytest.mark.slow
def test_the_estimate_agrees_with_counting_and_is_much_sharper():
    standings = play_league(["normal", "easy"], 120, board="sprint", seed=1, sprt=(1, 1.001))
    assert (standings.decision, standings.games) == (None, 120)
    counted, estimate = standings.bots[0], standings.estimate
    assert counted.low < estimate.rate < counted.high
    assert estimate.high - estimate.low < (counted.high - counted.low) / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "decision"), [(["normal", "random"], "high"), (["random", "normal"], "low")]
)
def test_a_test_stops_at_the_same_game_whatever_the_jobs(bots, decision):
    here = play_league(bots, None, board="sprint", seed=1, sprt="50,55")
    assert (here.decision, here.planned) == (decision, None)
    if decision == "high":
        assert (
            replace(
                play_league(bots, None, board="sprint", seed=1, sprt="50,55", jobs=2), seconds=here.seconds
            )
            == here
        )


def test_equal_engines_midway_between_the_bounds_come_to_an_end():
    assert play_league(["easy", "easy"], None, board="sprint", paired=True, sprt=(30, 70)).decision == "low"


def test_a_paired_test_keeps_below_its_limit():
    assert play_league(["easy", "easy"], 5, board="sprint", paired=True, sprt=(50, 51)).games == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "pool",
    [[0.5 + 0.2 * step / 50 for step in range(-50, 51)], [0.5] * 90 + [1.0] * 10],
    ids=["even", "engines that seldom differ"],
)
def test_both_errors_are_at_most_about_five_per_cent(pool):
    (low, _), (high, _) = (simulate(pool, (50.2, 52), true, 600) for true in (50.2, 52))
    assert 0.01 < max(low["high"], high["low"]) / 600 < 0.06


def test_no_samples_give_no_estimate():
    assert Samples().estimate() is None

import gc
import math
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedmade_p2p.bots import LEVELS, hint, make_bot, train
from speedmade_p2p.bots.expert import evaluator_for
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import play_league
from speedmade_p2p.rules import DICE, HOME, PARKED, Board, IllegalMove, Position, load_board
from tests.benchmarks.baseline import turns_left_on
from tests.p2p.rules.boards import LARGEST, boards_with_rules
from tests.p2p.simulated import simulated

GARDEN, SPRINT = load_board("garden"), load_board("sprint")
AT_HOME = (HOME,) * 3


def on_garden(*cones):
    return Position(GARDEN, cones)


def test_an_unknown_level_is_refused_with_the_known_ones():
    with pytest.raises(SpeedmadeError, match="random, easy, normal, expert"):
        make_bot("wizard")


def test_numpy_is_loaded_only_by_the_experts_first_choice():
    script = (
        "import sys, speedmade_p2p.analysis\n"
        "from speedmade_p2p.bots import make_bot\n"
        "from speedmade_p2p.rules import Position, load_board\n"
        "position, bot = Position(load_board('sprint'), [[1, 9, 17]] * 2), make_bot('expert')\n"
        "make_bot('normal').choose(position, 2); print('numpy' in sys.modules)\n"
        "bot.choose(position, 2); print('numpy' in sys.modules)\n"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]


def test_a_seed_decides_every_move():
    assert simulated(LEVELS, SPRINT, 4) == simulated(LEVELS, SPRINT, 4)
    position = on_garden((1, 10, 20), AT_HOME)
    assert {make_bot("random", seed).choose(position, 1) for seed in range(30)} == set(position.moves(1))


@pytest.mark.slow
@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    if stronger == "expert":
        # Its games are dear, and with the luck taken out far fewer settle the matter.
        assert play_league([stronger, weaker], 24, seed=1, paired=True).estimate.low > 0.5
    else:
        assert play_league([stronger, weaker], 300, seed=1).bots[0].low > 0.5


@settings(max_examples=3)
@given(boards_with_rules(longest=30), st.integers(2, 6))
def test_all_levels_play_any_board_and_the_hint_is_the_experts_move(board, seats):
    _, *moves = simulated((LEVELS * 2)[-seats:], board, 0)
    assert moves[-1].after.over
    for moved in moves[::-7]:
        advice = hint(moved.before, moved.die)
        assert advice.move == make_bot("expert").choose(moved.before, moved.die)
        assert str(advice.reason).endswith(".")


def test_values_are_finite_however_far_apart_the_seats_are():
    for cones in [AT_HOME, (199, 198, PARKED)], [(199, 198, PARKED), AT_HOME]:
        for values in evaluator_for(LARGEST).move_values(Position(LARGEST, cones), DICE):
            assert all(map(math.isfinite, values.values()))


@pytest.mark.slow
def test_the_expert_keeps_its_head_on_the_longest_and_densest_board():
    assert play_league(["expert", "normal"], 4, board=LARGEST, seed=1).bots[0].wins == 4


def test_seats_that_left_or_finished_change_no_value():
    ours, theirs = (28, 20, 7), (26, 12, 3)
    (plain,) = evaluator_for(GARDEN).move_values(on_garden(ours, theirs), [2])
    crowded = Position(GARDEN, [theirs, (), ours, (PARKED,) * 3], seat=2)
    assert evaluator_for(GARDEN).move_values(crowded, [2]) == [pytest.approx(plain, abs=1e-4)]


def test_without_obstacles_a_lead_is_exactly_that_of_the_one_player_race():
    board = Board("open", 30, (7, 11))
    position, turns_left = Position(board, [(9, 4, HOME), (12, 3, 3)]), turns_left_on(board)
    (values,) = evaluator_for(board).move_values(position, [1])
    for move, lead in values.items():
        ours, theirs = position.play(1, move).cones
        assert lead == pytest.approx(turns_left(theirs) - turns_left(ours) - 0.5, abs=1e-4)


def test_a_rival_that_can_no_longer_cross_an_obstacle_delays_nobody():
    outlook = evaluator_for(GARDEN).outlook([on_garden((38, 9, HOME), (47, 44, PARKED))])
    assert outlook.delays.tolist() == [[0, 0]]


def test_threads_that_ask_together_solve_a_board_once():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(evaluator_for, [Board("shared", 60)] * 4))) == 1


def test_a_boards_tables_go_with_it():
    board = Board("brief", 20)
    tables = weakref.ref(evaluator_for(board))
    assert tables() is evaluator_for(board)
    del board
    gc.collect()
    assert tables() is None


def test_easy_never_wastes_spare_pips_that_a_cone_can_use():
    position = on_garden((46, 30, 10), AT_HOME)
    chosen = {make_bot("easy", seed).choose(position, 5) for seed in range(100)}
    assert chosen == set(position.moves(5)) - {(46,)}


@pytest.mark.parametrize(
    ("cones", "moves"),
    [
        ([(26, 11, 2), AT_HOME], {(11,)}),
        ([(41, 26, 2), (43, HOME, HOME)], {(41,)}),
        ([(47, 41, PARKED), AT_HOME], {(41,), (47, 41)}),
    ],
    ids=["a booster", "an eviction", "spare pips"],
)
def test_normal_counts_pips(cones, moves):
    assert {make_bot("normal", seed).choose(on_garden(*cones), 3) for seed in range(20)} == moves


@pytest.mark.parametrize(
    ("cones", "die", "move", "reason"),
    [
        ([AT_HOME, AT_HOME], 3, (HOME,), "only move"),
        ([(47, 47, PARKED), AT_HOME], 2, (47, 47), "last cone"),
        ([(11, 2, 26), AT_HOME], 3, (11,), "booster"),
        ([(44, 44, 39), (47, PARKED, PARKED)], 1, (39,), "booster"),
        ([(41, 2, 24), (43, 43, 44)], 3, (41,), "sends a rival back"),
        ([(43, 33, 33), (42, 41, 40)], 1, (43,), "off an obstacle"),
        ([(41, 41, 24), (42, 40, 39)], 2, (24,), "does not stop on an obstacle"),
    ],
)
def test_a_hint_gives_the_reason_that_decides(cones, die, move, reason):
    advice = hint(on_garden(*cones), die)
    assert advice.move == move
    assert reason in str(advice.reason)


def test_a_board_with_no_booster_or_obstacle_gets_no_reason_that_names_one():
    board = Board("open", 20)
    _, *moves = simulated(["random"] * 2, board, 0)
    reasons = {str(hint(moved.before, die).reason) for moved in moves for die in DICE}
    assert not [reason for reason in reasons if "booster" in reason or "rival" in reason]


def test_there_is_no_hint_after_the_game():
    with pytest.raises(IllegalMove):
        hint(on_garden((PARKED,) * 3, AT_HOME), 1)


@pytest.mark.slow
def test_training_runs_and_learns(monkeypatch):
    monkeypatch.setattr(train, "SEAT_PIPS_PER_BATCH", 100)
    monkeypatch.setattr(train, "invented_board", lambda rng: SPRINT)
    (network, _), *_ = train.train(rounds=1, seed=1)
    start = Position.start(GARDEN, 2)
    assert (train.Evaluator(GARDEN, network).outlook([start]).delays > 0.5).all()


def test_every_invented_board_is_legal():
    rng = Random(1)
    assert all(train.invented_board(rng).bays for _ in range(500))


def test_a_hint_follows_the_house_rules_of_its_board():
    cones = [(14, 10, HOME), (12, HOME, HOME)]
    standard, ruled = (Position(board, cones) for board in (GARDEN, GARDEN.with_rules("stop-short")))
    assert hint(standard, 5).move != (10,)
    assert hint(ruled, 5).move == (10,)
    assert evaluator_for(ruled.board) is not evaluator_for(GARDEN)

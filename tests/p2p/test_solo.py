from functools import cache, partial
from itertools import combinations_with_replacement
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings

from speedmade_p2p.bots.solo import Solo
from speedmade_p2p.rules import DICE, HOME, HOUSE_RULES, PARKED, Position, load_board
from tests.benchmarks.baseline import turns_left
from tests.p2p.rules.boards import LARGEST, boards_with_rules

AT_HOME = (HOME,) * 3


def possible(cones):
    return not (HOME in cones and PARKED in cones)


def assert_solved(solo, board, positions):
    """Each value follows from the later ones by the moves of the real rules engine."""
    left = cache(partial(turns_left, solo))
    for cones in positions:
        if possible(cones) and set(cones) != {PARKED}:
            position = Position(board, [cones, AT_HOME])
            rolls = ([position.play(die, move) for move in position.moves(die)] for die in DICE)
            best = [min(left(after.cones[0]) + (after.seat != 0) for after in roll) for roll in rolls]
            assert abs(left(cones) - fmean(best)) < 1e-4, cones


def test_garden_has_its_known_size_and_length():
    solo = Solo(load_board("garden"))
    assert sum(map(possible, combinations_with_replacement(solo.places, 3))) == 26_182
    assert turns_left(solo, AT_HOME) == pytest.approx(25.2968, abs=5e-5)


def test_the_last_turns_can_be_worked_out_by_hand():
    solo = Solo(load_board("garden"))
    assert turns_left(solo, (PARKED,) * 3) == turns_left(solo, ()) == 0
    assert turns_left(solo, (47, PARKED, PARKED)) == 1
    assert turns_left(solo, (47, 47, PARKED)) == pytest.approx(1 + 1 / 6)


@pytest.mark.parametrize("rules", [(), pytest.param(HOUSE_RULES, marks=pytest.mark.slow)])
def test_every_position_of_sprint_agrees_with_the_engine(rules):
    board = load_board("sprint").with_rules(rules)
    solo = Solo(board)
    assert_solved(solo, board, combinations_with_replacement(solo.places, 3))


def sampled(solo):
    """Cones anywhere, and cones close enough to block each other and to pass on spare pips."""
    rng = Random(1)
    for places in solo.places, solo.places[:10], solo.places[-10:]:
        yield from (tuple(rng.choices(places, k=3)) for _ in range(50))


@pytest.mark.slow
@settings(max_examples=10)
@given(boards_with_rules(longest=100))
def test_any_board_agrees_with_the_engine(board):
    solo = Solo(board)
    assert_solved(solo, board, sampled(solo))


@pytest.mark.slow
def test_the_largest_board_agrees_with_the_engine():
    solo = Solo(LARGEST)
    assert_solved(solo, LARGEST, sampled(solo))

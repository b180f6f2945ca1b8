"""House rules and head starts. The cases were computed by a separate implementation of the rules."""

import pickle
from collections import Counter

import pytest

from speedmade_p2p.rules import HOME, PARKED, Bay, Board, BoardError, IllegalMove, Position, load_board

GARDEN = load_board("garden")
AT_HOME = (HOME,) * 3
BAY = "bay:brown"

# For each legal move: the roller's cones after it, and whether it earns a roll.
CASES = [
    ("stop-short", (14, 10, HOME), 5, {
        (14,): ((19, 10, HOME), False), (HOME,): ((14, 10, 5), False), (10,): ((14, 14, HOME), True),
    }),
    ("stop-short", (46, 45, 2), 5, {
        (46,): ((PARKED, 45, 2), False), (46, 45): ((PARKED, PARKED, 2), False),
        (46, 2): ((PARKED, 45, 5), False), (45,): ((46, 46, 2), False), (2,): ((46, 45, 7), False),
    }),
    ("stop-short", (46, 45, HOME), 6, {(45,): ((46, 46, HOME), True), (HOME,): ((46, 45, 6), True)}),
    ("one-spare", (47, 46, BAY), 6, {
        (47,): ((PARKED, 46, BAY), True), (47, 46): ((PARKED, PARKED, BAY), True),
        (BAY,): ((47, 46, 40), True),
    }),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "cones", "die", "expected"), CASES)
def test_case(rule, cones, die, expected):
    position = Position(GARDEN.with_rules(rule), [cones, AT_HOME])
    assert Counter(position.moves(die)) == Counter(list(expected))
    for move, (own, again) in expected.items():
        after = position.play(die, move)
        assert (Counter(after.cones[0]), after.seat == 0) == (Counter(own), again)


def test_a_cone_that_stops_short_clears_only_the_obstacles_that_it_counts():
    board = GARDEN.with_rules("stop-short")
    far, near = (Position(board, [(front, 10, HOME), (12, HOME, HOME)]) for front in (14, 11))
    assert far.play(5, [10]).cones[1] == ("bay:orange", HOME, HOME)
    assert near.play(5, [10]).cones == ((11, 11, HOME), (12, HOME, HOME))
    outcome = far.describe(5, [10])
    assert (outcome.steps[0].path, outcome.steps[0].stopped_short, outcome.spare) == (
        (11, 12, 13, 14),
        True,
        1,
    )
    assert not far.describe(4, [10]).steps[0].stopped_short
    assert far.blocked(5) == ()


def test_the_standard_game_is_untouched_by_a_variant_of_its_board():
    cones = [(14, 10, HOME), AT_HOME]
    variant = Position(GARDEN.with_rules("stop-short"), cones)
    assert variant.play(5, [10]).cones[0] == (14, 14, HOME)
    assert variant != Position(GARDEN, cones)
    with pytest.raises(IllegalMove):
        Position(GARDEN, cones).play(5, [10])


def test_house_rules_travel_with_the_board_in_one_form():
    board = GARDEN.with_rules(["stop-short", "one-spare", "stop-short"])
    assert board.rules == ("one-spare", "stop-short")
    assert pickle.loads(pickle.dumps(Position.start(board, 2))).board == board
    assert board.with_rules(()) == GARDEN
    with pytest.raises(BoardError, match="no house rule 'jump': choose from one-spare, stop-short"):
        GARDEN.with_rules("jump")


def test_a_head_start_on_a_booster_earns_nothing():
    start = Position.start(GARDEN, 3, [4, 0, 47])
    assert start.cones == ((4, 4, 4), AT_HOME, (47, 47, 47))
    assert start.play(1, [4]).seat == 1


@pytest.mark.parametrize(
    ("head_starts", "said"),
    [
        ([9, 0], "Point 9 of garden is an obstacle"),
        ([48, 0], "from 1 to 47, not 48"),
        ([-1, 0], "not -1"),
        ([True, 0], "not True"),
        ([5], "one point for each of 2 seats"),
    ],
)
def test_a_bad_head_start_is_named(head_starts, said):
    with pytest.raises(ValueError, match=said):
        Position.start(GARDEN, 2, head_starts)


def test_stepping_aside_into_a_bay_that_rejoins_after_its_obstacle_costs_nothing():
    after = Position(Board("lay-by", 20, (), Bay("teal", 7, 6)), [(5, 5, 5), (6, 1, 1)]).play(2, [5])
    assert after.cones[1] == (1, 1, "bay:teal")
    assert after.play(3, ["bay:teal"]).cones[1] == (9, 1, 1)


def test_a_name_a_path_or_a_single_item_will_do(tmp_path):
    (tmp_path / "pond.toml").write_text('name = "pond"\nfinish = 30\nboosters = [5]')
    assert Position.start(str(tmp_path / "pond.toml"), 2).board == Board("pond", 30, 5)
    assert Position("garden", [AT_HOME] * 3).remove(1) == Position.start(GARDEN, 3).remove([1])
    assert Position("garden", [AT_HOME, (PARKED,) * 3, AT_HOME], places=1).places == (1,)

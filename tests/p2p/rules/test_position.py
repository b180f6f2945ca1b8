import copy
import pickle
import random
import weakref

import pytest

from speedmade_p2p.rules import (
    DICE,
    Blocked,
    Board,
    Eviction,
    IllegalMove,
    MalformedMove,
    Outcome,
    Position,
    Step,
    load_board,
    track,
)
from tests.p2p.rules.boards import LARGEST

GARDEN = load_board("garden")
HOME = ("home",) * 3
DONE = ("parked",) * 3
NEARLY = (47, "parked", "parked")


@pytest.mark.parametrize("die", [0, 7, -1, True, 3.0, "3", None])
def test_a_die_is_a_whole_number_from_one_to_six(die):
    position = Position.start(GARDEN, 2)
    for known in DICE:
        position.moves(known)
    for call in (position.moves, position.blocked, lambda die: position.play(die, ("home",))):
        with pytest.raises(MalformedMove):
            call(die)


@pytest.mark.parametrize("move", [(True,), [1.0], (), "home", 1, None, [[1]], [b"home"], {1}, (1, 1, 1, 1)])
def test_what_only_looks_like_a_move_is_malformed(move):
    position = Position(GARDEN, [(1, "home", "home"), HOME])
    assert position.play(1, [1]).cones[0] == (2, "home", "home")
    for call in (position.play, position.describe):
        with pytest.raises(MalformedMove):
            call(1, move)


@pytest.mark.parametrize("move", [["home"], [3], [2, 2], ["parked"], ["bay:orange"], ["2"], [10**5000]])
def test_an_illegal_move_is_refused(move):
    with pytest.raises(IllegalMove):
        Position(GARDEN, [(2, "home", "home"), HOME]).play(5, move)


def test_a_move_from_another_position_is_checked_too():
    entering = Position.start(GARDEN, 2).moves(5)[0]
    with pytest.raises(IllegalMove):
        Position(GARDEN, [(2, "home", "home"), HOME]).play(5, entering)


@pytest.mark.parametrize(
    ("cones", "seat", "places"),
    [
        ([HOME], 0, None),
        ([HOME] * 7, 0, None),
        ([HOME, (1, 2)], 0, None),
        ([HOME, (1, 2, 48)], 0, None),
        ([HOME, (0, 1, 2)], 0, None),
        ([HOME, (True, 2, 3)], 0, None),
        ([HOME, (1, 2, "bay:mauve")], 0, None),
        ([HOME, (1, "home", "parked")], 0, None),
        ([HOME, HOME], 2, None),
        ([HOME, HOME], True, None),
        ([HOME, HOME], None, None),
        ([DONE, HOME, HOME], 0, None),
        ([HOME, HOME, HOME], 0, [1]),
        ([HOME, DONE, HOME], 0, []),
        ([DONE] * 4 + [HOME], None, None),
    ],
)
def test_an_impossible_position_cannot_be_made(cones, seat, places):
    with pytest.raises(ValueError, match=r"seat|place|parked"):
        Position(GARDEN, cones, seat, places)


def test_a_position_is_an_immutable_value():
    position = Position(GARDEN, [("home", "bay:teal", 7), (9, "parked", 30)])
    assert position.cones == ((7, "bay:teal", "home"), (30, 9, "parked"))
    twin = pickle.loads(pickle.dumps(position))
    assert position.play(3, [7]) != position
    assert {position, twin, copy.deepcopy(position)} == {position}
    for name in ("board", "cones", "seat", "racing", "places", "over", "anything"):
        with pytest.raises(AttributeError):
            setattr(position, name, None)


def test_play_goes_on_for_three_places():
    position = Position(GARDEN, [NEARLY, HOME, NEARLY, NEARLY, HOME], seat=2).play(6, [47])
    assert (position.seat, position.places, position.racing) == (3, (2,), (0, 1, 3, 4))
    position = position.play(1, [47]).play(1, ["home"]).play(1, [47])
    assert (position.over, position.seat, position.places, position.racing) == (True, None, (2, 3, 0), ())
    assert position.moves(1) == position.blocked(1) == ()
    with pytest.raises(IllegalMove):
        position.play(1, ["home"])


def test_the_turn_skips_those_who_finished_or_left():
    assert Position(GARDEN, [HOME, DONE, (), HOME]).play(1, ["home"]).seat == 3


def test_the_last_racer_takes_the_next_place_if_there_is_one():
    assert Position(GARDEN, [NEARLY, HOME]).play(1, [47]).places == (0, 1)
    assert Position(GARDEN, [NEARLY, HOME, DONE, DONE], 0, [3, 2]).play(1, [47]).places == (3, 2, 0)


def test_removal_takes_the_cones_and_passes_the_turn():
    position = Position(GARDEN, [HOME, HOME, (9, 8, 7), HOME, DONE], seat=2)
    assert position.remove([]) == position
    assert position.remove([0]).seat == 2
    after = position.remove([2, 3])
    assert (after.seat, after.racing, after.cones) == (0, (0, 1), (HOME, HOME, (), (), DONE))
    last = after.remove([0])
    assert (last.over, last.places, last.cones[1]) == (True, (4, 1), HOME)


@pytest.mark.parametrize("seat", [0, 2, 4, -1, True])
def test_only_a_racer_can_be_removed(seat):
    with pytest.raises(IllegalMove):
        Position(GARDEN, [DONE, HOME, (), HOME], seat=1).remove([seat])


def test_describe_tells_each_step():
    position = Position(GARDEN, [(47, 36, "parked"), (38, 38, 43)])
    sent = Eviction(1, 38, "bay:brown")
    parking = Step(47, "parked", (48,), (), False)
    assert position.describe(5, [47, 36]) == Outcome(
        (parking, Step(36, 40, (37, 38, 39, 40), (sent, sent), True)), again=True, spare=0, finished=False
    )
    assert position.describe(5, [47]) == Outcome((parking,), again=False, spare=4, finished=False)
    assert Position(GARDEN, [NEARLY, HOME]).describe(6, [47]) == Outcome((parking,), False, 5, True)


def test_blocked_tells_why():
    blocked = Position(GARDEN, [(46, 2, "home"), HOME]).blocked(3)
    assert blocked == (Blocked("home", by=2), Blocked(46, by="home"))
    assert [cone.reason for cone in blocked] == ["own-cone", "cone-at-home"]


def finish(position, seed):
    rng = random.Random(seed)
    while not position.over:
        die = rng.choice(DICE)
        position = position.play(die, rng.choice(position.moves(die)))
    return position


def test_remembered_moves_are_bounded_and_forgetting_changes_nothing(monkeypatch):
    expected = finish(Position.start(copy.copy(LARGEST), 3), seed=5).cones
    monkeypatch.setattr(track, "MAX_REMEMBERED", 20)
    board = copy.copy(LARGEST)
    assert finish(Position.start(board, 3), seed=5).cones == expected
    assert max(map(len, [board._track.known_options, *board._track.known_effects])) <= 20


def test_remembered_moves_go_with_their_board():
    board = Board("brief", 20)
    finish(Position.start(board, 2), seed=1)
    remembered = weakref.ref(board._track)
    del board
    assert remembered() is None

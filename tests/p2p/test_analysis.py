from itertools import product
from statistics import fmean

import pytest

from speedmade_p2p.analysis import records, review_game
from speedmade_p2p.analysis.odds import longest_streak, luck_chance, run_chance, unevenness_chance
from speedmade_p2p.analysis.record import LOW, NO_SIX
from speedmade_p2p.bots import LEVELS, hint
from speedmade_p2p.events import Removed
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import DICE, HOME, Position, load_board
from tests.p2p.simulated import simulated, told
from tests.vectors.make import FOLDER

GARDEN, SPRINT = load_board("garden"), load_board("sprint")
MIDGAME = Position(GARDEN, [(26, 11, 2), (12, 5, HOME)])


def one_roll(die, move):
    return review_game(told(MIDGAME, [(die, move)], ["Ann", "Ben"]))


@pytest.mark.parametrize("length", range(8))
def test_the_chance_of_a_run_is_that_of_counting_every_sequence(length):
    sequences = product((1, 3, 5), repeat=6)
    counted = fmean(longest_streak([dice], LOW).rolls >= length for dice in sequences)
    assert run_chance(length, 6, 1 / 3) == pytest.approx(counted)


def test_a_run_ends_with_its_game_and_more_games_make_it_likelier():
    streak = longest_streak([[6, 1, 2], [3, 4, 6]], NO_SIX)
    in_one_game = (5 / 6) ** 2 * (1 + 1 / 6)
    assert (streak.rolls, streak.chance) == (2, pytest.approx(1 - (1 - in_one_game) ** 2))


def test_the_tails_are_those_of_the_printed_tables():
    assert unevenness_chance([20, 0, 10, 10, 10, 10]) == pytest.approx(0.00125, abs=1e-5)  # chi-square 20
    assert unevenness_chance([15, 5, 10, 10, 10, 10]) == pytest.approx(0.41588, abs=1e-5)  # chi-square 5
    assert unevenness_chance([4] * 6) is None
    assert luck_chance(-3.92, 4) == luck_chance(3.92, 4) == pytest.approx(0.025, abs=1e-4)


def test_luck_sums_to_zero_over_the_dice_and_ignores_the_move_made():
    luck = {
        die: {one_roll(die, move).rolls[0].luck_turns for move in MIDGAME.moves(die)}.pop() for die in DICE
    }
    assert sum(luck.values()) == pytest.approx(0, abs=1e-6)
    assert max(luck, key=luck.get) == 6
    assert min(luck, key=luck.get) in LOW
    assert {one_roll(3, move).rolls[0].luck_turns for move in MIDGAME.moves(3)} == {luck[3]}
    assert one_roll(3, (2,)).rolls[0].luck_variance == pytest.approx(fmean(x * x for x in luck.values()))


def test_a_missed_booster_and_eviction_is_a_costly_move_with_the_hint_as_the_better_one():
    ann, ben = records([one_roll(3, (26,))])
    (mistake,) = ann.costliest
    assert mistake.best == hint(MIDGAME, 3).move == (11,)
    assert 1 < mistake.cost_turns == -ann.skill_turns < 3
    assert (ann.choices, ann.dice, ben.rolls, ben.costliest) == (1, (0, 0, 1, 0, 0, 0), 0, ())


@pytest.mark.slow
def test_records_follow_a_key_from_seat_to_seat_and_rank_the_levels():
    reviews = [review_game(simulated(LEVELS, SPRINT, seed)) for seed in range(6)]
    summed = records(reviews)
    assert [record.player.name for record in summed] == list(LEVELS)
    assert [record.games for record in summed] == [6] * 4
    assert sum(record.wins for record in summed) == 6
    assert sum(record.rolls for record in summed) == sum(len(review.rolls) for review in reviews)
    random, easy, normal, expert = (record.skill_turns for record in summed)
    assert max(random, easy) < normal < expert == pytest.approx(0, abs=1e-3)
    assert random == pytest.approx(summed[0].random_skill_turns, rel=0.2)


def test_the_race_ends_on_the_turns_that_the_winner_took():
    started, *moves = simulated(["normal", "easy", "random"], SPRINT, 0)
    review = review_game([started, *moves])
    winner = review.last.places[0]
    own = [moved for moved in moves if moved.seat == winner]
    assert review.race[winner][-1] == sum(moved.after.seat != winner for moved in own)
    assert len(review.race[winner]) == moves.index(own[-1]) + 2


def test_a_removal_can_decide_the_game():
    events = simulated(["normal", "random"], SPRINT, 0)[:9]
    review = review_game([*events, Removed(10, (0,), (0,), (1,), events[-1].after.remove([0]))])
    assert [record.wins for record in records([review])] == [0, 1]
    assert [record.finished_wins for record in records([review])] == [0, 1]


def test_a_log_that_replaces_ours_starts_the_review_again():
    events = simulated(["normal", "random"], SPRINT, 0)
    assert review_game(events[:5] + events[:3]) == review_game(events[:3])
    with pytest.raises(ValueError, match="Started"):
        review_game(events[1:])


def test_a_path_a_replay_or_a_single_item_will_do():
    log = FOLDER / "logs" / "three-turns.smlog"
    replay = load_replay(log)
    review = review_game(replay.events)
    assert review_game(log) == review_game(str(log)) == review_game(replay) == review
    assert review_game(replay.events[0]).rolls == ()
    assert records(review) == records([review])

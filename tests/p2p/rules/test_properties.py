"""Whole games with random boards, house rules and head starts, against the rules written out pip by pip."""

import random
from collections import Counter

from hypothesis import example, given, settings
from hypothesis import strategies as st

from speedmade_p2p.rules import DICE, HOUSE_RULES, Board, Position
from tests.p2p.rules.boards import LARGEST, boards_with_rules

MOST_ROLLS = 100_000


def turns(board, seats, seed):
    rng = random.Random(seed)
    head_starts = [rng.choice([0, 0, rng.choice(board.head_start_points or [0])]) for _ in range(seats)]
    position = Position.start(board, seats, head_starts)
    for _ in range(MOST_ROLLS):
        if position.over:
            return
        die = rng.choice(DICE)
        move = rng.choice(position.moves(die))
        before, position = position, position.play(die, move)
        yield before, die, move, position
    raise AssertionError("the game does not end")


def pip_by_pip(board, cones, seat, pips):
    """Every legal move, with all cones after it and whether it ends on a booster. It shares no code."""
    results = {}
    for origin in set(cones[seat]) - {"parked"}:
        after = [list(own) for own in cones]
        after[seat].remove(origin)
        point = {"home": 0, **{f"bay:{b.colour}": b.rejoin - 1 for b in board.bays}}.get(origin, origin)
        left = pips
        while left and point < board.finish:
            point, left = point + 1, left - 1
            if left and point in after[seat]:
                if "stop-short" not in board.rules:
                    break
                left = 0
            for bay in (bay for bay in board.bays if point in bay.obstacles):
                for rival in set(range(len(cones))) - {seat}:
                    after[rival] = [f"bay:{bay.colour}" if at == point else at for at in after[rival]]
        else:
            if point == board.finish and "home" in after[seat]:
                continue
            after[seat].append("parked" if point == board.finish else point)
            results[origin,] = (list(map(Counter, after)), point in board.boosters)
            if left:
                for rest, end in pip_by_pip(board, after, seat, left).items():
                    if "one-spare" not in board.rules or (len(rest) == 1 and isinstance(rest[0], int)):
                        results[origin, *rest] = end
    return results


@settings(max_examples=60)
@given(boards_with_rules(), st.integers(2, 6), st.integers(0, 2**32))
@example(LARGEST, 6, 1)
@example(LARGEST.with_rules(HOUSE_RULES), 2, 1)
def test_any_game_follows_the_rules(board, seats, seed):
    played = list(turns(board, seats, seed))
    assert Board.from_json(board.to_json()).with_rules(board.rules) in {board}
    assert_a_move_always_exists_and_cones_are_conserved(played, seats)
    assert_it_agrees_with_the_rules_played_pip_by_pip(board, played[:40] + played[40:-80:10] + played[-80:])
    assert_descriptions_and_the_constructor_agree_with_play(board, played[-150::3])


def assert_a_move_always_exists_and_cones_are_conserved(played, seats):
    for before, _, _, after in played:
        assert all(before.moves(die) for die in DICE)
        assert [len(own) for own in after.cones] == [3] * seats
        assert after.places[: len(before.places)] == before.places
    assert len(set(after.places)) == min(seats, 3)
    assert after.cones[after.places[0]] == ("parked",) * 3


def assert_it_agrees_with_the_rules_played_pip_by_pip(board, played):
    for before, die, _, _ in played:
        expected = pip_by_pip(board, before.cones, before.seat, die)
        assert Counter(before.moves(die)) == Counter(list(expected))
        for move, (cones, boosted) in expected.items():
            after = before.play(die, move)
            assert list(map(Counter, after.cones)) == cones
            assert (after.seat == before.seat) == ((boosted or die == 6) and cones[before.seat]["parked"] < 3)


def assert_descriptions_and_the_constructor_agree_with_play(board, played):
    for before, die, move, after in played:
        outcome, cones = before.describe(die, move), list(map(Counter, before.cones))
        for step in outcome.steps:
            for seat, change in [(before.seat, step), *((sent.seat, sent) for sent in step.evictions)]:
                cones[seat] += Counter([change.to])
                cones[seat] -= Counter([change.origin])
        assert cones == list(map(Counter, after.cones))
        assert sum(step.pips for step in outcome.steps) + outcome.spare == die
        stuck = set(before.cones[before.seat]) - {"parked"} - {legal[0] for legal in before.moves(die)}
        assert {blocked.origin for blocked in before.blocked(die)} == stuck
        assert Position(board, after.cones, after.seat, after.places) == after

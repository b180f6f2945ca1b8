"""Animation, frame by frame and without a clock."""

from itertools import accumulate

from speedmade_cli.model.table import TableState
from speedmade_cli.screen.game.director import Director
from speedmade_p2p import events
from tests.cli.script import moved, started


def frames(*news, animate=True):
    """For each frame: its seconds, the cones, and the shout."""
    director = Director(lambda state: None, animate=animate)
    director.add(accumulate(news, TableState.after, initial=TableState()))
    seen = []
    while (seconds := director.advance()) is not None:
        seen.append((seconds, director.scene.cones, director.scene.shout and director.scene.shout.text))
    return seen, director.scene


def distinct(values):
    return list(dict.fromkeys(values))


def test_a_rival_is_bumped_and_then_the_cone_steps_to_the_booster():
    start = started()
    turn = moved(start.position, 6, (17,))
    seen, scene = frames(start, turn)
    assert distinct((cones[0][0], cones[1][0]) for _seconds, cones, _shout in seen) == [
        (17, 19),
        *((point, "bay:teal") for point in range(18, 24)),
    ]
    assert distinct(shout for *_rest, shout in seen) == [None, "Bump!", "Boost! Again!"]
    assert (scene.cones, scene.game.rolls) == (turn.after.cones, 1)


def test_parking_is_noticed_and_the_spare_pips_follow():
    start = started([(46, 30, 10), (9, "home", "home")])
    seen, _scene = frames(start, moved(start.position, 5, (46, 30)))
    assert distinct(cones[0][:2] for _seconds, cones, _shout in seen) == [
        (46, 30), (47, 30), (48, 30), ("parked", 30), ("parked", 31), ("parked", 32), ("parked", 33),
    ]  # fmt: skip
    assert "★ Parked! ★" in [shout for *_rest, shout in seen]


def test_the_die_tumbles_once_for_a_roll_and_its_move():
    start = started()
    turn = moved(start.position, 2)
    told, untold = (
        [cones for _seconds, cones, _shout in frames(start, *news)[0]].count(start.position.cones)
        for news in ([events.Rolled(2, 0, 2), turn], [turn])
    )
    assert 0 < told <= untold


def test_it_hurries_when_a_little_behind_and_skips_when_far_behind():
    start = started([("home",) * 3] * 6)
    position, turns = start.position, []
    for entry in range(2, 102):
        turns.append(moved(position, entry % 5 + 1, entry=entry))
        position = turns[-1].after
    alone = sum(seconds for turn in turns[:3] for seconds, *_ in frames(started(turn.before.cones), turn)[0])
    assert 0 < sum(seconds for seconds, *_ in frames(start, *turns[:3])[0]) < 0.7 * alone
    seen, scene = frames(start, *turns)
    assert seen == []
    assert (scene.position, scene.cones, scene.game.rolls) == (position, position.cones, 100)


def test_nothing_moves_without_animation_or_for_a_missed_turn():
    start = started()
    assert frames(start, moved(start.position, 3, missed=True))[0] == []
    seen, scene = frames(start, moved(start.position, 6, (17,)), animate=False)
    assert seen == []
    assert scene.shout.text == "Boost! Again!"

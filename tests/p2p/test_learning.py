import importlib
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from speedmade_p2p.learning import ACTIONS, PolicyBot, env, observe
from speedmade_p2p.rules import HOUSE_RULES, Board, IllegalMove, Position

# PettingZoo exempts only its own games by name from these, though it asks for such observations itself.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")

RACES = [
    {},
    {"board": "sprint", "seats": 6, "rules": list(HOUSE_RULES)},
    {"board": Board("bare", 20), "seats": 3, "rules": "stop-short", "head_starts": (0, 7, 0)},
]


@pytest.mark.parametrize("settings", RACES)
def test_pettingzoo_s_own_tests_pass(settings):
    api_test(env(**settings), num_cycles=300)
    seed_test(lambda: env(**settings), num_cycles=100)


def test_it_renders():
    render_test(lambda **settings: env("sprint", **settings))
    race = env("sprint", head_starts=(0, 5), render_mode="ansi")
    race.reset(seed=1)
    assert race.render() == f"player_0: home, home, home - rolled {race.unwrapped.die}\nplayer_1: 5, 5, 5"


@pytest.mark.parametrize("settings", RACES)
def test_the_actions_are_the_legal_moves_and_the_rewards_follow_the_places(settings):
    race, rng, rewards = env(**settings), Random(1), []
    for seed in range(3):
        race.reset(seed=seed)
        rewards = {}
        for agent in race.agent_iter():
            seen, rewards[agent], over, _, _ = race.last()
            position, die = race.unwrapped.position, race.unwrapped.die
            actions = np.flatnonzero(seen["action_mask"])
            if over:
                race.step(None)
                continue
            moves = {a: tuple(position.cones[position.seat][cone] for cone in ACTIONS[a]) for a in actions}
            assert sorted(moves.values(), key=str) == sorted(position.moves(die), key=str)
            race.step(action := rng.choice(list(actions)))
            assert race.unwrapped.position == position.play(die, moves[action])
        by_place = [rewards[f"player_{seat}"] for seat in position.places]
        assert by_place == {2: [1, -1], 3: [1, 0, -1], 6: [1, 0.6, 0.2]}[len(rewards)]
        assert sum(rewards.values()) == pytest.approx(0)


def test_an_agent_sees_itself_first():
    position = Position("sprint", [(3, 1, "home"), (2, "bay:orange", "home")], seat=1)
    for seat, rolls, places in (0, [0, 1], [3, 1, 0, 2, 6, 0]), (1, [1, 0], [2, 6, 0, 3, 1, 0]):
        flags, mask = observe(position, 4, seat).values()
        assert flags[:8].tolist() == [0, 0, 0, 1, 0, 0, *rolls]
        assert flags[8:].reshape(6, -1).argmax(axis=1).tolist() == places
        assert mask.any() == (seat == 1)


def test_an_action_outside_the_mask_is_refused_and_changes_nothing():
    race = env()
    race.reset(seed=1)
    before = race.unwrapped.position, race.unwrapped.die
    with pytest.raises(IllegalMove, match="action_mask"):
        race.step(14)
    assert (race.unwrapped.position, race.unwrapped.die) == before
    with pytest.raises(IllegalMove, match="action_mask"):
        PolicyBot(lambda seen: 14).choose(*before)


def test_without_the_extra_the_import_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "speedmade_p2p.learning")
    with pytest.raises(ImportError, match="pip install pettingzoo"):
        importlib.import_module("speedmade_p2p.learning")

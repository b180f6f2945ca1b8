"""Positions whose legal moves and results were computed by a separate implementation of the rules."""

import json
from collections import Counter
from pathlib import Path

import pytest

from speedmade_p2p.rules import Position, load_board

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case):
    position = Position(load_board(case["board"]), case["cones"], case["seat"])
    die = case["die"]
    assert Counter(position.moves(die)) == Counter(tuple(expected["move"]) for expected in case["moves"])
    for expected in case["moves"]:
        after = position.play(die, expected["move"])
        assert list(map(Counter, after.cones)) == list(map(Counter, expected["cones"]))
        assert (after.seat == position.seat) is expected["again"]
        assert position.describe(die, expected["move"]).again is expected["again"]

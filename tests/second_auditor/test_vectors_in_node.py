"""An auditor in JavaScript, written from the spec alone, agrees with the vectors and with fresh games."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.p2p.rules.boards import boards_with_rules
from tests.vectors.case import sound
from tests.vectors.forge import Forge

AUDITOR = Path(__file__).with_name("audit.mjs")
INDEX = Path(__file__).parents[2] / "protocol" / "vectors" / "index.json"
VECTORS = json.loads(INDEX.read_text(encoding="utf-8"))

pytestmark = pytest.mark.skipif(
    shutil.which("node") is None and not os.environ.get("SPEEDMADE_REQUIRE_ALL"),
    reason="the second auditor needs `node`",
)


def json_lines(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def reports():
    return json_lines("node", AUDITOR, "--index", INDEX)


@pytest.mark.parametrize("number", range(len(VECTORS)), ids=[vector["files"][0] for vector in VECTORS])
def test_it_agrees_with_the_vector(reports, number):
    vector = VECTORS[number]
    expected = {key: value for key, value in vector.items() if key not in ("files", "proofs", "about")}
    assert expected.keys() >= {"verdict", "entry", "reason", "culprits"}

    outcomes, count = reports[number]["outcomes"], len(vector["files"])
    found = [{key: outcome.get(key) for key in expected} for outcome in outcomes[:count]]
    assert found == [expected] * count, vector["about"]
    assert [outcome["verdict"] for outcome in outcomes[count:]] == ["cheated"] * len(vector.get("proofs", []))


def test_it_agrees_with_a_fresh_game():
    play = ["play", "--autopilot", "--json", "--bots", "2", "--board", "garden"]
    events = json_lines(sys.executable, "-m", "speedmade_cli", *play)
    [start] = [event for event in events if event["event"] == "start"]
    [end] = [event for event in events if event["event"] == "end"]
    names = [seat["name"] for seat in start["seats"]]
    dice = [event["die"] for event in events if event["event"] == "turn"]

    [report] = json_lines("node", AUDITOR, end["log"])
    assert report["outcomes"] == [
        {
            "verdict": "finished",
            "entry": None,
            "reason": None,
            "culprits": [],
            "game": start["game"],
            "head": end["head"],
            "entries": 2 + len(dice),  # The Table and the Order have no die.
            "order": names,
            "dice": "".join(map(str, dice)),
            "places": [names[seat] for seat in end["places"]],
        }
    ], end["log"]


@pytest.mark.slow
@settings(max_examples=6)
@given(boards_with_rules().filter(lambda board: board.finish < 60), st.data())
def test_it_agrees_with_games_under_any_house_rules(tmp_path_factory, board, data):
    head_starts = [0, data.draw(st.sampled_from([0, *board.head_start_points]))]
    case = sound("", "", "finished", Forge(2, board=board, head_starts=head_starts).play())
    log = tmp_path_factory.mktemp("game") / "game.smlog"
    log.write_bytes(case.contents[0])
    assert json_lines("node", AUDITOR, log)[0]["outcomes"] == [case.expected]

"""A league that the first release could play still gives its results. That release computed these values."""

import hashlib
import json

import pytest

from speedmade_p2p.league import play_league
from speedmade_p2p.rules import load_board
from tests.p2p.engines import answering, engine_command

ADDED_KEYS = ("rules", "league")


def digest(folder):
    """Of the names and the lines of the recorded games, without the keys that were added since."""
    hashed = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        lines = [json.loads(line) for line in path.read_bytes().splitlines()]
        lines[0].pop("cones", None)
        kept = [{key: value for key, value in line.items() if key not in ADDED_KEYS} for line in lines]
        hashed.update(json.dumps([path.name, kept], sort_keys=True).encode())
    return hashed.hexdigest()[:16]


@pytest.mark.parametrize(
    ("bots", "games", "board", "seed", "wins", "rolls", "records"),
    [
        ("normal random", 40, "garden", 1, [30, 10], 3244, "b7e94631e0a71e22"),
        ("easy normal random", 20, "sprint", 7, [10, 7, 3], 1315, "44efffebd28ca732"),
        ("expert easy", 4, "sprint", -3, [3, 1], 157, "fda806232e646969"),
        (
            "random easy normal normal easy random",
            14,
            "sprint",
            2026,
            [2, 3, 3, 2, 3, 1],
            1897,
            "b9df68e7f26011fb",
        ),
    ],
)
def test_built_in_bots(tmp_path, bots, games, board, seed, wins, rolls, records):
    standings = play_league(bots.split(), games, board=load_board(board), seed=seed, record=tmp_path)
    assert ([score.wins for score in standings.bots], standings.rolls) == (wins, rolls)
    assert digest(tmp_path) == records


def test_an_engine_with_a_stand_in(tmp_path):
    source = answering("if request['die'] == 6 and len(request['moves'][-1]) > 1: sys.exit()")
    bots = ["easy", "exec:" + engine_command(tmp_path, source), "random"]
    standings = play_league(bots, 12, board="sprint", seed=1, think_seconds=100, fallback_level="random")
    assert ([(score.wins, score.faults) for score in standings.bots], standings.rolls) == (
        [(8, 0), (2, 1), (2, 0)],
        760,
    )

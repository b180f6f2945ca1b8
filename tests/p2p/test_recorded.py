import json

import pytest

from speedmade_p2p.analysis import records, review_game
from speedmade_p2p.audit import audit_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import play_league
from speedmade_p2p.records import to_json
from speedmade_p2p.replay import load_replay


@pytest.fixture
def path(tmp_path):
    bots = {"ann": "easy", "ben": "normal", "cem": "random"}
    play_league(bots, 1, board="sprint", rules="stop-short", head_starts={"cem": 5}, seed=1, record=tmp_path)
    (path,) = tmp_path.iterdir()
    return path


def rewrite(path, line, **changes):
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    lines[line] |= changes
    path.write_text("".join(json.dumps(each) + "\n" for each in lines), encoding="utf-8", newline="\r\n")


def test_a_recorded_game_is_replayed_as_it_was_played_and_is_not_taken_as_signed(path):
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    for line in lines[0], lines[-1]:
        del line["league"]
    replay = load_replay(str(path))
    assert list(map(to_json, replay.events)) == [*lines[:-1], lines[-1] | {"log": str(path)}]
    assert (replay.report.verdict, replay.report.signed, replay.report.fair) == ("finished", False, False)
    assert audit_file(path).verdict == "invalid"


def test_a_key_in_it_is_not_believed(path):
    seats = json.loads(path.read_bytes().splitlines()[0])["seats"]
    rewrite(path, 0, seats=[seat | {"key": "ab" * 32, "name": "\x1b[2J"} for seat in seats])
    assert {(player.name, player.key) for player in load_replay(path).report.players} == {("\\x1b[2J", "")}


def test_a_cut_file_is_an_unfinished_game(path):
    path.write_bytes(b"\n".join(path.read_bytes().splitlines()[:6])[:-5])
    report = load_replay(path).report
    assert (report.verdict, report.entries) == ("unfinished", 6)


@pytest.mark.parametrize(
    ("line", "changes", "said"),
    [
        (1, {"move": [17]}, "line 2: The rules do not allow"),
        (1, {"seat": 2}, "line 2: It does not follow"),
        (2, {"entry": 1}, "line 3: It does not follow"),
        (2, {"die": "6"}, "line 3: It is no event"),
        (-1, {"places": [0]}, "It does not follow"),
        (3, {"event": "start"}, "line 4: A recorded game has one start"),
        (0, {"rules": ["no-rules"]}, "line 1: There is no house rule"),
        (0, {"game": "<b>"}, "line 1: It is no event"),
    ],
)
def test_a_wrong_line_is_named(path, line, changes, said):
    rewrite(path, line, **changes)
    with pytest.raises(SpeedmadeError, match=said):
        load_replay(path)


def test_an_entrant_has_one_record_whatever_its_colour_and_namesakes_have_their_own(tmp_path):
    short = {"board": "sprint", "head_starts": {"easy": 20}}
    play_league(["easy", "ann=random", "ben=random"], 1, seats=2, record=tmp_path / "a", **short)
    play_league(["easy", "easy"], 2, record=tmp_path / "b", **short)
    for folder, names in ("a", ["ann", "ben", "easy"]), ("b", ["easy", "easy"]):
        found = records(map(review_game, (tmp_path / folder).iterdir()))
        assert sorted((record.player.name, record.games) for record in found) == [(name, 2) for name in names]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_game_that_a_shell_or_jq_saved_anew_reads_the_same(tmp_path, encoding):
    play_league(["easy", "easy"], 1, board="sprint", seed=1, record=tmp_path / "games")
    (path,) = (tmp_path / "games").iterdir()
    before = load_replay(path)
    lines = (json.dumps(json.loads(line), sort_keys=True) for line in path.read_bytes().splitlines())
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert load_replay(path) == before

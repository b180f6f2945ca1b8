"""What a release stored still opens. Never make these files again."""

import json
import shutil
from pathlib import Path

import pytest

from speedmade_p2p import node
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import Ended, Moved, Rolled
from speedmade_p2p.records import to_json
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import load_board
from speedmade_p2p.storage import DataFolder

FORMAT_1 = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def folder(data_dir):
    shutil.copytree(FORMAT_1 / "data", data_dir)
    return DataFolder(data_dir)


@pytest.mark.parametrize("name", ["finished.smlog", "removal.smlog", "cheat.smproof"])
def test_a_file_audits_as_it_did(name):
    report = audit_file(FORMAT_1 / name).to_json()
    assert {key: report[key] for key in EXPECTED[name]} == EXPECTED[name]


@pytest.mark.parametrize("name", ["finished", "removal"])
def test_a_log_replays_as_it_was_played(name):
    live = map(json.loads, (FORMAT_1 / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    replayed = filter(None, map(to_json, load_replay(FORMAT_1 / f"{name}.smlog").events))
    for then, now in zip(live, replayed, strict=True):
        assert {key: now[key] for key in then} == then


@pytest.mark.parametrize("name", ["at home", "networked"])
def test_a_game_resumes_with_the_die_that_was_seen_and_finishes(name, folder):
    paused = EXPECTED[name]
    with node.resume(node.Options(autopilot=True, pace_seconds=0), paused["game"]) as session:
        events = list(session)
    assert events[-1].error is None
    dice = {
        event.die for event in events if isinstance(event, Moved | Rolled) and event.entry == paused["entry"]
    }
    assert dice == {paused["die"]}
    (end,) = (event for event in events if isinstance(event, Ended))
    report = audit_file(end.log)
    assert (report.verdict, report.game, report.removals) == ("finished", paused["game"], ())


def test_a_player_keeps_her_name_colour_and_key(folder):
    with node.play(node.Options(autopilot=True), board=load_board(FORMAT_1 / "pond.toml")) as session:
        (end,) = (event for event in session if isinstance(event, Ended))
    report = audit_file(end.log)
    assert report.board == "pond"
    assert EXPECTED["player"] in [[player.name, player.colour, player.key] for player in report.players]

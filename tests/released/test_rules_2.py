"""What was stored under rules 2 still opens. Never make these files again.

Both games have both house rules, a bay that rejoins after its obstacle, and a head start for Mia.
"""

import json
import shutil
from pathlib import Path

from speedmade_p2p import node
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import Ended, Moved, Rolled
from speedmade_p2p.records import to_json
from speedmade_p2p.replay import load_replay

RULES_2 = Path(__file__).with_name("rules-2")
LOG = RULES_2 / "finished.smlog"
EXPECTED = json.loads((RULES_2 / "expected.json").read_text(encoding="utf-8"))


def test_the_log_audits_as_it_did():
    report = audit_file(LOG).to_json()
    assert {key: report[key] for key in EXPECTED[LOG.name]} == EXPECTED[LOG.name]


def test_the_log_replays_as_it_was_played():
    events = load_replay(LOG).events
    assert events[0].position.board.rules == ("one-spare", "stop-short")
    assert list(map(list, events[0].position.cones)) == EXPECTED["cones"]
    live = map(json.loads, LOG.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines())
    for then, now in zip(live, filter(None, map(to_json, events)), strict=True):
        assert {key: now[key] for key in then} == then


def test_the_paused_game_resumes_with_the_die_that_was_seen_and_finishes(data_dir):
    shutil.copytree(RULES_2 / "data", data_dir)
    paused = EXPECTED["paused"]
    with node.resume(node.Options(autopilot=True, pace_seconds=0), paused["game"]) as session:
        events = list(session)
    rolls = [event for event in events if isinstance(event, Moved | Rolled)]
    assert {roll.die for roll in rolls if roll.entry == paused["entry"]} == {paused["die"]}
    (end,) = (event for event in events if isinstance(event, Ended))
    report = audit_file(end.log)
    assert (report.verdict, report.game) == ("finished", paused["game"])

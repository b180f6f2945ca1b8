"""What version 1.2 newly stored still opens. Never make these files again.

The data folder has a kept board, the last table, and that table's paused game. Mia has resigned, and the
folder was once restored from a copy, so the journals hold a vote and a doubt that was settled.
"""

import json
import shutil
from pathlib import Path

import pytest

from speedmade_p2p import node
from speedmade_p2p.audit import audit_stored
from speedmade_p2p.events import Moved
from speedmade_p2p.node.lobby.choices import last_table
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import find_board

STORED = Path(__file__).with_name("version-1.2")
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def folder(data_dir):
    shutil.copytree(STORED / "data", data_dir)
    return DataFolder(data_dir)


def test_the_kept_board_and_the_last_table_are_offered(folder):
    assert find_board(folder.path, "Unser Brett").to_json() == EXPECTED["board"]
    flags = "--players Ann,Mia --levels easy --board Unser Brett --rule stop-short --head-start Mia=5"
    assert " ".join(last_table(folder).flags()) == flags


def test_the_game_resumes_with_the_die_that_was_seen_and_finishes(folder, clock):
    with node.resume(node.Options(autopilot=True)) as session:
        *events, end, closed = session
    assert (closed.error, end.game, audit_stored(end.log).verdict) == (None, EXPECTED["game"], "finished")
    assert [it.die for it in events if isinstance(it, Moved) and it.entry == EXPECTED["entry"]] == [
        EXPECTED["die"]
    ]

"""A seat that is away when the game ends gets that end from any node that holds it."""

import shutil

import pytest

from speedmade_p2p.actions import Leave, SetAutopilot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Closed, Ended, MayLeave, Removed, RollWanted, Started
from speedmade_p2p.node import Options
from speedmade_p2p.storage import DataFolder
from tests.p2p.node.parties import AUTOPILOT, TINY, pause, take_turns

HASTY = Options(name="Ann", autopilot=True, grace_seconds=0)


def finish_without_ben(party, folder):
    host, ben = party.host(HASTY, seats=3, bots=1), party.join("Ben", data_dir=folder)
    ben.until(RollWanted)
    pause(ben)
    return host.finish()


def has_nothing_to_resume(party, **options):
    with pytest.raises(SpeedmadeError, match="no unfinished game"):
        party.resume(**options)
    return True


@pytest.mark.parametrize("found", [True, False], ids=["by announcement", "at its old port"])
def test_a_bare_resume_gives_the_end_however_often_it_was_run_in_vain(party, tmp_path, request, found):
    if not found:
        request.getfixturevalue("no_multicast")
    ended = finish_without_ben(party, tmp_path / "ben")
    for _ in range(2):
        assert "no unfinished game" in party.resume().error()
    ben = party.resume(data_dir=tmp_path / "ben")
    ben.notice("If nobody will come back")
    ann = party.resume()
    ann.notice("has now reached Ben")
    assert ann.until(Closed).error is None
    assert ben.until(Removed) and ben.until(Ended).head == ended.head
    ben.do(Leave())
    assert has_nothing_to_resume(party)


def test_a_node_at_another_table_gives_an_end_that_nobody_was_known_to_lack(party, tmp_path):
    """Ben is all but sure to make the last Turn, so only his asking shows that he lacks it."""
    host = party.host(AUTOPILOT, seats=2, head_starts={"Ben": TINY.head_start_points[-1]})
    ben = party.join("Ben", data_dir=tmp_path / "ben")
    ben.until(RollWanted)
    shutil.copytree(tmp_path / "ben", tmp_path / "backup")
    ben.do(SetAutopilot(True))
    ended = host.finish()
    assert has_nothing_to_resume(party)
    ben = party.resume(data_dir=tmp_path / "backup")
    host = party.host(seats=4)
    host.notice("has now reached Ben")
    assert ben.until(Ended).head == ended.head


def test_a_finisher_who_gave_up_waiting_still_gets_the_end(party, tmp_path):
    host = party.host(seats=3, bots=1, head_starts={"Ben": TINY.head_start_points[-1]})
    ben = party.join("Ben", data_dir=tmp_path / "ben", autopilot=True, grace_seconds=0)
    take_turns(host, until=lambda moved: moved.after.places)
    ben.until(MayLeave)
    pause(host)
    assert ben.finish().verdict == "unfinished"
    ended = party.resume(autopilot=True).finish()
    ben = party.resume(data_dir=tmp_path / "ben", grace_seconds=3600)
    ben.until(Started)
    party.resume().notice("has now reached Ben")
    assert ben.finish().head == ended.head


def test_resuming_a_finished_game_by_name_says_whom_it_waits_for_and_ends(party, tmp_path):
    ended = finish_without_ben(party, tmp_path / "ben")
    again = party.resume(ended.game)
    again.notice("Waiting 30 seconds for Ben")
    again.notice("Nothing was heard of Ben")
    assert again.finish().head == ended.head and DataFolder().with_undelivered_ends()

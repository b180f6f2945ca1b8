"""A series of games that nobody attends outlasts its processes, and seats that stop."""

import dataclasses

import pytest

from speedmade_p2p.actions import Leave
from speedmade_p2p.events import Ended, Removed, RollWanted, Started, TableOpened
from speedmade_p2p.storage import DataFolder
from tests.p2p.node.parties import AUTOPILOT, CODE, pause


def stop_in_game(party, folder, **table):
    """A person holds up the series' first game, until both are stopped. Return that game's id."""
    host = party.host(AUTOPILOT, **table)
    ben = party.join("Ben", data_dir=folder)
    ben.until(RollWanted)
    pause(host, ben)
    return ben.all(Started)[0].game


def test_the_same_terms_finish_the_stopped_game_and_then_the_series(party, tmp_path):
    old = stop_in_game(party, tmp_path / "ben", seats=2, games=2)
    code = party.code
    host = party.host(AUTOPILOT, seats=2, games=2)
    assert party.code == code
    party.resume(data_dir=tmp_path / "ben", autopilot=True)
    assert host.until(Ended).game == old
    party.bot(data_dir=tmp_path / "bot")
    host.finish()
    assert [game.finished for game in DataFolder().games()] == [True, True]
    assert party.host(AUTOPILOT, seats=2, games=2).lobby("Ann") and party.code != code


@pytest.mark.parametrize(
    "change", [{"board": "garden"}, {"seats": 3}, {"games": 3}, {"code": "otter river maple"}], ids=str
)
def test_a_series_goes_on_only_with_the_same_terms(party, tmp_path, change):
    table = {"seats": 2, "games": 2, "code": CODE}
    stop_in_game(party, tmp_path / "ben", **table)
    host = party.host(AUTOPILOT, **table | change)
    host.lobby("Ann")
    assert not host.all(Started)


@pytest.mark.parametrize("way", ["stalls", "leaves", "is not back after a restart"])
def test_a_game_that_has_no_majority_is_kept_and_the_next_begins(party, tmp_path, way):
    table = {"seats": 2, "games": 2, "code": CODE}
    options = dataclasses.replace(AUTOPILOT, clock_seconds=20, grace_seconds=20)
    host, ben = party.host(options, **table), party.join("Ben", data_dir=tmp_path / "ben")
    old = ben.until(Started).game
    if way != "stalls":
        pause(ben)
    if way == "is not back after a restart":
        pause(host)
        host = party.host(options, **table)
    host.notice(f"Game {old[:8]} cannot go on now, and is kept")
    party.bot(data_dir=tmp_path / "bot")
    host.finish()
    assert [ended.verdict for ended in host.all(Ended)] == ["unfinished", "finished"]
    assert not host.all(Removed) and DataFolder().find_game(old).racing


def test_bots_that_run_forever_leave_a_stuck_game_for_a_fresh_table(party, tmp_path):
    host = party.host(seats=2, code=CODE)
    bot = party.bot(forever=True, data_dir=tmp_path / "bot")
    host.until(RollWanted)
    port = host.all(TableOpened)[0].port
    pause(host)
    host = party.host(AUTOPILOT, seats=2, code=CODE, port=port)
    assert bot.until(Ended).verdict == "unfinished" and bot.until(Ended).head == host.finish().head
    bot.do(Leave())

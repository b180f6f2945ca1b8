import json
import socket

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Leave, Roll
from speedmade_p2p.audit import audit_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Moved, MoveWanted, Removed, RollWanted, Started
from speedmade_p2p.node import Options
from tests.p2p.node.parties import AUTOPILOT, TINY


@pytest.fixture
def no_multicast(monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.discovery.Discovery._notify_thread", lambda _: None)


def pause(*sessions):
    for each in sessions:
        each.do(Leave())
    assert {each.finish().verdict for each in sessions} == {"unfinished"}


def test_a_game_at_home_goes_on_with_the_same_die_and_a_running_one_is_left_alone(party):
    game = party.start(node.play(Options(name="Ann"), board=TINY))
    game.do(Roll(game.until(RollWanted).entry))
    wanted = game.until(MoveWanted)
    assert "in another window" in party.resume().error()
    pause(game)
    again = party.resume(autopilot=True)
    assert len(again.until(Started).local) == 3
    assert again.until(Moved, lambda moved: moved.entry == wanted.entry).die == wanted.die
    assert audit_file(again.finish().log).verdict == "finished"


def test_a_whole_table_comes_back_at_its_old_ports_with_its_earlier_settings(party, tmp_path, no_multicast):
    host = party.host(seats=2)
    bot = party.bot(data_dir=tmp_path / "bot")
    host.until(RollWanted)
    bot.until(Started)
    pause(host, bot)
    host, bot = party.resume(), party.resume(data_dir=tmp_path / "bot")
    host.until(RollWanted)
    party.watch().until(Started)
    pause(host)
    assert party.resume(autopilot=True).finish().head == bot.finish().head


def test_an_address_leads_to_a_peer_whose_mesh_port_has_changed(party, tmp_path, data_dir, no_multicast):
    host = party.host(seats=2)
    bot = party.bot(data_dir=tmp_path / "bot")
    bot.until(Started)
    host.until(RollWanted)
    pause(host, bot)
    for folder in data_dir, tmp_path / "bot":
        (settings,) = folder.rglob("settings.json")
        port = json.loads(settings.read_text())["mesh_port"]
        party.enter_context(socket.create_server(("127.0.0.1", port)))
    bot = party.resume(data_dir=tmp_path / "bot", addresses=["127.0.0.1"])
    assert party.resume(autopilot=True).finish().head == bot.finish().head


def test_one_data_folder_resumes_only_the_seats_that_are_free(party):
    host = party.host(AUTOPILOT, seats=3, bots=1)
    ben = party.join("Ben")
    ben.until(RollWanted)
    pause(ben)
    again = party.resume(autopilot=True)
    started = again.until(Started)
    assert [started.players[seat].name for seat in started.local] == ["Ben"]
    assert again.finish().head == host.finish().head


def test_a_seat_that_was_voted_out_of_a_game_in_its_own_folder_learns_so_once(party):
    host = party.host(Options(autopilot=True, grace_seconds=0), seats=3, bots=1)
    ben = party.join("Ben")
    ben.until(RollWanted)
    pause(ben)
    ended = host.finish()
    again = party.resume()
    players = again.until(Started).players
    assert [players[seat].name for seat in again.until(Removed).seats] == ["Ben"]
    assert again.finish().head == ended.head
    with pytest.raises(SpeedmadeError, match="no unfinished game"):
        party.resume()

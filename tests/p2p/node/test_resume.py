import json
import socket
from queue import SimpleQueue

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Leave, Rematch, Resign, Roll, SetAutopilot
from speedmade_p2p.audit import audit_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Ended, Moved, MoveWanted, RematchOffered, Removed, RollWanted, Started
from speedmade_p2p.net.door import client
from speedmade_p2p.node import Options, firewalls
from tests.p2p.node.parties import AUTOPILOT, TINY


@pytest.fixture
def no_multicast(monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.discovery.service.Discovery._wake", lambda _: None)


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


def test_a_guest_who_has_resumed_is_offered_the_rematch(party):
    host = party.host(AUTOPILOT, seats=2, games=2)
    ben = party.join("Ben")
    ben.until(RollWanted)
    pause(ben)
    again = party.resume()
    first = again.until(Started)
    again.until(RollWanted)
    again.do(SetAutopilot(True))
    again.until(RematchOffered)
    again.do(Rematch())
    second = again.until(Started)
    assert second.game != first.game and set(second.players) == set(first.players)
    host.do(Leave())


def test_a_bot_that_runs_forever_takes_its_seat_back_when_it_is_started_again(party, tmp_path):
    host = party.host(seats=2, games=2)
    bot = party.bot(forever=True, data_dir=tmp_path / "bot")
    game = bot.until(Started).game
    host.until(RollWanted)
    pause(bot)
    again = party.bot(forever=True, data_dir=tmp_path / "bot")
    host.do(SetAutopilot(True))
    ended = again.until(Ended)
    assert (ended.game, ended.verdict) == (game, "finished")
    assert again.until(Started).game != game


def test_a_seat_that_is_out_does_not_wait_for_ever_for_a_table_that_has_gone(party, tmp_path):
    host = party.host(seats=3, bots=1)
    ben = party.join("Ben", data_dir=tmp_path / "ben", grace_seconds=0)
    ben.until(Started)
    ben.do(Resign())
    ben.until(Removed)
    pause(host)
    assert ben.finish().verdict == "unfinished"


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


@pytest.mark.parametrize("given", [False, True], ids=["behind a firewall", "at a given address"])
def test_a_waiting_seat_does_not_knock_at_its_own_door(party, data_dir, monkeypatch, no_multicast, given):
    host = party.host(seats=2)
    bot = party.bot(data_dir=data_dir.with_name("bot"))
    bot.until(Started)
    host.until(RollWanted)
    pause(host, bot)
    # A peer on another computer lists loopback too, and often has the same port.
    (path,) = data_dir.rglob("settings.json")
    settings, own = json.loads(path.read_text()), party.address
    path.write_text(json.dumps(settings | {"doors": [own, *settings["doors"]]}))
    knocks = SimpleQueue()

    async def refuse(address):
        knocks.put(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(client, "connect", refuse)
    monkeypatch.setattr(firewalls, "_LOOK_SECONDS", 3600 if given else 0.01)
    party.resume(addresses=[own] if given else [])
    assert own not in [knocks.get() for _ in range(4)]

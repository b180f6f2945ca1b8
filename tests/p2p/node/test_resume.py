import json
import shutil
import socket
from queue import SimpleQueue

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Forget, Leave, Rematch, Resign, Roll, SetAutopilot
from speedmade_p2p.audit import audit_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import (
    Ended,
    ForgetOffered,
    MayLeave,
    Moved,
    MoveWanted,
    RematchOffered,
    Removed,
    RollWanted,
    Started,
)
from speedmade_p2p.net.door import client
from speedmade_p2p.node import Options, firewalls
from speedmade_p2p.storage import DataFolder
from tests.p2p.node.parties import AUTOPILOT, TINY, pause, take_turns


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


@pytest.mark.parametrize("bots", [0, 1], ids=["two seats", "with a bot that could vote"])
def test_a_folder_that_is_put_back_takes_up_what_it_has_signed_since(party, tmp_path, data_dir, bots):
    host = party.host(seats=2 + bots, bots=bots)
    guest = party.bot(data_dir=tmp_path / "bot", grace_seconds=3600)
    take_turns(host, 2)
    shutil.copytree(data_dir, tmp_path / "backup")
    take_turns(host, 4)
    pause(host, guest)
    shutil.rmtree(data_dir)
    shutil.copytree(tmp_path / "backup", data_dir)
    host = party.resume(autopilot=True, grace_seconds=0)
    host.notice("It plays on once it has heard from")
    host.notice("If nobody will come back")
    pause(host)
    host, guest = party.resume(grace_seconds=3600), party.resume(data_dir=tmp_path / "bot")
    ended = host.finish()
    assert ended.head == guest.finish().head and not host.all(Removed)
    assert audit_file(ended.log).verdict == "finished" and not list(tmp_path.rglob("*.smproof"))


def test_a_copy_of_a_seat_that_is_being_played_stops_and_does_no_harm(party, tmp_path, data_dir):
    host = party.host(seats=2)
    guest = party.bot(data_dir=tmp_path / "bot")
    take_turns(host, 1)
    shutil.copytree(tmp_path / "bot", tmp_path / "copy")
    assert "being played right now" in party.resume(data_dir=tmp_path / "copy").error()
    host.do(SetAutopilot(True))
    assert host.until(Ended).head == guest.finish().head and not list(tmp_path.rglob("*.smproof"))


def test_a_broken_log_is_mended_from_a_peer(party, tmp_path):
    host, guest = party.host(seats=2, board="garden"), party.bot(data_dir=tmp_path / "bot")
    take_turns(host, 3)
    pause(guest)
    log = guest.all(Ended)[0].log
    log.write_bytes(bytes(log.stat().st_size))
    guest = party.resume(data_dir=tmp_path / "bot")
    host.do(SetAutopilot(True))
    assert guest.finish().head == host.until(Ended).head and audit_file(log).verdict == "finished"


def test_one_resume_takes_every_seat_of_a_table_that_shared_the_folder(party):
    table = party.host(seats=3), party.bot(), party.bot()
    for each in table:
        each.until(Started)
    pause(*table)
    again = party.resume(autopilot=True)
    assert len(again.until(Started).local) == 3 and again.finish().verdict == "finished"


def lose_the_logs_at_home(party, data_dir):
    game = party.start(node.play(Options(name="Ann"), board="garden"))
    take_turns(game, 2)
    game.until(RollWanted)
    pause(game)
    for log in data_dir.rglob("*.smlog"):
        log.write_bytes(b"")
    return [(each.entry, each.die, each.move) for each in game.all(Moved)]


def test_a_game_at_home_gets_its_log_back_from_the_journals(party, data_dir):
    turns = lose_the_logs_at_home(party, data_dir)
    again = party.resume()
    again.until(RollWanted)
    assert [(each.entry, each.die, each.move) for each in again.all(Moved)] == turns


def test_a_game_at_home_that_has_lost_its_log_and_a_seat_cannot_be_mended(party, data_dir):
    lose_the_logs_at_home(party, data_dir)
    next(data_dir.rglob("seat-1/journal")).unlink()
    assert "cannot be mended" in party.resume().error()


def test_a_game_whose_host_never_returns_is_offered_to_be_forgotten(party, tmp_path):
    host, ben = party.host(seats=2), party.join("Ben", data_dir=tmp_path / "ben")
    game = ben.until(Started).game[:8]
    pause(host, ben)
    journals = {path: path.read_bytes() for path in (tmp_path / "ben").rglob("journal")}
    script = party.resume(data_dir=tmp_path / "ben")
    script.notice(f"type `speedmade forget {game}`")
    pause(script)
    person = party.resume(data_dir=tmp_path / "ben", attended=True)
    person.until(ForgetOffered)
    person.do(Forget())
    assert not person.finish().resumable and not DataFolder(tmp_path / "ben").games()
    assert journals and all(path.read_bytes().startswith(data) for path, data in journals.items())


@pytest.mark.parametrize("way", ["resigns", "wins"])
def test_a_game_that_is_ours_no_more_is_skipped(party, tmp_path, way):
    host = party.host(seats=3, bots=1, head_starts={"Ben": TINY.head_start_points[-1]})
    ben = party.join("Ben", data_dir=tmp_path / "ben", autopilot=way == "wins")
    ben.until(Started)
    if way == "resigns":
        ben.do(Resign())
    else:
        take_turns(host, until=lambda moved: moved.after.places)
    ben.until(MayLeave)
    pause(ben)
    with pytest.raises(SpeedmadeError, match="no unfinished game"):
        party.resume(data_dir=tmp_path / "ben")


def test_a_resignation_that_has_reached_nobody_is_told_and_handed_over(party, tmp_path):
    host, ben = party.host(seats=2), party.join("Ben", data_dir=tmp_path / "ben")
    ben.until(Started)
    pause(host)
    ben.do(Resign())
    ben.notice("Your resignation has reached nobody yet. Waiting to hand it to Ann.")
    pause(ben)
    ben, host = party.resume(data_dir=tmp_path / "ben"), party.resume()
    assert host.until(Removed).resigned and host.until(Ended).head == ben.until(Ended).head


def test_a_resumed_host_on_autopilot_offers_no_rematch_even_where_someone_could_answer(party, tmp_path):
    host, ben = party.host(AUTOPILOT, seats=2), party.join("Ben", data_dir=tmp_path / "ben")
    ben.until(RollWanted)
    pause(host, ben)
    host = party.resume(attended=True)
    party.resume(data_dir=tmp_path / "ben", autopilot=True)
    assert host.finish().verdict == "finished" and not host.all(RematchOffered)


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

import socket
import subprocess
import sys
import threading

import psutil
import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Leave, Play, Rematch, Roll, SetAutopilot
from speedmade_p2p.audit import audit_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import (
    Closed,
    Ended,
    LobbyChanged,
    Moved,
    MoveWanted,
    RematchOffered,
    RollWanted,
    Started,
)
from speedmade_p2p.node import Options, Session
from speedmade_p2p.storage import DataFolder
from tests.p2p.node.parties import AUTOPILOT, CODE, TINY, closed_port


def names(started):
    return sorted(player.name for player in started.players)


def test_play_opens_no_port_and_can_be_played_again(party):
    before = set(psutil.Process().net_connections())
    game = party.start(node.play(Options(), players=["Sam", "Sam"], bots=1, board=TINY))
    first = game.until(Started)
    assert names(first) == ["Sam", "Sam 2", "Zippy"] and len(first.people) == 2
    game.do(Roll(game.until(RollWanted).entry))
    wanted = game.until(MoveWanted)
    game.do(Play(wanted.entry, wanted.position.moves(wanted.die)[0]))
    game.until(Moved)
    # Windows makes a pair of connected sockets out of loopback ones.
    assert not [it for it in set(psutil.Process().net_connections()) - before if psutil.POSIX or not it.raddr]
    game.do(SetAutopilot(True))
    game.until(RematchOffered)
    assert audit_file(game.all(Ended)[0].log).verdict == "finished"
    game.do(Rematch())
    second = game.until(Started)
    assert second.game != first.game and set(second.players) == set(first.players)


def test_a_game_at_home_imports_none_of_the_slow_libraries():
    script = (
        "import sys; from speedmade_p2p.node import Options, play;"
        "*_, ended, _ = play(Options(autopilot=True), bots=1); print(ended.verdict, *sys.modules)"
    )
    verdict, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert verdict == "finished" and not {"numpy", "spake2", "zeroconf"} & set(modules)


def test_a_persons_name_and_colour_are_remembered_and_a_bots_are_not(party):
    party.host(Options(name=" Zoë ", colour="white"))
    party.bot(name="Robo", colour="red").until(LobbyChanged)
    started = party.start(node.play(Options())).until(Started)
    assert names(started) == ["Quirky", "Wuzzy", "Zoë"]
    assert started.players[started.people[0]].colour == "white"


def test_a_table_of_every_kind_of_seat_ends_on_one_head(party):
    host = party.host(AUTOPILOT, seats=4, bots=1)
    ends = [each.finish() for each in (party.join("Ben", autopilot=True), party.bot(), host)]
    assert len({end.head for end in ends}) == 1 and len({end.log for end in ends}) == 3
    assert {audit_file(end.log).verdict for end in ends} == {"finished"}


def test_a_rematch_needs_no_code_and_waits_for_the_host(party):
    host = party.host(seats=2)
    ben = party.join("Ben")
    for each in host, ben:
        first = each.until(Started)
        each.do(SetAutopilot(True))
    ben.until(RematchOffered)
    host.until(RematchOffered)
    ben.do(Rematch())
    ben.notice("Waiting for the host")
    host.do(Rematch())
    second = ben.until(Started)
    assert host.until(Started).game == second.game != first.game
    assert set(second.players) == set(first.players)


def test_a_guest_who_asks_for_a_rematch_is_told_that_the_host_has_gone(party):
    host = party.host(AUTOPILOT, seats=2)
    ben = party.join("Ben")
    ben.until(Started)
    ben.do(SetAutopilot(True))
    ben.until(RematchOffered)
    host.finish()
    ben.do(Rematch())
    assert "can no longer be reached" in ben.error()


def test_a_forever_bot_plays_a_series_and_waits_for_its_table_to_come_back(party):
    host = party.host(AUTOPILOT, seats=2, games=3)
    bot = party.bot(forever=True)
    host.finish()
    party.host(AUTOPILOT, seats=2, code=party.code, port=int(party.address.split(":")[1])).finish()
    heads = [bot.until(Ended).head for _ in range(4)]
    assert heads[:3] == [ended.head for ended in host.all(Ended)] and len(set(heads)) == 4


def test_a_forever_bot_leaves_a_stalled_game_for_its_tables_next(party):
    host = party.host(seats=2)
    bot = party.bot(forever=True)
    bot.until(Started)
    host.session.close()
    ended = party.host(AUTOPILOT, seats=2, code=party.code, port=int(party.address.split(":")[1])).finish()
    assert bot.until(Ended).verdict == "unfinished"
    assert bot.until(Ended).head == ended.head


@pytest.mark.parametrize("phase", ["before the start", "searching", "lobby", "game"])
def test_leaving_closes_every_thread_socket_and_file(party, phase):
    def held():
        process = psutil.Process()
        sockets = ((each.fd, each.laddr) for each in process.net_connections())
        return {*threading.enumerate(), *sockets, *((each.fd, each.path) for each in process.open_files())}

    before = held()
    with closed_port() as holder:
        if phase == "before the start":
            session = node.host(Options(), port=0)
            session.do(Leave())
            leaving = [party.start(session)]
        elif phase == "searching":
            party.address = f"127.0.0.1:{holder.getsockname()[1]}"
            leaving = [party.bot(forever=True), party.watch()]
        else:
            host = party.host(seats=2 if phase == "game" else 3)
            leaving = [party.watch(), party.join("Ben"), host]
            for each in leaving if phase == "game" else leaving[1:]:
                each.until(Started if phase == "game" else LobbyChanged)
        for each in leaving:
            each.session.close()
            assert each.until(Closed).error is None
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert held() <= before
    assert [game.finished for game in DataFolder().games()] == ([False] if phase == "game" else [])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Options(name="\x1b[2J"), r'"\\x1b\[2J" will not do'),
        (lambda: Options(colour="pink"), "no 'pink' cones"),
        (lambda: Options(level="grand"), "grand"),
        (lambda: Options(pace_seconds=float("nan")), "no span of time"),
        (lambda: node.play(Options(), bots=0), "2 to 6 players, not 1"),
        (lambda: node.play(Options(), players=list("ABCDEFG")), "2 to 6 players, not 7"),
        (lambda: node.play(Options(), players=["Ann", ""]), "will not do"),
        (lambda: node.host(Options(), seats=3, bots=3), "0 to 2 bots, not 3"),
        (lambda: node.host(Options(), seats=2, players=list("ABC")), "3 people do not fit on 2 seats"),
        (lambda: node.join(Options(), CODE, players=list("ABCDEF")), "room for 5 guests, not 6"),
        (lambda: node.host(Options(autopilot=True)), "--seats"),
        (lambda: node.host(Options(), port=70_000), "no port 70000"),
        (lambda: node.host(Options(), games=0), "at least one game"),
        (lambda: node.join(Options(), "one two"), "three words"),
        (lambda: node.join(Options(), CODE, address="no:port"), "not an address"),
        (lambda: node.watch(Options(bind="nowhere"), CODE), "Cannot bind"),
        (lambda: node.resume(Options()), "no unfinished game"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, cause):
    with pytest.raises(SpeedmadeError, match=cause):
        call()


def test_an_unwritable_data_folder_or_a_missing_engine_takes_no_seat(party, tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as table:
        table.setblocking(False)
        party.address = f"127.0.0.1:{table.getsockname()[1]}"
        assert str(tmp_path / "file") in party.join("Ben", data_dir=tmp_path / "file").error()
        assert "no-such-engine" in party.bot(engine="no-such-engine").error()
        with pytest.raises(BlockingIOError):
            table.accept()


def test_a_fault_of_our_own_ends_the_session_with_one_line_that_names_its_traceback(data_dir):
    with Session(Options(), lambda _: 1 / 0) as session:
        (closed,) = session
    (details,) = data_dir.glob("error-*.txt")
    assert "ZeroDivisionError" in str(closed.error) and session.next_event(0) is closed
    assert str(details) in str(closed.error) and "1 / 0" in details.read_text()

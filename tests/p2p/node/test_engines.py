"""Engines at a table. They are processes, so these tests run on the real clock."""

from dataclasses import replace

import pytest

from speedmade_p2p import node
from speedmade_p2p.events import LobbyChanged, Moved, Notice, Removed, Started
from speedmade_p2p.node.race.engines import MAX_STAND_IN_MOVES
from speedmade_p2p.records import to_json
from tests.p2p.engines import answering, assert_none_is_left, engine_command
from tests.p2p.node.parties import ANN, AUTOPILOT, TINY, Party


@pytest.fixture
def party():
    with Party() as started:
        yield started


def test_engines_and_levels_take_seats_under_their_names(party, tmp_path):
    engine = "exec:" + engine_command(tmp_path, answering())
    game = party.start(node.play(AUTOPILOT, against=[engine, "easy", f"Mine={engine}", engine], board=TINY))
    end = game.finish()
    players = {player.name: player.level for player in game.all(Started)[0].players if not player.who}
    assert players == {"Engine": None, "Zippy": "easy", "Mine": None, "Engine 2": None}
    assert (end.verdict, end.stand_in_moves) == ("finished", ())


def test_an_engine_plays_the_hosts_own_seat(party, tmp_path):
    host = party.host(replace(ANN, engine=engine_command(tmp_path, answering())), seats=2, bots=1)
    end = host.finish()
    assert (end.verdict, end.stand_in_moves) == ("finished", ())
    moves = [it for it in host.all(Moved) if it.seat in host.all(Started)[0].people]
    assert moves and all(it.move == it.before.moves(it.die)[-1] for it in moves)


@pytest.mark.parametrize("way", ["play", "host", "bot"])
def test_an_engine_that_cannot_answer_takes_no_seat(party, tmp_path, way):
    engine = engine_command(tmp_path, answering("raise SystemExit('no weights')"))
    session = {
        "play": lambda: node.play(AUTOPILOT, against=f"exec:{engine}"),
        "host": lambda: node.host(replace(AUTOPILOT, engine=engine), seats=2, port=0),
        "bot": lambda: node.bot(node.Options(engine=engine), party.code, address="127.0.0.1:9"),
    }[way]()
    game = party.start(session)
    assert game.error().endswith("cannot answer. The engine exited with code 1. It last said: no weights")
    assert not game.all(LobbyChanged)
    assert_none_is_left(tmp_path)


def test_the_end_says_how_many_moves_a_stand_in_made(party, tmp_path):
    first_move = "request['cones'][request['seat']] != ['home'] * 3 and not os.path.exists('failed')"
    engine = engine_command(tmp_path, answering(f"if {first_move}: open('failed', 'w'); 1 / 0"))
    game = party.start(node.play(AUTOPILOT, against=f"exec:{engine}", board=TINY))
    assert to_json(game.finish())["stand_in_moves"] == {"Engine": 1}
    assert not game.all(Removed)


def test_an_engine_that_keeps_failing_resigns(party, tmp_path):
    engine = engine_command(tmp_path, answering("assert request['cones'][request['seat']] == ['home'] * 3"))
    game = party.start(node.play(AUTOPILOT, against=f"exec:{engine}"))
    end = game.finish()
    names = [player.name for player in game.all(Started)[0].players]
    assert (names[end.places[0]], end.stand_in_moves) == ("Ann", (("Engine", MAX_STAND_IN_MOVES),))
    assert game.all(Removed)[0].resigned == (names.index("Engine"),)
    assert "keeps failing" in str(game.all(Notice)[-1])

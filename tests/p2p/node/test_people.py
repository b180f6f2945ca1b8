"""Several people on one node."""

from dataclasses import replace

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import (
    AddBot,
    AddPerson,
    Begin,
    ChangePerson,
    Leave,
    Play,
    Rematch,
    Resign,
    Roll,
    SetAutopilot,
    SetBoard,
    TurnAway,
)
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import (
    ActionRefused,
    AutopilotChanged,
    Booked,
    Ended,
    LobbyChanged,
    Moved,
    MoveWanted,
    RematchOffered,
    Removed,
    RollWanted,
    Started,
)
from speedmade_p2p.node import Options
from tests.p2p.node.parties import AUTOPILOT, TINY

ATTENDED = Options(attended=True)


def people(started):
    return {player.who: player.name for player in started.players if player.who}


def refusal(seen, action):
    seen.do(action)
    refused = seen.until(ActionRefused)
    assert refused.action is action
    return str(refused.reason)


def join(party, *players, **options):
    return party.start(node.join(Options(**options), party.code, address=party.address, players=players))


def test_each_person_is_asked_by_name_and_acts_only_for_herself(party):
    game = party.start(node.play(Options(), players=["Sam", "Sam", "Kim"], board=TINY))
    started, wanted = game.until(Started), game.until(RollWanted)
    assert wanted.who == started.players[wanted.seat].who
    other, third = set(people(started)) - {wanted.who}
    assert "not your turn" in refusal(game, Roll(wanted.entry, who=other))
    assert "seat in this game" in refusal(game, Resign(wanted.seat, who=other))
    assert "seat in this game" in refusal(game, SetAutopilot(True, who="Nobody"))
    assert "cannot be done now" in refusal(game, Begin())
    game.do(Roll(wanted.entry, who=wanted.who))
    move = game.until(MoveWanted)
    assert "cannot be made" in refusal(game, Play(move.entry, (19,), who=move.who))
    game.do(Play(move.entry, move.position.moves(move.die)[0], who=move.who))
    game.until(Moved)
    assert "not your turn" in refusal(game, Roll(wanted.entry, who=wanted.who))
    game.do(Resign(who=third))
    assert [started.players[seat].who for seat in game.until(Removed).resigned] == [third]


def test_two_laptops_of_two_pause_resume_and_take_a_rematch(party, tmp_path):
    host = party.host(Options(), seats=4, players=["Ann", "Sam"])
    guest = join(party, "Sam", "Kim", data_dir=tmp_path / "guest")
    first = guest.until(Started)
    assert people(first) == {"Sam": "Sam 2", "Kim": "Kim"}
    assert people(host.until(Started)) == {"Ann": "Ann", "Sam": "Sam"}
    for each in host, guest:
        each.session.close()
    host, guest = party.resume(attended=True), party.resume(data_dir=tmp_path / "guest")
    assert guest.until(Started).players == first.players
    host.until(Started)
    for each in host, guest:
        each.do(SetAutopilot(True))
    assert guest.until(RematchOffered).who == ("Sam", "Kim")
    guest.do(Rematch(who="Kim"))
    host.until(RematchOffered)
    host.do(Rematch())
    second = guest.until(Started)
    assert second.game != first.game and set(second.players) == set(first.players)
    assert audit_file(guest.all(Ended)[0].log).verdict == "finished"


def test_a_child_goes_to_bed_and_a_latecomer_takes_the_rematch(party):
    game = party.start(node.play(Options(), players=["Ann", "Kid"], bots=1, board=TINY))
    game.until(Started)
    game.do(Leave(who="Kid"))
    assert game.until(AutopilotChanged) == AutopilotChanged(True, ("Kid",))
    game.session.close()
    game = party.resume(attended=True)
    game.until(Started)
    game.do(AddPerson(" Gran ", "white"))
    assert game.until(Booked).who == ("Gran",)
    game.do(SetAutopilot(True, who="Ann"))
    assert game.until(RematchOffered).who == ("Ann", "Gran")
    assert {wanted.who for wanted in game.all(RollWanted)} <= {"Ann"}
    game.do(Rematch(who="Ann"))
    assert game.lobby("Ann", "Zippy", "Gran").seats is None
    game.do(Begin())
    players = game.until(Started).players
    assert [player.colour for player in players if player.who == "Gran"] == ["white"]
    assert game.all(Booked)[-1].who == ()


def test_a_lobby_at_home_seats_only_those_who_are_added(party):
    game = party.start(node.play(Options(), lobby=True, board=TINY))
    assert game.until(LobbyChanged).members == ()
    game.do(AddPerson("Ann"))
    assert "called ann already" in refusal(game, AddPerson("ann"))
    assert "will not do" in refusal(game, AddPerson("\n"))
    assert "no 'pink' cones" in refusal(game, AddPerson("Ben", "pink"))
    assert "Nobody here" in refusal(game, Leave(who="Ben"))
    assert "needs two players" in refusal(game, Begin(who="Ann"))
    for action in AddPerson("Ben"), AddBot("expert"), Leave(who="Ann"):
        game.do(action)
    assert [(it.who, it.level) for it in game.lobby("Ben", "Zippy").members] == [
        ("Ben", None),
        (None, "expert"),
    ]
    for name in "CDEFG":
        game.do(AddPerson(name))
    game.lobby("Ben", *"CDEFG")
    assert "Every seat is taken" in refusal(game, AddPerson("H"))
    game.do(Begin(who="Ben"))
    assert set(people(game.until(Started))) == {"Ben", *"CDEFG"}


def test_a_game_at_home_that_began_in_a_lobby_goes_back_to_it_after_a_pause(party):
    game = party.start(node.play(Options(name="Ann"), bots=1, lobby=True, board=TINY))
    game.do(Begin())
    game.until(RollWanted)
    game.session.close()
    game = party.resume(attended=True)
    game.until(Started)
    for action in AddPerson("Kim"), SetAutopilot(True):
        game.do(action)
    game.until(RematchOffered)
    game.do(Rematch())
    assert game.lobby("Ann", "Zippy", "Kim").seats is None


def test_people_come_and_go_at_a_guest_that_has_nobody_at_its_keyboard(party):
    host, guest = party.host(), party.join("Laptop")
    guest.lobby("Ann", "Laptop")
    guest.do(Leave(who="Laptop"))
    guest.notice("Nobody on this computer")
    guest.lobby("Ann")
    for name in "Ben", "Cem", "Dee":
        guest.do(AddPerson(name))
    seen = guest.lobby("Ann", "Ben", "Cem", "Dee")
    assert [member.who for member in seen.members] == [None, "Ben", "Cem", "Dee"]
    host.do(TurnAway(seen.members[1].id))
    guest.notice("turned Ben away")
    host.lobby("Ann", "Cem", "Dee")
    host.do(Begin())
    assert set(people(guest.until(Started))) == {"Cem", "Dee"}


def test_one_for_whom_the_table_has_no_seat_waits_for_the_next_game(party):
    party.host(AUTOPILOT, seats=2)
    guest = join(party, "Ben", "Cem")
    assert set(people(guest.until(Started))) == {"Ben"}
    assert guest.all(Booked)[-1].who == ("Cem",)


def test_a_latecomer_at_a_table_of_fixed_seats_takes_nobodys_place(party):
    host, guest = party.host(Options(name="Ann", attended=True), seats=2), party.join("Ben")
    guest.until(Started)
    guest.do(AddPerson("Lea"))
    for each in host, guest:
        each.do(SetAutopilot(True))
    for each in host, guest:
        each.until(RematchOffered)
        each.do(Rematch())
    assert host.lobby("Ann", "Lea", "Ben").seats is None
    host.do(Begin())
    assert set(people(guest.until(Started))) == {"Ben", "Lea"}


def test_a_person_at_a_full_table_takes_the_place_of_the_bot_whose_colour_she_wants(party):
    host = party.host(bots=4)
    party.join("Ben", autopilot=True)
    colour = host.lobby("Ann", "Zippy", "Wuzzy", "Quirky", "Yoyo", "Ben").members[2].colour
    host.do(AddPerson("Kim", colour))
    assert host.lobby("Ann", "Zippy", "Quirky", "Yoyo", "Ben", "Kim").members[-1].colour == colour


def test_a_new_name_colour_or_board_keeps_the_head_start(party):
    game = party.start(node.play(Options(), players=["Mai", "Ben"], lobby=True, head_starts={"Mai": 2}))
    game.do(Begin())
    game.until(Started)
    game.do(SetAutopilot(True))
    game.until(RematchOffered)
    game.do(Rematch())
    assert "called Ben already" in refusal(game, ChangePerson("Ben", who="Mai"))
    for action in ChangePerson("Ben", "white", who="Ben"), ChangePerson("Mia", "purple", who="Mai"):
        game.do(action)
    game.lobby("Ben", "Mia")
    game.do(SetBoard(TINY))
    lobby = game.lobby("Ben", "Mia")
    assert [(it.who, it.colour, it.head_start) for it in lobby.members] == [
        ("Ben", "white", 0),
        ("Mia", "purple", 2),
    ]
    assert lobby.board == TINY


@pytest.mark.parametrize("typed", ["Maple otter river.", "`speedmade join maple otter river --address {}`."])
def test_a_code_with_a_full_stop_or_in_a_pasted_line_gets_a_seat(party, typed):
    party.host(code="maple otter river")
    address = None if "{}" in typed else party.address
    guest = party.start(
        node.join(replace(ATTENDED, name="Ben"), typed.format(party.address), address=address)
    )
    guest.lobby("Ann", "Ben")
    assert guest.events == guest.all(LobbyChanged)


def test_a_code_that_the_host_chose_with_a_full_stop_is_tried_first(party):
    host = party.host(code="maple otter river.")
    party.join("Ben").lobby("Ann", "Ben")
    host.lobby("Ann", "Ben")
    assert host.events[1:] == host.all(LobbyChanged)

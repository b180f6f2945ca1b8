"""The state that events and answers make, and the questions that follow from it."""

import gc
import weakref
from dataclasses import replace
from pathlib import Path

import pytest

from speedmade_cli.model import phones, texts
from speedmade_cli.model.held_key import HeldKey
from speedmade_cli.model.questions import questions
from speedmade_cli.model.table import TableState
from speedmade_p2p import actions, events
from tests.cli.script import GARDEN, MIDGAME, lobby, moved, started

BEN, CEM = events.Absence(1, "Ben", 20), events.Absence(2, "Cem", 20)
TWO = {"local": (0, 1), "people": (0, 1)}
PAUSED = events.Ended("unfinished", "ab" * 32, (), "cd", Path("log"), resumable=True)


def after(*causes):
    return TableState().after(*causes)


def sends(state, kind, word, people=None):
    return questions(state, people)[kind].answer(word).actions


def on_a_phone(*people, connected=True):
    devices = phones.Device("1", "iPhone", people, connected), phones.Device("2", "iPad")
    return phones.PhonesChanged("http://127.0.0.1/#secret", "127.0.0.1", "a b c", devices)


def test_when_one_of_two_returns_the_vote_is_about_the_other():
    state = after(started(), events.Waiting((BEN, CEM), True, ()), events.VoteWanted((BEN, CEM), ("Ann",)))
    assert sends(state, "vote", "yes") == (actions.VoteOut((1, 2)),)
    state = state.after(events.Waiting((CEM,), True, ()))
    assert questions(state)["vote"].title == "Go on without Cem?"
    assert sends(state, "vote", "yes") == (actions.VoteOut((2,)),)
    assert "vote" not in questions(state.after(events.Waiting((), False, ())))


def test_the_others_here_are_asked_about_a_person_who_holds_up_the_game():
    state = after(started(**TWO), events.VoteWanted((replace(BEN, idle=True),), ("Ann",)))
    assert sends(state, "vote", "yes") == (actions.VoteOut((1,), who="Ann"),)
    assert questions(state, ["Ann"])["vote"].urgent and "vote" not in questions(state, ["Ben"])


def test_a_series_keeps_nothing_of_its_earlier_games():
    board = replace(GARDEN)
    remembered_moves = weakref.ref(board._track)
    state = after(started(board=board), PAUSED, lobby("Ann", "Ben"), started(game="cd" * 32))
    del board
    gc.collect()
    assert state.stage == "race" and remembered_moves() is None


def test_resigning_lets_ones_bots_play_on_and_invites_to_no_resume():
    start = started([(1, 2, 3)] * 3, local=(0, 1, 2))
    assert sends(after(start), "leave", "resign") == (actions.Resign(),)
    assert sends(after(started()), "leave", "resign") == (actions.Resign(), actions.Leave())
    resigned = events.Removed(2, (0,), (0,), (1, 2), start.position.remove([0]))
    assert "leave" not in questions(after(start, resigned))
    assert after(start, PAUSED).game.worth_resuming
    assert not after(start, resigned, PAUSED).game.worth_resuming


def test_one_child_leaves_her_seat_to_the_autopilot():
    state = after(started(**TWO), events.RollWanted(2, 1, "Ben"))
    (bed,) = sends(state, "leave", "ben")
    assert bed == actions.SetAutopilot(True, who="Ben")
    state = state.after(bed, events.RollWanted(2, 1, "Ben"))
    assert "roll" not in questions(state)
    assert "roll" in questions(state.after(events.RollWanted(3, 0, "Ann")))
    assert sends(state, "autopilot", "ben") == (actions.SetAutopilot(False, who="Ben"),)


def test_the_keyboard_leaves_a_phones_seat_alone_until_that_phone_is_away():
    state = after(started(**TWO), on_a_phone("Ben"), events.RollWanted(2, 1, "Ben"))
    assert "roll" not in questions(state) and "roll" in questions(state, ["Ben"])
    state = state.after(on_a_phone("Ben", connected=False))
    assert sends(state, "roll", "") == (actions.Roll(2, who="Ben"),)
    assert sends(state, "leave", "resign") == (actions.Resign(who="Ann"),)
    assert sends(state, "autopilot", "") == (actions.SetAutopilot(True, who="Ann"),)
    assert [answer.actions[0] for answer in questions(state)["phones"].answer("ben").then.answers] == [
        phones.HandOver(None, who="Ben"),
        phones.HandOver("2", who="Ben"),
        actions.SetAutopilot(True, who="Ben"),
    ]


def test_a_phone_is_offered_nothing_that_ends_the_session_or_sends_a_guest_away():
    for cause in lobby("Ann", "Guest", "Bot"), started(), events.WatchOffered():
        asked = questions(after(cause), ["Ann"]).values()
        offered = {deed for question in asked for answer in question.all_answers() for deed in answer.actions}
        assert offered.isdisjoint({actions.Leave(), actions.TurnAway(11)})
    assert questions(after(lobby("Ann", "Bot")), []) == {}


def test_a_log_that_replaces_ours_keeps_what_the_log_does_not_tell():
    start, mended = started(), events.Notice("The log was mended.", {}, warning=True)
    other = moved(start.position, 1, missed=True)
    proof = events.CheatProved(1, "Ben", "C4", Path("proof"))
    autopilot = events.AutopilotChanged(True, ("Ann",))
    state = after(mended, proof, start, moved(start.position, 3), autopilot, start, other)
    assert (state.game.steps, state.autopilot, state.notices, state.cheats) == (
        (other,),
        {"Ann"},
        [mended],
        (proof,),
    )
    assert state.after(PAUSED, start).autopilot == set()


def test_a_player_keeps_her_letter_while_others_come_and_go():
    def shown(*causes):
        return {each.name: each.letter for each in after(*causes).seated}

    lobbies = lobby("Anna", "Zippy"), lobby("Anna", "Zippy", "Ann", "Zed"), lobby("Ann", "Zed")
    assert shown(*lobbies[:2]) == {"Anna": "A", "Zippy": "Z", "Ann": "N", "Zed": "E"}
    assert shown(*lobbies) == {"Ann": "N", "Zed": "E"}
    assert shown(*lobbies, started(MIDGAME[:2], names=("Zed", "Ann"))) == {"Ann": "N", "Zed": "E"}


def test_a_host_toggles_house_rules_and_gives_head_starts_off_the_obstacles():
    state = after(lobby("Ann", "Mia", board=GARDEN.with_rules("one-spare")))
    assert sends(state, "rule", "stop-short") == (actions.SetRules(("one-spare", "stop-short")),)
    assert sends(state, "rule", "one-spare") == (actions.SetRules(()),)
    points = questions(state)["head-start"].answer("2").then
    assert points.answer("10").actions == (actions.SetHeadStart(11, 10),)
    assert points.answer(str(GARDEN.bays[0].obstacles[0])) is None
    assert texts.variant(state) == ['At this table: "Spare pips once".']
    assert questions(after(lobby("Ann", "Mia", hosting=False))) == {}


def test_each_person_confirms_a_changed_table():
    changed = events.TableChanged(("Ann", "Ben"), (events.Notice("The board is another.", {}),))
    state = after(lobby("Ann", "Ben", "Host", hosting=False, here=2), changed)
    assert questions(state)["confirm"].text == "The board is another."
    assert not any(answer.harmless for answer in questions(state)["confirm"].answers)
    state = state.after(*sends(state, "confirm", "yes", ["Ben"]))
    assert "confirm" not in questions(state, ["Ben"])
    assert sends(state, "confirm", "yes") == (actions.ConfirmTable(True, who="Ann"),)


@pytest.mark.parametrize("delay", [0.03, 0.25, 0.66])
@pytest.mark.parametrize("interval", [0.02, 0.09, 0.2])
def test_a_held_key_never_acts_for_the_next_person(delay, interval):
    held = HeldKey()
    assert held.acts("space", "Ann", 100)
    for repeat, who in enumerate(["Ben", "Ben", None, "Ben", "Cem"]):
        now = 100 + delay + repeat * interval
        assert not held.cleared(now)
        assert held.acts("space", who, now) == (who is None)
    assert not held.cleared(200)
    assert held.acts("space", "Ben", 200)


def test_the_next_person_may_be_quick_or_take_another_key():
    held = HeldKey()
    assert held.acts("space", "Ann", 100) and not held.acts("space", "Ben", 100.4)
    assert held.cleared(100.7) == "space" and held.acts("space", "Ben", 100.7)
    assert held.acts("enter", "Ann", 100.8)

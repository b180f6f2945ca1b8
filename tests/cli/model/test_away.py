"""What the seated phones can do for one that is away, and what keeps the laptop awake for them."""

import threading
from contextlib import contextmanager

import pytest

from speedmade_cli.model.awake import is_needed, stay_awake
from speedmade_cli.model.banner import banner
from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import Device, PhonesChanged
from speedmade_cli.model.questions import questions
from speedmade_cli.model.table import TableState
from speedmade_p2p import actions, events
from tests.cli.script import MIDGAME, Script, lobby, opened, started
from tests.processes import PATIENCE_SECONDS

FAMILY = started(local=(0, 1, 2), people=(0, 1, 2))
ANN_TO_ROLL = events.RollWanted(2, 0, "Ann")


def phones(*away):
    devices = tuple(Device(who, who, (who,), who not in away) for who in ("Ann", "Ben", "Cem"))
    return PhonesChanged("", "", "", devices)


def yes(state, who, kind):
    return questions(state, [who])[kind].answer("yes").actions


def test_to_go_on_without_her_needs_every_other_phone_while_she_stays_away():
    state = TableState().after(FAMILY, phones("Ann"), ANN_TO_ROLL)
    assert not questions(state, ["Cem"])["away"].urgent and "away" not in questions(state, [])
    agreed = state.after(*yes(state, "Ben", "away"))
    assert questions(agreed, ["Cem"])["away"].urgent and not questions(agreed, ["Ben"])["away"].answer("yes")
    assert yes(agreed, "Cem", "away") == (actions.Resign(who="Ann"),)
    assert yes(agreed.after(phones(), phones("Ann")), "Cem", "away") != (actions.Resign(who="Ann"),)


def test_one_of_two_racers_cannot_win_by_going_on():
    state = TableState().after(started(MIDGAME[:2], local=(0, 1), people=(0, 1)), phones("Ann"), ANN_TO_ROLL)
    sent = [answer.actions for answer in questions(state, ["Ben"])["away"].answers]
    assert sent == [(), (actions.SetAutopilot(True, who="Ann"),)]


def test_the_last_yes_also_votes_for_a_phone_that_is_away():
    wanted = events.VoteWanted((events.Absence(3, "Dot", 70),), ("Ann", "Ben", "Cem"))
    state = TableState().after(FAMILY, phones("Ann"), wanted)
    assert yes(state, "Ben", "vote") == (actions.VoteOut((3,), who="Ben"),)
    state = state.after(*yes(state, "Ben", "vote"))
    assert [action.who for action in yes(state, "Cem", "vote")] == ["Cem", "Ann"]


def test_nothing_says_that_all_are_back_while_one_is_awaited():
    gone, back = events.Waiting((events.Absence(3, "Dot", 5),), True, ()), events.Waiting((), False, ())
    state = TableState().after(FAMILY, gone, back)
    assert (back in state.news, back in state.after(gone).news) == (True, False)


def test_a_pause_says_so():
    paused = events.Ended("unfinished", FAMILY.game, (), "", None, resumable=True)
    assert banner(TableState().after(FAMILY, paused)).text == "The game is paused."


@pytest.mark.parametrize("news", [phones(), opened(), lobby("Ann", hosting=False), FAMILY])
def test_a_page_or_a_networked_table_needs_the_laptop_awake(news):
    alone = TableState().after(lobby("Ann", "Bot"), started(MIDGAME[:2], local=(0, 1)))
    assert is_needed(alone.after(news)) and not is_needed(alone)


def test_it_stays_awake_until_the_hub_closes(monkeypatch):
    held, modes = threading.Event(), []

    @contextmanager
    def presenting(on_fail):
        held.set()
        yield
        modes.append(on_fail)

    monkeypatch.setattr("wakepy.keep.presenting", presenting)
    hub = Hub(Script(), tasks=[stay_awake]).start()
    hub.tell(phones())
    assert held.wait(PATIENCE_SECONDS) and not modes
    hub.close()
    assert modes == ["pass"]


def test_the_real_library_takes_the_request(monkeypatch):
    """WAKEPY_FAKE_SUCCESS keeps it from asking this desktop."""
    from wakepy import keep

    held, real = threading.Event(), keep.presenting

    @contextmanager
    def presenting(**options):
        with real(**options) as mode:
            if mode.active:
                held.set()
            yield

    monkeypatch.setattr(keep, "presenting", presenting)
    hub = Hub(Script(), tasks=[stay_awake]).start()
    hub.tell(phones())
    assert held.wait(PATIENCE_SECONDS)
    hub.close()

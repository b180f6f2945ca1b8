"""Several views follow one session."""

import queue
import threading

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.questions import token
from speedmade_cli.wording.i18n import _, speaking
from speedmade_p2p import actions, events
from tests.cli.script import Script, asked, started

TWO = {"local": (0, 1), "people": (0, 1)}


def hub_after(*news):
    hub = Hub(script := Script())
    for event in news:
        hub.tell(event)
    return hub, script


def test_a_late_view_gets_the_present_state_and_then_every_change():
    hub, script = hub_after(*asked(started(), 6))
    states = queue.SimpleQueue()
    hub.follow(states.put)
    assert states.get().wanted.die == 6
    hub.start()
    script.tell(events.MayLeave())
    assert states.get().may_leave
    hub.close()
    assert [type(states.get().cause) for _ in range(2)] == [actions.Leave, events.Closed]


def test_a_resumed_game_that_had_phones_serves_their_page_again():
    for game, wanted in ("ab" * 32, False), ("cd" * 32, True):
        hub = Hub(script := Script(), had_phones=lambda game: game.startswith("cd"))
        script.tell(started(game=game))
        hub.start().close()
        assert hub.state.phones_wanted == wanted


def test_a_bound_view_is_asked_and_acts_only_for_its_people():
    hub, script = hub_after(started(**TWO), events.RollWanted(2, 0, "Ann"))
    ann, ben = (hub.follow(lambda state: None, [who]) for who in ("Ann", "Ben"))
    assert "roll" in ann.questions() and "roll" not in ben.questions()
    roll = token(hub.state, ann.questions()["roll"].answers[0])
    assert ben.answer(roll)
    for action in actions.Roll(2), actions.Resign(), actions.Resign(who="Ann"), actions.Leave():
        assert "your own seat" in str(ben.do(action))
    assert script.done == []
    assert ann.answer(roll) is None
    assert script.done == [actions.Roll(2, who="Ann")]


def test_of_many_views_that_answer_at_once_one_is_heard():
    hub, script = hub_after(*asked(started(), 6))
    views = [hub.follow(lambda state: None, ["Ann"]) for _ in range(3)]
    moves = [token(hub.state, answer) for answer in views[0].questions()["move"].answers]
    taps = [
        threading.Thread(target=view.answer, args=[move]) for view, move in zip(views, moves, strict=True)
    ]
    for step in threading.Thread.start, threading.Thread.join:
        for tap in taps:
            step(tap)
    assert len(script.done) == 1


def test_an_answer_from_an_earlier_game_or_roll_is_refused():
    hub, script = hub_after(started(), events.RollWanted(2, 0, "Ann"))
    view = hub.follow(lambda state: None, ["Ann"])
    roll, resign = (token(hub.state, view.questions()[kind].answers[0]) for kind in ("roll", "leave"))
    hub.tell(events.RollWanted(3, 0, "Ann"))
    assert "moved on" in str(view.answer(roll))
    hub.tell(started(game="cd" * 32))
    assert view.answer(resign)
    assert script.done == []


def test_the_nodes_refusal_reaches_only_the_view_that_acted():
    hub, _script = hub_after()
    heard = [], []
    views = [hub.follow(lambda state, own=own: own.append(state.cause)) for own in heard]
    for view in views:
        view.do(actions.AddPerson("Ann"))
    refusal = events.ActionRefused(heard[0][-1], events.Notice("That name is taken.", {}))
    hub.tell(refusal)
    assert [refusal in own for own in heard] == [False, True]


def test_each_view_has_its_own_language():
    elsewhere = []
    with speaking("de"):
        other = threading.Thread(target=lambda: elsewhere.append(_("yes")))
        other.start()
        other.join()
        assert (_("yes"), elsewhere) == ("ja", ["yes"])
    assert _("yes") == "yes"

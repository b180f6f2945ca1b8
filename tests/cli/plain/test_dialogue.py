"""The plain view's questions, with events and typed lines in an exact order."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import Device, HandOver, PhonesChanged
from speedmade_cli.plain.dialogue import Dialogue
from speedmade_cli.plain.keyboard import END
from speedmade_cli.plain.reporter import Reporter
from speedmade_p2p import actions, events
from speedmade_p2p.rules import Position
from tests.cli import script
from tests.cli.script import GARDEN, Script, lobby

MIDGAME = Position(GARDEN, [[46, 30, 10], [12, "home", "home"], ["home"] * 3])
BEN_AWAY = (events.Absence(1, "Ben", 12.0),)


class Typist:
    def __init__(self, live):
        self.live, self.lines = live, []

    def peek(self):
        return self.lines[0] if self.lines else None

    def drop(self):
        del self.lines[0]


class View:
    def __init__(self, capsys, *, live=False, as_json=False):
        self.hub, self.typist, self.capsys, self.states = Hub(script := Script()), Typist(live), capsys, []
        self.done, self.reporter = script.done, Reporter(as_json=as_json)
        self.dialogue = Dialogue(self.hub.follow(self.states.append), self.reporter, self.typist, bell=True)

    def __call__(self, *happenings):
        """Let events happen and strings be typed. Return the lines that this printed."""
        for happening in happenings:
            (self.typist.lines.append if isinstance(happening, str) else self.hub.tell)(happening)
            for _round in range(len(self.typist.lines) + 1):
                self.catch_up()
                self.dialogue.listen()
            self.catch_up()
        self.printed = self.capsys.readouterr()
        return self.printed.out.splitlines()

    def catch_up(self):
        while self.states:
            self.reporter.show(state := self.states.pop(0))
            self.dialogue.hear(state)


def started(**seats):
    return script.started(MIDGAME.cones, **seats)


ROLL, MOVE = events.RollWanted(5, 0, "Ann"), events.MoveWanted(5, 0, 5, MIDGAME, "Ann")
OVER = events.Ended("finished", "ab" * 32, (0, 1, 2), "cd", Path("log"))


@pytest.fixture
def pipe(capsys):
    return View(capsys)


@pytest.fixture
def terminal(capsys):
    return View(capsys, live=True)


def test_a_resumed_game_says_who_was_left_to_the_autopilot(terminal):
    two = started(local=(0, 1), people=(0, 1))
    assert "The autopilot plays for Ben." in terminal(events.AutopilotChanged(True, ("Ben",)), two)


def test_moves_are_numbered_and_say_what_they_do(pipe):
    pipe(started())
    assert pipe(MOVE) == [
        "Ann, you rolled a 5.",
        "  1. From point 10 to point 15. That sends a cone of Ben back to the orange bay.",
        "  2. From point 30 to point 35.",
        "  3. From point 46 to FINISH. 3 pips stay unused.",
        "  4. From point 46 to FINISH. The spare pips take a cone from point 10 to point 13."
        " That sends a cone of Ben back to the orange bay.",
        "  5. From point 46 to FINISH. The spare pips take a cone from point 30 to point 33.",
        "Your move: type a number from 1 to 5, or 'hint'.",
    ]
    pipe("5")
    assert pipe.done == [actions.Play(5, (46, 30), who="Ann")]


def test_answers_typed_ahead_wait_for_their_questions(pipe):
    pipe("", "2", started(), events.TurnBegan(4, 1))
    assert pipe.done == []
    pipe(ROLL, MOVE)
    assert pipe.done == [actions.Roll(5, who="Ann"), actions.Play(5, (30,), who="Ann")]


def test_a_stray_enter_at_a_terminal_does_not_roll_later(terminal):
    terminal(started())
    assert terminal("") == ["Nothing is asked of you just now. Type 'help' to see what you can do."]
    terminal(ROLL)
    assert terminal.done == []
    assert terminal.printed.err == "\a"


@pytest.mark.parametrize("nonsense", ["0", "6", "-1", "1.0", "²", "banana", "\x1b[2j", "9" * 250, ""])
def test_nonsense_gets_one_line_and_the_question_stays(pipe, nonsense):
    pipe(started(), MOVE)
    [line] = pipe(nonsense)
    assert line.endswith("type a number from 1 to 5, or 'hint'.") and line.isprintable()
    pipe("1")
    assert pipe.done == [actions.Play(5, (10,), who="Ann")]


def test_a_hint_names_a_move_and_commands_repeat_the_prompt(pipe):
    pipe(started(), MOVE)
    hint, prompt = pipe("hint")
    assert hint.startswith("Hint: take move ") and prompt.startswith("Your move")
    assert "Ann (red): point 46, point 30, point 10." in pipe("board")
    assert any("booster" in line for line in pipe("rules"))
    assert pipe.done == []


def test_the_end_of_input_pauses_only_when_an_answer_is_needed(pipe):
    pipe(started(), END, events.VoteWanted(BEN_AWAY))
    assert pipe.done == []
    pipe(ROLL)
    assert pipe.done == [actions.Leave()]
    assert "speedmade resume" in str(pipe.dialogue.error)


def test_autopilot_needs_no_more_input(pipe):
    pipe("autopilot", END, started(), ROLL)
    assert pipe.done == [actions.SetAutopilot(True)]


def test_a_rematch_asks_again_after_a_game_on_autopilot(pipe):
    pipe(started(), "autopilot", events.AutopilotChanged(True), OVER, events.RematchOffered(), "yes")
    assert pipe(started(), ROLL)[-1] == "Ann, press Enter to roll."
    pipe("autopilot")
    assert pipe.done[-1] == actions.SetAutopilot(True)


def test_waiting_is_the_default_of_the_vote(terminal):
    terminal(started())
    assert "Go on without Ben?" in terminal(events.VoteWanted(BEN_AWAY))[0]
    terminal("", "1")
    assert terminal.done == []
    terminal("yes", "wait", events.Waiting((), False, ()), "yes")
    assert terminal.done == [actions.VoteOut((1,)), actions.VoteOut(())]


def test_a_long_wait_is_told_now_and_then(pipe):
    pipe(started())
    waits = [events.Waiting((events.Absence(1, "Ben", seconds),), True, ()) for seconds in range(3, 64, 3)]
    assert pipe(*waits) == [f"Waiting for Ben (away for {seconds} seconds)." for seconds in (3, 30, 60)]


def test_quitting_asks_and_staying_asks_the_turn_again(terminal):
    terminal(started(), ROLL)
    assert not any("bots" in line for line in terminal("quit"))
    assert terminal("") == ["Ann, press Enter to roll."]
    terminal("quit", "pause")
    assert terminal.done == [actions.Leave()]


def test_quitting_warns_a_host_of_its_bots_and_resigning_keeps_them(terminal):
    terminal(started(local=(0, 2)))
    assert "Careful: your bots (Cem) stop when you leave" in terminal("quit")[0]
    assert terminal("resign") == ["Your bots play on. Type 'quit' to stop them too."]
    assert terminal.done == [actions.Resign()]


def test_resigning_the_only_seat_here_leaves(terminal):
    terminal(started(), "quit", "2")
    assert terminal.done == [actions.Resign(), actions.Leave()]


def test_one_of_two_people_can_resign(terminal):
    terminal(started(local=(0, 1), people=(0, 1)), "quit", "resign ben")
    assert terminal.done == [actions.Resign(1, who="Ben")]


def test_lobby_commands_typed_ahead_see_the_lobby_that_they_made(pipe):
    pipe("bot expert", "remove 2", "start", lobby("Ann"))
    assert pipe.done == [actions.AddBot("expert")]
    pipe(lobby("Ann", "Bot"), lobby("Ann"))
    assert pipe.done[1:] == [actions.TurnAway(11), actions.Begin()]


def test_a_lobby_that_fills_by_itself_keeps_the_answers_for_the_game(pipe):
    pipe("1", END, lobby("Ann", seats=2), lobby("Ann", "Ben", seats=2), started(), ROLL)
    assert pipe.done == [actions.Roll(5, who="Ann")]


@pytest.mark.parametrize(
    ("line", "action"), [("yes", actions.Rematch()), *((line, actions.Leave()) for line in ("", "1", END))]
)
def test_a_rematch_needs_a_yes(pipe, line, action):
    pipe(started(), OVER, events.RematchOffered(), line)
    assert pipe.done == [action] and pipe.dialogue.error is None


@pytest.mark.parametrize("addresses", [(), ("192.168.1.20",)])
def test_a_host_without_a_network_is_warned(pipe, addresses):
    lines = pipe(events.TableOpened("a b c", 27470, addresses, "speedmade join a b c", "speedmade join ..."))
    assert "Guests type: speedmade join a b c" in lines
    assert ("only this computer can join" in lines[-1]) == (not addresses)


def test_with_json_the_prompts_go_to_standard_error(capsys):
    view = View(capsys, as_json=True)
    [record] = view(started(), MOVE, "1")
    assert record.startswith('{"event": "start"') and "you rolled a 5" in view.printed.err
    assert view.done == [actions.Play(5, (10,), who="Ann")]


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize(
    "wait",
    [
        [events.Notice("Looking for the table.", {})],
        [events.Waiting(BEN_AWAY, False, ())],
        [lobby("Ann", "Host", hosting=False)],
        [started(local=(), people=())],
        [events.WatchOffered()],
        [events.CodeSuggested("maple otter river")],
        [lobby("Ann", "Host", hosting=False), events.TableChanged(("Ann",), ())],
        [started(), OVER],
        [started(), OVER, events.RematchOffered(), "yes", events.Notice("Waiting for the host.", {})],
    ],
)
def test_quit_ends_every_wait(capsys, live, wait):
    view = View(capsys, live=live)
    view(*wait, "QUIT")
    assert view.done[-1] == actions.Leave() and view.dialogue.error is None


@pytest.mark.parametrize(("command", "done"), [("join", [actions.Leave()]), ("play", [])])
def test_before_any_news_a_pipe_quits_only_the_search_for_a_table(pipe, command, done):
    with click.Context(click.Command(command), info_name=command):
        pipe("quit")
    assert pipe.done == done


def test_the_end_of_input_does_not_end_a_spectator(pipe, terminal):
    for view in pipe, terminal:
        view(END, started(local=(), people=()), events.TurnBegan(2, 0))
        assert view.done == []


def test_no_order_is_claimed_before_the_draw(terminal):
    unfinished = replace(OVER, verdict="unfinished", places=())
    assert terminal(replace(started(), drawn=False), unfinished)[0] == "The game is not finished."


def test_the_lobby_takes_people_rules_and_head_starts(terminal):
    terminal(lobby("Ann", "Mia", here=2), "add Zoë B.", "rule stop-short", "head-start mia 10", "remove 2")
    assert terminal("head-start")[1:3] == ["  1. Ann", "  2. Mia"]
    assert "'9' is no answer here." in terminal("1", "9")[-1]
    terminal("0", "rule", "", "start")
    assert terminal.done == [
        actions.AddPerson("Zoë B."),
        actions.SetRules(("stop-short",)),
        actions.SetHeadStart(11, 10),
        actions.Leave(who="Mia"),
        actions.SetHeadStart(10, 0),
        actions.Begin(),
    ]


@pytest.mark.parametrize(
    ("offer", "line", "done"),
    [
        (events.CodeSuggested("maple otter river"), "", [actions.UseCode("maple otter river")]),
        (events.WatchOffered(), "", [actions.WatchUntilRematch()]),
        (events.ForgetOffered("ab"), "", []),
        (events.ForgetOffered("ab"), "yes", []),
        (events.ForgetOffered("ab"), "forget", [actions.Forget()]),
        (events.TableChanged(("Ann",), ()), "", []),
        (events.TableChanged(("Ann",), ()), "y", [actions.ConfirmTable(True)]),
    ],
)
def test_enter_takes_only_a_harmless_offer(terminal, offer, line, done):
    terminal(lobby("Ann", "Host", hosting=False), offer, line)
    assert terminal.done == done


def test_a_seat_is_handed_from_one_phone_to_another(terminal):
    devices = Device("a", "iPhone", ("Ben",), connected=False), Device("b", "iPad")
    served = PhonesChanged("http://127.0.0.1/#secret", "127.0.0.1", "a b c", devices)
    assert "The phone of Ben is not connected." in terminal(started(local=(0, 1), people=(0, 1)), served)
    causes = []
    terminal.hub.follow(lambda state: causes.append(state.cause))
    terminal("phones", "ben", "2")
    assert causes[-1] == HandOver("b", who="Ben") and terminal.done == []


def test_a_held_enter_does_not_roll_for_the_next_person(terminal, monkeypatch):
    monkeypatch.setattr("speedmade_cli.plain.dialogue.time", clock := SimpleNamespace(monotonic=lambda: 100))
    terminal(started(local=(0, 1), people=(0, 1)), MOVE, "1", events.RollWanted(6, 1, "Ben"), "", "", "")
    clock.monotonic = lambda: 200
    terminal(events.MayLeave())
    assert [action.who for action in terminal.done] == ["Ann"]
    terminal("")
    assert terminal.done[-1] == actions.Roll(6, who="Ben")


def test_the_last_lines_name_everyone(pipe):
    cones = [("parked",) * 3] * 2 + [(47, "parked", "parked"), (12, 12, 12)]
    start = replace(script.started(script.MIDGAME[:4]), position=Position(GARDEN, cones, 2, (0, 1)))
    lines = pipe(start, script.moved(start.position, 1), OVER)
    assert lines[lines.index("Places: 1. Ann, 2. Ben, 3. Cem.") + 1] == "Dot got 25% of the way."

"""A person's side of the plain view: it puts the model's questions, and turns typed lines into answers.

At a terminal every line is answered at once. From a pipe, a line that is no command waits for the next
question, so a script can type ahead.
"""

import time

import click

from speedmade_cli import output
from speedmade_cli.model import texts
from speedmade_cli.model.held_key import HeldKey
from speedmade_cli.model.hub import Follower
from speedmade_cli.model.phones import OpenBigScreen, OpenPhones
from speedmade_cli.model.questions import Answer, Question, questions
from speedmade_cli.model.table import TableState
from speedmade_cli.plain import questions as plain
from speedmade_cli.plain.keyboard import END, Keyboard
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.bots import hint
from speedmade_p2p.errors import SpeedmadeError

_SHORT = {"?": "help", "q": "quit", "exit": "quit", "b": "board", "h": "hint", "s": "start"}
_SHORT |= {"a": "autopilot", "auto": "autopilot"}


class Dialogue:
    def __init__(self, view: Follower, reporter: Reporter, keyboard: Keyboard, *, bell: bool) -> None:
        self.error: SpeedmadeError | None = None
        """Why the dialogue had to leave the table."""
        self._view, self._keyboard, self._reporter, self._tell = view, keyboard, reporter, reporter.tell
        self._bell = bell and keyboard.live
        self._held = HeldKey()
        self._state = TableState()
        self._asked: dict[str, Question] = {}
        """The open questions that have been put."""
        self._called_up: Question | None = None
        """A question that a command has opened. It takes the next line."""
        self._awaits_reply = False
        """A pipe's next line waits until the lobby has changed, since it may name what the last one added."""

    def hear(self, state: TableState) -> None:
        """Put the questions that are new. The reporter has told what led to them."""
        before, self._state, cause = self._state, state, state.cause
        if state.stage != before.stage or state.offer not in (None, before.offer):
            self._called_up = None
        if isinstance(cause, events.Event) and not isinstance(cause, events.TableOpened):
            self._awaits_reply = False
        if isinstance(cause, events.Started) and cause.drawn and state.at_keyboard:
            self._tell(_("At any time you can type 'help', 'rules' or 'quit'."))
            self._tell(*filter(None, [texts.piloted(state)]))
        elif isinstance(cause, events.LobbyChanged):
            self._tell(*self._prompt())
        asked, self._asked = self._asked, {}
        for kind, question in questions(state).items():
            known = kind in asked and asked[kind].answers == question.answers
            if known or question.urgent:
                self._asked[kind] = question
            if question.urgent and not known and not self._called_up:
                self._ask(question)

    def listen(self) -> None:
        """Deal with the next typed line, if there is one and its time has come."""
        if self._held.cleared(time.monotonic()):
            self._take("")
        line = None if self._state.leaving or self._awaits_reply else self._keyboard.peek()
        if line is not None and (self._is_held(line) or self._take(line)):
            self._keyboard.drop()

    def _is_held(self, line: str) -> bool:
        who = self._state.wanted.who if self._state.wanted and self._keyboard.live else None
        # Every line ends with Enter, but only an empty one can be its repeat.
        self._held = HeldKey() if line else self._held
        return not self._held.acts("enter", who, time.monotonic())

    def _take(self, typed: str) -> bool:
        """Act on a line. Return False to keep it for a later question."""
        state, live, called_up = self._state, self._keyboard.live, self._called_up
        line = typed if typed == END else " ".join(typed.lower().split())
        quits = _SHORT.get(line, line) == "quit"
        asked = [called_up] if called_up else self._asked.values()
        at_a_table = state.stage != "opening" or state.news or state.waiting.absent or asked
        if answer := next((found[line] for each in asked if line in (found := plain.answers(each))), None):
            self._answer(answer)
        elif called_up and not line:
            self._answer(Answer("", ""))
        elif not (at_a_table or (quits and (live or _is_guest()))):
            return False
        elif (called_up or (state.stage == "podium" and not live)) and not quits:
            return self._reject(line)
        else:
            return self._command(_SHORT.get(line, line), typed) or self._reject(line)
        return True

    def _ask(self, question: Question) -> None:
        state = self._state
        # A script that reads JSON takes `end` for the end, and would never see the question.
        if question.kind == "rematch" and self._reporter.as_json and not self._is_attended:
            self._view.do(actions.Leave())
        elif question.kind == "phones":
            self._reporter.show_phones(state)
            self._called_up = question if len(question.answers) > 1 else None
            self._tell(*plain.lines(question, state)[1:] if self._called_up else [])
        else:
            self._tell(*plain.lines(question, state))
        if question.kind == "roll" and self._bell and state.game and not state.game.rolls_again:
            output.ring()

    def _answer(self, answer: Answer) -> None:
        called_up, self._called_up = self._called_up, answer.then
        if answer.then:
            self._ask(answer.then)
        elif answer.actions:
            # Questions that came while this one was called up are put with the next state.
            self._asked = {} if called_up else self._asked
            self._do(*answer.actions)
        elif called_up:
            for question in self._asked.values():
                self._ask(question)

    def _do(self, *deeds: actions.Action) -> None:
        self._awaits_reply = self._state.stage == "lobby" and not self._is_attended
        if refusal := self._view.do(*deeds):
            self._tell(explain(refusal))

    @property
    def _is_attended(self) -> bool:
        return self._keyboard.live or self._state.phones_wanted

    def _reject(self, line: str) -> bool:
        """Answer a line that means nothing now, unless it is a pipe's and nothing is needed of it yet."""
        state, live = self._state, self._keyboard.live
        # Until the page is served, it is not known who plays on a phone.
        known = state.phones or not state.phones_wanted
        turn = known and state.wanted and state.wanted.who in state.at_keyboard
        deciding = self._called_up or self._asked.keys() & {"confirm", "rematch"} or self._is_to_start
        needed = turn or (deciding and not (line == END and state.phones_wanted))
        if not (needed or (live and (line != END or state.at_keyboard))):
            return False
        if "rematch" in self._asked and (line == END or not live):
            self._view.do(actions.Leave())
        elif line == END:
            self.error = _input_ended(in_game=state.game is not None)
            self._view.do(actions.Leave())
        elif prompt := self._prompt():
            wrong = _("{answer!r} is no answer here.").format(answer=line[:20]) + " " if line else ""
            self._tell(wrong + prompt[0])
        else:
            self._tell(_("Nothing is asked of you just now. Type 'help' to see what you can do."))
        return True

    @property
    def _is_to_start(self) -> bool:
        lobby = self._state.lobby
        return bool(lobby and lobby.hosting and lobby.seats is None)

    def _prompt(self) -> list[str]:
        """The line that says what is wanted now, if anything is."""
        if question := self._called_up or next(iter(self._asked.values()), None):
            return plain.lines(question, self._state)[-1:]
        start = _("Type 'start' to begin, 'bot' to add a bot, or 'help' for more.")
        return [start] if self._is_to_start else []

    def _command(self, line: str, typed: str) -> bool:
        """Carry out a line that answers no question that was put. Return False if it is no command."""
        state, game, live = self._state, self._state.game, self._keyboard.live
        offered: dict[str, Answer] = {}
        for kind, question in questions(state).items():
            # A pipe's `vote` is typed ahead, for the time when it is asked.
            if kind not in self._asked and (live or kind != "vote"):
                offered |= plain.commands(question, "quit" if kind == "leave" else kind)
        if line in offered:
            self._answer(offered[line])
        elif line == "quit":
            self._do(actions.Leave())
        elif line in ("start", "bot") and state.lobby and state.lobby.hosting:
            # It is not on offer, and the node's refusal says why.
            self._do(actions.Begin() if line == "start" else actions.AddBot())
        elif line.startswith("add ") and state.lobby:
            self._do(actions.AddPerson(typed[4:].strip()))
        elif line in ("phones", "big-screen"):
            self._do(OpenPhones() if line == "phones" else OpenBigScreen())
        elif line == "help":
            self._tell(*self._help(), *self._prompt())
        elif line == "rules":
            self._tell(*words.rules(state.board), *self._prompt())
        elif line == "board" and game:
            self._tell(*words.overview(game.position, game.players), *self._prompt())
        elif line == "hint" and (state.wanted or live):
            self._tell(_hint(state), *self._prompt())
        else:
            return False
        return True

    def _help(self) -> list[str]:
        lines = {
            "board": _("'board' tells where all cones are, and what lies on the track."),
            "hint": _("'hint' suggests a move, once you have rolled."),
            "start": _("'start' begins the game."),
            "bot": _("'bot' adds a bot. So do 'bot random', 'bot easy', 'bot normal' and 'bot expert'."),
            "remove": _("'remove' frees a seat."),
            "rule": _("'rule' turns a house rule on or off."),
            "head-start": _("'head-start' lets someone's cones begin on the track."),
            "autopilot": _("'autopilot' lets a bot play for you, or stops it. With a name, for one of you."),
            "vote": _("'vote' asks whether to go on without those who are missing."),
            "add": _("'add' and a name seats one more person at this keyboard."),
            "phones": _("'phones' lets phones and tablets join, and manages them."),
            "big-screen": _("'big-screen' shows the game in this computer's browser, for a television."),
            "rules": _("'rules' tells the rules."),
            "quit": _("'quit' leaves. In a game it asks whether to pause or to resign."),
        }
        here = ["board", "hint"] if self._state.game else ["add"] if self._state.lobby else []
        offered = *here, *questions(self._state), "phones", "big-screen", "rules", "quit"
        return [line for word, line in lines.items() if word in offered]


def _is_guest() -> bool:
    """A guest may never find a table, so its pipe's `quit` acts at once. Others' wait for their game."""
    command = click.get_current_context(silent=True)
    return command is not None and command.info_name in ("join", "watch")


def _hint(state: TableState) -> str:
    if not isinstance(wanted := state.wanted, events.MoveWanted):
        return _("A hint comes once you have rolled.")
    best = hint(wanted.position, wanted.die)
    number = wanted.position.moves(wanted.die).index(best.move) + 1
    return _("Hint: take move {number}. {reason}").format(number=number, reason=explain(best.reason))


def _input_ended(*, in_game: bool) -> SpeedmadeError:
    if in_game:
        return SpeedmadeError("The input has ended, so the game is paused. Go on with 'speedmade resume'.")
    return SpeedmadeError(
        "The input ended before the game began. To play without typing, use --autopilot (and --seats)."
    )

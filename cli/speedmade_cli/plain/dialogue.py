"""A person's side of the plain view: which question is open, and what a typed line does.

At a terminal every line is answered at once. From a pipe, a line that is no command waits for the next
question, so a script can type ahead.
"""

from collections.abc import Callable
from dataclasses import replace

from speedmade_cli import output
from speedmade_cli.plain import questions
from speedmade_cli.plain.keyboard import END, Keyboard
from speedmade_cli.plain.questions import Question, Reply
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action
from speedmade_p2p.bots import hint
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Position


class Dialogue:
    def __init__(
        self, do: Callable[[Action], None], reporter: Reporter, keyboard: Keyboard, *, bell: bool
    ) -> None:
        self.error: SpeedmadeError | None = None
        """Why the dialogue had to leave the table."""
        self._do = do
        self._reporter = reporter
        self._tell = reporter.tell
        self._keyboard = keyboard
        self._bell = bell and keyboard.live
        self._listening = False
        self._start: events.Started | None = None
        self._position: Position | None = None
        self._choice: events.MoveWanted | None = None
        self._last_mover: int | None = None
        self._autopilot = False
        self._handing_over = False
        """The node has yet to hear that autopilot is on, so its questions are out of date."""
        self._begun = False
        # The open questions, the most urgent first. A vote may stay unanswered.
        self._leaving: Question | None = None
        self._rematch: Question | None = None
        self._turn: Question | None = None
        self._vote: Question | None = None
        self._lobby: Question | None = None

    def hear(self, event: events.Event) -> None:
        """Open and close questions. The reporter has told the event already."""
        match event:
            case events.LobbyChanged():
                self._start = self._position = None
                self._listening, self._begun = True, event.seats is not None
                self._lobby = questions.lobby(event) if event.hosting else None
                if self._lobby and not self._begun:
                    self._ask(self._lobby)
            case events.Notice() if self._lobby:
                self._listening = True
            case events.Started():
                self._start, self._position = event, event.position
                self._lobby = self._turn = self._vote = self._last_mover = None
                self._listening = bool(event.people)
                if event.people:
                    self._tell(_("At any time you can type 'help', 'rules' or 'quit'."))
            case events.Moved():
                self._position, self._turn, self._last_mover = event.after, None, event.seat
            case events.Removed():
                self._position, self._turn, self._vote = event.after, None, None
            case events.RollWanted() | events.MoveWanted() if not self._handing_over:
                self._autopilot = False
                self._ask_roller(event)
            case events.VoteWanted() if not self._handing_over:
                self._listening, self._vote = True, self._ask(questions.vote(event.absent))
            case events.Waiting(absent=()):
                self._vote = None
            case events.AutopilotChanged():
                self._autopilot, self._handing_over = event.on, False
            case events.Ended():
                self._leaving = self._turn = self._vote = None
                self._listening = self._autopilot = self._handing_over = False
            case events.RematchOffered():
                self._offer_rematch()

    def listen(self) -> None:
        """Deal with the next typed line, if there is one and its time has come."""
        line = self._keyboard.peek() if self._listening else None
        if line is None:
            return
        urgent = self._leaving or self._rematch
        asked = filter(None, [urgent] if urgent else [self._turn, self._vote, self._lobby])
        awaiting = urgent or self._turn or (None if self._begun else self._lobby)
        if question := next((question for question in asked if line in question.answers), None):
            self._answer(question, question.answers[line])
        elif not urgent and (command := self._commands().get(line)):
            command()
        elif awaiting or self._keyboard.live:
            self._object(line, awaiting or self._vote or self._lobby)
        else:
            return
        self._keyboard.drop()

    def _ask(self, question: Question) -> Question:
        self._tell(*question.lines, question.prompt)
        return question

    def _ask_roller(self, wanted: events.RollWanted | events.MoveWanted) -> None:
        players = self._start.players if self._start else ()
        if isinstance(wanted, events.MoveWanted):
            self._choice, self._turn = wanted, questions.move(wanted, players)
        else:
            self._choice, self._turn = None, questions.roll(wanted, players)
            if self._bell and wanted.seat != self._last_mover:
                output.ring()
        if not self._leaving:
            self._ask(self._turn)

    def _offer_rematch(self) -> None:
        # A script that reads JSON takes `end` for the end, and would never see the question.
        if self._reporter.as_json and not self._keyboard.live:
            self._act(actions.Leave())
        else:
            self._listening, self._rematch = True, self._ask(questions.rematch())

    def _answer(self, question: Question, answer: Action | Reply) -> None:
        if question is self._turn:
            self._turn = None
        self._leaving = self._rematch = None
        if isinstance(answer, Action):
            self._act(answer)
        elif self._turn:
            self._ask(self._turn)

    def _act(self, action: Action) -> None:
        self._do(action)
        match action:
            case actions.Leave() | actions.Rematch():
                self._listening = False
            case actions.AddBot() | actions.TurnAway() | actions.Begin():
                # The next line may count on the lobby that this one makes, so it waits for the node's reply.
                self._listening = self._keyboard.live
            case actions.VoteOut(seats=()):
                self._tell(_("You keep waiting."))
            case actions.VoteOut():
                self._tell(_("The game goes on once all who are here agree. Type 'wait' to take it back."))
            case actions.Resign(seat=None):
                self._after_resigning()

    def _after_resigning(self) -> None:
        self._turn = None
        if self._racing_here().difference(self._start.people if self._start else ()):
            self._tell(_("Your bots play on. Type 'quit' to stop them too."))
        else:
            self._act(actions.Leave())

    def _object(self, line: str, question: Question | None) -> None:
        """Answer a line that means nothing here."""
        if question and question is self._rematch and (line == END or not self._keyboard.live):
            self._answer(question, actions.Leave())
        elif line == END:
            self.error = _input_ended(in_game=self._start is not None)
            self._act(actions.Leave())
        elif question is None:
            self._tell(_("Nothing is asked of you just now. Type 'help' to see what you can do."))
        elif line:
            self._tell(_("{answer!r} is no answer here.").format(answer=line[:20]) + " " + question.prompt)
        else:
            self._tell(question.prompt)

    def _racing_here(self) -> set[int]:
        return (
            set(self._start.local) & set(self._position.racing) if self._start and self._position else set()
        )

    def _commands(self) -> dict[str, Callable[[], None]]:
        commands = {"help": self._help, "?": self._help, "rules": self._rules}
        commands |= dict.fromkeys(("q", "quit", "exit"), self._quit)
        if self._start:
            commands |= dict.fromkeys(("b", "board"), self._board)
            commands |= dict.fromkeys(("a", "auto", "autopilot"), self._toggle_autopilot)
        if self._turn or self._keyboard.live:
            commands |= dict.fromkeys(("h", "hint"), self._hint)
        return commands

    def _say(self, *lines: str) -> None:
        """Answer a command, then say again what is wanted."""
        question = self._turn or self._vote or self._lobby
        self._tell(*lines)
        if question:
            self._ask(replace(question, lines=[]))

    def _help(self) -> None:
        in_game = [
            _("'board' tells where all cones are, and what lies on the track."),
            _("'hint' suggests a move, once you have rolled."),
            _("'autopilot' lets a bot play for you, or stops it."),
        ]
        self._say(
            *(in_game if self._start else []),
            _("'rules' tells the rules."),
            _("'quit' leaves. In a game it asks whether to pause or to resign."),
        )

    def _rules(self) -> None:
        self._say(*words.rules())

    def _board(self) -> None:
        if self._start and self._position:
            self._say(*words.overview(self._position, self._start.players))

    def _hint(self) -> None:
        if not (self._turn and self._choice):
            self._say(_("A hint comes once you have rolled."))
            return
        position, die = self._choice.position, self._choice.die
        best = hint(position, die)
        number = position.moves(die).index(best.move) + 1
        self._say(_("Hint: take move {number}. {reason}").format(number=number, reason=explain(best.reason)))

    def _toggle_autopilot(self) -> None:
        self._autopilot = self._handing_over = not self._autopilot
        self._turn = None
        self._act(actions.SetAutopilot(self._autopilot))

    def _quit(self) -> None:
        if self._start and self._position and self._racing_here():
            self._leaving = self._ask(questions.leaving(self._start, self._position))
        else:
            self._act(actions.Leave())


def _input_ended(*, in_game: bool) -> SpeedmadeError:
    if in_game:
        return SpeedmadeError("The input has ended, so the game is paused. Go on with 'speedmade resume'.")
    return SpeedmadeError(
        "The input ended before the game began. To play without typing, use --autopilot (and --seats)."
    )

"""One session on the screen: lobby, race and podium, and again after a rematch."""

from functools import partial
from typing import ClassVar

from textual import events as ui
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.background import in_background
from speedmade_cli.screen.dialogs import Answer, Question, rules_page
from speedmade_cli.screen.game import controls, questions
from speedmade_cli.screen.game.board import Pointed
from speedmade_cli.screen.game.choice import Choice
from speedmade_cli.screen.game.paced import PacedScreen
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.view import RaceView
from speedmade_cli.screen.lobby import LobbyView
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.podium import PodiumView
from speedmade_cli.screen.visit import Visit
from speedmade_cli.screen.widgets import Key, KeyBar
from speedmade_cli.wording import verdict
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.audit import Report, audit_stored
from speedmade_p2p.bots import Hint, hint


class Arrived(Message):
    def __init__(self, news: list[events.Event]) -> None:
        super().__init__()
        self.news = news


class TableScreen(PacedScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "leave"),
        Binding("question_mark,f1", "rules"),
        Binding("b", "bell"),
        Binding("m", "animation"),
    ]

    def __init__(self, visit: Visit, look: Look, paints: Paints, *, linger: bool = True) -> None:
        """With `linger` the podium stays up after the session has closed, until someone leaves it."""
        super().__init__(animate=look.animate)
        self._visit = visit
        self._do = visit.session.do
        self._bell = look.bell
        self._linger = linger
        self._lobby, self._race, self._podium = LobbyView(paints), RaceView(paints), PodiumView(paints)
        self._keys = KeyBar()
        self._stage: Widget = self._lobby
        self._leaving = False
        self._closing_event: events.Closed | None = None
        self._question: Question | None = None

    def compose(self) -> ComposeResult:
        yield from (self._lobby, self._race, self._podium, self._keys)

    def on_mount(self) -> None:
        self.paint()
        self._visit.start(lambda news: self.post_message(Arrived(news)))

    def on_arrived(self, message: Arrived) -> None:
        self.play(message.news)
        if self._leaving:
            self.hurry()

    @property
    def scene(self) -> Scene | None:
        """The race that is on the screen."""
        return self.director.scene if self._stage is self._race else None

    def shown(self, event: events.Event) -> None:
        scene = self.director.scene
        if self._stage is self._lobby or isinstance(event, events.TableOpened | events.LobbyChanged):
            self._lobby.note(event)
        match event:
            case events.TableOpened() | events.LobbyChanged():
                self._go_to(self._lobby)
            case events.Started():
                self._go_to(self._race)
            case events.RollWanted() if scene and scene.last_mover != event.seat:
                self._ring()
            case events.VoteWanted():
                self._ring()
                wishing = scene.waiting.wishing if scene else ()
                self._ask(questions.Vote(events.Waiting(event.absent, True, wishing), self._vote))
            case events.Waiting() if isinstance(self._question, questions.Vote):
                self._question.follow(event)
            case events.Removed() if isinstance(self._question, questions.Vote):
                self._withdraw_question()
            case events.Notice() if self._stage is self._podium:
                self._podium.note = explain(event)
            case events.Notice(warning=True) if self._stage is self._race:
                self.notify(explain(event), severity="warning", markup=False)
            case events.Ended() if scene and not self._leaving:
                self._podium.begin(scene, event)
                self._go_to(self._podium)
                in_background(self, partial(audit_stored, event.log), partial(self._audited, event))
            case events.RematchOffered():
                self._podium.offers_rematch = True
            case events.Closed():
                self._closing_event = event
                self._podium.offers_rematch = False
                self._podium.note = explain(event.error) if event.error else self._podium.note
                self.call_later(self._end_if_done)

    def paint(self) -> None:
        for view in (self._lobby, self._race, self._podium):
            view.display = view is self._stage
        keys: list[Key]
        if scene := self.scene:
            self._race.show(scene, headline=_("Leaving the table…") if self._leaving else None)
            keys = controls.keys_now(scene)
        elif self._stage is self._lobby:
            self._lobby.show()
            keys = self._lobby.keys()
        else:
            self._podium.show()
            keys = [("r", "r", _("Rematch"))] * self._podium.offers_rematch
        self._keys.show([*keys, ("question_mark", "?", _("Rules")), ("q", "q", _("Leave"))])

    def on_key(self, event: ui.Key) -> None:
        if self.busy:
            seen = self._stage, self.scene and self.scene.choice
            self.hurry()
            # A key that brought something new to light was not meant as the answer to it.
            if seen != (self._stage, self.scene and self.scene.choice):
                return
        if scene := self.scene:
            self._race_key(event.key, scene)
        elif self._stage is self._lobby:
            self._lobby_key(event.key)
        elif event.key == "r" and self._podium.offers_rematch:
            self._podium.offers_rematch = False
            self._podium.note = _("Waiting for the others to play again…")
            self._do(actions.Rematch())
        self.paint()

    def on_pointed(self, message: Pointed) -> None:
        if scene := self.scene:
            controls.point(scene, message.option, self._do, confirm=message.clicked)
            self.paint()

    def action_rules(self) -> None:
        self.app.push_screen(rules_page(controls.all_keys()))

    def action_bell(self) -> None:
        self._bell = not self._bell
        self._keys.remark(_("The bell is on.") if self._bell else _("The bell is off."))

    def action_animation(self) -> None:
        self.director.animate = on = not self.director.animate
        self._keys.remark(_("Animation is on.") if on else _("Animation is off."))

    def action_leave(self) -> None:
        if not self.ask_before_leaving():
            self._leave()

    def ask_before_leaving(self) -> bool:
        """Ask whether to pause or resign, and say whether there was anything to ask."""
        self.director.catch_up()
        if self._leaving or not (scene := self.scene):
            return False
        if question := questions.before_leaving(scene, self._do, self._leave):
            self._ask(question)
        return question is not None

    def _race_key(self, key: str, scene: Scene) -> None:
        if key == "a" and scene.racing_people:
            self._do(actions.SetAutopilot(not scene.autopilot))
        elif key == "v" and scene.racing_people and scene.waiting.absent and scene.waiting.can_vote:
            self._ask(questions.Vote(scene.waiting, self._vote))
        elif key == "h" and (choice := scene.choice):
            question = choice.question
            in_background(self, partial(hint, question.position, question.die), partial(self._hinted, choice))
        elif key == "h" and scene.roll_wanted:
            self._keys.remark(_("Roll first. Then h gives a hint."))
        elif key in ("pageup", "pagedown"):
            self._race.turn_page(down=key == "pagedown")
        else:
            controls.press(key, scene, self._do)

    def _lobby_key(self, key: str) -> None:
        lobby = self._lobby
        if key == "enter" and lobby.can_begin:
            self._do(actions.Begin())
        elif key in ("plus", "equals_sign") and lobby.has_room:
            self._do(actions.AddBot())
        elif key == "minus" and lobby.removable:
            answers: list[Answer] = [(_("Nobody"), None)]
            answers += [(each.name, partial(self._do, actions.TurnAway(each.id))) for each in lobby.removable]
            text = _("If you turn a guest away, the table gets a new code.")
            self._ask(Question(_("Who has to leave?"), text, answers))

    def _vote(self, seats: tuple[int, ...]) -> None:
        self._do(actions.VoteOut(seats))
        if scene := self.scene:
            scene.voted_out = seats
            self.paint()

    def _hinted(self, choice: Choice, advice: Hint) -> None:
        choice.take(advice)
        self.paint()

    def _audited(self, ended: events.Ended, report: Report) -> None:
        if self._podium.ended is ended:
            fair = report.verdict == "finished"
            self._podium.verdict = Content.styled(
                verdict.sentence(report), "bold $success" if fair else "bold"
            )
            self.paint()

    def _ask(self, question: Question) -> None:
        self._withdraw_question()
        self._question = question
        self.app.push_screen(question)

    def _withdraw_question(self) -> None:
        if self._question:
            self._question.withdraw()
        self._question = None

    def _go_to(self, stage: Widget) -> None:
        if stage is not self._stage:
            self._withdraw_question()
            self._stage = stage

    def _ring(self) -> None:
        if self._bell:
            self.app.bell()

    def _leave(self) -> None:
        self._leaving = True
        self._do(actions.Leave())
        self.hurry()
        self._end_if_done()

    def _end_if_done(self) -> None:
        lingering = self._linger and self._stage is self._podium and not self._leaving
        if self._closing_event and not lingering and self in self.app.screen_stack:
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(self._closing_event.error)

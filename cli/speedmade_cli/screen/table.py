"""One session on the screen: lobby, race and podium, and again after a rematch."""

import asyncio
import time
from collections import deque

from textual import events as ui
from textual import on
from textual.app import ComposeResult

from speedmade_cli.model import held_key
from speedmade_cli.model.choice import Choice
from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import OpenBigScreen, OpenPhones
from speedmade_cli.model.questions import Question, questions
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.dialogs import Ask, Prompt, show_rules
from speedmade_cli.screen.game import controls
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.view import RaceScreen
from speedmade_cli.screen.lobby import LobbyView
from speedmade_cli.screen.podium import PodiumView
from speedmade_cli.screen.widgets import on_top
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.bots import hint

# New states wait this long for each move just taken, three at most, so that quick bots leave time for keys.
_REST_SECONDS = 0.1


class TableScreen(RaceScreen):
    def __init__(self, hub: Hub, appearance: Appearance, *, linger: bool = True) -> None:
        """With `linger` the podium stays up after the session has closed, until someone leaves it."""
        super().__init__(appearance)
        self.hub, self._bell, self._linger = hub, appearance.bell, linger
        self._lobby, self._podium = LobbyView(self.paints), PodiumView(self.paints)
        self._held = held_key.HeldKey()
        self._arrived: deque[TableState] = deque()
        self._put: Question | None = None
        """The last question whose dialog opened by itself."""
        self._timed: Choice | None = None
        self._shown_url: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self._lobby, self.race, self._podium, self.keys)

    def on_mount(self) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()

        def arrive(state: TableState) -> None:
            self._arrived.append(state)
            loop.call_soon_threadsafe(woken.set)

        async def follow() -> None:
            while await woken.wait():
                woken.clear()
                moves = self._take_arrivals()
                self.play()
                await asyncio.sleep(min(moves, 3) * _REST_SECONDS)

        self._view = self.hub.follow(arrive)
        self.run_worker(follow())
        self.hub.start()
        self.paint()

    def on_unmount(self) -> None:
        self.hub.unfollow(self._view)

    @property
    def state(self) -> TableState:
        """The state that is on the screen, which may lag a little behind the hub's."""
        return self.director.state

    @property
    def scene(self) -> Scene | None:
        """The race that is on the screen. It stays there while the node leaves it."""
        state, scene = self.state, self.director.scene
        racing = state.stage == "race" or (state.leaving and scene and not scene.position.over)
        return scene if racing else None

    def shown(self, state: TableState) -> None:
        cause, rolls_again = state.cause, state.game and state.game.rolls_again
        if isinstance(cause, events.RollWanted) and state.wanted_from(None) and not rolls_again:
            self._ring()
        elif isinstance(cause, events.VoteWanted):
            self._put = None
        elif isinstance(cause, events.ActionRefused):
            self.keys.remark(explain(cause.reason))
        elif isinstance(cause, events.Notice) and cause.warning and state.stage == "race":
            self.notify(explain(cause), severity="warning", markup=False)
        elif isinstance(cause, events.Closed):
            self.call_later(self._end_if_done)

    def paint(self) -> None:
        state, scene, asked = self.state, self.scene, questions(self.state)
        self._follow_questions(asked)
        if not on_top(self):
            return
        on_podium = state.stage == "podium" and not scene
        self._lobby.display, self.race.display, self._podium.display = not state.game, bool(scene), on_podium
        choice = scene.choice if scene else None
        if scene:
            self.draw(scene, _("Leaving the table…") if state.leaving else "")
        else:
            (self._podium if on_podium else self._lobby).show(state)
        keys = controls.keys_now(state, asked, choice)
        self.keys.show(*(keys[: len(keys) // 2], keys[len(keys) // 2 :]) if state.lobby else [keys])
        if choice and choice.forced and choice is not self._timed:
            self._timed = choice
            self.set_timer(choice.forced_seconds, lambda: self._pick(choice, 0, confirm=choice.forced))

    def on_key(self, event: ui.Key) -> None:
        """Only a key that may answer a question makes the screen catch up first."""
        # Otherwise the key that leaves the table would also reach the menu.
        event.stop()
        match event.key:
            case _ if not on_top(self):
                pass
            case "q":
                if not self.ask_before_leaving():
                    self._linger = False
                    self._do(actions.Leave())
                    self._end_if_done()
            case "question_mark" | "f1":
                show_rules(self, controls.all_keys(), self.state.board)
            case "b":
                self._bell = not self._bell
                self.keys.remark(_("The bell is on.") if self._bell else _("The bell is off."))
            case "m":
                self.director.animate = not self.director.animate
                self.keys.remark(_("Animation is on.") if self.director.animate else _("Animation is off."))
            case "n" if self.state.has_room:
                title = _("Who else plays at this keyboard?")
                Prompt.of(self).put(title, _("Name"), lambda name: self._do(actions.AddPerson(name)))
            case "p" if question := questions(self.state).get("phones"):
                self._ask(question)
            case "p":
                self._do(OpenPhones())
            case "t":
                self._do(OpenBigScreen())
            case _:
                self._answer(event)

    def _answer(self, event: ui.Key) -> None:
        seen = self.state.stage, self.scene and self.scene.choice
        self._take_arrivals(at_once=True)
        state, choice = self.state, self.scene.choice if self.scene else None
        rolls = event.key in ("enter", "r") and isinstance(state.wanted, events.RollWanted)
        if not self._held.acts(event.key, state.wanted.who if state.wanted else None, event.time):
            self.set_timer(held_key.REPEAT_SECONDS, self._press_again)
        # If catching up has shown a new question, the key was pressed before anyone could read that.
        elif seen == (state.stage, self.scene and choice):
            self._press("space" if rolls else event.key, choice)
        self.hurry()

    @on(ui.MouseMove)
    @on(ui.Click)
    def point(self, mouse: ui.MouseEvent) -> None:
        if self.scene and self.scene.choice and (option := mouse.style.meta.get("option")) is not None:
            self._pick(self.scene.choice, option, confirm=isinstance(mouse, ui.Click))
            self.paint()

    def ask_before_leaving(self) -> bool:
        """Ask whether to pause or resign, and say whether there was anything to ask."""
        self._take_arrivals(at_once=True)
        if question := questions(self.state).get("leave"):
            self._ask(question)
        return question is not None

    def _take_arrivals(self, *, at_once: bool = False) -> int:
        """Hand the states that have arrived to the director. Return how many of them are moves."""
        states = [self._arrived.popleft() for _state in range(len(self._arrived))]
        self.director.add(states)
        if at_once or self.hub.state.leaving:
            self.director.advance(to_the_end=True)
        return sum(isinstance(state.cause, events.Moved) and not state.cause.missed for state in states)

    def _do(self, *deeds: actions.Action) -> None:
        self._view.do(*deeds)
        self._take_arrivals()
        self.play()

    def _press_again(self) -> None:
        if (key := self._held.cleared(time.monotonic())) and on_top(self):
            self.app.simulate_key(key)

    def _press(self, key: str, choice: Choice | None) -> None:
        asked = questions(self.state)
        for (name, _shown, _meaning), question, answer in controls.question_keys(asked):
            if name == key and answer:
                self._do(*answer.actions)
            elif name == key:
                self._ask(question)
        if key in ("pageup", "pagedown"):
            self.board.turn_page(down=key == "pagedown")
        elif key == "h" and "roll" in asked:
            self.keys.remark(_("Roll first. Then h gives a hint."))
        elif choice is None:
            return
        elif key == "h":
            # Someone who asks for a hint wants time to read it.
            choice.forced = False
            self.run_worker(self._hint(choice))
        elif key in controls.SHIFTS:
            choice.shift(controls.SHIFTS[key])
        elif key in ("escape", "backspace"):
            choice.back()
        elif key in ("space", "enter", "1", "2", "3"):
            self._pick(choice, int(key) - 1 if key.isdigit() else choice.selected, confirm=True)

    def _pick(self, choice: Choice, option: int, *, confirm: bool) -> None:
        if option < len(choice.options):
            choice.selected, question = option, choice.question
            if confirm and (move := choice.confirm()) and question is self.hub.state.wanted:
                self._do(actions.Play(question.entry, move, who=question.who))

    async def _hint(self, choice: Choice) -> None:
        choice.take(await asyncio.to_thread(hint, choice.question.position, choice.question.die))
        self.paint()

    def _follow_questions(self, asked: dict[str, Question]) -> None:
        """Put an urgent question once, and close a dialog whose question is no longer open."""
        state = self.state
        if isinstance(self.app.screen, Ask):
            self.app.screen.follow(asked, state)
        inline = ("roll", "move", "rematch")
        urgent = next((each for each in asked.values() if each.urgent and each.kind not in inline), None)
        put, self._put = self._put, urgent
        if urgent and urgent != put:
            self._ring()
            self._ask(urgent)
        elif "phones" in asked and state.phones and state.phones.url != self._shown_url and state.board:
            # A lobby shows the QR code itself. The phones of a resumed game need it only at a new address.
            if state.game and (self._shown_url or state.phones.moved or not state.phones.devices):
                self._ask(asked["phones"])
            self._shown_url = state.phones.url

    def _ask(self, question: Question) -> None:
        Ask.of(self).put(question, self.state, self._do, self.paints)

    def _ring(self) -> None:
        if self._bell:
            self.app.bell()

    def _end_if_done(self) -> None:
        state = self.state
        lingering = self._linger and state.stage == "podium" and not state.leaving
        if state.closed and not lingering and self in self.app.screen_stack:
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(state.closed.error)

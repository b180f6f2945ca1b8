"""Questions and the rules, shown on top of whatever goes on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import ClassVar, Self

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.geometry import Size
from textual.reactive import reactive
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from speedmade_cli.model import texts
from speedmade_cli.model.questions import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.paints import BLACK, GOLD, bay_colour
from speedmade_cli.screen.art.palette import CONES, Paints
from speedmade_cli.screen.art.race import STAR
from speedmade_cli.screen.art.track import BOOSTER, OBSTACLE
from speedmade_cli.screen.widgets import Choices, Key, TextField, lines, on_top, patch, qr_code
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import Board

Part = Content | tuple[Content, str]
"""A paragraph, or a sign with its meaning beside it."""


class Dialog(ModalScreen[None]):
    """One widget in a titled frame.

    The application keeps one of each kind and fills it anew, since a new one takes twice as long to open.
    """

    # It looks the same in any window. Classes for the size would have it styled and drawn twice.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012
    CLOSING_KEYS: ClassVar[tuple[str, ...]] = ("escape",)

    @classmethod
    def of(cls, node: DOMNode) -> Self:
        return node.app.get_screen(cls.__name__, cls)

    def open(self) -> None:
        if self not in self.app.screen_stack:
            self.clear_selection()
            self.app.push_screen(self)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        # Its styles never change, and Textual would work them all out again.
        event.refresh_styles = False
        # Skip the layout while it is mounted ahead of time. Laid out, its first opening would wait a frame.
        event.prevent_default(not on_top(self))

    def on_key(self, event: events.Key) -> None:
        # With a binding, a second key that came with the closing one would act on the screen below.
        if event.key in self.CLOSING_KEYS:
            event.stop()
            self.close()

    def close(self) -> None:
        if on_top(self):
            self.dismiss()


class Ask(Dialog):
    """One of the model's questions. It begins with a harmless answer, which a stray Space would pick."""

    def __init__(self) -> None:
        super().__init__()
        self._qr, self._choices = Static(id="qr"), Choices().add_class("frame")
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield from (self._qr, self._choices)

    def put(self, root: Question, state: TableState, do: Callable[..., None], paints: Paints) -> None:
        self._root, self._state, self._do, self._paints = root, state, do, paints
        self._begin(root)
        self.open()

    def follow(self, asked: Mapping[str, Question], state: TableState) -> None:
        """Keep the text up to date, and close once the question is no longer the same.

        The dialog of the phones stays while they come and go.
        """
        now, root, self._state = asked.get(self._root.kind), self._root, state
        if now and (now.kind == "phones" or (now.answers, now.text) == (root.answers, root.text)):
            inner = (each.then for each in now.answers if each.then and each.then.title == self._title)
            self._show(next(inner, now))
        else:
            self.close()

    def _begin(self, question: Question) -> None:
        self._show(question)
        self._choices.action_first()

    def _show(self, question: Question) -> None:
        state = self._state
        # A dialog hides the top line, which has the seconds.
        warnings = (texts.time_left(state, who) for who in state.at_keyboard)
        waits = " ".join(texts.waits(state)) if question.kind == "vote" else ""
        told = [(text + "\n", None) for text in (*warnings, waits, question.text) if text]
        if (question, told, state.phones) == self._shown:
            return
        self._shown, self._title = (question, told, state.phones), question.title
        answers = sorted(question.answers, key=lambda answer: not answer.harmless)
        answers = answers if answers[0].harmless else [Answer("", _("Back")), *answers]
        self._choices.border_title = Content(question.title)
        self._choices.offer([*told, *((answer.label, partial(self._give, answer)) for answer in answers)])
        self._qr.update(lines(qr_code(state, self._paints) if self._root.kind == "phones" else []))

    def _give(self, answer: Answer) -> None:
        if answer.then:
            self._begin(answer.then)
            return
        self.dismiss()
        # The table draws itself as it comes back, and need not do so twice for an answer that does nothing.
        if answer.actions:
            self._do(*answer.actions)


class Prompt(Dialog):
    """Asks for one short line of text."""

    def __init__(self) -> None:
        super().__init__()
        self._input = TextField(classes="frame")

    def compose(self) -> ComposeResult:
        yield self._input

    def put(self, title: str, example: str, take: Callable[[str], None], only: str = ".{0,56}") -> None:
        """What is typed must match the pattern `only`."""
        self._take, field = take, self._input
        field.border_title, field.placeholder, field.restrict, field.value = Content(title), example, only, ""
        self.open()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if on_top(self):
            self.dismiss()
            if typed := event.value.strip():
                self._take(typed)


class Page(Dialog):
    """Something to read."""

    CLOSING_KEYS = ("escape", "enter", "space", "q", "question_mark")

    def __init__(self) -> None:
        super().__init__()
        self._text = _Paragraphs()
        self._frame = VerticalScroll(self._text, classes="frame")

    def compose(self) -> ComposeResult:
        self._frame.border_subtitle = _("↑↓ scrolls, Esc closes")
        yield self._frame

    def show(self, title: str, parts: Iterable[Part]) -> None:
        self._frame.border_title, self._text.parts = Content(title), tuple(parts)
        self._frame.scroll_home(animate=False, immediate=True)
        self.open()

    def on_click(self) -> None:
        if not self.selections:
            self.close()


class _Paragraphs(Widget):
    """Unlike a `Static`, it indents a meaning's further lines past its sign."""

    parts = reactive[tuple[Part, ...]]((), layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(_rows(self.parts, width))

    def render(self) -> Content:
        return lines(_rows(self.parts, self.size.width))


@lru_cache(maxsize=4)
def _rows(parts: tuple[Part, ...], width: int) -> list[Content]:
    return [row for part in parts for row in _wrap(part, width)]


def _wrap(part: Part, width: int) -> list[Content]:
    if isinstance(part, Content):
        return part.wrap(max(width, 2))
    sign, meaning = part
    first, *rest = Content(meaning).wrap(max(width - sign.cell_length - 1, 2))
    return [sign + " " + first, *(row.pad_left(sign.cell_length + 1) for row in rest)]


def show_rules(over: DOMNode, keys: Sequence[Key], board: Board | None = None) -> None:
    orange = bay_colour("orange", 0)
    signs = [
        (patch(" A: ", CONES["red"]), _("A cone, with its player's letter. A2 means two of them.")),
        (Content.styled(f" {BOOSTER} ", f"bold {GOLD} on {BLACK}"), _("A booster")),
        (patch(f" {OBSTACLE}o ", orange), _("An obstacle, with the letter of its bay")),
        (patch(" ↑6 ", orange), _("A bay, with the point where it rejoins the track")),
        (Content.styled(f" {STAR}  ", "$accent"), _("A parked cone")),
    ]
    widest = max(len(shown) for _key, shown, _meaning in keys)
    parts: list[Part] = [
        *((Content.styled("•", "$accent"), rule) for rule in words.rules(board)),
        Content(),
        *signs,
        Content(),
        *((Content.styled(shown.rjust(widest), "bold $accent"), meaning) for _key, shown, meaning in keys),
    ]
    Page.of(over).show(_("How to play"), parts)

"""Questions and the rules, shown on top of whatever goes on."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from speedmade_cli.model import texts
from speedmade_cli.model.questions import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.palette import BLACK, CONES, GOLD, Paints, bay_colour
from speedmade_cli.screen.art.race import STAR
from speedmade_cli.screen.art.track import BOOSTER, OBSTACLE
from speedmade_cli.screen.phones import QrCode
from speedmade_cli.screen.widgets import Choices, Entry, Key, lines, on_top, patch
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import Board

Part = Content | tuple[Content, str]
"""A paragraph, or a sign with its meaning beside it."""


class Dialog(ModalScreen[None]):
    # It looks the same in any window. Classes for the size would have it styled and drawn twice.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._withdrawn = False

    def withdraw(self) -> None:
        """Close now, or as soon as no other dialog is on top."""
        self._withdrawn = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._withdrawn:
            self.action_close()

    def action_close(self) -> None:
        if on_top(self):
            self.dismiss()


class Ask(Dialog):
    """One of the model's questions. It begins with a harmless answer, which a stray Space would pick."""

    AUTO_FOCUS = "Choices"

    def __init__(
        self, question: Question, state: TableState, do: Callable[..., None], paints: Paints
    ) -> None:
        super().__init__(classes=question.kind)
        self._code = QrCode(paints)
        if question.kind == "phones":
            self._code.show(state)
        self._root = self._question = question
        self._do = do
        self._text = Static(_text(question, state))
        self._text.display = bool(question.text)
        self._choices = Choices(self._entries())
        self._box = Vertical(self._text, self._choices, classes="dialog")
        self._box.border_title = Content(question.title)

    def compose(self) -> ComposeResult:
        yield from (self._code, self._box)

    def follow(self, asked: Mapping[str, Question], state: TableState) -> bool:
        """Keep the text up to date. Close, and return False, once the question is no longer the same."""
        now = asked.get(self._root.kind)
        if not (now and now.answers == self._root.answers and now.text == self._root.text):
            self.withdraw()
        elif self._question is self._root and self._text.content != _text(now, state):
            self._text.update(_text(now, state))
        return not self._withdrawn

    def _entries(self) -> list[Entry]:
        answers = sorted(self._question.answers, key=lambda answer: not answer.harmless)
        back = [] if answers and answers[0].harmless else [Answer("", _("Back"))]
        return [(answer.label, partial(self._answer, answer)) for answer in (*back, *answers)]

    def _answer(self, answer: Answer) -> None:
        if answer.then:
            self._question, self._box.border_title = answer.then, Content(answer.then.title)
            self._choices.highlighted = 0
            self._choices.offer(self._entries())
        else:
            self.withdraw()
            self._do(*answer.actions)


def _text(question: Question, state: TableState) -> Content:
    waits = " ".join(texts.waits(state)) + "\n\n" if question.kind == "vote" else ""
    return Content(waits + question.text)


class Prompt(Dialog):
    """Asks for one line of text."""

    AUTO_FOCUS = "Input"

    def __init__(
        self, title: str, example: str, answered: Callable[[str], None], only: str | None = None
    ) -> None:
        """`only` is a pattern for what can be typed."""
        super().__init__()
        self._box = Vertical(Input(placeholder=example, restrict=only), classes="dialog")
        self._box.border_title = Content(title)
        self._answered = answered

    def compose(self) -> ComposeResult:
        yield self._box

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close()
        if event.value.strip():
            self._answered(event.value.strip())


class Page(Dialog):
    """Something to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space,q,question_mark", "close")]

    def __init__(self, title: str, parts: Sequence[Part]) -> None:
        super().__init__()
        self._title = title
        self._parts = parts

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog page") as dialog:
            dialog.border_title = Content(self._title)
            dialog.border_subtitle = Content(_("↑↓ scrolls, Esc closes"))
            yield _Paragraphs(self._parts)

    def on_click(self) -> None:
        if not self.selections:
            self.action_close()


class _Paragraphs(Widget):
    """One widget for a whole page, which opens several times faster than one for each line."""

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        self._wrapped = lru_cache(maxsize=2)(lambda width: lines([_wrap(part, width) for part in parts]))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._wrapped(width).get_height({}, max(width, 1))

    def render(self) -> Content:
        return self._wrapped(self.size.width)


def _wrap(part: Part, width: int) -> Content:
    if isinstance(part, Content):
        return part
    sign, meaning = part
    indent = sign.cell_length + 1
    return sign + " " + ("\n" + " " * indent).join(textwrap.wrap(meaning, max(width - indent, 1)))


def rules_page(keys: Sequence[Key], board: Board | None = None) -> Page:
    orange = bay_colour("orange", 0)
    signs = [
        (patch(" A: ", CONES["red"]), _("A cone, with its player's letter. A2 means two of them.")),
        (Content.styled(f" {BOOSTER} ", f"bold {GOLD} on {BLACK}"), _("A booster")),
        (patch(f" {OBSTACLE}o ", orange), _("An obstacle, with the letter of its bay")),
        (patch(" ↑6 ", orange), _("A bay, with the point where it rejoins the track")),
        (Content.styled(f" {STAR}  ", "$accent"), _("A parked cone")),
    ]
    widest = max((len(shown) for _key, shown, _meaning in keys))
    parts: list[Part] = [
        *((Content.styled("•", "$accent"), rule) for rule in words.rules(board)),
        Content(),
        *signs,
        Content(),
        *((Content.styled(shown.rjust(widest), "bold $accent"), meaning) for _key, shown, meaning in keys),
    ]
    return Page(_("How to play"), parts)

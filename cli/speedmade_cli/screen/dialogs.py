"""Questions and the rules, shown on top of whatever goes on."""

import textwrap
from collections.abc import Callable, Sequence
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

from speedmade_cli.screen.art.palette import BLACK, CONES, GOLD, bay_colour
from speedmade_cli.screen.art.race import STAR
from speedmade_cli.screen.art.track import BOOSTER, OBSTACLE
from speedmade_cli.screen.widgets import Choices, Key, lines, on_top, patch
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _

Answer = tuple[str, Callable[[], object] | None]
"""What it says, and what it does after the dialog has closed."""


Part = Content | tuple[Content, str]
"""A paragraph, or a sign with its meaning beside it."""


class Dialog(ModalScreen[None]):
    # It looks the same in any window. Classes for the size would have it styled and drawn twice.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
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


class Question(Dialog):
    """The first answer must be the harmless one: it is what Escape, or a Space meant for the die, picks."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]
    AUTO_FOCUS = "Choices"

    def __init__(self, title: str, text: str, answers: Sequence[Answer]) -> None:
        super().__init__()
        self._title = title
        self._text = Static(Content(text))
        self._answers = answers

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(self._title)
            yield self._text
            yield Choices([(text, partial(self._answer, deed)) for text, deed in self._answers])

    def say(self, text: str) -> None:
        self._text.update(Content(text))

    def _answer(self, deed: Callable[[], object] | None) -> None:
        self.dismiss()
        if deed:
            deed()


class NumberQuestion(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, most: int, answered: Callable[[int], None]) -> None:
        super().__init__()
        self._title = title
        self._most = most
        self._answered = answered

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(self._title)
            yield Input(placeholder=_("0 to {most}").format(most=self._most), restrict="[0-9]{0,9}")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close()
        if event.value:
            self._answered(int(event.value))


class Page(Dialog):
    """Something to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,space,q,question_mark", "close")]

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
        return self._wrapped(width).get_height({}, width)

    def render(self) -> Content:
        return self._wrapped(self.size.width)


def _wrap(part: Part, width: int) -> Content:
    if isinstance(part, Content):
        return part
    sign, meaning = part
    indent = sign.cell_length + 1
    return sign + " " + ("\n" + " " * indent).join(textwrap.wrap(meaning, max(width - indent, 1)))


def rules_page(keys: Sequence[Key]) -> Page:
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
        *((Content.styled("•", "$accent"), rule) for rule in words.rules()),
        Content(),
        *signs,
        Content(),
        *((Content.styled(shown.rjust(widest), "bold $accent"), meaning) for _key, shown, meaning in keys),
        Content(),
        Content.styled(_("Speed Made is a game by HR Deml."), "$muted"),
    ]
    return Page(_("How to play"), parts)

"""The frame that all pages of the menu share, and the fields on them."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from speedmade_cli.screen.art.maggots import Maggot
from speedmade_cli.screen.art.palette import CONES, Paints
from speedmade_cli.screen.lobby import TITLE, large_type, starting_line
from speedmade_cli.screen.widgets import SELECTED, Choices, Drawn, Key, KeyBar, tagged
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.errors import SpeedmadeError

Value = TypeVar("Value")


class Sheet(Screen[Value]):
    """The arrows up and down walk through its fields and lists as if they were one list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back"),
        Binding("up", "walk(-1)", priority=True),
        Binding("down", "walk(1)", priority=True),
    ]

    def __init__(self, heading: str, paints: Paints) -> None:
        super().__init__()
        self.paints = paints
        self.heading = Static(Content(heading), classes="heading")
        self._problem = Static(classes="problem")
        self._keys = KeyBar()

    def fields(self) -> Iterable[Widget]:
        raise NotImplementedError

    def way_out(self) -> Key:
        return "escape", _("Esc"), _("Back")

    def compose(self) -> ComposeResult:
        parade = [
            (Maggot(letter, colour), "", "") for letter, colour in zip("SPEED!", CONES.values(), strict=True)
        ]
        yield Drawn(lambda size: large_type(TITLE, size, self.paints), id="title")
        yield Drawn(lambda size: starting_line(parade, size, self.paints), id="parade")
        form = VerticalScroll(self.heading, self._problem, *self.fields(), id="form", can_focus=False)
        yield Vertical(form, id="sheet")
        yield self._keys

    def on_mount(self) -> None:
        self._keys.show([("down", "↑↓", _("Choose")), ("enter", _("Enter"), _("Go")), self.way_out()])

    def complain(self, error: SpeedmadeError | None) -> None:
        self._problem.update(Content(explain(error) if error else ""))

    def action_back(self) -> None:
        self.dismiss()

    def action_walk(self, by: int) -> None:
        entries = self.focused
        if (
            isinstance(entries, Choices)
            and 0 <= (index := (entries.highlighted or 0) + by) < entries.option_count
        ):
            entries.highlighted = index
            return
        entries = self.focus_next() if by > 0 else self.focus_previous()
        if isinstance(entries, Choices) and entries.option_count:
            entries.highlighted = 0 if by > 0 else entries.option_count - 1


class Dial(Widget, Generic[Value], can_focus=True):
    """A few values side by side, of which the arrows left and right, or a click, pick one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
        Binding("enter", "app.focus_next"),
    ]

    def __init__(self, values: Sequence[tuple[Value, str]], value: Value) -> None:
        super().__init__()
        self._values = values
        self.turn_to(value)

    class Turned(Message):
        pass

    @property
    def value(self) -> Value:
        return self._values[self._index][0]

    def render(self) -> Content:
        picked = SELECTED if self.has_focus else "bold reverse"
        parts = [
            tagged(Content.styled(f" {text} ", picked if index == self._index else ""), index=index)
            for index, (_value, text) in enumerate(self._values)
        ]
        whole = Content().join(parts)
        return (
            whole if whole.cell_length <= self.size.width else Content.assemble("◄", parts[self._index], "►")
        )

    def turn_to(self, value: Value) -> None:
        self._index = next((index for index, each in enumerate(self._values) if each[0] == value), 0)
        self.refresh()

    def action_turn(self, by: int) -> None:
        self.turn_to(self._values[(self._index + by) % len(self._values)][0])
        self.post_message(self.Turned())

    def on_click(self, event: events.Click) -> None:
        self.action_turn(event.style.meta.get("index", self._index + 1) - self._index)


def field(name: str, widget: Widget) -> Widget:
    return Horizontal(Static(Content(name)), widget, classes="field")

"""The frame that all pages of the menu share, and the fields on them."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.art.maggots import Maggot
from speedmade_cli.screen.art.palette import CONES
from speedmade_cli.screen.lobby import TITLE, large_type, starting_line
from speedmade_cli.screen.widgets import SELECTED, Choices, Drawn, Key, KeyBar, tagged
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.errors import SpeedmadeError

Value = TypeVar("Value")
Result = TypeVar("Result")
Control = TypeVar("Control", bound=Widget)


class Sheet(Screen[Value]):
    """The arrows up and down walk through its `rows`, fields and lists alike, as if they were one list."""

    AUTO_FOCUS = "Choices"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back"),
        Binding("up", "walk(-1)", priority=True),
        Binding("down", "walk(1)", priority=True),
    ]

    def __init__(self, heading: str, appearance: Appearance) -> None:
        super().__init__()
        self.appearance = appearance
        self.heading, self._problem = Static(Content(heading), classes="heading"), Static(classes="problem")
        self.rows: list[Widget] = [self.heading, self._problem]
        self.way_out: Key = "escape", _("Esc"), _("Back")

    def field(self, name: str, control: Control) -> Control:
        """Add a row with `control` beside its name."""
        self.rows.append(Horizontal(Static(Content(name)), control, classes="field"))
        return control

    def compose(self) -> ComposeResult:
        paints, keys = self.appearance.paints(), KeyBar()
        parade = [(Maggot(*looks), "", "") for looks in zip("SPEED!", CONES.values(), strict=True)]
        keys.show([("down", "↑↓", _("Choose")), ("enter", _("Enter"), _("Go")), self.way_out])
        yield Drawn(lambda size: large_type(TITLE, size, paints), id="title")
        yield Drawn(lambda size: starting_line(parade, size, paints), id="parade")
        yield Vertical(VerticalScroll(*self.rows, id="form", can_focus=False), id="sheet")
        yield keys

    def in_background(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Keep slow `work` off the thread that answers keys. `then` follows, unless this page is gone."""

        def run() -> None:
            try:
                self.call_later(then, work())
            except SpeedmadeError as error:
                self.call_later(self.complain, error)

        self.run_worker(run, thread=True)

    def complain(self, error: SpeedmadeError | None) -> None:
        self._problem.update(Content(explain(error) if error else ""))

    def action_back(self) -> None:
        self.dismiss()

    def action_walk(self, by: int) -> None:
        entries = self.focused
        if isinstance(entries, Choices) and 0 <= (entries.highlighted or 0) + by < entries.option_count:
            entries.highlighted = (entries.highlighted or 0) + by
            return
        entries = self.focus_next() if by > 0 else self.focus_previous()
        if isinstance(entries, Choices) and entries.option_count:
            entries.highlighted = 0 if by > 0 else entries.option_count - 1


class Dial(Widget, can_focus=True):
    """A few values side by side, of which the arrows left and right, or a click, pick one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
        Binding("enter", "app.focus_next"),
    ]
    value = reactive[Any](None)

    def __init__(self, names: Mapping[Any, str], value: object) -> None:
        super().__init__()
        self._values, self._names, self.value = list(names), list(names.values()), value

    def render(self) -> Content:
        at, picked = self._values.index(self.value), SELECTED if self.has_focus else "bold reverse"
        parts = [
            tagged(Content.styled(f" {name} ", picked if index == at else ""), turn=index - at)
            for index, name in enumerate(self._names)
        ]
        whole, alone = Content().join(parts), Content.assemble("◄", parts[at], "►")
        return whole if whole.cell_length <= self.size.width else alone

    def action_turn(self, by: int) -> None:
        self.value = self._values[(self._values.index(self.value) + by) % len(self._values)]

    def on_click(self, event: events.Click) -> None:
        self.action_turn(event.style.meta.get("turn", 1))

"""The application around every screen: themes, window sizes, the names of keys and Ctrl-C."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Input

from speedmade_cli.screen.lobby import TITLE
from speedmade_cli.screen.look import AsciiOnly, Look, theme, wants_no_colour
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.signals import INTERRUPTED

# Terminals differ in how they report Shift, Caps Lock, Enter and the number pad.
_SAME_KEYS = {
    "shift+tab": "shift+tab",
    "shift+slash": "question_mark",
    "shift+equals_sign": "plus",
    "equals_sign": "plus",
    "add": "plus",
    "subtract": "minus",
    "ctrl+j": "enter",
}
_MODIFIERS = ("caps_lock", "num_lock", "left_shift", "right_shift", "left_control", "right_control")


class SpeedmadeApp(App[None]):
    """Shows one screen, and ends when that does."""

    TITLE = TITLE
    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (50, "-narrow"), (76, "-medium"), (100, "-broad"), (140, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (21, "-usual"), (34, "-tall"), (46, "-towering")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]

    def __init__(self, first: Callable[[], Screen[Any]], look: Look) -> None:
        # With ANSI colours, NO_COLOR means the terminal's own two colours rather than shades of grey.
        super().__init__(ansi_color=wants_no_colour() or None)
        self._first, paints = first, look.paints()
        self._own_filters: list[LineFilter] = [AsciiOnly()] if paints.ascii else []
        self.register_theme(colours := theme(dark=paints.dark))
        self.theme = colours.name
        self.animation_level = "none"

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if event.key in _MODIFIERS:
                return
            # A text field reads the character, which stays as it is, and selects with Shift and the arrows.
            key = event.key.lower()
            event.key = key if isinstance(self.focused, Input) else key.removeprefix("shift+")
            event.key = _SAME_KEYS.get(key, event.key)
        await super().on_event(event)

    def on_mount(self) -> None:
        self.push_screen(self._first(), lambda _result: self.exit())

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.simulate_key(key)

    def action_interrupt(self) -> None:
        """In a race the first Ctrl-C asks, and the second pauses."""
        if not (isinstance(self.screen, TableScreen) and self.screen.ask_before_leaving()):
            self.exit(return_code=INTERRUPTED)

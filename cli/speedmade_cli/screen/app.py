"""The application that opens on a session, a replay or the menu: themes, sizes, keys and Ctrl-C."""

import asyncio
import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Input

from speedmade_cli.crashes import on_error_in_thread
from speedmade_cli.screen.appearance import Appearance, AsciiOnly, theme, wants_no_colour
from speedmade_cli.screen.dialogs import Ask, Page, Prompt
from speedmade_cli.screen.lobby import TITLE
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.signals import INTERRUPTED, on_signals

_SIGNALLED = 128
# By then the first screen has been drawn.
_STARTED_SECONDS = 0.5
_SWITCH_SECONDS = 0.0005
# A collection stops every thread. The young generations are kept so small that it takes a few milliseconds,
# and the oldest, which the node collects between games, is seldom due.
_COLLECTION_THRESHOLDS = 2000, 1, 500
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
    SCREENS: ClassVar = {dialog.__name__: dialog for dialog in (Ask, Page, Prompt)}
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (50, "-narrow"), (76, "-medium"), (100, "-broad"), (140, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (21, "-usual"), (34, "-tall"), (46, "-towering")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]

    def __init__(self, first: Callable[[], Screen[Any]], appearance: Appearance) -> None:
        # With ANSI colours, NO_COLOR means the terminal's own two colours rather than shades of grey.
        super().__init__(ansi_color=wants_no_colour() or None)
        self._first, paints = first, appearance.paints()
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
        self.set_timer(_STARTED_SECONDS, self._mount_dialogs)

    def _mount_dialogs(self) -> None:
        """Have them ready before a key asks for one. Textual mounts a screen when it is first pushed."""
        for name in self.SCREENS:
            if self.is_running and not self.get_screen(name).is_running:
                self.push_screen(name)
                self.pop_screen()

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.simulate_key(key)

    def action_interrupt(self) -> None:
        """In a race the first Ctrl-C asks, and the second pauses."""
        if not (isinstance(self.screen, TableScreen) and self.screen.ask_before_leaving()):
            self.exit(return_code=INTERRUPTED)


def run(first: Callable[[Appearance], Screen[Any]], appearance: Appearance) -> int:
    """Show the screen that `first` makes until it ends, and return the exit code."""
    app = SpeedmadeApp(partial(first, appearance), appearance)
    # The node's thread gives way to the screen's sooner, and no collection walks through all that is loaded.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)

    errors: list[BaseException] = []

    async def show() -> None:
        # A signal or an error ends the application in the orderly way, which puts the terminal back.
        end = partial(asyncio.get_running_loop().call_soon_threadsafe, app.exit, None)

        def fail(error: BaseException) -> None:
            errors.append(error)
            end()

        with on_signals(lambda number: end(_SIGNALLED + number)), on_error_in_thread(fail):
            await app.run_async()

    asyncio.run(show())
    if errors:
        raise errors[0]
    return app.return_code or 0

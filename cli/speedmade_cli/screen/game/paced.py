"""A screen that plays events at a pace which people can follow."""

from collections.abc import Iterable

from textual.screen import Screen
from textual.timer import Timer

from speedmade_cli.screen.game.director import Director
from speedmade_cli.screen.widgets import on_top
from speedmade_p2p import events
from speedmade_p2p.errors import SpeedmadeError


class PacedScreen(Screen[SpeedmadeError | None]):
    """It ends with the error that ended it, if any."""

    AUTO_FOCUS = ""

    def __init__(self, *, animate: bool) -> None:
        super().__init__()
        self.director = Director(self.shown, animate=animate)
        self._frame: Timer | None = None

    @property
    def busy(self) -> bool:
        return self._frame is not None

    def shown(self, event: events.Event) -> None:
        """The scene has caught up with `event`."""

    def paint(self) -> None:
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        self.paint()

    def play(self, news: Iterable[events.Event]) -> None:
        self.director.add(news)
        if not self.busy or self.director.far_behind:
            self._next_frame()

    def hurry(self) -> None:
        """Skip to the present."""
        self.director.catch_up()
        self._next_frame()

    def _next_frame(self) -> None:
        if self._frame:
            self._frame.stop()
        seconds = self.director.advance()
        self._frame = None if seconds is None else self.set_timer(seconds, self._next_frame)
        if on_top(self):
            self.paint()

"""A screen that plays states at a pace which people can follow."""

from textual.screen import Screen
from textual.timer import Timer

from speedmade_cli.model.table import TableState
from speedmade_cli.screen.game.director import Director
from speedmade_cli.screen.game.view import RaceView
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.widgets import KeyBar
from speedmade_p2p.errors import SpeedmadeError


class PacedScreen(Screen[SpeedmadeError | None]):
    """It ends with the error that ended it, if any."""

    AUTO_FOCUS = ""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.director = Director(self.shown, animate=look.animate)
        self.race, self.keys = RaceView(look.paints()), KeyBar()
        self._frame: Timer | None = None

    @property
    def busy(self) -> bool:
        return self._frame is not None

    def shown(self, state: TableState) -> None:
        """The animation has led up to `state`."""

    def paint(self) -> None:
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        self.paint()

    def play(self) -> None:
        """Go on with the states that the director has been given."""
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
        self.paint()

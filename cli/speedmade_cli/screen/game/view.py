"""The regions of a race, put together and played at a pace which people can follow."""

from collections.abc import Callable
from functools import lru_cache

from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer

from speedmade_cli.model.table import TableState
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.art.die import draw_die
from speedmade_cli.screen.art.palette import WHITE, Paints
from speedmade_cli.screen.game.banner import banner
from speedmade_cli.screen.game.board import BoardView
from speedmade_cli.screen.game.director import Director
from speedmade_cli.screen.game.prompt import feed, prompt
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.standings import standings
from speedmade_cli.screen.widgets import Drawn, KeyBar, picture, tagged
from speedmade_p2p.errors import SpeedmadeError


class RaceScreen(Screen[SpeedmadeError | None]):
    """What a live game and a replay share. It ends with the error that ended it, if any."""

    AUTO_FOCUS = ""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.director, self.paints = Director(self.shown, animate=appearance.animate), appearance.paints()
        self.board, self.keys = BoardView(self.paints), KeyBar()
        self._banner, self._die, self._prompt, self.feed, self._standings = (
            Drawn(id=name) for name in ("banner", "die", "prompt", "feed", "standings")
        )
        panel = Horizontal(self._die, self._prompt, self.feed, self._standings, id="panel")
        self.race = Vertical(self._banner, self.board, panel)
        self._frame: Timer | None = None

    def shown(self, state: TableState) -> None:
        """The animation has led up to `state`."""

    def paint(self) -> None:
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        self.paint()

    def draw(self, scene: Scene, headline: str, aside: Callable[[Size], Content] | None = None) -> None:
        """A replay has its own `headline` for the banner, and an `aside` in place of the prompt."""
        colour = WHITE if scene.die_seat is None else scene.maggots[scene.die_seat].colour
        self.race.set_class(bool(scene.choice and scene.choice.hint), "-hinted")
        self.board.show(scene.moment())
        self._banner.draw(lambda size: banner(scene, size, headline))
        self._die.draw(lambda size: _die(scene.die, colour, size.height, self.paints))
        self._prompt.draw(aside or (lambda size: prompt(scene, size, with_feed=not self.feed.display)))
        self.feed.draw(lambda size: feed(scene, size))
        self._standings.draw(lambda size: standings(scene, size))

    def play(self) -> None:
        """Go on with the states that the director has been given."""
        if not self._frame or self.director.far_behind:
            self._next_frame()

    def hurry(self) -> None:
        """Skip to the present."""
        self._next_frame(to_the_end=True)

    def _next_frame(self, *, to_the_end: bool = False) -> None:
        if self._frame:
            self._frame.stop()
        seconds = self.director.advance(to_the_end=to_the_end)
        self._frame = None if seconds is None else self.set_timer(seconds, self._next_frame)
        self.paint()


@lru_cache(maxsize=64)
def _die(value: int | None, colour: str, height: int, paints: Paints) -> Content:
    return tagged(picture(draw_die(value, colour, height, paints)), key="r")

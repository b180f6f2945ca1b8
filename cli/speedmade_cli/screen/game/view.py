"""The regions of a race, put together. A live game and a replay both show this."""

from collections.abc import Callable
from functools import lru_cache

from textual import events
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Size

from speedmade_cli.screen.art.die import draw_die
from speedmade_cli.screen.art.palette import WHITE, Paints
from speedmade_cli.screen.game.banner import banner
from speedmade_cli.screen.game.board import BoardView
from speedmade_cli.screen.game.prompt import feed, prompt
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.standings import standings
from speedmade_cli.screen.widgets import Drawn, picture, tagged


class RaceView(Vertical):
    def __init__(self, paints: Paints) -> None:
        self._paints = paints
        self._board = BoardView(paints)
        self._banner, self._die, self._prompt, self._feed, self._standings = (
            Drawn(id=name) for name in ("banner", "die", "prompt", "feed", "standings")
        )
        panel = Horizontal(self._die, self._prompt, self._feed, self._standings, id="panel")
        super().__init__(self._banner, self._board, panel)

    @property
    def has_feed(self) -> bool:
        """Whether the window is wide enough for the feed to have a region of its own."""
        return self._feed.display

    def turn_page(self, *, down: bool) -> None:
        """Scroll a board that is too long for the window."""
        self._board.scroll_relative(y=(self._board.size.height - 2) * (1 if down else -1), animate=False)

    def show(
        self, scene: Scene, *, headline: str | None = None, aside: Callable[[Size], Content] | None = None
    ) -> None:
        """A replay has its own `headline` for the banner, and an `aside` in place of the prompt."""
        colour = WHITE if scene.die_seat is None else scene.maggots[scene.die_seat].colour
        self.set_class(bool(scene.choice and scene.choice.hint), "-hinted")
        self._board.show(scene.moment())
        self._banner.draw(lambda size: banner(scene, size, headline))
        self._die.draw(lambda size: _die(scene.die, colour, size.height, self._paints))
        self._prompt.draw(aside or (lambda size: prompt(scene, size, with_feed=not self.has_feed)))
        self._feed.draw(lambda size: feed(scene, size))
        self._standings.draw(lambda size: standings(scene, size))

    def option_at(self, mouse: events.MouseEvent) -> int | None:
        """The move on offer that the mouse is on, in the list or on the board."""
        under, _region = next(iter(self.screen.get_widgets_at(*mouse.screen_offset)), (None, None))
        if under is self._board:
            return self._board.option_at(mouse.screen_offset)
        return mouse.style.meta.get("option")


@lru_cache(maxsize=64)
def _die(value: int | None, colour: str, height: int, paints: Paints) -> Content:
    return tagged(picture(draw_die(value, colour, height, paints)), key="r")

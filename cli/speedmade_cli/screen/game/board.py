"""The board's region of the screen."""

from textual.geometry import Offset, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from speedmade_cli.screen.art.canvas import Canvas
from speedmade_cli.screen.art.layout import lay_out
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.art.race import Moment, draw_race


class BoardView(ScrollView, can_focus=False):
    """A board too long for the window scrolls to wherever something happens."""

    def __init__(self, paints: Paints) -> None:
        super().__init__()
        self._paints = paints
        self._moment: Moment | None = None
        self._canvas = Canvas(0, 0)

    def show(self, moment: Moment) -> None:
        if moment != self._moment:
            self._moment = moment
            self.on_resize()

    def on_resize(self) -> None:
        if not ((moment := self._moment) and self.size):
            return
        layout = lay_out(moment.board, *self.size)
        if layout.height > self.size.height:
            layout = lay_out(moment.board, self.size.width - 1, self.size.height)
        before, self._canvas = self._canvas, draw_race(moment, layout, self._paints)
        if (before.width, before.height) != (layout.width, layout.height):
            self.virtual_size = Size(layout.width, layout.height)
            self.refresh()
        else:
            for y, (old, new) in enumerate(zip(before.rows, self._canvas.rows, strict=True)):
                if old != new:
                    self.refresh_line(y)
        if moment.traced and layout.height > self.size.height:
            way = layout.area(moment.traced.origin).union(layout.area(moment.traced.to))
            self.scroll_to_region(way.grow((2, 0, 2, 0)), animate=False, force=True)

    def turn_page(self, *, down: bool) -> None:
        self.scroll_relative(y=(self.size.height - 2) * (1 if down else -1), animate=False)

    def render_line(self, y: int) -> Strip:
        x, y = self.scroll_offset + Offset(0, y)
        segments = self._canvas.segments(y) if y < self._canvas.height else []
        return Strip(segments).crop_extend(x, x + self.size.width, self.rich_style)

"""A grid of character cells to paint on."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region


class Ink(NamedTuple):
    """How cells are painted. Without a `ground` they keep the one that they have."""

    colour: str | None = None
    ground: str | None = None
    bold: bool = False
    reverse: bool = False
    option: int | None = None


@cache
def style_of(ink: Ink) -> Style:
    meta = None if ink.option is None else {"option": ink.option}
    return Style(color=ink.colour, bgcolor=ink.ground, bold=ink.bold, reverse=ink.reverse, meta=meta)


def shorten(text: str, width: int) -> str:
    """`text` in at most `width` cells."""
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"[:width]


class Canvas:
    """Whatever is painted beyond the edge is dropped."""

    def __init__(self, width: int, height: int, ground: str | None = None) -> None:
        self.width = width
        self.height = height
        self.rows = [[(" ", Ink(ground=ground))] * width for _ in range(height)]

    def copy(self) -> "Canvas":
        twin = Canvas(self.width, self.height)
        twin.rows = [row.copy() for row in self.rows]
        return twin

    def ground_at(self, x: int, y: int) -> str | None:
        return self.rows[y][x][1].ground

    def put(self, x: int, y: int, glyph: str, ink: Ink) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            row = self.rows[y]
            if glyph and not (row[x][0] and row[min(x + 1, self.width - 1)][0]):
                self._erase_piece(x, y)
            row[x] = (glyph, ink if ink.ground else ink._replace(ground=row[x][1].ground))

    def write(self, x: int, y: int, text: str, ink: Ink) -> None:
        """Paint one line. Text with wide or combining characters is kept in one piece."""
        if all(cell_len(glyph) == 1 for glyph in text):
            glyphs = list(text)
        else:
            text = shorten(text, max(self.width - x, 0) if x >= 0 else 0)
            self.write(x, y, " " * cell_len(text), ink)
            glyphs = [text, *[""] * cell_len(text)][: cell_len(text)]
        for offset, glyph in enumerate(glyphs):
            self.put(x + offset, y, glyph, ink)

    def centre(self, area: Region, y: int, text: str, ink: Ink) -> None:
        text = shorten(text, area.width)
        self.write(area.x + (area.width - cell_len(text)) // 2, y, text, ink)

    def fill(self, area: Region, ground: str | None) -> None:
        for y in area.line_range:
            self.write(area.x, y, " " * area.width, Ink(ground=ground))

    def tint(self, area: Region, ink: Ink) -> None:
        """Change the colours, and keep what is written."""
        for row in self.rows[area.y : area.bottom]:
            row[area.x : area.right] = [(glyph, ink) for glyph, _ink in row[area.x : area.right]]

    def tag(self, area: Region, option: int) -> None:
        """Let the mouse pick this move anywhere in `area`."""
        for row in self.rows[max(area.y, 0) : area.bottom]:
            cells = row[area.x : area.right]
            row[area.x : area.right] = [(glyph, ink._replace(option=option)) for glyph, ink in cells]

    def stamp(self, x: int, y: int, picture: Sequence[str], mark: str, glyph: str, ink: Ink) -> None:
        """Put `glyph` wherever `picture`, with one row to a line, has `mark`."""
        for line, row in enumerate(picture, y):
            for column, pixel in enumerate(row, x):
                if pixel == mark:
                    self.put(column, line, glyph, ink)

    def frame(self, area: Region, ink: Ink) -> None:
        inner = area.width - 2
        self.write(area.x, area.y, f"╭{'─' * inner}╮", ink)
        for y in area.line_range[1:-1]:
            self.put(area.x, y, "│", ink)
            self.put(area.right - 1, y, "│", ink)
        self.write(area.x, area.bottom - 1, f"╰{'─' * inner}╯", ink)

    def pixels(self, x: int, y: int, picture: Sequence[str], colours: Mapping[str, str]) -> None:
        """Paint two rows of `picture` to a line. A character without a colour is transparent."""
        for line, rows in enumerate(zip_longest(picture[::2], picture[1::2], fillvalue="")):
            for column, pair in enumerate(zip_longest(*rows, fillvalue="")):
                upper, lower = map(colours.get, pair)
                if upper:
                    self.put(x + column, y + line, "█" if upper == lower else "▀", Ink(upper, lower))
                elif lower:
                    self.put(x + column, y + line, "▄", Ink(lower))

    def segments(self, y: int) -> list[Segment]:
        return [
            Segment("".join(glyph for glyph, _ink in cells), style_of(ink))
            for ink, cells in groupby(self.rows[y], key=itemgetter(1))
        ]

    def text(self) -> Text:
        rows = map(self.segments, range(self.height))
        lines = (Text.assemble(*((text, style or "") for text, style, _control in row)) for row in rows)
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _erase_piece(self, x: int, y: int) -> None:
        """Blank all of a wide text: with only a part painted over, the line would be too long."""
        row = self.rows[y]
        while not row[x][0]:
            x -= 1
        for column in range(x, x + cell_len(row[x][0])):
            row[column] = (" ", row[column][1])

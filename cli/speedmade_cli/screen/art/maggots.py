"""Cones, drawn as maggots that wear their player's letter."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from textual.geometry import Region

from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.palette import BLACK, KERB, WHITE, Paints, blend, chip


class Maggot(NamedTuple):
    letter: str
    colour: str


class Sprite(NamedTuple):
    """Pixels of a maggot that faces right: body, stripe and head, and the cells of its eyes and letter."""

    picture: tuple[str, ...]
    eyes: tuple[int, int]
    letter: tuple[int, int]

    @property
    def width(self) -> int:
        return len(self.picture[0])

    @property
    def height(self) -> int:
        return len(self.picture) // 2


_SPRITES = (
    Sprite(
        (
            "...........",
            ".......s..s",
            "........hh.",
            "...bsb.hhhh",
            "..sbsbshhhh",
            ".bsbsbshhhh",
            "sbsb.bsbhh.",
            "sbs...sb...",
        ),
        eyes=(8, 2),
        letter=(3, 2),
    ),
    Sprite(
        (
            ".....s..s",
            "......hh.",
            "..sbshhhh",
            ".bsbshhhh",
            "sbsbsbhh.",
            "b....b...",
        ),
        eyes=(6, 1),
        letter=(3, 1),
    ),
    Sprite(
        (
            "....hh.",
            "...hhhh",
            ".sbsbh.",
            "bsbsb..",
        ),
        eyes=(4, 0),
        letter=(2, 1),
    ),
)

# A maggot on one line, from the longest to the shortest: its body, and what follows the letter on its head.
_SHAPES = (("•●●", ":"), ("•●", ":"), ("●", ":"), ("●", ""), ("", ""))

Piece = tuple[str, str, str]
"""Body, head and colour of a maggot on one line."""


def draw_crowd(
    canvas: Canvas, area: Region, crowd: Sequence[Maggot], paints: Paints, *, leftwards: bool = False
) -> bool:
    """Draw everyone as large as `area` allows. False if that is too small to show every cone."""
    if not crowd:
        return True
    for sprite in () if paints.outlined else _SPRITES:
        if sprite.width <= area.width and sprite.height * len(crowd) <= area.height:
            x = area.x + (area.width - sprite.width) // 2
            for index, maggot in enumerate(crowd, 1):
                _draw_sprite(canvas, x, area.bottom - index * sprite.height, sprite, maggot, leftwards)
            return True
    lines, whole = _lines(crowd, area.width, area.height)
    for y, line in enumerate(lines, area.bottom - len(lines) - (area.height - len(lines)) // 2):
        x = area.x + (area.width - _width(line)) // 2
        for body, head, colour in line:
            parts = [(body, Ink(colour, bold=True)), (head, chip(colour))]
            if leftwards and body:
                parts = [(text[::-1], ink) for text, ink in reversed(parts)]
            for text, ink in parts:
                canvas.write(x, y, text, ink)
                x += len(text)
    return whole


def _draw_sprite(canvas: Canvas, x: int, y: int, sprite: Sprite, maggot: Maggot, leftwards: bool) -> None:
    head = blend(maggot.colour, WHITE, 0.3)
    colours = {"b": maggot.colour, "s": blend(maggot.colour, BLACK, 0.25), "h": head}
    canvas.pixels(x, y, [row[::-1] if leftwards else row for row in sprite.picture], colours)
    for (column, line), text, ground in (
        (sprite.eyes, "••", head),
        (sprite.letter, maggot.letter, maggot.colour),
    ):
        offset = sprite.width - column - len(text) if leftwards else column
        canvas.write(x + offset, y + line, text, Ink(BLACK, ground, bold=True))


def _lines(crowd: Sequence[Maggot], width: int, height: int) -> tuple[list[list[Piece]], bool]:
    """Whole maggots if they fit, then letters with counts, then bare letters, then some and a plus."""
    counts = Counter(crowd)
    forms = [[(body, each.letter + eyes, each.colour) for each in crowd] for body, eyes in _SHAPES]
    forms.append([("", each.letter + (str(n) if n > 1 else ""), each.colour) for each, n in counts.items()])
    for pieces in forms:
        for per_line in range(ceil(len(pieces) / height), len(pieces) + 1):
            lines = [pieces[start : start + per_line] for start in range(0, len(pieces), per_line)]
            if all(_width(line) <= width for line in lines):
                return lines, True
    letters: list[Piece] = [("", each.letter, each.colour) for each in counts]
    if len(letters) > width:
        letters[width - 1 :] = [("", "+", KERB)]
    return [letters], False


def _width(line: Sequence[Piece]) -> int:
    return sum(len(body) + len(head) for body, head, _colour in line)

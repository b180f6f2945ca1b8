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


# The pixels of a maggot that faces right: body, stripe and head. An Eye and the Letter fill a whole cell.
_SPRITES = (
    (
        "...........",
        ".......s..s",
        "........hh.",
        "...bsb.hhhh",
        "..sLsbshEEh",
        ".bsbsbshhhh",
        "sbsb.bsbhh.",
        "sbs...sb...",
    ),
    (
        ".....s..s",
        "......hh.",
        "..sLshEEh",
        ".bsbshhhh",
        "sbsbsbhh.",
        "b....b...",
    ),
    (
        "....EE.",
        "...hhhh",
        ".sLsbh.",
        "bsbsb..",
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
    for sprite in () if paints.outlined else _SPRITES:
        width, height = len(sprite[0]), len(sprite) // 2
        if width <= area.width and height * len(crowd) <= area.height:
            x = area.x + (area.width - width) // 2
            picture = [row[::-1] if leftwards else row for row in sprite]
            for index, maggot in enumerate(crowd, 1):
                _draw_sprite(canvas, x, area.bottom - index * height, picture, maggot)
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


def _draw_sprite(canvas: Canvas, x: int, y: int, picture: Sequence[str], maggot: Maggot) -> None:
    head = blend(maggot.colour, WHITE, 0.3)
    canvas.pixels(x, y, picture, {"b": maggot.colour, "s": blend(maggot.colour, BLACK, 0.25), "h": head})
    canvas.stamp(x, y, picture[::2], "E", "•", Ink(BLACK, head, bold=True))
    canvas.stamp(x, y, picture[::2], "L", maggot.letter, Ink(BLACK, maggot.colour, bold=True))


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

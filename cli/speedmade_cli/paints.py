"""The colours of the board and the cones, for the screen and the web pages alike."""

from functools import cache, lru_cache
from typing import NamedTuple

from textual.color import Color, ColorParseError

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import language
from speedmade_p2p.names import letters
from speedmade_p2p.rules import Board
from speedmade_p2p.rules.bay_colours import as_written

BLACK = "#16181d"
WHITE = "#ffffff"
GOLD = "#ffcf33"
CONES = {
    "red": "#ff5d5d",
    "blue": "#55b0ff",
    "green": "#62dd62",
    "yellow": "#ffe14d",
    "purple": "#c58cff",
    "white": "#f4f4f4",
}
FLOWERS = ("#ffe27a", "#ffffff", "#ff9ec4")

_NAMED_BAYS = {"orange": "#ff942c", "teal": "#22c3b6", "pink": "#ff85bd", "brown": "#b98552"}
_OTHER_BAYS = ("#e8705a", "#5cc4e8", "#a6cf4f", "#d98ae8", "#d9b36c", "#8c9cf2", "#6fd6a4", "#c7c7c7")


class BayPaint(NamedTuple):
    name: str
    tag: str
    """A letter on the bay and its obstacles, for those who cannot tell the colours apart."""
    colour: str


@cache
def blend(colour: str, other: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), share).hex


@cache
def bay_colour(name: str, index: int) -> str:
    """The colour that a bay is named after, light enough for the road, or any if its name is not one."""
    try:
        colour = Color.parse(_NAMED_BAYS.get(name, name.replace(" ", "")))
    except ColorParseError:
        colour = None
    if colour is None or colour.is_transparent:
        return _OTHER_BAYS[index % len(_OTHER_BAYS)]
    return blend(colour.hex6, WHITE, max(0.0, 0.5 - colour.brightness))


def bay_paints(board: Board) -> dict[str, BayPaint]:
    """By the place of each bay, in the board's order."""
    return _bay_paints(board, language())


@lru_cache(maxsize=8)
def _bay_paints(board: Board, language: str) -> dict[str, BayPaint]:
    """`language` only keeps those of two languages apart."""
    names = [words.colour(bay.colour) for bay in board.bays]
    return {
        bay.place: BayPaint(name, tag.lower(), bay_colour(as_written(bay.colour), names.index(name)))
        for bay, name, tag in zip(board.bays, names, letters(names), strict=True)
    }

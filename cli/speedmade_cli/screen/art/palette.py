"""The colours of the game, and what this terminal can draw."""

from dataclasses import dataclass
from functools import cache

from textual.color import Color, ColorParseError

from speedmade_cli.model.looks import CONES as CONES
from speedmade_cli.model.looks import initials as initials
from speedmade_cli.screen.art.canvas import Ink

BLACK = "#16181d"
WHITE = "#ffffff"
GOLD = "#ffcf33"
ALARM = "#d92b2b"
# The road is dark in both themes, so that all six colours of maggot stand out on it.
ROAD = ("#30343f", "#3d4250")
KERB = "#b8bfce"
FLOWERS = ("#ffe27a", "#ffffff", "#ff9ec4")

_NAMED_BAYS = {"orange": "#ff942c", "teal": "#22c3b6", "pink": "#ff85bd", "brown": "#b98552"}
_OTHER_BAYS = ("#e8705a", "#5cc4e8", "#a6cf4f", "#d98ae8", "#d9b36c", "#8c9cf2", "#6fd6a4", "#c7c7c7")


@dataclass(frozen=True)
class Paints:
    dark: bool = True
    outlined: bool = False
    """Colours or block characters cannot be relied on, so shapes are drawn with lines and letters."""
    ascii: bool = False

    @property
    def lawn(self) -> str:
        """The dark ones are still green when a terminal rounds them to its 256 or 16 colours."""
        return "#a8dc86" if not self.dark else "#127a1c" if self.outlined else "#286b2e"

    @property
    def lettering(self) -> tuple[str, ...]:
        """Colours for large type on the lawn."""
        return ("#ffe14d", "#ffffff", "#ffc2dc") if self.dark else ("#a3170f", "#143c8f", "#5c1a8f")

    @property
    def grass(self) -> str:
        return "#3f8f4c" if self.dark else "#76b857"


@cache
def blend(colour: str, other: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), share).hex


@cache
def label(ground: str) -> Ink:
    """Bold text that can be read on `ground`."""
    return Ink(BLACK if Color.parse(ground).brightness > 0.42 else WHITE, ground, bold=True)


@cache
def chip(ground: str) -> Ink:
    """Like a `label`, but drawn in reverse, so that it stays a patch where there are no colours."""
    return Ink(ground, label(ground).colour, bold=True, reverse=True)


@cache
def bay_colour(name: str, index: int) -> str:
    """The colour that a bay is named after, light enough for the road, or any if its name is not one."""
    try:
        colour = Color.parse(_NAMED_BAYS.get(name, name))
    except ColorParseError:
        colour = None
    if colour is None or colour.is_transparent:
        return _OTHER_BAYS[index % len(_OTHER_BAYS)]
    return blend(colour.hex6, WHITE, max(0.0, 0.5 - colour.brightness))

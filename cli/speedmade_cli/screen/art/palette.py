"""The colours of the game, and what this terminal can draw."""

from dataclasses import dataclass
from functools import cache

from textual.color import Color

from speedmade_cli.paints import BLACK as BLACK
from speedmade_cli.paints import CONES as CONES
from speedmade_cli.paints import GOLD as GOLD
from speedmade_cli.paints import WHITE as WHITE
from speedmade_cli.paints import blend as blend
from speedmade_cli.screen.art.canvas import Ink

ALARM = "#d92b2b"
# The road is dark in both themes, so that all six colours of maggot stand out on it.
ROAD = ("#30343f", "#3d4250")
KERB = "#b8bfce"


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
def label(ground: str) -> Ink:
    """Bold text that can be read on `ground`."""
    return Ink(BLACK if Color.parse(ground).brightness > 0.42 else WHITE, ground, bold=True)


@cache
def chip(ground: str) -> Ink:
    """Like a `label`, but drawn in reverse, so that it stays a patch where there are no colours."""
    return Ink(ground, label(ground).colour, bold=True, reverse=True)

"""How the screen looks and sounds: what the person asked for, and what the terminal can do."""

import os
import sys
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from speedmade_cli.screen.art.palette import GOLD, Paints


def theme(*, dark: bool) -> Theme:
    green, gold = ("#62dd62", GOLD) if dark else ("#24752f", "#a85400")
    return Theme(
        name="speedmade",
        primary=green,
        success=green,
        accent=gold,
        warning=gold,
        error="#ff7b72" if dark else "#b3261e",
        foreground="#eef1e8" if dark else "#1d261e",
        background="#151c17" if dark else "#fbf9ee",
        surface="#202a22" if dark else "#efedda",
        panel="#2c3a2f" if dark else "#dfe4c6",
        variables={"muted": "#a3b0a3" if dark else "#596557"},
        dark=dark,
    )


@dataclass(frozen=True)
class Appearance:
    """What is left at None follows the terminal."""

    bell: bool = True
    animate: bool = True
    ascii: bool | None = None
    theme: str | None = None
    """`dark` or `light`."""

    def paints(self) -> Paints:
        ascii_only = not _shows_blocks() if self.ascii is None else self.ascii
        colours = Console(force_terminal=True).color_system
        few_colours = wants_no_colour() or colours in ("standard", "windows")
        # Many terminals name their background in `COLORFGBG`, where 7 and 15 are the two whites.
        light_terminal = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
        dark = not light_terminal if self.theme is None else self.theme == "dark"
        return Paints(dark=dark, outlined=ascii_only or few_colours, ascii=ascii_only)


def wants_no_colour() -> bool:
    return "NO_COLOR" in os.environ


def _shows_blocks() -> bool:
    # Python reads the C locale as UTF-8, but a terminal that is set to it means ASCII.
    in_c_locale = os.environ.get("LC_ALL") in ("C", "POSIX")
    encoding = sys.__stderr__.encoding if sys.__stderr__ and not in_c_locale else "ascii"
    return b"?" not in "▀●★╭".encode(encoding, "replace")


_STAND_INS = {
    "-": "─━–—▔▁",
    "|": "│┃▎▊▏▕",
    "+": "╭╮╰╯┏┓┗┛┬┴",
    "#": "█▀▄▌▐▂▃▅▆▇▉▋▍",
    "O": "●○",
    "o": "•",
    ".": "·…░",
    "*": "★✓",
    ">": "►›»→",
    "<": "◄‹«←",
    "^": "▲↑↖↗",
    "v": "▼↓",
    "x": "×",
    "s": "ß",
    "c": "©",
    '"': "“”„",
    "'": "‘’",
}


@lru_cache(maxsize=4096)
def to_ascii(text: str) -> str:
    """The nearest ASCII that is exactly as wide."""
    nearest = "".join(map(_nearest, text))
    return nearest[: cell_len(text)].ljust(cell_len(text))


def _nearest(glyph: str) -> str:
    stand_ins = (stand_in for stand_in, glyphs in _STAND_INS.items() if glyph in glyphs)
    letter = next(stand_ins, unicodedata.normalize("NFKD", glyph)[0])
    return letter.ljust(cell_len(glyph)) if letter.isascii() else "?" * cell_len(glyph)


class AsciiOnly(LineFilter):
    """Applied to every line on its way out, so that no widget, border or name can slip through."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text if text.isascii() else to_ascii(text), style) for text, style, _ in segments]

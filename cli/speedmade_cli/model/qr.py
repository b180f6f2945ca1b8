"""A QR code in the characters of a terminal."""

from functools import lru_cache

# With a heading and two lines of keys, this many lines are left of a terminal's 24.
_MOST_LINES = 20
_FULL_BORDER = 4

Cell = tuple[str, str]
"""A character, and its style as Rich and Textual read it."""


def qr_modules(url: str, *, border: int) -> list[list[bool]]:
    """Row by row, whether each module is dark."""
    import segno

    code = segno.make(url, error="L", micro=False)
    return [[bool(dark) for dark in row] for row in code.matrix_iter(border=border)]


@lru_cache(maxsize=4)
def qr_lines(url: str, *, coloured: bool, dark_terminal: bool) -> list[list[Cell]]:
    """Two rows of modules to a line.

    Some terminals leave a gap between lines, which only a cell's background fills. So a `coloured` code is
    made of backgrounds wherever it can be. Without colours it is made of blocks in the terminal's own ink.
    """
    side = len(qr_modules(url, border=0))
    rows = qr_modules(url, border=max(min((2 * _MOST_LINES - side) // 2, _FULL_BORDER), 1))

    def cell(upper: bool, lower: bool) -> Cell:
        if not coloured:
            return " ▄▀█"[2 * (upper != dark_terminal) + (lower != dark_terminal)], ""
        ink, ground = ("#000000" if dark else "#ffffff" for dark in (lower, upper))
        return " " if upper == lower else "▄", f"{ink} on {ground}"

    return [list(map(cell, *pair)) for pair in zip(rows[::2], [*rows[1::2], rows[0]], strict=True)]

"""A QR code in the characters of a terminal."""

from functools import lru_cache

# With a heading and two lines of keys, this many lines are left of a terminal's 24.
_MOST_LINES = 20
_FULL_BORDER = 4


@lru_cache(maxsize=4)
def qr_lines(url: str, *, light_ink: bool) -> list[str]:
    """Two rows of modules to a line. With `light_ink` the blocks are the code's light parts."""
    import segno

    code = segno.make(url, error="L", micro=False)
    border = max(min((2 * _MOST_LINES - len(code.matrix)) // 2, _FULL_BORDER), 1)
    rows = [[bool(dark) != light_ink for dark in row] for row in code.matrix_iter(border=border)]
    pairs = zip(rows[::2], [*rows[1::2], rows[0]], strict=True)
    return ["".join(" ▄▀█"[2 * upper + lower] for upper, lower in zip(*pair, strict=True)) for pair in pairs]

"""Large type, to be read across a room."""

from collections.abc import Sequence

from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.palette import Paints

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_ROWS = (
    ".##. ###. .### ###. ### ### .### #..# ### ..# #..# #.. #...# #..# .##. ###. .##. ###. .### ### #..# #...# #...# #.# #.# ###",  # noqa: E501
    "#..# #..# #... #..# #.. #.. #... #..# .#. ..# #.#. #.. ##.## ##.# #..# #..# #..# #..# #... .#. #..# #...# #...# #.# #.# ..#",  # noqa: E501
    "#### ###. #... #..# ##. ##. #.## #### .#. ..# ##.. #.. #.#.# #.## #..# ###. #..# ###. .##. .#. #..# #...# #.#.# .#. .#. .#.",  # noqa: E501
    "#..# #..# #... #..# #.. #.. #..# #..# .#. #.# #.#. #.. #...# #..# #..# #... #.#. #.#. ...# .#. #..# .#.#. ##.## #.# .#. #..",  # noqa: E501
    "#..# ###. .### ###. ### #.. .### #..# ### .#. #..# ### #...# #..# .##. #... .#.# #..# ###. .#. .##. ..#.. #...# #.# .#. ###",  # noqa: E501
)
_GLYPHS = dict(zip(_ALPHABET, zip(*(row.split() for row in _ROWS), strict=True), strict=True))
_WORD_GAP = 4


def draw_words(text: str, colours: Sequence[str], width: int, height: int, paints: Paints) -> Canvas | None:
    """`text` as large as fits, each word in the next colour. None if it does not fit, or is not a to z."""
    words = text.lower().split()
    if not words or not all(letter in _GLYPHS for word in words for letter in word):
        return None
    for scale in (2, 1):
        pictures = [_picture(word, scale) for word in words]
        line_height = len(pictures[0]) + 1 if paints.ascii else len(pictures[0]) // 2 + 1
        lines = _wrap([len(picture[0]) for picture in pictures], _WORD_GAP * scale, width)
        if lines is None or len(lines) * line_height > height:
            continue
        canvas = Canvas(width, len(lines) * line_height)
        for line, placed in enumerate(lines):
            for index, x in placed:
                colour = colours[index % len(colours)]
                if paints.ascii:
                    for y, row in enumerate(pictures[index], line * line_height):
                        canvas.write(x, y, row.replace(".", " "), Ink(colour, bold=True))
                else:
                    canvas.pixels(x, line * line_height, pictures[index], {"#": colour})
        return canvas
    return None


def _picture(word: str, scale: int) -> list[str]:
    rows = (".".join(parts) for parts in zip(*(_GLYPHS[letter] for letter in word), strict=True))
    return ["".join(pixel * scale for pixel in row) for row in rows for _ in range(scale)]


def _wrap(widths: Sequence[int], gap: int, width: int) -> list[list[tuple[int, int]]] | None:
    """For each centred line, the index and left edge of its words."""
    if max(widths) > width:
        return None
    lines: list[list[tuple[int, int]]] = []
    x = width
    for index, word_width in enumerate(widths):
        if x + word_width > width:
            lines.append([])
            x = 0
        lines[-1].append((index, x))
        x += word_width + gap
    margins = [(width - line[-1][1] - widths[line[-1][0]]) // 2 for line in lines]
    return [[(index, x + margin) for index, x in line] for line, margin in zip(lines, margins, strict=True)]

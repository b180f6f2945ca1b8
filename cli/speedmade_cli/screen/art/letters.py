"""Large type, to be read across a room."""

from collections.abc import Sequence
from itertools import cycle

from textual.geometry import Region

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


def draw_words(
    canvas: Canvas, area: Region, text: str, colours: Sequence[str], ground: str, paints: Paints
) -> bool:
    """`text` as large as fits, each word in the next colour. False if it does not fit, or is not a to z."""
    words = text.lower().split()
    if not words or not all(letter in _GLYPHS for word in words for letter in word):
        return False
    inks = {str(number): colour for number, colour in enumerate(colours)}
    for scale in (2, 1):
        pictures = [_picture(word, scale, mark) for word, mark in zip(words, cycle(inks))]
        lines = _wrap(pictures, _WORD_GAP * scale, area.width)
        pitch = len(pictures[0]) // (1 if paints.ascii else 2) + 1
        if len(lines) * pitch > area.height or any(len(line[0]) > area.width for line in lines):
            continue
        for index, line in enumerate(lines):
            x = area.x + (area.width - len(line[0])) // 2
            y = area.y + (area.height - len(lines) * pitch + 1) // 2 + index * pitch
            canvas.fill(Region(area.x, y, area.width, pitch), ground)
            if paints.ascii:
                for mark, colour in inks.items():
                    canvas.stamp(x, y, line, mark, "#", Ink(colour, bold=True))
            else:
                canvas.pixels(x, y, line, inks)
        return True
    return False


def _picture(word: str, scale: int, mark: str) -> list[str]:
    rows = (".".join(parts) for parts in zip(*(_GLYPHS[letter] for letter in word), strict=True))
    return [row.replace(".", "." * scale).replace("#", mark * scale) for row in rows for _ in range(scale)]


def _wrap(pictures: Sequence[list[str]], gap: int, width: int) -> list[list[str]]:
    """The pictures of words, joined into pictures of lines."""
    lines = [pictures[0]]
    for picture in pictures[1:]:
        joined = [left + "." * gap + right for left, right in zip(lines[-1], picture, strict=True)]
        lines[-1:] = [joined] if len(joined[0]) <= width else [lines[-1], picture]
    return lines

"""The die."""

from textual.geometry import Region

from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.palette import BLACK, Paints

# The pips of each face on a grid of three by three, numbered row by row.
_PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}

# The width and height of a die, the lines of one pip, and the columns and lines at which pips begin.
_SIZES = (
    (20, 10, ("▄██▄", "▀██▀"), (2, 8, 14), (1, 4, 7)),
    (16, 7, ("██",), (3, 7, 11), (1, 3, 5)),
    (11, 5, ("●",), (2, 5, 8), (1, 2, 3)),
)


def draw_die(value: int | None, colour: str, lines: int, paints: Paints) -> Canvas:
    """The largest die that fits in `lines`, or the smallest. Without a value it is still to be rolled."""
    width, height, shape, xs, ys = next((size for size in _SIZES if size[1] <= lines), _SIZES[-1])
    canvas = Canvas(width, height)
    face = Region(0, 0, width, height)
    ink = Ink(BLACK, colour, bold=True)
    if paints.outlined:
        canvas.fill(face, colour)
        canvas.frame(face, ink)
    else:
        rim = "." + "#" * (width - 2) + "."
        canvas.pixels(0, 0, [rim, *["#" * width] * (2 * height - 2), rim], {"#": colour})
    if value is None:
        canvas.centre(face, height // 2, "?" if width % 2 else "??", ink)
        return canvas
    for pip in _PIPS[value]:
        for line, text in enumerate(shape):
            canvas.write(xs[pip % 3], ys[pip // 3] + line, text, ink)
    return canvas

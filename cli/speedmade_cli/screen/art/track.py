"""The parts of a board that never move: lawn, road, boosters, obstacles and bays."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from rich.cells import cell_len
from textual.geometry import Region

from speedmade_cli.paints import FLOWERS, BayPaint, bay_paints
from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.layout import START, Layout
from speedmade_cli.screen.art.palette import ALARM, BLACK, GOLD, KERB, ROAD, WHITE, Paints, blend, label
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import Bay, Board

BOOSTER = "»»"
OBSTACLE = "▲"

_TOADSTOOL = (".......", "..###..", ".#o#o#.", "#######", "...|...", "...|...")
_CHEVRONS = (".......", "##.##..", ".##.##.", "..##.##", ".##.##.", "##.##..")


def floor_of(tile: Region) -> Region:
    """The part of a tile below its number."""
    return tile.shrink((1, 0, 0, 0)) if tile.height > 1 else tile


def bay_sign(bay: Bay, layout: Layout) -> str:
    """An arrow towards the point where a bay rejoins the track, and its number."""
    tile, area = layout.tile(bay.rejoin), layout.area(bay.place)
    if tile.y > area.y:
        return f"↓{bay.rejoin}"
    return f"{'↖' if tile.right <= area.x else '↗' if tile.x >= area.right else '↑'}{bay.rejoin}"


@lru_cache(maxsize=4)
def draw_track(board: Board, layout: Layout, paints: Paints, language: str) -> Canvas:
    """The canvas is shared: paint on a copy. `language` only keeps those of two languages apart."""
    canvas = Canvas(layout.width, layout.height, paints.lawn)
    bay_colours = bay_paints(board)
    obstacles = {point: bay_colours[bay.place] for bay in board.bays for point in bay.obstacles}
    for point in range(1, board.finish):
        tile, leftwards = layout.tile(point), layout.leftwards(point)
        if paint := obstacles.get(point):
            _tile(canvas, layout, point, OBSTACLE + paint.tag, label(paint.colour), paints)
            _ornament(canvas, tile, _TOADSTOOL, OBSTACLE * 2, paint.colour, paints)
        elif point in board.boosters:
            _tile(canvas, layout, point, "««" if leftwards else BOOSTER, Ink(GOLD, BLACK, bold=True), paints)
            chevrons = [row[::-1] if leftwards else row for row in _CHEVRONS]
            _ornament(canvas, tile, chevrons, "◄◄◄◄" if leftwards else "►►►►", GOLD, paints)
        else:
            _tile(canvas, layout, point, "", Ink(KERB), paints)
    _start(canvas, layout.tile(START))
    _finish(canvas, layout, paints)
    for row in range(layout.rows - 1):
        _bend(canvas, layout, row, paints)
    for bay in board.bays:
        _bay(canvas, layout.area(bay.place), bay_sign(bay, layout), bay_colours[bay.place], paints)
    if not paints.outlined:
        _flowers(canvas, layout, paints)
    return canvas


def _tile(canvas: Canvas, layout: Layout, point: int, mark: str, ink: Ink, paints: Paints) -> None:
    tile = layout.tile(point)
    road = ROAD[point % 2]
    canvas.fill(tile, blend(road, ink.ground, 0.5 if ink.ground == BLACK else 0.2) if ink.ground else road)
    number = str(point)
    if paints.outlined and tile.height > 1:
        _outline(canvas, tile, ink)
        canvas.write(tile.x + 1, tile.y, (number + mark)[: tile.width - 1], ink)
        return
    margin = "│" if paints.outlined else " "
    canvas.write(tile.x, tile.y, (margin + number).ljust(tile.width), ink)
    if mark:
        canvas.write(tile.right - len(mark) - (tile.width >= 8), tile.y, mark, ink)
    elif tile.width >= len(number) + 4:
        arrow = "‹" if layout.leftwards(point) else "›"
        canvas.put(tile.right - 2, tile.y, arrow, Ink(blend(road, KERB, 0.35)))


def _ornament(
    canvas: Canvas, tile: Region, picture: Sequence[str], signs: str, colour: str, paints: Paints
) -> None:
    floor = floor_of(tile)
    if floor.height >= len(picture) // 2 and not paints.outlined:
        x = floor.x + (floor.width - len(picture[0])) // 2
        y = floor.y + (floor.height - len(picture) // 2) // 2
        canvas.pixels(x, y, picture, {"#": colour, "o": WHITE, "|": KERB})
    elif floor != tile:
        canvas.centre(floor, floor.y + floor.height // 2, signs, Ink(colour))


def _outline(canvas: Canvas, tile: Region, ink: Ink) -> None:
    canvas.write(tile.x, tile.y, "┬".ljust(tile.width, "─"), ink)
    for y in tile.line_range[1:]:
        canvas.put(tile.x, y, "│", Ink(KERB))
    canvas.write(tile.x, tile.bottom, "┴".ljust(tile.width, "─"), Ink(KERB))


def _start(canvas: Canvas, tile: Region) -> None:
    canvas.fill(tile, WHITE)
    canvas.centre(tile, tile.y, _("START")[: tile.width], label(WHITE))
    if tile.height > 1:
        canvas.centre(tile, tile.y + (tile.height + 1) // 2, "──►", Ink(ALARM, bold=True))


def _finish(canvas: Canvas, layout: Layout, paints: Paints) -> None:
    tile = layout.tile(layout.finish)
    canvas.fill(tile, BLACK)
    for line, y in enumerate(tile.line_range):
        squares = ("# " if line % 2 else " #") if paints.ascii else "▀▄"
        canvas.write(tile.x, y, (squares * tile.width)[: tile.width], Ink(WHITE))
    name = _("FINISH")
    numbered = f" {name} {layout.finish} "
    text = numbered if cell_len(numbered) <= tile.width else f" {name} "
    canvas.centre(tile, tile.y + (tile.height - 1) // 2, text, label(GOLD))


def _bend(canvas: Canvas, layout: Layout, row: int, paints: Paints) -> None:
    bend = layout.bend(row)
    last = (row + 1) * layout.columns - 1
    canvas.fill(bend, blend(*ROAD, 0.5))
    canvas.centre(bend, bend.y + (bend.height - 1) // 2, "▼", Ink(KERB))
    if paints.outlined:
        for y in bend.line_range:
            canvas.put(bend.x, y, "│", Ink(KERB))
            canvas.put(bend.right - 1, y, "│", Ink(KERB))
    elif layout.tile_height > 1:
        # The outer corners are cut off, which makes the road look as if it curved.
        x = bend.x if layout.leftwards(last) else bend.right - 1
        for y, glyph in ((bend.y - layout.tile_height, "▄"), (bend.bottom + layout.tile_height - 1, "▀")):
            if (cell := canvas.rows[y][x])[0] == " ":
                canvas.put(x, y, glyph, Ink(cell[1].ground, paints.lawn))


def _bay(canvas: Canvas, area: Region, sign: str, paint: BayPaint, paints: Paints) -> None:
    canvas.fill(area, blend(ROAD[0], paint.colour, 0.22))
    name = paint.name if paint.name.startswith(paint.tag) else f"{paint.tag} {paint.name}"
    text = f"{sign} {name}" if cell_len(f"{sign} {name}") < area.width else sign + paint.tag
    ink = label(paint.colour)
    canvas.fill(Region(area.x, area.bottom - 1, area.width, 1), paint.colour)
    canvas.centre(area, area.bottom - 1, text, ink)
    if paints.outlined and cell_len(text) + 2 <= area.width:
        canvas.put(area.x, area.bottom - 1, "[", ink)
        canvas.put(area.right - 1, area.bottom - 1, "]", ink)


def _flowers(canvas: Canvas, layout: Layout, paints: Paints) -> None:
    bare = (" ", Ink(ground=paints.lawn))
    for y, row in enumerate(canvas.rows):
        for x in range(1, canvas.width - 1):
            # A checksum scatters them the same way each time.
            lot = crc32(f"{x * x} {y} {x}".encode()) % 61
            if lot < 4 and row[x - 1 : x + 2] == [bare] * 3 and y not in layout.lots.line_range:
                glyph, colour = ("*", FLOWERS[x % len(FLOWERS)]) if lot == 0 else ('"', paints.grass)
                canvas.put(x, y, glyph, Ink(colour))

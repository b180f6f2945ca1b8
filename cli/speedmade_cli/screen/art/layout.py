"""Where each part of a board goes in a window.

The track winds from row to row, one tile for START and one for each point. Below each row is a lane, which
holds the bays and the bend down to the next row. The parking lots are below the last row.
"""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from speedmade_p2p.rules import HOME, PARKED, Board, Place

START = 0


class _Scale(NamedTuple):
    tile_height: int
    bay_height: int
    grass_height: int
    lots_height: int
    narrowest: int
    widest: int


_SCALES = (
    _Scale(5, 2, 1, 2, 11, 15),
    _Scale(4, 2, 1, 2, 9, 13),
    _Scale(4, 1, 1, 1, 9, 12),
    _Scale(3, 1, 1, 1, 7, 10),
    _Scale(2, 1, 1, 1, 6, 9),
    _Scale(2, 1, 0, 1, 5, 8),
    _Scale(1, 1, 0, 1, 5, 7),
)
_FEWEST_COLUMNS = 4


class Layout:
    """`width` and `height` are the window's, or more if the board has to scroll."""

    def __init__(self, board: Board, scale: _Scale, columns: int, width: int, height: int) -> None:
        self.finish, self.columns, self.rows = board.finish, columns, board.finish // columns + 1
        self.width, self.tile_width = width, min(width // columns, scale.widest)
        self.tile_height, self.bay_height = scale.tile_height, scale.bay_height
        # Lines to spare go above the track first, then between its rows, then around the whole.
        spare = max(height - _height(board, scale, columns), 0)
        between_rows = int(spare > self.rows)
        spare -= between_rows * (self.rows - 1)
        self.row_pitch = scale.tile_height + scale.bay_height + scale.grass_height + between_rows
        self.top = (spare + 2) // 3
        self.bays = _place_bays(board, self)
        below = max([self.tile(board.finish).bottom + 1, *(bay.bottom for bay in self.bays.values())])
        lots_top = max(below, height - scale.lots_height - spare // 2)
        self.lots = Region(1, lots_top, width - 1, scale.lots_height)
        self.height = max(height, self.lots.bottom)

    def leftwards(self, point: int) -> bool:
        return point // self.columns % 2 == 1

    def slot(self, point: int) -> tuple[int, int]:
        """The row and column of a point."""
        row, along = divmod(point, self.columns)
        return row, self.columns - 1 - along if self.leftwards(point) else along

    def tile(self, point: int) -> Region:
        """FINISH is two tiles wide."""
        tile = self.tile_at(*self.slot(point))
        return tile.union(self.tile_at(*self.slot(point + 1))) if point == self.finish else tile

    def area(self, place: Place) -> Region:
        point = START if place == HOME else self.finish if place == PARKED else place
        return self.tile(point) if isinstance(point, int) else self.bays[point]

    def bend(self, row: int) -> Region:
        """The road from the end of a row down to the next."""
        last = self.tile((row + 1) * self.columns - 1)
        return Region(last.x, last.bottom, last.width, self.row_pitch - last.height)

    def lot(self, seat: int, seats: int) -> Region:
        width = min(self.lots.width // seats, 28)
        left = self.lots.x + (self.lots.width - width * seats) // 2
        return Region(left + seat * width, self.lots.y, width - 1, self.lots.height)

    def tile_at(self, row: int, column: int) -> Region:
        left = (self.width - self.columns * self.tile_width) // 2
        top = self.top + row * self.row_pitch
        return Region(left + column * self.tile_width, top, self.tile_width, self.tile_height)


@lru_cache(maxsize=16)
def lay_out(board: Board, width: int, height: int) -> Layout:
    """The largest drawing of `board` that fits, or else the smallest there is."""
    # A tile holds its number, an obstacle's two signs, and a space.
    narrowest = len(str(board.finish - 1)) + 3
    for scale in _SCALES:
        for columns in _column_counts(board, width // max(scale.narrowest, narrowest)):
            if _height(board, scale, columns) <= height:
                layout = Layout(board, scale, columns, width, height)
                if layout.height <= height:
                    return layout
    columns = max(_column_counts(board, width // narrowest), default=_column_counts(board, 9)[0])
    return Layout(board, _SCALES[-1], columns, max(width, columns * narrowest), height)


def _column_counts(board: Board, most: int) -> list[int]:
    """A row never ends on FINISH, which needs the tile after it too."""
    return [count for count in range(_FEWEST_COLUMNS, most + 1) if (board.finish + 1) % count]


def _height(board: Board, scale: _Scale, columns: int) -> int:
    gaps = board.finish // columns
    last_lane = scale.bay_height if any(bay.rejoin // columns == gaps for bay in board.bays) else 1
    pitch = scale.tile_height + scale.bay_height + scale.grass_height
    return gaps * pitch + scale.tile_height + last_lane + scale.lots_height


def _place_bays(board: Board, layout: Layout) -> dict[Place, Region]:
    """Each bay takes the free piece of lane nearest to its rejoin point. Then it widens if there is room."""
    # Lanes below the last row are there for a board with more bays than its own lanes hold.
    free = {(row, column) for row in range(layout.rows + len(board.bays)) for column in range(layout.columns)}
    free -= {layout.slot((row + 1) * layout.columns - 1) for row in range(layout.rows - 1)}
    taken = {}
    for bay in board.bays:
        row, column = layout.slot(bay.rejoin)
        _beyond, _distance, slot = min(
            (max(at[0] + 1 - layout.rows, 0), 4 * abs(at[0] - row) + abs(at[1] - column), at) for at in free
        )
        free.remove(slot)
        taken[bay.place] = slot
    areas: dict[Place, Region] = {}
    for place, (row, column) in taken.items():
        first = last = column
        for _ in range(2 if layout.tile_width < 6 else 1):
            if (row, last + 1) in free:
                last += 1
            elif (row, first - 1) in free:
                first -= 1
            free -= {(row, first), (row, last)}
        above = layout.tile_at(row, first).union(layout.tile_at(row, last))
        areas[place] = Region(above.x, above.bottom, above.width, layout.bay_height)
    return areas

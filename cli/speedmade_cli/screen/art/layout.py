"""Where each part of a board goes in a window.

The track winds from row to row, one tile for START and one for each point. Below each row is a lane, which
holds the bays and the bend down to the next row. The parking lots are above the first row.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from textual.geometry import Region

from speedmade_p2p.rules import Board

START = 0


class _Scale(NamedTuple):
    tile_height: int
    bay_height: int
    grass_height: int
    lots_height: int
    narrowest: int
    widest: int


_SCALES = (
    _Scale(5, 2, 1, 3, 11, 15),
    _Scale(4, 2, 1, 2, 9, 13),
    _Scale(4, 1, 1, 1, 8, 12),
    _Scale(3, 1, 1, 1, 7, 10),
    _Scale(2, 1, 1, 1, 6, 9),
    _Scale(2, 1, 0, 1, 5, 8),
    _Scale(1, 1, 0, 1, 4, 7),
)
_FEWEST_COLUMNS = 4


@dataclass(frozen=True)
class Layout:
    """`width` and `height` are the window's, or more if the board has to scroll."""

    finish: int
    width: int
    height: int
    columns: int
    tile_width: int
    tile_height: int
    bay_height: int
    row_pitch: int
    lots: Region
    bays: tuple[Region, ...] = ()

    @property
    def rows(self) -> int:
        return self.finish // self.columns + 1

    def leftwards(self, point: int) -> bool:
        return point // self.columns % 2 == 1

    def slot(self, point: int) -> tuple[int, int]:
        """The row and column of a point."""
        row, along = divmod(point, self.columns)
        return row, self.columns - 1 - along if self.leftwards(point) else along

    def tile(self, point: int) -> Region:
        """FINISH is two tiles wide."""
        tile = self._tile_at(*self.slot(point))
        return tile.union(self._tile_at(*self.slot(point + 1))) if point == self.finish else tile

    def bend(self, row: int) -> Region:
        """The road from the end of a row down to the next."""
        last = self.tile((row + 1) * self.columns - 1)
        return Region(last.x, last.bottom, last.width, self.row_pitch - last.height)

    def lane(self, row: int, column: int, span: int) -> Region:
        above = self._tile_at(row, column)
        return Region(above.x, above.bottom, span * self.tile_width, self.bay_height)

    def lot(self, seat: int, seats: int) -> Region:
        width = min(self.lots.width // seats, 28)
        left = self.lots.x + (self.lots.width - width * seats) // 2
        return Region(left + seat * width, self.lots.y, width - 1, min(self.lots.height, 2))

    def _tile_at(self, row: int, column: int) -> Region:
        left = (self.width - self.columns * self.tile_width) // 2
        top = self.lots.bottom + row * self.row_pitch
        return Region(left + column * self.tile_width, top, self.tile_width, self.tile_height)


@lru_cache(maxsize=16)
def lay_out(board: Board, width: int, height: int) -> Layout:
    """The largest drawing of `board` that fits, or else the smallest there is."""
    width = max(width, (_FEWEST_COLUMNS + 1) * _SCALES[-1].narrowest)
    for scale in _SCALES:
        # A row never ends on FINISH, which needs the tile after it too.
        counts = range(_FEWEST_COLUMNS, width // scale.narrowest + 1)
        for columns in (count for count in counts if (board.finish + 1) % count):
            if _height(board, scale, columns) <= height:
                layout = _arrange(board, scale, columns, width, height)
                if layout.height <= height:
                    return layout
    columns = next(
        count for count in range(counts.stop - 1, 1, -1) if (board.finish + 1) % count or count == 2
    )
    return _arrange(board, scale, columns, width, height)


def _height(board: Board, scale: _Scale, columns: int) -> int:
    rows = ceil((board.finish + 2) / columns)
    return scale.lots_height + rows * (scale.tile_height + scale.bay_height) + (rows - 1) * scale.grass_height


def _arrange(board: Board, scale: _Scale, columns: int, width: int, height: int) -> Layout:
    spare = max(height - _height(board, scale, columns), 0)
    gaps = board.finish // columns
    # Lines to spare go below the lots first, then between the rows, then around the whole.
    below_lots = int(spare > 0 and scale.lots_height != 3)
    between_rows = min((spare - below_lots) // max(gaps, 1), 1)
    top = (spare - below_lots - between_rows * gaps) // 2
    layout = Layout(
        finish=board.finish,
        width=width,
        height=height,
        columns=columns,
        tile_width=min(width // columns, scale.widest),
        tile_height=scale.tile_height,
        bay_height=scale.bay_height,
        row_pitch=scale.tile_height + scale.bay_height + scale.grass_height + between_rows,
        lots=Region(1, top, width - 1, scale.lots_height + below_lots),
    )
    bays = _place_bays(board, layout)
    bottom = max(area.bottom for area in (layout.lane(gaps, 0, 1), *bays))
    return replace(layout, bays=bays, height=max(height, bottom))


def _place_bays(board: Board, layout: Layout) -> tuple[Region, ...]:
    """Each bay takes the free piece of lane nearest to its rejoin point. Then it widens if there is room."""
    # Lanes below the last row are there for a board with more bays than its own lanes hold.
    free = {(row, column) for row in range(layout.rows + len(board.bays)) for column in range(layout.columns)}
    free -= {layout.slot((row + 1) * layout.columns - 1) for row in range(layout.rows - 1)}
    taken = []
    for bay in board.bays:
        row, column = layout.slot(bay.rejoin)
        _beyond, _distance, slot = min(
            (max(at[0] + 1 - layout.rows, 0), 4 * abs(at[0] - row) + abs(at[1] - column), at) for at in free
        )
        free.remove(slot)
        taken.append(slot)
    areas = []
    for row, column in taken:
        first = last = column
        for _ in range(2 if layout.tile_width < 6 else 1):
            if (row, last + 1) in free:
                last += 1
            elif (row, first - 1) in free:
                first -= 1
            free -= {(row, first), (row, last)}
        areas.append(layout.lane(row, first, last - first + 1))
    return tuple(areas)

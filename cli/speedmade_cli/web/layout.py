"""Where things go in the picture of a board: lots at the top, then a road that winds down between lanes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from speedmade_p2p.rules import Board

ROAD_WIDTH = 52
TILE_RADIUS = 21
BAY_WIDTH, BAY_HEIGHT = 116, 36
LOT_HEIGHT = 70

_MARGIN = 12
_ROW_PITCH = 124
_BEND_RADIUS = _ROW_PITCH / 2
_LEAST_SPACING = 53
_LEAST_LOT_WIDTH = 130


class Spot(NamedTuple):
    x: float
    y: float
    heading: float = 0
    """Degrees clockwise from the right."""


class Lot(NamedTuple):
    x: float
    y: float
    width: float

    @property
    def stalls(self) -> list[Spot]:
        return [
            Spot(self.x + self.width / 2 + min(self.width * 0.32, 50) * side, self.y + 51)
            for side in (1, 0, -1)
        ]


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    lots: list[Lot]
    road: str
    """An SVG path."""
    points: list[Spot]
    """START, then each point up to FINISH."""
    bays: list[Spot]


def lay_out(board: Board, seats: int, width: float) -> Layout:
    lots = _lots(seats, width)
    top = lots[-1].y + LOT_HEIGHT + _MARGIN + 40
    left = _MARGIN + ROAD_WIDTH / 2 + _BEND_RADIUS
    straight = width - 2 * left
    lap = straight + math.pi * _BEND_RADIUS
    # Before the first bend and after the last the road runs on into the room that a bend would take.
    overhang = _BEND_RADIUS - 12
    rows = math.ceil((board.finish * _LEAST_SPACING - straight - 2 * overhang) / lap) + 1
    length = (rows - 1) * lap + straight + 2 * overhang

    def along(distance: float) -> Spot:
        row = min(max(int(distance // lap), 0), rows - 1)
        run = distance - row * lap
        turned = max(run - straight, 0) / _BEND_RADIUS if row < rows - 1 else 0
        x = left + (straight + _BEND_RADIUS * math.sin(turned) if turned else run)
        y = top + row * _ROW_PITCH + _BEND_RADIUS * (1 - math.cos(turned))
        heading = math.degrees(turned)
        return Spot(width - x, y, 180 - heading) if row % 2 else Spot(x, y, heading)

    points = [along(length * point / board.finish - overhang) for point in range(board.finish + 1)]
    bends = (
        f"H{left if row % 2 else width - left}a{_BEND_RADIUS} {_BEND_RADIUS} 0 0 {1 - row % 2} 0 {_ROW_PITCH}"
        for row in range(rows - 1)
    )
    road = f"M{points[0].x} {top}{''.join(bends)}H{points[-1].x:.1f}"
    bays = _bays(board, points, width, top, rows)
    height = max([points[-1].y + 40, *(bay.y + BAY_HEIGHT / 2 for bay in bays)]) + _MARGIN
    return Layout(width, height, lots, road, points, bays)


def _lots(seats: int, width: float) -> list[Lot]:
    rows = math.ceil(seats / ((width - _MARGIN) // (_LEAST_LOT_WIDTH + _MARGIN)))
    columns = math.ceil(seats / rows)
    pitch = min((width - _MARGIN) / columns, 240)
    left = (width - columns * pitch + _MARGIN) / 2
    return [
        Lot(left + seat % columns * pitch, _MARGIN + seat // columns * (LOT_HEIGHT + 8), pitch - _MARGIN)
        for seat in range(seats)
    ]


def _bays(board: Board, points: list[Spot], width: float, top: float, rows: int) -> list[Spot]:
    """Each takes the free piece of lane nearest to its rejoin point. Lanes go on below a crowded board."""
    edge = _MARGIN + BAY_WIDTH // 2 + 6
    lanes = (top + (lane + 0.5) * _ROW_PITCH for lane in range(rows + len(board.bays)))
    free = [Spot(x, y) for y in lanes for x in range(edge, int(width) - edge, 8)]
    bays = []
    for point in points:
        free = _clear_of(free, point, ROAD_WIDTH + 8, ROAD_WIDTH + 8)
    for bay in board.bays:
        x, y, _heading = points[bay.rejoin]
        # Height counts double, which keeps a bay in a lane that touches its point.
        bays.append(min(free, key=lambda spot: (round(math.hypot(spot.x - x, 2 * (spot.y - y))), -spot.y)))
        free = _clear_of(free, bays[-1], BAY_WIDTH, BAY_HEIGHT)
    return bays


def _clear_of(spots: list[Spot], thing: Spot, width: float, height: float) -> list[Spot]:
    """The spots where a bay would not touch a thing of this size."""
    reach_x, reach_y = (BAY_WIDTH + width) / 2 + 16, (BAY_HEIGHT + height) / 2
    return [spot for spot in spots if abs(spot.x - thing.x) >= reach_x or abs(spot.y - thing.y) >= reach_y]

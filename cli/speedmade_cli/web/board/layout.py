"""Where things go in the picture of a board: a road that winds down, with lanes between for the bays."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from speedmade_p2p.rules import Board

ROAD_WIDTH = 52
TILE_RADIUS = 22
BAY_WIDTH, BAY_HEIGHT = 124, 36
PAD_WIDTH, PAD_HEIGHT = 104, 66
"""START and FINISH, which have room for the cones of six seats."""

_WIDTHS = (410, 480, 570, 710, 940, 1250)
"""From an upright phone to a television. A page shows the layout that comes out largest."""
_MARGIN = 10
_ROW_PITCH = 100
_BEND_RADIUS = _ROW_PITCH / 2
_SPACING = 54
_TOP = PAD_HEIGHT / 2 + 22
_LEFT = _MARGIN + ROAD_WIDTH / 2 + _BEND_RADIUS
_PAD_ROOM = (PAD_WIDTH - _SPACING) / 2 + 2
# Before the first bend and after the last the road runs on into the room that a bend would take.
_OVERHANG = _LEFT - _MARGIN - PAD_WIDTH / 2


class Spot(NamedTuple):
    x: float
    y: float
    heading: float = 0
    """Degrees clockwise from the right."""


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    road: str
    """An SVG path."""
    points: list[Spot]
    """START, then each point up to FINISH."""
    bays: list[Spot]


def layouts(board: Board) -> list[Layout]:
    """The board in several shapes, from the narrowest to the widest."""
    bend = math.pi * _BEND_RADIUS
    length = board.finish * _SPACING + 2 * _PAD_ROOM - 2 * _OVERHANG + bend
    counts = {max(2, math.ceil(length / (width - 2 * _LEFT + bend))) for width in _WIDTHS}
    return [_lay_out(board, rows, length / rows - bend) for rows in sorted(counts, reverse=True)]


def _lay_out(board: Board, rows: int, straight: float) -> Layout:
    width = straight + 2 * _LEFT
    lap = straight + math.pi * _BEND_RADIUS

    def along(distance: float) -> Spot:
        row = min(max(int(distance // lap), 0), rows - 1)
        run = distance - row * lap
        turned = max(run - straight, 0) / _BEND_RADIUS if row < rows - 1 else 0
        x = _LEFT + (straight + _BEND_RADIUS * math.sin(turned) if turned else run)
        y = _TOP + row * _ROW_PITCH + _BEND_RADIUS * (1 - math.cos(turned))
        heading = math.degrees(turned)
        return Spot(width - x, y, 180 - heading) if row % 2 else Spot(x, y, heading)

    points = [
        along(point * _SPACING + _PAD_ROOM * ((point > 0) + (point == board.finish)) - _OVERHANG)
        for point in range(board.finish + 1)
    ]
    bends = (
        f"H{_LEFT if row % 2 else width - _LEFT:.1f}a1 1 0 0 {1 - row % 2} 0 {_ROW_PITCH}"
        for row in range(rows - 1)
    )
    road = f"M{points[0].x} {_TOP}{''.join(bends)}H{points[-1].x:.1f}"
    bays = _bays(board, points, width, rows)
    height = max([points[-1].y + PAD_HEIGHT / 2 + 4, *(bay.y + BAY_HEIGHT / 2 for bay in bays)]) + _MARGIN
    return Layout(width, height, road, points, bays)


def _bays(board: Board, points: list[Spot], width: float, rows: int) -> list[Spot]:
    """Each takes the free piece of lane nearest to its rejoin point. Lanes go on below a crowded board."""
    edge = _MARGIN + BAY_WIDTH // 2
    free = []
    for lane in range(rows + len(board.bays)):
        y = _TOP + (lane + 0.5) * _ROW_PITCH
        spots = [Spot(x, y) for x in range(edge, int(width) - edge, 8)]
        for point in points[1:-1]:
            if abs(point.y - y) < _BEND_RADIUS - 4:
                spots = _clear_of(spots, point, 2 * TILE_RADIUS, ROAD_WIDTH + 4)
        for pad in (points[0], points[-1]):
            spots = _clear_of(spots, pad, PAD_WIDTH, PAD_HEIGHT)
        free += spots
    bays = []
    for bay in board.bays:
        x, y, _heading = points[bay.rejoin]
        # Height counts double, which keeps a bay in a lane that touches its point. A lane below the
        # last row makes the picture taller, so it comes last among equals.
        bays.append(
            min(
                free,
                key=lambda spot: math.hypot(spot.x - x, 2 * (spot.y - y)) + 60 * (spot.y > points[-1].y),
            )
        )
        free = _clear_of(free, bays[-1], BAY_WIDTH, BAY_HEIGHT)
    return bays


def _clear_of(spots: list[Spot], thing: Spot, width: float, height: float) -> list[Spot]:
    """The spots where a bay would not touch a thing of this size."""
    reach_x, reach_y = (BAY_WIDTH + width) / 2 + 8, (BAY_HEIGHT + height) / 2
    return [spot for spot in spots if abs(spot.x - thing.x) >= reach_x or abs(spot.y - thing.y) >= reach_y]

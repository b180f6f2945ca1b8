"""A moment of the race, painted on the track: maggots, parking lots, the moves on offer and a shout."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, clamp

from speedmade_cli.paints import bay_paints
from speedmade_cli.screen.art.canvas import Canvas, Ink, shorten
from speedmade_cli.screen.art.layout import START, Layout
from speedmade_cli.screen.art.maggots import Maggot, draw_crowd
from speedmade_cli.screen.art.palette import ALARM, GOLD, KERB, ROAD, WHITE, Paints, blend, chip, label
from speedmade_cli.screen.art.track import bay_sign, draw_track, floor_of
from speedmade_cli.wording.i18n import language
from speedmade_p2p.rules import CONES, HOME, PARKED, Bay, Board, Cones, Place, Step

STAR = "★"


class Shout(NamedTuple):
    """A word or two beside the place where something just happened."""

    place: Place
    text: str
    colour: str


@dataclass(frozen=True)
class Moment:
    board: Board
    names: tuple[str, ...]
    maggots: tuple[Maggot, ...]
    cones: tuple[Cones, ...]
    """A cone on its way out of home stands on START."""
    seat: int | None = None
    offers: tuple[Step, ...] = ()
    """The moves that `seat` may choose from, which are numbered on the board."""
    traced: Step | None = None
    """The step whose way is lit."""
    shout: Shout | None = None


def draw_race(moment: Moment, layout: Layout, paints: Paints) -> Canvas:
    canvas = draw_track(moment.board, layout, paints, language()).copy()
    crowds: dict[Place, list[Maggot]] = defaultdict(list)
    for seat, cones in enumerate(moment.cones):
        _lot(canvas, layout.lot(seat, len(moment.cones)), moment, seat, paints)
        for place in cones:
            if place not in (HOME, PARKED):
                crowds[place].append(moment.maggots[seat])
    if moment.traced and moment.seat is not None:
        _trace(canvas, layout, moment.traced, moment.maggots[moment.seat].colour, paints.outlined)
        if moment.offers and moment.traced.origin == HOME:
            crowds[START].append(moment.maggots[moment.seat])
    badges: dict[Place, str] = defaultdict(str)
    for number, step in enumerate(moment.offers, 1):
        badges[step.to] += str(number)
    for place, crowd in crowds.items():
        if isinstance(place, int):
            _on_point(canvas, layout, place, crowd, paints, len(badges.get(place, "")))
    for bay in moment.board.bays:
        if bay.place in crowds:
            _in_bay(canvas, moment.board, layout, bay, crowds[bay.place], paints)
    for place, numbers in badges.items():
        traced = moment.traced is not None and moment.traced.to == place
        _badge(canvas, layout, layout.area(place), numbers, traced, place in crowds)
    if moment.shout:
        _shout(canvas, moment.shout, layout.area(moment.shout.place))
    _tag_offers(canvas, moment, layout)
    return canvas


def _on_point(
    canvas: Canvas, layout: Layout, point: int, crowd: list[Maggot], paints: Paints, badge_width: int
) -> None:
    tile = layout.tile(point)
    floor = floor_of(tile)
    if floor == tile:
        canvas.fill(tile, blend(ROAD[0], canvas.ground_at(tile.x, tile.y) or ROAD[0], 0.25))
        floor = tile.shrink((0, 0, 0, badge_width))
    elif point in (START, layout.finish):
        canvas.fill(floor, ROAD[0])
    else:
        canvas.fill(floor.shrink((0, 0, 0, int(paints.outlined))), canvas.ground_at(floor.x, floor.y))
    if not draw_crowd(canvas, floor, crowd, paints, leftwards=layout.leftwards(point)) and tile.height > 1:
        canvas.fill(tile, ROAD[0])
        draw_crowd(canvas, tile, crowd, paints)


def _in_bay(
    canvas: Canvas, board: Board, layout: Layout, bay: Bay, crowd: list[Maggot], paints: Paints
) -> None:
    area = layout.area(bay.place)
    if area.height > 1:
        draw_crowd(canvas, area.shrink((0, 0, 1, 0)), crowd, paints)
        return
    paint = bay_paints(board)[bay.place]
    sign = bay_sign(bay, layout) + paint.tag
    if area.width - len(sign) < min(len(set(crowd)), 2):
        sign = paint.tag
    canvas.fill(area, blend(ROAD[0], paint.colour, 0.22))
    canvas.write(area.x, area.y, sign, label(paint.colour))
    draw_crowd(canvas, area.shrink((0, 0, 0, len(sign))), crowd, paints)


def _lot(canvas: Canvas, area: Region, moment: Moment, seat: int, paints: Paints) -> None:
    """A seat's parking lot: a maggot for each cone at home, a star for each parked, a dot for the rest."""
    maggot, cones = moment.maggots[seat], moment.cones[seat]
    colour = maggot.colour if cones else KERB
    canvas.fill(area, blend(ROAD[0], colour, 0.25 if seat == moment.seat else 0))
    low = area.height == 1
    widest = (5 if area.width > 23 else 3) if low else 6
    width = clamp((area.width - 3 * low) // CONES, 1, widest)
    stalls = Region(area.right - CONES * width, area.bottom - 1, CONES * width, 1)
    sign = Region(area.x, area.y, area.width - low * stalls.width, 1)
    name = moment.names[seat]
    if sign.width <= 6:
        name = maggot.letter
    elif not name.startswith(maggot.letter):
        name = f"{maggot.letter} {name}"
    canvas.write(sign.x, sign.y, " " * sign.width, chip(colour))
    canvas.centre(sign, sign.y, name, chip(colour))
    if not low:
        stalls = stalls.translate((-((area.width - stalls.width) // 2), 0))
    for index, place in enumerate(sorted(cones, key=lambda place: (place != PARKED, place != HOME))):
        stall = Region(stalls.x + index * width, stalls.y, width, 1)
        if place == HOME:
            draw_crowd(canvas, stall.shrink((0, 0, 0, int(width > 2))), [maggot], paints)
        elif place == PARKED:
            canvas.centre(stall, stall.y, STAR, Ink(GOLD))
        else:
            canvas.centre(stall, stall.y, "·", Ink(colour))


def _trace(canvas: Canvas, layout: Layout, step: Step, colour: str, outlined: bool) -> None:
    """Light the way of a step, count its pips with footprints, and warn of whom it sends back."""
    lit = blend(ROAD[0], colour, 0.4)
    for point in (*step.path, *([step.origin] if isinstance(step.origin, int) else [])):
        floor = floor_of(layout.tile(point))
        if point == layout.finish:
            continue
        canvas.tint(floor, Ink(WHITE, lit))
        if layout.tile_height > 1:
            canvas.fill(floor.shrink((0, 0, 0, int(outlined))), lit)
            footprint = "○" if point == step.to else "•"
            canvas.centre(floor, floor.y + floor.height // 2, footprint, Ink(WHITE, bold=True))
    for eviction in step.evictions:
        tile, bay = layout.tile(eviction.origin), layout.area(eviction.to)
        canvas.tint(floor_of(tile), Ink(WHITE, blend(ROAD[0], ALARM, 0.6)))
        if tile.height > 1:
            canvas.write(tile.right - 3, tile.y, " ! ", chip(ALARM))
        canvas.put(bay.right - 1, bay.bottom - 1, "!", chip(ALARM))


def _tag_offers(canvas: Canvas, moment: Moment, layout: Layout) -> None:
    """A move is picked by its cone or its destination. Of two that share one, the selected move wins."""
    for option, step in sorted(enumerate(moment.offers), key=lambda it: (it[1] == moment.traced, -it[0])):
        canvas.tag(layout.area(step.origin), option)
        canvas.tag(layout.area(step.to).grow((1, 0, 0, 0)), option)
        if step.origin == HOME and moment.seat is not None:
            canvas.tag(layout.lot(moment.seat, len(moment.cones)), option)


def _badge(canvas: Canvas, layout: Layout, tile: Region, numbers: str, traced: bool, occupied: bool) -> None:
    """The numbers of the moves that end on a tile: on the lawn above it, or else in place of its own."""
    ink = chip(WHITE if traced else KERB)
    text = ("▼{}▼" if traced else "({})").format(",".join(numbers))
    if tile.y > 0 and layout.row_pitch > layout.tile_height + layout.bay_height:
        canvas.centre(tile, tile.y - 1, text.center(5), ink)
    elif tile.height == 1 and occupied:
        canvas.write(tile.x, tile.y, numbers, ink)
    else:
        canvas.centre(tile, tile.y, text.center(tile.width), ink)


def _shout(canvas: Canvas, shout: Shout, area: Region) -> None:
    text = shorten(f" {shout.text} ", canvas.width)
    x = min(max(area.x + (area.width - cell_len(text)) // 2, 0), canvas.width - cell_len(text))
    canvas.write(x, area.y if area.height > 1 else area.bottom, text, chip(shout.colour))

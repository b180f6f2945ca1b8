"""The board as SVG pictures, one for each layout. `board.js` picks one and moves the cones about on it."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from xml.etree.ElementTree import Element

from speedmade_cli.paints import FLOWERS, BayPaint, bay_paints
from speedmade_cli.web.board.art import Face, use
from speedmade_cli.web.board.layout import (
    BAY_HEIGHT,
    BAY_WIDTH,
    PAD_HEIGHT,
    PAD_WIDTH,
    ROAD_WIDTH,
    TILE_RADIUS,
    Layout,
    Spot,
    layouts,
)
from speedmade_cli.web.markup import compact, number, tag
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import CONES, HOME, PARKED, Board

_PLAIN_WIDTH = 700
"""Without a script, the picture nearest to this width is the one that shows."""


def pictures(board: Board, faces: Sequence[Face]) -> list[Element]:
    shapes = layouts(board)
    plain = min(shapes, key=lambda layout: abs(layout.width - _PLAIN_WIDTH))
    cones = (_cone(seat, face) for seat, face in enumerate(faces) for _cone_of_seat in range(CONES))
    pieces = tag("g", tag("g", class_="under"), tag("g", *cones), tag("g", class_="over"), class_="pieces")
    return [_picture(board, layout, pieces if layout is plain else None) for layout in shapes]


def _picture(board: Board, layout: Layout, pieces: Element | None) -> Element:
    bay_colours = bay_paints(board)
    places = {
        HOME: layout.points[0],
        **{str(point): spot for point, spot in enumerate(layout.points) if point},
        PARKED: layout.points[-1],
        **{place: spot._replace(x=spot.x + 24) for place, spot in zip(bay_colours, layout.bays, strict=True)},
    }
    bays = list(zip(board.bays, layout.bays, strict=True))
    return tag(
        "svg",
        *_flowers(layout),
        tag("path", d=layout.road, class_="kerb", stroke_width=ROAD_WIDTH + 7),
        tag("path", d=layout.road, class_="road", stroke_width=ROAD_WIDTH),
        *(_slip_road(spot, layout.points[bay.rejoin], bay_colours[bay.place]) for bay, spot in bays),
        *(_bay(spot, bay.rejoin, bay_colours[bay.place]) for bay, spot in bays),
        *_tiles(board, layout, bay_colours),
        pieces,
        viewBox=f"0 0 {number(layout.width)} {number(layout.height)}",
        class_="board" if pieces is None else "board shown",
        role="img",
        aria_label=_("The board {board}").format(board=board.name),
        data_spots=compact({place: [round(value) for value in spot] for place, spot in places.items()}),
    )


def _cone(seat: int, face: Face) -> Element:
    """One cone shows for all of its seat on one place, with their count. In a crowd it curls up."""
    count = tag("g", tag("circle", r=8), tag("text"), class_="count")
    parts = [use("maggot", class_="long"), use("curled", class_="curled"), use("crown", class_="crown")]
    body = tag("g", *parts, tag("text", face.letter, class_="letter"), count)
    return tag("g", body, class_=f"cone {face.colour}", data_seat=seat)


def _at(spot: Spot, *children: Element | None, **attributes: str) -> Element:
    return tag("g", *children, transform=f"translate({spot.x:.0f} {spot.y:.0f})", **attributes)


def _tiles(board: Board, layout: Layout, bay_colours: dict[str, BayPaint]) -> Iterator[Element]:
    obstacles = {point: bay_colours[bay.place] for bay in board.bays for point in bay.obstacles}
    start, *between, finish = layout.points
    for point, spot in enumerate(between, 1):
        if paint := obstacles.get(point):
            letter = tag("text", paint.tag, y=14, class_="tag")
            marks = [use("toadstool", fill=paint.colour), letter, tag("text", str(point), y=-6)]
        elif point in board.boosters:
            marks = [use("booster", transform=f"rotate({spot.heading:.0f})"), tag("text", str(point))]
        else:
            marks = [tag("circle", r=TILE_RADIUS), tag("text", str(point), class_="faint")]
        yield _at(spot, *marks, class_="tile")
    yield _pad(start, _("START"), "#fff", tag("path", d="M-26-6h30v-10l22 16-22 16v-10h-30z", fill="#f3c9c4"))
    yield _pad(finish, _("FINISH"), "url(#chequers)")


def _pad(spot: Spot, label: str, fill: str, arrow: Element | None = None) -> Element:
    top = -PAD_HEIGHT / 2
    return _at(
        spot,
        tag("rect", x=-PAD_WIDTH / 2, y=top, width=PAD_WIDTH, height=PAD_HEIGHT, rx=16, fill=fill),
        arrow,
        tag("rect", x=-38, y=top - 17, width=76, height=20, rx=10, class_="label"),
        tag("text", label, y=top - 7),
        class_="pad",
    )


def _slip_road(bay: Spot, rejoin: Spot, paint: BayPaint) -> Element | None:
    """From a bay to the point where it rejoins the track, if that is close by."""
    reach = BAY_WIDTH / 2 - 18
    gate = min(max(rejoin.x, bay.x - reach), bay.x + reach)
    if math.hypot(rejoin.x - gate, rejoin.y - bay.y) > 90:
        return None
    way = f"M{gate:.0f} {bay.y:.0f}L{rejoin.x:.0f} {rejoin.y:.0f}"
    return tag("path", d=way, stroke=paint.colour, class_="slip")


def _bay(spot: Spot, rejoin: int, paint: BayPaint) -> Element:
    left, top = -BAY_WIDTH / 2, -BAY_HEIGHT / 2
    return _at(
        spot,
        tag("title", paint.name),
        tag("rect", x=left, y=top, width=BAY_WIDTH, height=BAY_HEIGHT, rx=12, stroke=paint.colour),
        tag("path", d=f"M{left + 48} {top}h-36q-12 0-12 12v12q0 12 12 12h36z", fill=paint.colour),
        tag("text", paint.tag, x=left + 24, y=-9),
        tag("text", f"→{rejoin}", x=left + 24, y=8),
        class_="bay",
    )


def _flowers(layout: Layout) -> Iterator[Element]:
    scatter = Random(len(layout.points))
    wide = [*layout.bays, layout.points[0], layout.points[-1]]
    taken = [*layout.points, *(Spot(spot.x + side, spot.y) for spot in wide for side in (-40, 0, 40))]
    for _try in range(int(layout.width * layout.height / 1800)):
        x, y = round(scatter.uniform(12, layout.width - 12)), round(scatter.uniform(12, layout.height - 12))
        if all(abs(x - spot.x) > 42 or abs(y - spot.y) > 40 for spot in taken):
            taken.append(Spot(x, y))
            if scatter.random() < 0.6:
                yield use("flower", x=x, y=y, fill=scatter.choice(FLOWERS))
            else:
                yield tag("path", d=f"M{x} {y + 5}l-5-8m7 8v-12m2 12l5-8", class_="grass")

"""The board as an SVG picture. The page's script moves the cones about on it."""

import json
import math
from collections.abc import Iterator, Sequence
from random import Random
from xml.etree.ElementTree import Element

from speedmade_cli.screen.art.canvas import shorten
from speedmade_cli.screen.art.palette import CONES, FLOWERS, GOLD, initials
from speedmade_cli.screen.art.track import BayLook, bay_looks
from speedmade_cli.web.layout import (
    BAY_HEIGHT,
    BAY_WIDTH,
    LOT_HEIGHT,
    ROAD_WIDTH,
    TILE_RADIUS,
    Layout,
    Lot,
    Spot,
    lay_out,
)
from speedmade_cli.web.markup import number, tag
from speedmade_cli.wording.i18n import _
from speedmade_p2p.events import Player
from speedmade_p2p.rules import Board


def shapes() -> Element:
    """What the pictures use many times. A maggot takes the `fill` of its user, and faces right."""
    body = [(-17, 3, 5), (-10, 1, 7.5), (10, 0, 8), (0, -1, 10.5)]
    petals = [(5 * math.cos(turn * math.tau / 5), 5 * math.sin(turn * math.tau / 5)) for turn in range(5)]
    maggot = tag(
        "g",
        *(tag("circle", cx=x, cy=y, r=radius) for x, y, radius in body),
        tag("path", d="M14-13l-3-6M19-13l3-6", fill="none"),
        tag("circle", cx=16.5, cy=-6, r=8),
        *(tag("circle", cx=x, cy=-8, r=2.9, fill="#fff", stroke_width=0.8) for x in (14.4, 20)),
        *(tag("circle", cx=x, cy=-8, r=0.7, fill="#16181d") for x in (15.2, 20.8)),
        tag("path", d="M14.5-3q3 2.5 6 0", fill="none", stroke_width=1.1),
        id="maggot",
        stroke="#16181d",
        stroke_width=1.5,
        stroke_linecap="round",
    )
    flower = tag(
        "g",
        *(tag("circle", cx=x, cy=y, r=3.4) for x, y in petals),
        tag("circle", r=2.8, fill="#f0a020"),
        id="flower",
    )
    chequers = tag(
        "pattern",
        tag("rect", width=16, height=16, fill="#fff"),
        tag("path", d="M0 0h8v16h8v-8h-16z", fill="#16181d"),
        id="chequers",
        width=16,
        height=16,
        patternUnits="userSpaceOnUse",
    )
    return tag("svg", tag("defs", maggot, flower, chequers), class_="shapes", aria_hidden="true")


def maggot(player: Player, letter: str) -> list[Element]:
    return [
        tag("use", href="#maggot", fill=CONES[player.colour]),
        tag("text", letter, y=-0.5, class_="letter"),
    ]


def picture(board: Board, players: Sequence[Player], width: int, kind: str) -> Element:
    layout = lay_out(board, len(players), width)
    looks = bay_looks(board)
    letters = initials(player.name for player in players)
    spots = {
        "points": [_rounded(spot) for spot in layout.points],
        "bays": {
            place: _rounded(spot._replace(x=spot.x + 28))
            for place, spot in zip(looks, layout.bays, strict=True)
        },
        "stalls": [[_rounded(stall) for stall in lot.stalls] for lot in layout.lots],
    }
    cones = (
        tag(
            "g",
            *maggot(player, letter),
            tag("path", d="M10-15l-2-10 5 4 3.5-6 3.5 6 5-4-2 10z", class_="crown"),
            class_="cone",
        )
        for player, letter in zip(players, letters, strict=True)
        for _stall in layout.lots[0].stalls
    )
    return tag(
        "svg",
        *_flowers(layout),
        *map(_lot, layout.lots, players),
        tag("path", d=layout.road, class_="kerb", stroke_width=ROAD_WIDTH + 7),
        tag("path", d=layout.road, class_="road", stroke_width=ROAD_WIDTH),
        *(
            _bay(spot, layout.points[bay.rejoin], bay.rejoin, looks[bay.place])
            for bay, spot in zip(board.bays, layout.bays, strict=True)
        ),
        *_tiles(board, layout, looks),
        tag("g", *cones, class_="cones"),
        viewBox=f"0 0 {width} {number(layout.height)}",
        class_=f"board {kind}",
        role="img",
        aria_label=_("The board {board}").format(board=board.name),
        data_spots=json.dumps(spots, separators=(",", ":")),
    )


def _rounded(spot: Spot) -> list[int]:
    return [round(value) for value in spot]


def _at(spot: Spot, *children: Element, **attributes: str) -> Element:
    return tag("g", *children, transform=f"translate({number(spot.x)} {number(spot.y)})", **attributes)


def _lot(lot: Lot, player: Player) -> Element:
    colour = CONES[player.colour]
    return tag(
        "g",
        tag("rect", x=lot.x, y=lot.y, width=lot.width, height=LOT_HEIGHT, rx=14, stroke=colour),
        tag(
            "text",
            shorten(player.name, int(lot.width / 12.5)),
            x=lot.x + lot.width / 2,
            y=lot.y + 14,
            fill=colour,
        ),
        *(tag("circle", cx=stall.x, cy=stall.y, r=5, fill=colour) for stall in lot.stalls),
        class_="lot",
    )


def _tiles(board: Board, layout: Layout, looks: dict[str, BayLook]) -> Iterator[Element]:
    obstacles = {point: looks[bay.place] for bay in board.bays for point in bay.obstacles}
    start, *between, finish = layout.points
    yield _at(
        start, tag("circle", r=33, fill="#fff"), tag("text", _("START"), y=-6), _arrow(), class_="tile end"
    )
    for point, spot in enumerate(between, 1):
        if look := obstacles.get(point):
            sign = tag("path", d="M0-24L24 0 0 24-24 0z", fill=look.colour)
            marks = [sign, tag("text", look.tag, y=-11, class_="tag"), tag("text", str(point), y=4)]
        elif point in board.boosters:
            turn = f"rotate({number(spot.heading)})"
            sign = tag("path", d="M-23-19h30l19 19-19 19h-30l9-19z", fill=GOLD, transform=turn)
            marks = [sign, tag("text", str(point))]
        else:
            marks = [tag("circle", r=TILE_RADIUS, class_="plain"), tag("text", str(point), class_="faint")]
        yield _at(spot, *marks, class_="tile")
    band = tag("rect", x=-36, y=-11, width=72, height=22, rx=6, fill=GOLD)
    yield _at(
        finish, tag("circle", r=33, fill="url(#chequers)"), band, tag("text", _("FINISH")), class_="tile end"
    )


def _arrow() -> Element:
    return tag("path", d="M-14 9h17v-5l12 8-12 8v-5h-17z", fill="#d92b2b", stroke="none")


def _bay(spot: Spot, rejoin: Spot, point: int, look: BayLook) -> Element:
    """A parking place, with a slip road to the point where it rejoins the track, if that is close by."""
    reach = BAY_WIDTH / 2 - 18
    gate = min(max(rejoin.x - spot.x, -reach), reach)
    across, down = rejoin.x - spot.x, rejoin.y - spot.y
    slip = f"M{number(gate)} 0L{number(across)} {number(down)}" if math.hypot(across, down) < 130 else ""
    left = -BAY_WIDTH / 2
    return _at(
        spot,
        tag("title", look.name),
        tag("path", d=slip, stroke=look.colour, class_="slip"),
        tag("rect", x=left, y=-BAY_HEIGHT / 2, width=BAY_WIDTH, height=BAY_HEIGHT, rx=10, stroke=look.colour),
        tag("path", d=f"M{left + 2} -13l13 13-13 13-13-13z", fill=look.colour),
        tag("text", look.tag, x=left + 2, y=-1, class_="tag"),
        tag("text", f"→{point}", x=left + 37, fill=look.colour),
        class_="bay",
    )


def _flowers(layout: Layout) -> Iterator[Element]:
    scatter = Random(len(layout.points))
    taken = [*layout.points, *(Spot(bay.x + side, bay.y) for bay in layout.bays for side in (-40, 40))]
    for _try in range(int(layout.width * layout.height / 3500)):
        x = scatter.uniform(14, layout.width - 14)
        y = scatter.uniform(layout.lots[-1].y + LOT_HEIGHT + 14, layout.height - 14)
        if all(math.dist((x, y), spot[:2]) > 50 for spot in taken):
            taken.append(Spot(x, y))
            if scatter.random() < 0.5:
                yield tag("use", href="#flower", x=x, y=y, fill=scatter.choice(FLOWERS))
            else:
                yield tag("path", d=f"M{x:.0f} {y + 5:.0f}l-5-8m7 8v-12m2 12l5-8", class_="grass")

"""The small drawings: maggots, toadstools, the die and the icons of buttons."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from speedmade_cli.paints import BLACK, GOLD
from speedmade_cli.web.markup import Child, tag
from speedmade_p2p.events import Member, Player

_ICONS = {
    "first": "M6 5v14M19 5v14l-10-7z",
    "back": "M15 5l-7 7 7 7",
    "play": "M8 5v14l11-7z",
    "pause": "M7 5h2v14H7zM15 5h2v14h-2z",
    "forward": "M9 5l7 7-7 7",
    "last": "M18 5v14M5 5v14l10-7z",
    "menu": "M4 6h16M4 12h16M4 18h16",
    "close": "M6 6l12 12M18 6L6 18",
    "sound": "M3 10v4h3l5 4V6l-5 4zM15 9q2.5 3 0 6M18 6q5 6 0 12",
    "muted": "M3 10v4h3l5 4V6l-5 4zM16 9l5 6M21 9l-5 6",
    "hint": "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
    "tick": "M5 13l5 5 9-11",
    "pencil": "M4 20l1-5L16 4l4 4L9 19z",
    "plus": "M12 5v14M5 12h14",
}


class Face(NamedTuple):
    """How a player is drawn."""

    name: str
    letter: str
    colour: str


def faces(players: Sequence[Member | Player]) -> list[Face]:
    return [Face(each.name, each.letter, each.colour) for each in players]


def shapes() -> Element:
    """What a page draws many times. A shape takes the `fill` of its user, and a maggot faces right."""

    def circles(*each: tuple[float, float, float], **attributes: str | float) -> list[Element]:
        return [tag("circle", cx=x, cy=y, r=radius, **attributes) for x, y, radius in each]

    def eyes(y: float, *xs: float) -> list[Element]:
        whites = circles(*((x, y, 3.7) for x in xs), fill="#fff", stroke_width=1)
        return whites + circles(*((x + 0.8, y + 0.3, 1.7) for x in xs), fill=BLACK, stroke="none")

    def ring(count: int, radius: float, dent: float = 0) -> list[tuple[float, float]]:
        reaches = ((radius - dent * (n % 2), n * math.tau / count) for n in range(count))
        return [(round(r * math.sin(turn), 1), round(-r * math.cos(turn), 1)) for r, turn in reaches]

    def star(rays: int, radius: float, dent: float) -> Element:
        return tag("polygon", points=" ".join(f"{x},{y}" for x, y in ring(2 * rays, radius, dent)))

    feelers = "M14-14q0-6-3-8M20-14q1-6 4-7"
    inked = {
        "maggot": [
            *circles((-21, 6, 4.5), (-13, 4, 8)),
            tag("path", d=feelers, fill="none", stroke_width=2.8),
            tag("path", d=feelers, fill="none", stroke="currentColor", stroke_width=1.2),
            *circles((11, -22, 2.4), (24, -21, 2.4), (0, 0, 12.5), (17, -6, 9.5)),
            *eyes(-8.5, 14.2, 21),
            tag("path", d="M14.5-2.5q3.5 3.5 7 0", fill="none", stroke_width=1.3),
        ],
        "curled": [*circles((0, 0, 14)), *eyes(-13, -4, 4)],
        "crown": [tag("path", d="M-8 0l-2-11 5.5 4 4.5-7 4.5 7 5.5-4-2 11z", fill=GOLD)],
        "pin": [tag("path", d="M0 0l-15-17h8v-13h14v13h8z")],
        "star": [star(5, 11, 6)],
        "bump": [star(9, 16, 7)],
        "toadstool": [
            tag("path", d="M-8 5q-3 17 0 18h16q3-1 0-18z", fill="#f7f0dc"),
            tag("path", d="M-24 5q0-29 24-29t24 29q-24 6-48 0z"),
            *circles((-17, -3, 3), (17, -3, 3), (-7, -19, 2.4), (8, -18.5, 2), fill="#fff", stroke="none"),
        ],
        "booster": [
            tag("path", d="M-23-19h29l20 19-20 19h-29l9-19z", fill=GOLD),
            tag("path", d="M3-14l15 14-15 14", fill="none", stroke="#f09a12", stroke_width=3),
        ],
    }
    outline = {"stroke": BLACK, "stroke_width": "1.5", "stroke_linecap": "round", "stroke_linejoin": "round"}
    petals = circles(*((x, y, 3.4) for x, y in ring(5, 5)))
    definitions = tag(
        "defs",
        *(tag("g", *parts, id=name, **outline) for name, parts in inked.items()),
        tag("g", *petals, tag("circle", r=2.8, fill="#f0a020"), id="flower"),
        tag(
            "pattern",
            tag("rect", width=22, height=22, fill="#fff"),
            tag("path", d="M0 0h11v22h11v-11h-22z", fill="#59607a"),
            id="chequers",
            width=22,
            height=22,
            patternUnits="userSpaceOnUse",
        ),
    )
    return tag("svg", definitions, class_="shapes", aria_hidden="true")


def use(shape: str, **attributes: str | float) -> Element:
    return tag("use", href=f"#{shape}", **attributes)


def drawing(view: str, *parts: Child, class_: str) -> Element:
    """A picture that a screen reader passes over."""
    return tag("svg", *parts, viewBox=view, class_=class_, aria_hidden="true")


def maggot(face: Face, *, crowned: bool = False) -> Element:
    crown = use("crown", x=17, y=-14) if crowned else None
    letter = tag("text", face.letter, class_="letter")
    return drawing("-27 -25 55 40", use("maggot"), crown, letter, class_=f"maggot {face.colour}")


def sign(shape: str) -> Element:
    """A star, a bump or a booster, to go in a line of text."""
    reach = {"star": 12, "bump": 17, "booster": 27}[shape]
    return drawing(f"{-reach} {-reach} {2 * reach} {2 * reach}", use(shape), class_=f"sign {shape}")


def icon(name: str) -> Element:
    return drawing("0 0 24 24", tag("path", d=_ICONS[name]), class_=f"icon {name}")


def icon_button(name: str, label: str, *children: Element, **attributes: str) -> Element:
    face = children or [icon(name)]
    return tag("button", *face, id=name, type="button", aria_label=label, title=label, **attributes)


def die() -> Element:
    """The script shows the pips of a face, or else the question mark."""
    pips = (tag("circle", cx=x, cy=y, r=4.6) for y in (13, 25, 37) for x in (13, 25, 37))
    body = tag("rect", x=1, y=1, width=48, height=48, rx=11)
    return drawing("0 0 50 50", body, *pips, tag("text", "?", x=25, y=25), class_="die")

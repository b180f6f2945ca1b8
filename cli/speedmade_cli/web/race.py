"""The course of a game, for the page: a frame for each event, and a chart of them all."""

from collections.abc import Sequence
from typing import TypedDict
from xml.etree.ElementTree import Element

from speedmade_cli.screen.art.palette import CONES
from speedmade_cli.web.markup import number, tag
from speedmade_cli.wording.i18n import _
from speedmade_p2p.bots.simple import progress
from speedmade_p2p.events import Moved, Player, Removed, Started
from speedmade_p2p.rules import Place, Position

Happening = Started | Moved | Removed

_DASHES = ("none", "10 6", "1 6", "16 6 1 6", "4 6", "22 7")
"""Lines differ by more than their colour."""


class Frame(TypedDict, total=False):
    cones: list[list[Place]]
    """Unlike in a position, each cone keeps its index from frame to frame, so that it can be seen to move."""
    seat: int
    die: int
    ways: list[tuple[int, tuple[int, ...]]]
    """Each cone of `seat` that moved, with the points that it counted."""


def frames(happenings: Sequence[Happening]) -> list[Frame]:
    result: list[Frame] = []
    for event in happenings:
        if isinstance(event, Started):
            result.append(Frame(cones=[list(own) for own in event.position.cones]))
            continue
        cones = [
            own[:] if left else [] for own, left in zip(result[-1]["cones"], event.after.cones, strict=True)
        ]
        if isinstance(event, Removed):
            result.append(Frame(cones=cones))
            continue
        ways = []
        for step in event.before.describe(event.die, event.move).steps:
            for sent in step.evictions:
                cones[sent.seat][cones[sent.seat].index(sent.origin)] = sent.to
            cone = cones[event.seat].index(step.origin)
            cones[event.seat][cone] = step.to
            ways.append((cone, step.path))
        result.append(Frame(cones=cones, seat=event.seat, die=event.die, ways=ways))
    return result


def chart(happenings: Sequence[Happening], players: Sequence[Player]) -> Element:
    """For each seat, how much of the whole way its cones have behind them. The x axis counts frames."""
    positions = [event.position if isinstance(event, Started) else event.after for event in happenings]
    last = max(len(positions) - 1, 1)
    lines = []
    for seat, player in enumerate(players):
        points = (
            f"{frame},{number(100 - _percent(position, seat))}"
            for frame, position in enumerate(positions)
            if position.cones[seat]
        )
        lines.append(tag("polyline", points=" ".join(points), **_pen(seat, player)))
    return tag(
        "svg",
        tag("path", d="".join(f"M0 {y}H{last}" for y in range(0, 101, 25)), class_="grid"),
        *lines,
        tag("path", d="M0 0V100", id="cursor"),
        id="chart",
        viewBox=f"0 0 {last} 100",
        preserveAspectRatio="none",
        role="img",
        aria_label=_("How far each player had come after each roll"),
    )


def line_sample(seat: int, player: Player) -> Element:
    return tag("svg", tag("polyline", points="2,5 38,5", **_pen(seat, player)), viewBox="0 0 40 10")


def _pen(seat: int, player: Player) -> dict[str, str]:
    return {"stroke": CONES[player.colour], "stroke_dasharray": _DASHES[seat]}


def _percent(position: Position, seat: int) -> float:
    board, cones = position.board, position.cones[seat]
    return 100 * sum(progress(board, place) for place in cones) / (len(cones) * board.finish)

"""The course of a race: for each seat, how much of the whole way its cones have behind them."""

from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.web.markup import number, tag
from speedmade_cli.wording.i18n import _

_DASHES = ("none", "10 6", "1 6", "16 6 1 6", "4 6", "22 7")
"""Lines differ by more than their colour."""


def chart(game: Game) -> Element:
    """The x axis counts the steps of the replay."""
    moments = [game._replace(steps=()), *(game._replace(steps=(step,)) for step in game.steps)]
    last = max(len(game.steps), 1)
    lines, key = [], []
    for seat, player in enumerate(game.players):
        pen = {"class_": player.colour, "stroke_dasharray": _DASHES[seat]}
        points = (
            f"{x},{number(100 - 100 * moment.done(seat))}"
            for x, moment in enumerate(moments)
            if moment.position.cones[seat]
        )
        lines.append(tag("polyline", points=" ".join(points), **pen))
        sample = tag("svg", tag("polyline", points="2,5 38,5", **pen), viewBox="0 0 40 10")
        key.append(tag("li", sample, tag("bdi", player.name)))
    plot = tag(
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
    return tag("figure", tag("small", _("FINISH")), plot, tag("small", _("START")), tag("ul", *key))

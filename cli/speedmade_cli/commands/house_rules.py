"""The options with which a table leaves the standard game: `--rule` and `--head-start`."""

from collections.abc import Mapping, Sequence

import click

from speedmade_cli.commands.options import checking_usage
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import HOUSE_RULES, Board


def _by_name(ctx: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str, int]:
    head_starts: dict[str, int] = {}
    for text in () if ctx.resilient_parsing else given:
        name, _equals, point = map(str.strip, text.rpartition("="))
        if not (name and point.isdecimal() and len(point) < 10):
            raise click.BadParameter(
                _("{value!r} is not a name and a point, such as Mia=10.").format(value=text)
            )
        if name.casefold() in map(str.casefold, head_starts):
            raise click.BadParameter(_("{name!r} is given twice: keep one head start.").format(name=name))
        head_starts[name] = int(point)
    return head_starts


rule = click.option(
    "--rule",
    "rules",
    multiple=True,
    type=click.Choice(list(HOUSE_RULES), case_sensitive=False),
    metavar="NAME",
    help="Play by a house rule, stop-short or one-spare. May be repeated.",
)
head_start = click.option(
    "--head-start",
    "head_starts",
    multiple=True,
    callback=_by_name,
    metavar="NAME=POINT",
    help="That player's cones begin on that point. May be repeated.",
)


def checked(board: Board, rules: Sequence[str], head_starts: Mapping[str, int]) -> Board:
    """The board with these house rules. A head start that does not fit it is wrong usage."""
    with checking_usage():
        for point in head_starts.values():
            board.check_head_start(point)
    return board.with_rules(rules)

"""The options with which a table leaves the standard game: `--rule` and `--head-start`."""

from collections.abc import Mapping, Sequence

import click

from speedmade_cli.commands.options import checking_usage
from speedmade_cli.model.head_starts import read_head_starts
from speedmade_cli.wording.i18n import explain
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import HOUSE_RULES, Board


def _by_name(ctx: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str, int]:
    try:
        return read_head_starts(() if ctx.resilient_parsing else given)
    except SpeedmadeError as error:
        raise click.BadParameter(explain(error)) from None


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

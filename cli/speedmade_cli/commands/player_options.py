"""The options that say who sits at a table."""

import click

from speedmade_cli.command_line import given
from speedmade_cli.commands.command import shared, stack
from speedmade_cli.wording.i18n import _
from speedmade_p2p.bots import LEVELS

TABLE = ("players", "bots", "levels", "against", "board", "rules", "head_starts")
"""The options that `play` and `host` hand on to the node under their own names."""


def _split_names(ctx: click.Context, parameter: click.Parameter, text: str | None) -> list[str]:
    names = [] if text is None else [name.strip() for name in text.split(",")]
    if not all(names):
        raise click.BadParameter(_("Give names with commas between them, such as Ann,Ben."))
    return names


def _split_levels(ctx: click.Context, parameter: click.Parameter, text: str | None) -> list[str]:
    levels = [] if text is None else text.lower().replace(",", " ").split()
    for level in set(levels).difference(LEVELS):
        line = _("There is no level {level!r}. Choose from {levels}.")
        raise click.BadParameter(line.format(level=level, levels=", ".join(LEVELS)))
    return levels


levels = click.option(
    "--levels",
    metavar="LEVEL,LEVEL",
    callback=_split_levels,
    help="A level for each bot, such as easy,expert. Without --bots, that many play.",
)
against = click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    help="Seat this bot too: a level, or exec:COMMAND for an engine. May be given several times.",
)
players = click.option(
    "--players", metavar="NAME,NAME", callback=_split_names, help="The people at this keyboard."
)
phones = stack(
    click.option(
        "--phones",
        is_flag=True,
        callback=lambda ctx, parameter, wanted: wanted or bool(given("big_screen")),
        help="Let phones and tablets in: they scan a QR code and use their browser.",
    ),
    shared(
        "--big-screen",
        is_flag=True,
        is_eager=True,
        help="As --phones, and show the game large in this computer's browser, for a television.",
    ),
)

from typing import Any

import click

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_cli.wording.i18n import language
from speedmade_p2p import node
from speedmade_p2p.roster import load_roster
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS


@options.command(
    "host",
    examples=[
        "host",
        "host --players Ann,Ben",
        "host --seats 4 --bots 1 --board sprint",
        "host --seats 2 --autopilot --games 10 --code maple-otter-river --json",
    ],
)
@click.option(
    "--seats",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    metavar="N",
    help="Start when this many are seated, you and your bots included. Without it you say when.",
)
@click.option("--bots", type=click.IntRange(0, MAX_SEATS - 1), metavar="N", help="Seat bots too.")
@click.option("--code", metavar="CODE", help="Three words of your own. By default they are drawn by lot.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="The port that guests connect to. By default 27470, or a free one if that is busy.",
)
@click.option(
    "--games", type=click.IntRange(1, 10**6), metavar="N", help="Play a series, with rematches unasked."
)
@options.table
@click.option(
    "--roster",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Seat only the keys that this file lists, under their listed names.",
)
@options.seat
@options.autopilot
@options.engine
@options.engine_times
@options.bind
@screen_options
def command(**settings: Any) -> None:
    """Open a table, and show the three words that let guests in.

    Once the game has begun the host is a player like any other, and the rest can finish without it.
    An --engine plays the host's own seat, as on --autopilot.
    """
    settings["autopilot"] |= settings["engine"] is not None
    table = {key: settings.pop(key) for key in (*options.TABLE, "seats", "code", "port", "games", "roster")}
    table["roster"] = None if table["roster"] is None else load_roster(table["roster"])
    with options.checking_usage():
        session = node.host(views.node_options(**settings), language=language(), **table)
    views.show_session(session, settings)

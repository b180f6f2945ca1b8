from typing import Any

import click

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_p2p import node
from speedmade_p2p.rules import MAX_SEATS


@options.command(
    "play",
    examples=[
        "play",
        "play --players Ann,Ben --bots 1 --level easy",
        "play --phones",
        'play --against "exec:python engine.py"',
        "play --players Ann,Mia --head-start Mia=10 --rule stop-short",
        "play --board sprint --autopilot --json",
    ],
)
@click.option(
    "--bots",
    type=click.IntRange(0, MAX_SEATS - 1),
    metavar="N",
    help="How many bots play. By default two against one person, else none.",
)
@options.table
@options.engine_times
@options.seat
@options.autopilot
@options.bind
@screen_options
def command(**settings: Any) -> None:
    """Play on this computer, with no network: by default you and two bots.

    The dice and the log are those of any other game, so it can be audited, replayed and resumed.
    With --phones a lobby opens first, and only those whom you name sit at the keyboard.
    """
    table = {key: settings.pop(key) for key in options.TABLE}
    with options.checking_usage():
        session = node.play(views.node_options(**settings), lobby=settings["phones"], **table)
    views.show_session(session, settings)

from typing import Any

import click

from speedmade_cli.commands import options, seating, views
from speedmade_cli.commands.command import look_options
from speedmade_p2p import node
from speedmade_p2p.rules import MAX_SEATS, Board


@options.command(
    "play",
    examples=[
        "play",
        "play --players Ann,Ben --bots 1 --level easy",
        "play --board sprint --autopilot --json",
    ],
)
@seating.players
@click.option(
    "--bots",
    type=click.IntRange(0, MAX_SEATS - 1),
    metavar="N",
    help="How many bots play. By default two against one person, else none.",
)
@options.board
@options.seat
@options.autopilot
@look_options
def command(players: list[str], bots: int | None, board: Board, **settings: Any) -> None:
    """Play on this computer, with no network: by default you and two bots.

    The dice and the log are those of any other game, so it can be audited, replayed and resumed.
    """
    with options.checking_usage():
        session = node.play(views.node_options(**settings), players=players, bots=bots, board=board)
    views.show_session(session, autopilot=settings["autopilot"])

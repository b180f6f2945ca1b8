from typing import Any

import click

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_p2p import node


@options.command("resume", examples=["resume", "resume 3fa9c2 --address 192.168.1.20", "resume --grace 30"])
@click.argument("game", required=False, shell_complete=options.complete_games)
@click.option(
    "--address",
    "addresses",
    multiple=True,
    metavar="HOST[:PORT]",
    help="Another player's computer, where it cannot be found by itself. May be given several times.",
)
@options.phones
@options.level
@options.pace
@options.grace
@options.clock
@options.autopilot
@options.bind
@screen_options
def command(game: str | None, addresses: tuple[str, ...], **settings: Any) -> None:
    """Go on with the game whose id begins with GAME, or else the latest that needs this computer.

    Every seat of this data folder that is not in use comes back, with its earlier settings.
    """
    session = node.resume(views.node_options(resuming=True, **settings), game, addresses=addresses)
    views.show_session(session, settings, resuming=True)

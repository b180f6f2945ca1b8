from typing import Any

import click

from speedmade_cli.commands import options, views
from speedmade_p2p import node


@options.command(
    "bot",
    examples=[
        "bot maple otter river --level expert",
        "bot maple-otter-river --address 127.0.0.1 --json",
        'bot maple-otter-river --engine "python my_engine.py" --forever',
    ],
)
@options.code
@options.address
@options.engine
@options.engine_times
@click.option(
    "--forever",
    is_flag=True,
    help="Take every rematch, wait for the table to come back, and keep a log on standard error.",
)
@options.seat
@options.bind
def command(code: tuple[str, ...], address: str | None, forever: bool, **settings: Any) -> None:
    """Seat a bot at the table with this CODE. It never asks anything, and stays until the game is over."""
    with options.checking_usage():
        seat = views.node_options(attended=False, **settings)
    session = node.bot(seat, " ".join(code), address=address, forever=forever)
    views.show_lines(session, asking=False, as_service=forever)

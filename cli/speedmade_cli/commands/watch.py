from typing import Any

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_p2p import node


@options.command(
    "watch", examples=["watch maple otter river", "watch maple-otter-river --address 192.168.1.20 --json"]
)
@options.code
@options.address
@options.phones
@options.bind
@screen_options
def command(code: tuple[str, ...], address: str | None, **settings: Any) -> None:
    """Watch the game at the table with this CODE, from any moment on.

    A spectator checks every roll like a player, keeps a log of its own, and cannot affect the game.
    """
    session = node.watch(views.node_options(**settings), " ".join(code), address=address)
    views.show_session(session, settings, watching=True)

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import node
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.node import arguments


@options.command(
    "join",
    examples=["join maple otter river", "join", "join maple-otter-river --address 192.168.1.20 --name Ann"],
)
@click.argument("code", nargs=-1, metavar="[CODE]")
@options.address
@options.players
@options.phones
@options.seat
@options.autopilot
@options.bind
@screen_options
def command(code: tuple[str, ...], address: str | None, players: list[str], **settings: Any) -> None:
    """Find the table with this CODE, the three words that its host reads out, and take a seat.

    Without a CODE it lists the tables nearby, and asks.
    """
    if settings["autopilot"] and not code:
        raise click.UsageError(_("With --autopilot nothing is asked, so give the table's code too."))
    with options.checking_usage():
        seat = views.node_options(**settings)
        arguments.guests(players)
    reporter = Reporter(as_json=options.wants_json())
    if not code and not address:
        reporter.tell(_("Looking for tables nearby."))
        reporter.tell(*_listing(node.nearby_tables(seat)))
    enter = partial(node.join, seat, address=address, players=players)
    session = enter(" ".join(code)) if code else _ask_for_code(enter, reporter)
    views.show_session(session, settings)


def _listing(tables: list[node.NearbyTable]) -> list[str]:
    if not tables:
        return [_("No table is in sight yet. If one is open, 'speedmade doctor' tells what is in the way.")]
    return ["  " + words.nearby(table.name, table.address, started=table.started) for table in tables]


def _ask_for_code(enter: Callable[[str], node.Session], reporter: Reporter) -> node.Session:
    reporter.tell(_("Type the three words of the table's code."))
    while (line := read_line()) != END:
        if line.lower() in ("q", "quit"):
            raise SystemExit
        try:
            return enter(line)
        except SpeedmadeError as error:
            reporter.tell(explain(error))
    raise SpeedmadeError("The input ended without a code. Give it with the command: speedmade join CODE")

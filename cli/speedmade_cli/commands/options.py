"""The options that several commands take, each declared once, with its check and its completion."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from speedmade_cli.command_line import given
from speedmade_cli.commands.command import Command, Decorator, stack
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import COLOURS, Board
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards, find_board

# Beyond a year a wait is surely a slip, and the system's timers overflow not far above it.
_LONGEST_WAIT_SECONDS = 365 * 24 * 60 * 60


def command(name: str, *, examples: list[str]) -> Callable[[Callable[..., None]], Command]:
    """Make a command with the options for all. An example is what follows `speedmade`."""
    return click.command(name, cls=Command, examples=examples)


def data_dir() -> Path | None:
    folder = given("data_dir")
    return Path(folder).expanduser() if folder else None


def last_game() -> str:
    """The id of the stored game that was played last, for a command that was given no log."""
    for game in DataFolder(data_dir()).games():
        if game.log:
            return game.game
    raise SpeedmadeError("No game has been played here yet. Give the path of a log.")


def wants_json() -> bool:
    return bool(given("json"))


def wants_plain() -> bool:
    return bool(given("plain"))


@contextlib.contextmanager
def checking_usage() -> Iterator[None]:
    """What the library refuses in here is wrong usage, with that exit code."""
    try:
        yield
    except SpeedmadeError as error:
        raise click.UsageError(explain(error)) from error


def seconds(*names: str, above_zero: bool = False, **settings: Any) -> Decorator:
    """Declare a time span. Click's own range lets `nan` and `inf` through."""

    def parse(text: str | float) -> float:
        try:
            value = float(str(text).replace(",", "."))
        except ValueError:
            value = math.nan
        if not 0 <= value <= _LONGEST_WAIT_SECONDS:
            raise click.BadParameter(
                _("{value!r} is not a number of seconds, such as 1.5.").format(value=text)
            )
        if above_zero and not value:
            raise click.BadParameter(_("It must be more than 0 seconds."))
        return value

    return click.option(*names, type=parse, metavar="SECONDS", **settings)


def complete_boards(ctx: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    with ctx.scope(cleanup=False):
        boards = all_boards(DataFolder(data_dir()).path)
    names = [CompletionItem(name) for name in boards if name.startswith(start)]
    return names or [CompletionItem(start, type="file")]


def complete_games(ctx: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    from speedmade_cli.wording.words import GAME_ID_LENGTH

    try:
        with ctx.scope(cleanup=False):
            games = DataFolder(data_dir()).games()
    except (SpeedmadeError, OSError):
        return []
    return [
        CompletionItem(game.game[:GAME_ID_LENGTH], help=", ".join(player.name for player in game.players))
        for game in games
        if game.game.startswith(start.lower())
    ]


def complete_logs(ctx: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    return complete_games(ctx, parameter, start) or [CompletionItem(start, type="file")]


def _load_board(ctx: click.Context, parameter: click.Parameter, name: str) -> Board | None:
    ctx.meta["speedmade.board"] = name
    return None if ctx.resilient_parsing else find_board(DataFolder(data_dir()).path, name)


board = click.option(
    "--board",
    default="garden",
    metavar="NAME|FILE",
    callback=_load_board,
    shell_complete=complete_boards,
    help="A board's name, or a file of your own. By default garden.",
)
level = click.option(
    "--level",
    type=click.Choice(list(LEVELS), case_sensitive=False),
    help="How well the bots play. By default normal.",
)
bind = click.option(
    "--bind",
    metavar="ADDRESS",
    envvar="SPEEDMADE_BIND",
    help="The one address to listen and announce on (SPEEDMADE_BIND). By default all.",
)
think = seconds(
    "--think", "think_seconds", above_zero=True, help="An engine's time for one answer. By default 5."
)
start = seconds("--start", "start_seconds", above_zero=True, help="An engine's time to start. By default 60.")
pace = seconds(
    "--pace",
    "pace_seconds",
    help="A bot's pause before it rolls. By default 0 with --json, else slow enough to follow.",
)
grace = seconds(
    "--grace",
    "grace_seconds",
    help="How long an absent seat may hold up a roll before bots wish it out. By default, its usual clock.",
)
clock = seconds(
    "--clock",
    "clock_seconds",
    help="How long a connected seat may hold up a roll. Then bots wish it out, and people are asked."
    " The usual clock has 6 minutes, and gains 90 seconds at each of the seat's turns.",
)
engine = click.option(
    "--engine", metavar="COMMAND", help="A program that chooses the moves, over JSON lines."
)
autopilot = click.option("--autopilot", is_flag=True, help="Let a bot play for you. Nothing is asked.")
code = click.argument("code", nargs=-1, required=True, metavar="CODE")
address = click.option(
    "--address", metavar="HOST[:PORT]", help="The table's computer, where it cannot be found by itself."
)
seat = stack(
    click.option("--name", metavar="NAME", help="The seat's name. A person's is remembered."),
    click.option(
        "--colour",
        "--color",
        "colour",
        type=click.Choice(COLOURS, case_sensitive=False),
        help="The colour of its cones, if that is free. A person's is remembered.",
    ),
    level,
    pace,
    grace,
    clock,
)

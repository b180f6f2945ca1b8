"""The options that several commands take, each declared once, with its check and its completion."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from speedmade_cli.command_line import given
from speedmade_cli.commands.command import Command, Decorator, shared, stack
from speedmade_cli.model.head_starts import read_head_starts
from speedmade_cli.output import say, warn
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import COLOURS, HOUSE_RULES, Board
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


def tell(*lines: str) -> None:
    """Print lines for people. With --json they go to standard error."""
    (warn if wants_json() else say)(*lines)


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


def _read_head_starts(ctx: click.Context, parameter: click.Parameter, typed: Sequence[str]) -> dict[str, int]:
    try:
        return read_head_starts(() if ctx.resilient_parsing else typed)
    except SpeedmadeError as error:
        raise click.BadParameter(explain(error)) from None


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
engine_times = stack(
    seconds(
        "--think", "think_seconds", above_zero=True, help="An engine's time for one answer. By default 5."
    ),
    seconds("--start", "start_seconds", above_zero=True, help="An engine's time to start. By default 60."),
)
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
    callback=_read_head_starts,
    metavar="NAME=POINT",
    help="That player's cones begin on that point. May be repeated.",
)
table = stack(players, phones, levels, against, board, rule, head_start)
TABLE = ("players", "bots", "levels", "against", "board", "rules", "head_starts")
"""The options that `play` and `host` hand on to the node under their own names."""

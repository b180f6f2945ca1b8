"""The `speedmade` group. It loads a command only to run it, and turns every failure into one line."""

import atexit
import gc
import importlib
import itertools
import os
import sys
from typing import TYPE_CHECKING, Any, NoReturn

import click

from speedmade_cli.commands.command import Command, screen_options
from speedmade_cli.output import forgive_encodings, move_piped_input, warn
from speedmade_cli.wording.i18n import LANGUAGES, _, explain, set_language

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

FAILURE = 1
INTERRUPTED = 130
# At the usual 700, a tenth of the start goes to looking for garbage among freshly loaded modules.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def summaries() -> dict[str, str]:
    """Every command, in the order of the help. Its code is `speedmade_cli.commands.NAME.command`."""
    return {
        "play": _("Play on this computer, with no network."),
        "host": _("Open a table that others join with three words."),
        "join": _("Take a seat at a table."),
        "bot": _("Seat a bot at a table."),
        "watch": _("Watch a game at a table."),
        "resume": _("Go on with an unfinished game."),
        "games": _("List the stored games."),
        "standings": _("Rank the players of verified games."),
        "forget": _("Take a game out of the lists."),
        "key": _("Print your line for a roster."),
        "audit": _("Check every roll and move of a game, from its log alone."),
        "replay": _("Step through a game, or make a web page of it."),
        "analyse": _("Tell each player's luck from their skill."),
        "league": _("Let bots play many games, and rank them."),
        "engine": _("Try an engine on a few positions."),
        "board": _("List, check and draw boards."),
        "doctor": _("Find out why tables cannot be found or reached."),
        "completion": _("Print the script that completes commands in a shell."),
    }


class Speedmade(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(summaries())

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        name = "analyse" if name == "analyze" else name
        if name in summaries():
            command: click.Command = importlib.import_module(f"speedmade_cli.commands.{name}").command
            return command
        if ctx.resilient_parsing:
            return None
        raise click.NoSuchCommand(name, possibilities=summaries(), ctx=ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Commands")):
            formatter.write_dl(list(summaries().items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        commands = [CompletionItem(name, help=summary) for name, summary in summaries().items()]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [item for item in commands if item.value.startswith(incomplete)] + options

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # --lang is read here, since help and usage errors can come before click gets to it.
        words = [word.lower() for arg in args for word in arg.split("=", 1)]
        chosen = [code for flag, code in itertools.pairwise(words) if flag == "--lang" and code in LANGUAGES]
        set_language(chosen[-1] if chosen else None)
        return super().parse_args(ctx, args)

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        move_piped_input()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        # As Python exits it would look for garbage among all that is loaded.
        atexit.register(gc.freeze)
        forgive_encodings()
        try:
            code = super().main(*args, **{**kwargs, "standalone_mode": False})
        except (click.Abort, KeyboardInterrupt):
            code = _fail(_("Stopped."), INTERRUPTED)
        except click.ClickException as error:
            code = _fail(_usage_line(error), error.exit_code)
        except OSError as error:
            code = _fail(_system_line(error), FAILURE)
        except Exception as error:
            from speedmade_p2p.errors import SpeedmadeError

            if not isinstance(error, SpeedmadeError):
                raise
            code = _fail(explain(error), FAILURE)
        sys.exit(code or 0)


def _usage_line(error: click.ClickException) -> str:
    line = " ".join(error.format_message().split())
    if not isinstance(error, click.UsageError):
        return line
    command = error.ctx.command_path if error.ctx else "speedmade"
    stop = "" if line.endswith((".", "?", "?)")) else "."
    return f"{line}{stop} " + _("See '{command} --help'.").format(command=command)


def _system_line(error: OSError) -> str:
    reason = _(error.strerror) if error.strerror else error
    if error.filename is None:
        return _("The system refused: {reason}. Mend that and try again.").format(reason=reason)
    line = _("Cannot use {path}: {reason}. Check the path and its permissions.")
    return line.format(path=error.filename, reason=reason)


def _fail(line: str, code: int) -> int:
    from speedmade_p2p.text import printable

    try:
        warn(printable(line))
        print(end="", flush=True)
    except OSError:
        # Python flushes once more as it exits, and would report the same full disk or closed pipe again.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return code


@click.group(
    "speedmade",
    cls=Speedmade,
    invoke_without_command=True,
    examples=["play", "host --seats 3", "join maple otter river", "audit --help"],
)
@screen_options
@click.version_option(package_name="speedmade-p2p", message="speedmade %(version)s", help="Show the version.")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Speed Made, HR Deml's dice race for two to six, with no server and dice that nobody can rig.

    Without a command it opens a menu.
    """
    if ctx.invoked_subcommand is None:
        from speedmade_cli.commands.views import show_menu

        show_menu(ctx)

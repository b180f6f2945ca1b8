"""What every command shares: the options for all, examples, and help in the reader's language.

`speedmade --help` loads this, so it imports nothing that click has not loaded already.
"""

import copy
import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import click

from speedmade_cli.command_line import given
from speedmade_cli.output import say
from speedmade_cli.wording.i18n import LANGUAGES, _

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class Command(click.Command):
    """A command whose docstring and option help are translated when they are shown."""

    def __init__(self, *args: Any, examples: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        self.help = inspect.cleandoc(self.help or "")
        self.params += click.command()(_options_for_all(lambda: None)).params
        self.add_help_option = False

    def invoke(self, ctx: click.Context) -> Any:
        from speedmade_cli.crashes import ending_at_any_error

        with ending_at_any_error(given("data_dir")):
            return super().invoke(ctx)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        translated = copy.copy(self)
        translated.help = self.help and _(self.help)
        translated.params = [copy.copy(parameter) for parameter in self.params]
        for parameter in translated.params:
            if isinstance(parameter, click.Option):
                parameter.help = parameter.help and _(parameter.help)
        click.Command.format_help(translated, ctx, formatter)
        if self.examples:
            with formatter.section(_("Examples")):
                formatter.write("".join(f"  speedmade {example}\n" for example in self.examples))


def stack(*decorators: Decorator) -> Decorator:
    """Make one decorator of several, which keep their order in the help."""
    return lambda function: functools.reduce(lambda inner, wrap: wrap(inner), reversed(decorators), function)


def shared(*names: str, **settings: Any) -> Decorator:
    """Declare an option that may stand before or after the command's name. `given` reads it."""
    return click.option(*names, expose_value=False, callback=_keep, **settings)


def _keep(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
    # What was typed before the command's name outranks the command's own default and variable.
    key = f"speedmade.{parameter.name}"
    typed = ctx.get_parameter_source(parameter.name or "") is click.core.ParameterSource.COMMANDLINE
    if typed or key not in ctx.meta:
        ctx.meta[key] = value


def _show_help(ctx: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        say(ctx.get_help())
        ctx.exit()


screen_options = stack(
    shared("--bell/--no-bell", default=True, envvar="SPEEDMADE_BELL", help="Ring when it is your turn."),
    shared(
        "--animation/--no-animation",
        default=True,
        envvar="SPEEDMADE_ANIMATION",
        help="Let the cones step along the track.",
    ),
    shared("--ascii", is_flag=True, envvar="SPEEDMADE_ASCII", help="Draw with ASCII characters only."),
    shared(
        "--theme",
        type=click.Choice(["dark", "light"], case_sensitive=False),
        envvar="SPEEDMADE_THEME",
        help="The colours of the full screen.",
    ),
)

_options_for_all = stack(
    shared("--plain", is_flag=True, help="Lines of text in place of the full screen."),
    shared("--json", is_flag=True, help="JSON lines on standard output, and all else on standard error."),
    shared(
        "--data-dir",
        type=click.Path(readable=False),
        metavar="FOLDER",
        envvar="SPEEDMADE_DATA_DIR",
        # --board looks in it.
        is_eager=True,
        help="Where keys, settings and games are kept (SPEEDMADE_DATA_DIR).",
    ),
    click.option(
        "--lang",
        type=click.Choice(LANGUAGES, case_sensitive=False),
        expose_value=False,
        is_eager=True,
        help="The language. By default the system's.",
    ),
    # Click's own callback would ignore how this terminal's missing letters are to be spelt.
    click.help_option("-h", "--help", callback=_show_help, help="Show this help."),
)

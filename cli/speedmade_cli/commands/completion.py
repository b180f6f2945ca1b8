import click
from click.shell_completion import get_completion_class

from speedmade_cli.commands import options
from speedmade_cli.output import say

# Which of these click can serve depends on its version.
_SHELLS = {
    name: shell for name in ("bash", "zsh", "fish", "powershell") if (shell := get_completion_class(name))
}


@options.command(
    "completion",
    examples=[
        "completion bash >> ~/.bashrc",
        "completion zsh >> ~/.zshrc",
        "completion fish > ~/.config/fish/completions/speedmade.fish",
    ],
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script with which a shell completes commands, options, boards and stored games."""
    say(_SHELLS[shell](ctx.find_root().command, {}, "speedmade", "_SPEEDMADE_COMPLETE").source())

import sys

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json
from speedmade_p2p.names import check_name
from speedmade_p2p.roster import roster_line


@options.command("key", examples=["key", "key --name Ann >> roster.txt", "key --name Deep --bot"])
@click.option("--name", metavar="NAME", help="Whose key. By default the name that you last played with.")
@click.option("--bot", is_flag=True, help="The key that `speedmade bot` plays with under this name.")
def command(name: str | None, bot: bool) -> None:
    """Print the line that lists you in a roster: your public key and your name.

    The key is made if this name has none yet. The line holds no secret.
    """
    with options.checking_usage():
        name = name if name is None else check_name(name)
    line = roster_line(name, bot=bot, data_dir=options.data_dir())
    if options.wants_json():
        say_json(dict(zip(("key", "name"), line.split(" ", 1), strict=True)))
    elif sys.stdout.isatty():
        say(line)
    else:
        # A roster needs the very name, which the system's encoding for files may not be able to spell.
        click.echo(line.encode())

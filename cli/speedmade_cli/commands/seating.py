"""The options that say who sits at a table."""

import click

from speedmade_cli.wording.i18n import _


def _split_names(ctx: click.Context, parameter: click.Parameter, text: str | None) -> list[str]:
    names = [] if text is None else [name.strip() for name in text.split(",")]
    if not all(names):
        raise click.BadParameter(_("Give names with commas between them, such as Ann,Ben."))
    return names


players = click.option(
    "--players", metavar="NAME,NAME", callback=_split_names, help="The people at this keyboard."
)
phones = click.option(
    "--phones", is_flag=True, help="Let phones and tablets in: they scan a QR code and use their browser."
)

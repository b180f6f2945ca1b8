from pathlib import Path

import click

from speedmade_cli.commands import options, views
from speedmade_cli.commands.command import screen_options
from speedmade_cli.plain.replay import show_die
from speedmade_cli.wording.i18n import _
from speedmade_p2p.disk import save_as
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.replay import Replay, load_replay
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import printable


@options.command("replay", examples=["replay", "replay 3fa9c2 --html game.html", "replay 3fa9c2 --die 17"])
@click.argument("log", required=False, shell_complete=options.complete_logs)
@click.option(
    "--html",
    "page",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Write the game as one web page that needs no network.",
)
@click.option(
    "--die", "entry", type=int, metavar="ENTRY", help="Show how to work out that entry's die yourself."
)
@screen_options
def command(log: str | None, page: Path | None, entry: int | None) -> None:
    """Check a game and step through it. LOG is a file, or the start of a stored game's id.

    By default it takes the last game. Off a terminal it prints the whole game.
    """
    replay = load_replay(DataFolder(options.data_dir()).find_log(options.last_game() if log is None else log))
    if page:
        _write_page(replay, page)
    if entry is not None:
        show_die(replay, entry, as_json=options.wants_json())
    elif not page or options.wants_json():
        views.show_replay(replay)


def _write_page(replay: Replay, path: Path) -> None:
    from speedmade_cli.web.replay.document import render_page

    # A slip of the fingers must not cost a log or a key, and those are never named like a page.
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise SpeedmadeError("{path} exists and is no web page: choose a name that ends in .html.", path=path)
    save_as(path, render_page(replay, path.name).encode())
    options.tell(printable(_("Wrote {path}. Open it in any browser.").format(path=path)))

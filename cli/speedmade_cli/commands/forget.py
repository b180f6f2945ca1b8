import click

from speedmade_cli.commands import games, options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.plain.keyboard import read_line
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder


@options.command("forget", examples=["forget 3fa9c2", "forget 3fa9c2 --yes"])
@click.argument("start", metavar="GAME", shell_complete=options.complete_games)
@click.option("--yes", is_flag=True, help="Do not ask.")
def command(start: str, yes: bool) -> None:
    """Take a game out of games, resume and standings. GAME is the start of its id.

    No file is deleted. The other players are not told, so resign first if they may be waiting for you.
    """
    folder = DataFolder(options.data_dir())
    game = folder.find_game(start)
    if not yes:
        warn(games.heading(game), _("Forget this game? Type 'yes' or 'no'."))
        answer = read_line().casefold()
        if answer not in ("y", "yes", _("yes"), _("yes")[0]):
            raise SpeedmadeError("The game is kept. With --yes it is forgotten without a question.")
    folder.forget(game)
    if options.wants_json():
        say_json({"forgotten": game.game})
    else:
        say(_("Game {game} is forgotten.").format(game=game.game[: words.GAME_ID_LENGTH]))

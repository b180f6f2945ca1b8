import json
from collections.abc import Iterator

from speedmade_cli.command_line import data_dir_as_typed
from speedmade_cli.commands import options
from speedmade_cli.output import say
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.audit.report import seats_json
from speedmade_p2p.storage import DataFolder, StoredGame
from speedmade_p2p.text import printable


@options.command("games", examples=["games", "games --json"])
def command() -> None:
    """List the stored games, the latest first: when, who, the result and the file.

    The start of a game's id is enough for audit, replay, analyse and resume.
    """
    folder = DataFolder(options.data_dir())
    games = folder.games()
    if options.wants_json():
        say(*(json.dumps(_record(game)) for game in games))
    elif games:
        say(*(line for game in games for line in _lines(game)))
    else:
        say(
            _("No game is stored in {path} yet. Try: speedmade play").format(path=printable(str(folder.path)))
        )


def heading(game: StoredGame) -> str:
    players = words.listed(player.name for player in game.players)
    played = game.played.isoformat(" ", "minutes")[: len("YYYY-MM-DD HH:MM")]
    return f"{game.game[: words.GAME_ID_LENGTH]}  {played}  {players}. {verdict.stored(game)}"


def _lines(game: StoredGame) -> Iterator[str]:
    yield heading(game)
    if game.racing and not game.finished:
        start = game.game[: words.GAME_ID_LENGTH] + data_dir_as_typed()
        yield "  " + _("To go on with it: speedmade resume {game}").format(game=start)
    if game.log:
        yield f"  {printable(str(game.log))}"


def _record(game: StoredGame) -> dict[str, object]:
    return {
        "game": game.game,
        "played": game.played.isoformat(timespec="seconds"),
        "board": game.board,
        **game.variant.to_json(),
        "seats": seats_json(game.players),
        "result": "finished" if game.finished else "unfinished",
        "places": list(game.places),
        "entries": game.entries,
        "file": game.log and str(game.log),
        "copies": game.copies,
    }

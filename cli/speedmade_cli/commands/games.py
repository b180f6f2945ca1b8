from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json
from speedmade_cli.wording import words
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
        for game in games:
            say_json(_record(game))
        return
    if not games:
        say(
            _("No game is stored in {path} yet. Try: speedmade play").format(path=printable(str(folder.path)))
        )
    for game in games:
        players = words.listed(player.name for player in game.players)
        say(f"{game.game[: words.GAME_ID_LENGTH]}  {game.played:%Y-%m-%d %H:%M}  {players}. {_result(game)}")
        if game.log:
            say(f"  {printable(str(game.log))}")


def _result(game: StoredGame) -> str:
    if game.finished:
        return _("{name} won.").format(name=game.players[game.places[0]].name)
    if game.log is None:
        return _("It has no log here. If it began, resume can fetch one.")
    return _("Unfinished.") if game.local else _("Unfinished, and only watched from here.")


def _record(game: StoredGame) -> dict[str, object]:
    return {
        "game": game.game,
        "played": game.played.isoformat(timespec="seconds"),
        "board": game.board,
        "seats": seats_json(game.players),
        "result": "finished" if game.finished else "unfinished",
        "places": list(game.places),
        "entries": game.entries,
        "file": game.log and str(game.log),
        "copies": game.copies,
    }

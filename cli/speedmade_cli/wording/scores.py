"""The scoreboard in the reader's language, as plain text for every view."""

from rich.cells import cell_len

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.standings import LeftOut, Scoreboard
from speedmade_p2p.text import printable


def tally(evening: Scoreboard) -> str:
    """`Wins after 3 games: Ann (2), Sam 2 (1), Max (0).` Empty if no game counts."""
    line = ngettext("Wins after {count} game: {wins}.", "Wins after {count} games: {wins}.", evening.games)
    wins = ", ".join(f"{score.name} ({score.wins})" for score in evening.players)
    return line.format(count=evening.games, wins=wins) if wins else ""


def rows(board: Scoreboard) -> list[tuple[str, ...]]:
    """The headings, and then one row for each player."""
    headings = "", _("Name"), _("Games"), _("Wins"), _("2nd"), _("3rd"), _("Rating"), _("Unfinished")
    found: list[tuple[str, ...]] = [headings]
    for rank, score in enumerate(board.players, 1):
        figures = score.games, *score.places, round(score.rating), score.unfinished
        found.append((f"{rank}.", score.name, *map(str, figures)))
    return found


def table(board: Scoreboard) -> list[str]:
    """The rows in columns, and under them what was counted and what was not."""
    if not board.players:
        return [_("No game counts yet."), *remarks(board)]
    cells = rows(board)
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(_pad(text, widths[at], left=at == 1) for at, text in enumerate(row)) for row in cells]
    return [*lines, "", *remarks(board)]


def remarks(board: Scoreboard) -> list[str]:
    lines = []
    if board.games:
        line = ngettext("{count} verified game counts.", "{count} verified games count.", board.games)
        lines.append(line.format(count=board.games))
    if board.unfinished:
        line = ngettext("{count} game is unfinished.", "{count} games are unfinished.", board.unfinished)
        lines.append(line.format(count=board.unfinished))
    if board.unranked:
        players = ", ".join(f"{name} ({count})" for name, count in board.unranked.items())
        lines.append(_("With unfinished games only: {players}.").format(players=players))
    return [*lines, *map(_left_out, board.left_out)]


def _pad(text: str, width: int, *, left: bool) -> str:
    gap = " " * (width - cell_len(text))
    return text + gap if left else gap + text


def _left_out(each: LeftOut) -> str:
    line = {
        "invalid": _("This file is invalid, and earns nothing: {path}"),
        "cheated": _("Game {game} has {names} in last place, since cheating is proved: {path}"),
        "strangers": _("Game {game} earns nothing, since the roster does not list {names}: {path}"),
    }[each.why]
    game = (each.game or "")[: words.GAME_ID_LENGTH]
    return line.format(game=game, names=words.listed(each.names), path=printable(str(each.file)))

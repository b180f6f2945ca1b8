"""What the full screen's menu and the numbered one both offer."""

from functools import lru_cache
from typing import Literal

from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.audit import audit_stored
from speedmade_p2p.node.lobby.choices import LastTable, last_table
from speedmade_p2p.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS, Board
from speedmade_p2p.storage import DataFolder, StoredGame

Way = Literal["here", "phones", "host"]
"""A game on this computer, the same with phones, or a table for other computers."""

# Guesses, with the cones' walk: a person rolls, looks and chooses, and a bot only pauses.
_PERSON_SECONDS, _BOT_SECONDS = 5, 2
_TRIAL_GAMES = 15
_USUAL_SEATS = 4


def entries() -> dict[str, tuple[str, str]]:
    """The name and the remark of each entry of the first page, in order."""
    return {
        "here": (_("Play here"), _("against bots, or with others at this keyboard")),
        "phones": (_("Play with phones"), _("they scan a code on this screen")),
        "host": (_("Host a table"), _("for other computers in this network")),
        "join": (_("Join a table"), _("with the host's three words")),
        "resume": (_("Resume"), _("go on with a paused game")),
        "past": (_("Past games"), _("watch, check or analyse one")),
        "standings": (_("Scoreboard"), _("who is ahead")),
        "rules": (_("How to play"), ""),
    }


def paused_games(folder: DataFolder) -> list[StoredGame]:
    return [game for game in folder.resumable() if game.racing]


def uses_of_a_game() -> dict[str, str]:
    """What can be done with a past game, by the command that does it."""
    return {"replay": _("Watch it again"), "audit": _("Check it"), "analyse": _("Was it luck or skill?")}


def report(command: str, folder: DataFolder, game: str) -> list[str]:
    """What `audit` or `analyse` says of a stored game."""
    from speedmade_cli.wording import analysis
    from speedmade_p2p.analysis import records, review_game

    if command == "audit":
        checked = audit_stored(folder.find_log(game))
        return [verdict.sentence(checked), *verdict.details(checked)]
    review = review_game(folder.find_log(game))
    return list(analysis.lines([review], records(review)))


def offered_table(folder: DataFolder, way: Way) -> LastTable:
    """The last table. Where there is a lobby, those who sat down in it will do so again."""
    last = last_table(folder)
    return last.at_home() if way == "here" else last


def explained(rule: str) -> str:
    return f"{words.rule(rule)}: {_(HOUSE_RULES[rule])}"


def duration(board: Board, people: int, bots: int, way: Way = "here") -> str:
    """About how long a game takes. At a table that others will join, it reckons with four players or more."""
    seats = min(max(people + bots, MIN_SEATS if way == "here" else _USUAL_SEATS), MAX_SEATS)
    seconds = _rolls(board, seats) * ((seats - bots) * _PERSON_SECONDS + bots * _BOT_SECONDS) / seats
    minutes = max(1, round(seconds / 60))
    return ngettext(
        "With {seats} players, a game takes about {minutes} minute.",
        "With {seats} players, a game takes about {minutes} minutes.",
        minutes,
    ).format(seats=seats, minutes=minutes)


@lru_cache(maxsize=32)
def _rolls(board: Board, seats: int) -> int:
    from speedmade_p2p.league import survey_board

    return survey_board(board, seats, _TRIAL_GAMES).rolls


def items(typed: str) -> list[str]:
    return [item for part in typed.split(",") if (item := part.strip())]

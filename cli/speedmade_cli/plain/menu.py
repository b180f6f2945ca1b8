"""The menu as numbered lines. It works out the command that does what was picked."""

from collections.abc import Callable

from speedmade_cli.model import texts
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import scores, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import HOUSE_RULES, builtin_boards
from speedmade_p2p.standings import standings
from speedmade_p2p.storage import DataFolder, StoredGame

_GAMES_LISTED = 15
_say = Reporter().tell


def choose_command(folder: DataFolder) -> list[str]:
    """Ask until there is a command to run, and return its words. None are returned for `quit`."""
    entries: dict[str, Callable[[], list[str] | None]] = {
        _("Play here"): lambda: ["play", *_people(folder), *_bots(), *_table()],
        _("Play with phones"): lambda: ["play", "--phones", *_people(None), *_board()],
        _("Host a table"): lambda: ["host", *_people(folder), *_board()],
        _("Join a table"): lambda: ["join", *_people(folder)],
        _("Resume"): lambda: _game("resume", [game for game in folder.resumable() if game.racing]),
        _("Past games"): lambda: _game("replay", folder.games()),
        _("Standings"): lambda: _say(*scores.table(standings(data_dir=folder.path))),
        _("How to play"): lambda: _say(*words.rules()),
        _("Quit"): list,
    }
    try:
        while True:
            picked = _pick(_("What would you like to do?"), list(entries))
            if picked is not None and (command := list(entries.values())[picked]()) is not None:
                return command
    except EOFError:
        return []


def _people(folder: DataFolder | None) -> list[str]:
    """Without a `folder`, nobody plays at the keyboard unless named."""
    usual = (folder.profile().name if folder else None) or (_("you") if folder else _("nobody"))
    question = _("Who plays at this keyboard? Give names with commas, or press Enter for: {usual}")
    names = _ask(question.format(usual=usual))
    return ["--players", names] if names else []


def _bots() -> list[str]:
    question = _("The bots' levels, such as 'easy, expert', or 0 for none. Press Enter for the usual.")
    levels = _ask(question)
    return ["--bots" if levels.isdecimal() else "--levels", levels] if levels else []


def _board() -> list[str]:
    boards = list(builtin_boards())
    picked = _pick(_("Which board?"), boards)
    return [] if picked is None else ["--board", boards[picked]]


def _table() -> list[str]:
    command = _board()
    _say(*(f"  {name}: {_(meaning)}" for name, meaning in HOUSE_RULES.items()))
    typed = _ask(_("House rules and head starts, such as 'stop-short, Mia=10'. Press Enter for none."))
    for item in filter(None, map(str.strip, typed.split(","))):
        command += ["--head-start" if "=" in item else "--rule", item]
    return command


def _game(command: str, games: list[StoredGame]) -> list[str] | None:
    if not games:
        _say(_("There is no such game on this computer yet."))
        return None
    listed = map(texts.stored_game, games[:_GAMES_LISTED])
    picked = _pick(_("Which game?"), [f"{played}  {outcome} {names}" for played, outcome, names in listed])
    return None if picked is None else [command, games[picked].game]


def _pick(question: str, choices: list[str]) -> int | None:
    """The index of the choice whose number is typed, or None for an empty line."""
    _say(question, *(f"  {number}. {choice}" for number, choice in enumerate(choices, 1)))
    numbers = [str(number) for number in range(1, len(choices) + 1)]
    prompt = _("Type a number from 1 to {count}.").format(count=len(choices))
    while (line := _ask(prompt)) and line not in numbers:
        pass
    return numbers.index(line) if line else None


def _ask(question: str) -> str:
    _say(question)
    if (line := read_line()) == END or line.lower() in ("q", "quit"):
        raise EOFError
    return line

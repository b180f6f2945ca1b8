"""The menu as numbered lines. It works out the command that does what was picked."""

from collections.abc import Callable, Iterator

from speedmade_cli.model import menu, texts
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import scores, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.node.lobby.choices import LastTable
from speedmade_p2p.rules import HOUSE_RULES
from speedmade_p2p.standings import standings
from speedmade_p2p.storage import DataFolder, StoredGame
from speedmade_p2p.storage.boards import all_boards

_GAMES_LISTED = 15
_say = Reporter().tell


def choose_command(folder: DataFolder) -> list[str]:
    """Ask until there is a command to run, and return its words. None are returned for `quit`."""
    deeds: dict[str, Callable[[], list[str] | None]] = {
        "here": lambda: ["play", *_table(folder, "here")],
        "phones": lambda: ["play", "--phones", *_table(folder, "phones")],
        "host": lambda: ["host", *_table(folder, "host")],
        "join": lambda: ["join", *_people(folder)],
        "resume": lambda: (game := _game(menu.paused_games(folder))) and ["resume", *game],
        "past": lambda: (game := _game(folder.games())) and _use(game),
        "standings": lambda: _say(*scores.table(standings(data_dir=folder.path))),
        "rules": lambda: _say(*words.rules()),
        "quit": list,
    }
    entries = {key: name for key, (name, _remark) in menu.entries().items()} | {"quit": _("Quit")}
    paused = menu.paused_games(folder)
    question = (
        _("A game is paused. Press Enter to go on with it, or choose:")
        if paused
        else _("What would you like to do?")
    )
    try:
        while True:
            picked = _pick(question, entries)
            if picked is None and paused:
                return ["resume", paused[0].game]
            if picked and (command := deeds[picked]()) is not None:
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


def _table(folder: DataFolder, way: menu.Way) -> list[str]:
    last, boards = menu.offered_table(folder, way), all_boards(folder.path)
    if last.people:
        again = _("As last time: {choices}").format(choices=", ".join(_described(last)))
        if _pick(_("Which table?"), {"again": again, "new": _("A new one")}) != "new":
            return last.flags() + ["--bots", "0"] * (not last.bots)
    command = _people(None if way == "phones" else folder) + (_bots() if way == "here" else [])
    lengths = {name: f"{name}. {menu.duration(board, 4, 0)}" for name, board in boards.items()}
    if board := _pick(_("Which board?"), lengths):
        command += ["--board", board]
    if way == "here":
        _say(*(f"  {rule}, {menu.explained(rule)}" for rule in HOUSE_RULES))
        typed = _ask(_("House rules and head starts, such as 'stop-short, Mia=10'. Press Enter for none."))
        for item in menu.items(typed):
            command += ["--head-start" if "=" in item else "--rule", item]
    return command


def _described(last: LastTable) -> Iterator[str]:
    yield from last.named
    yield from (f"{name} ({words.level(level)})" for name, level in last.bots.items())
    yield last.board
    if last.rules or last.head_starts:
        yield words.choices(last.rules, last.head_starts)


def _game(games: list[StoredGame]) -> list[str] | None:
    """The id of the one that is picked, as a command's last word."""
    if not games:
        _say(_("There is no such game on this computer yet."))
        return None
    listed = {game.game: "{}  {} {}".format(*texts.stored_game(game)) for game in games[:_GAMES_LISTED]}
    return [picked] if (picked := _pick(_("Which game?"), listed)) else None


def _use(game: list[str]) -> list[str]:
    return [_pick(_("What would you like to do?"), menu.uses_of_a_game()) or "replay", *game]


def _pick(question: str, choices: dict[str, str]) -> str | None:
    """The key of the choice whose number is typed, or None for an empty line."""
    keys = {str(number): key for number, key in enumerate(choices, 1)}
    _say(question, *(f"  {number}. {choices[key]}" for number, key in keys.items()))
    prompt = _("Type a number from 1 to {count}.").format(count=len(choices))
    while (line := _ask(prompt)) and line not in keys:
        pass
    return keys.get(line)


def _ask(question: str) -> str:
    _say(question)
    if (line := read_line()) == END or line.lower() in ("q", "quit"):
        raise EOFError
    return line

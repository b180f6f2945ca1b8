"""Who plays in a league: bots as a caller, a command line or an entrants file gives them."""

import itertools
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random

from speedmade_p2p.bots import LEVELS, Bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS
from speedmade_p2p.text import printable, read_text

ENGINE_PREFIX = "exec:"
MAX_ENTRANTS_BYTES = 256 * 1024
"""Room for a few thousand entrants, who could never all meet."""

Entrant = str | Callable[[Random], Bot]
"""A level, `exec:COMMAND`, or a class or function that makes a bot from a seeded source of chance."""

Entrants = Entrant | Mapping[str, Entrant] | Iterable[Entrant | tuple[str, Entrant]] | os.PathLike[str]
"""A name is a mapping's key, the first of a pair, or written as `NAME=BOT`. A path is an entrants file."""


@dataclass(frozen=True)
class Competitor:
    """An entrant with its name, which is unique in the league. An unnamed one is called after its bot."""

    name: str
    bot: Entrant
    named: bool

    @property
    def bot_text(self) -> str:
        bot = self.bot
        return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)

    @property
    def command(self) -> str | None:
        """An engine's command, or None for any other bot."""
        is_engine = isinstance(self.bot, str) and self.bot.startswith(ENGINE_PREFIX)
        return self.bot_text.removeprefix(ENGINE_PREFIX) if is_engine else None


def check_entrants(bots: Entrants, seats: int | None = None) -> None:
    """Raise `SpeedmadeError` unless these bots can play a league at tables of `seats`."""
    table_size(competitors(bots), seats)


def competitors(bots: Entrants) -> tuple[Competitor, ...]:
    bots = load_entrants(bots) if isinstance(bots, os.PathLike) else bots
    given = bots.items() if isinstance(bots, Mapping) else bots
    found = [_competitor(each) for each in ([given] if isinstance(given, str) or callable(given) else given)]
    taken: set[str] = set()
    for each in found:
        if each.named:
            _take(each.name, taken)
    for index, each in enumerate(found):
        if not each.named:
            names = (f"{each.bot_text} {n}" if n > 1 else each.bot_text for n in itertools.count(1))
            found[index] = replace(each, name=next(name for name in names if name.casefold() not in taken))
            _take(found[index].name, taken)
    return tuple(found)


def table_size(entrants: tuple[Competitor, ...], seats: int | None) -> int:
    """Without `seats` all sit at one table, but named entrants who are too many for that meet in twos."""
    count = len(entrants)
    if seats is None:
        seats = MIN_SEATS if count > MAX_SEATS and any(each.named for each in entrants) else count
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise SpeedmadeError(
                "A table has {least} to {most} bots, not {count}. For more, give its size with --seats.",
                least=MIN_SEATS,
                most=MAX_SEATS,
                count=count,
            )
    if not MIN_SEATS <= seats <= min(MAX_SEATS, count):
        raise SpeedmadeError(
            "A table has {least} to {most} seats, and no more than the {count} entrants, so not {seats}.",
            least=MIN_SEATS,
            most=MAX_SEATS,
            count=count,
            seats=seats,
        )
    return seats


def load_entrants(path: str | os.PathLike[str]) -> dict[str, Entrant]:
    """The bots of a TOML file by name, each on a line such as `ann = "exec:./ann"`."""
    return parse_entrants(read_text(path, MAX_ENTRANTS_BYTES), path)


def parse_entrants(text: str, path: str | os.PathLike[str]) -> dict[str, Entrant]:
    entrants: dict[str, Entrant] = {}
    taken: set[str] = set()
    # Each line is parsed by itself, so that any fault has its line's number.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            for each in map(_competitor, _parse_line(line.lstrip("\ufeff")).items()):
                _take(each.name, taken)
                entrants[each.name] = each.bot
        except SpeedmadeError as error:
            raise SpeedmadeError("{path}, line {line}: {why}", path=path, line=number, why=error) from None
    if not entrants:
        raise SpeedmadeError('{path} names no entrant: write lines such as ann = "exec:./ann".', path=path)
    return entrants


def _parse_line(line: str) -> dict[str, str]:
    name, equals, bot = (part.strip() for part in line.partition("="))
    parsed = _toml(line)
    # A control character is what becomes of a Windows path such as ".\tom".
    if parsed is not None and all(isinstance(v, str) and printable(v) == v for v in parsed.values()):
        return {key: str(value) for key, value in parsed.items()}
    if not (name and equals and bot):
        raise SpeedmadeError('Write one entrant on each line, such as ann = "exec:./ann".')
    if list((_toml(f"{name} = 0") or {}).values()) != [0]:
        raise SpeedmadeError('Put a name with spaces, dots or accents in straight quotes: "Ann B." = ...')
    if bot.startswith('"') and "\\" in bot:
        raise SpeedmadeError("A backslash in double quotes is an escape: use single quotes, 'exec:.\\ann'.")
    raise SpeedmadeError('Put the bot in one pair of straight quotes, such as "exec:./ann" or "expert".')


def _toml(line: str) -> dict[str, object] | None:
    try:
        return tomllib.loads(line)
    except (ValueError, RecursionError):
        return None


def _competitor(given: Entrant | tuple[str, Entrant]) -> Competitor:
    name, bot = given if isinstance(given, tuple) else (None, given)
    if name is None and isinstance(bot, str) and "=" in bot and not bot.startswith(ENGINE_PREFIX):
        name, _, bot = bot.partition("=")
    if isinstance(bot, str) and not (bot := bot.lstrip()).startswith(ENGINE_PREFIX):
        bot = bot.strip().lower() if bot.strip().lower() in LEVELS else bot
    if not (callable(bot) or bot in LEVELS or (isinstance(bot, str) and bot.startswith(ENGINE_PREFIX))):
        raise SpeedmadeError(
            "There is no bot {bot}: give one of {levels}, or exec:COMMAND for an engine.",
            bot=repr(bot),
            levels=", ".join(LEVELS),
        )
    return Competitor("" if name is None else check_name(name), bot, named=name is not None)


def _take(name: str, taken: set[str]) -> None:
    if name.casefold() in taken:
        raise SpeedmadeError("Two entrants are called {name}: give each a name of its own.", name=name)
    taken.add(name.casefold())

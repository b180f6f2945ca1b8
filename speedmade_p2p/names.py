"""What players may be called, how two of one name are told apart, and the letter on their cones."""

import getpass
import itertools
import re
from collections.abc import Iterable, Mapping
from string import ascii_uppercase

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.text import fold, printable
from speedmade_protocol.limits import MAX_NAME_CHARACTERS, MAX_SEATS
from speedmade_protocol.table import is_sound_name

BOT_NAME = "Bot"
"""The name of a guest's bot that is given none. A table's own bots play with this name's keys."""

# Eleven initials, so that one is free whatever five other players are called.
TABLE_BOTS = (
    "Zippy",
    "Wuzzy",
    "Quirky",
    "Yoyo",
    "Ufo",
    "Pixel",
    "Gizmo",
    "Nibbles",
    "Fuzzy",
    "Turbo",
    "Volt",
)
_UNLIKE_DIGITS = [letter for letter in ascii_uppercase if letter not in "IO"]

_TAGS = re.compile("[\U000e0020-\U000e007f]+")
"""The invisible characters that turn a black flag into the English, Scottish or Welsh one."""


def is_fit_name(name: str) -> bool:
    return is_sound_name(name) and printable(name) == name and bool(fold_name(name))


def check_name(name: str) -> str:
    """Return the name without the spaces around it, or raise if no table would take it."""
    if not is_fit_name(name.strip()):
        raise SpeedmadeError(
            '"{name}" will not do as a name. Use 1 to {limit} printable characters.',
            name=printable(name[: 2 * MAX_NAME_CHARACTERS]),
            limit=MAX_NAME_CHARACTERS,
        )
    return name.strip()


def login_name() -> str:
    try:
        name = getpass.getuser().title()
    except (OSError, KeyError, ImportError):
        name = ""
    return name if is_fit_name(name) else "Player"


def free_name(wish: str, taken: Iterable[str]) -> str:
    """The first of Sam, Sam 2, Sam 3 and so on that looks like no name that is `taken`."""
    folded = set(map(fold_name, taken))
    names = (_numbered(wish, number) for number in itertools.count(1))
    return next(name for name in names if fold_name(name) not in folded)


def bot_name(others: Iterable[str]) -> str:
    """The name for a table's own bot: one whose initial none of the `others` has, in a name or on a cone."""
    names = list(others)
    taken = {*letters(names), *(name[:1].upper() for name in names)}
    return next((name for name in TABLE_BOTS if name[0] not in taken), BOT_NAME)


def letters(names: Iterable[str], held: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """A different capital for each of up to 24 names: its initial if that is free, else a later letter.

    Those who have `held` a letter keep it. The others choose in the order given, so a newcomer at the end
    changes nobody's letter.
    """
    names = list(names)
    given: list[str] = []
    for name in names:
        kept = (held or {}).get(name, "")
        given.append("" if kept in given else kept)
    for index, name in enumerate(map(str.upper, names)):
        later = [*(word[0] for word in name.split()), *name, *_UNLIKE_DIGITS]
        wishes = [*set(name[:1]).intersection(ascii_uppercase), *(it for it in later if it in _UNLIKE_DIGITS)]
        given[index] = given[index] or next(letter for letter in wishes if letter not in given)
    return tuple(given)


def stems_from(name: str, wish: str) -> bool:
    """Whether `free_name` can have made `name` of `wish`."""
    return any(name == _numbered(wish, number) for number in range(1, MAX_SEATS + 1))


def _numbered(name: str, number: int) -> str:
    suffix = f" {number}" if number > 1 else ""
    room = MAX_NAME_CHARACTERS - len(suffix)
    # A flag must not be cut in two.
    return (name if len(name) <= room else _TAGS.sub("", name))[:room] + suffix


def fold_name(name: str) -> str:
    """A form that is equal for names that differ only in case, spacing or invisible characters."""
    return " ".join(fold(_TAGS.sub("", name)).replace("\u200c", "").replace("\u200d", "").split())

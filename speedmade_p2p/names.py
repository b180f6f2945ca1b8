"""What players may be called, and how two of one name are told apart."""

import getpass
import itertools
import re
from collections.abc import Iterable

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.text import fold, printable
from speedmade_protocol.limits import MAX_NAME_CHARACTERS, MAX_SEATS
from speedmade_protocol.table import is_sound_name

BOT_NAME = "Bot"

_TAGS = re.compile("[\U000e0020-\U000e007f]+")


def is_fit_name(name: str) -> bool:
    return is_sound_name(name) and printable(name) == name and bool(look(name))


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
    looks = set(map(look, taken))
    names = (_numbered(wish, number) for number in itertools.count(1))
    return next(name for name in names if look(name) not in looks)


def stems_from(name: str, wish: str) -> bool:
    """Whether `free_name` and `without_tags` can have made `name` of `wish`."""
    numbered = (
        _numbered(it, number) for it in (wish, without_tags(wish)) for number in range(1, MAX_SEATS + 1)
    )
    return any(name in (it, without_tags(it)) for it in numbered)


def without_tags(name: str) -> str:
    """The name as version 1 of the door takes it, with a plain black flag for the Scottish one."""
    return _TAGS.sub("", name)


def _numbered(name: str, number: int) -> str:
    suffix = f" {number}" if number > 1 else ""
    room = MAX_NAME_CHARACTERS - len(suffix)
    # A flag must not be cut in two.
    return (name if len(name) <= room else without_tags(name))[:room] + suffix


def look(name: str) -> str:
    """A form that is equal for names that differ only in case, spacing or invisible characters."""
    return " ".join(fold(without_tags(name)).replace("\u200c", "").replace("\u200d", "").split())

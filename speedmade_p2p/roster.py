"""Who may play: a file with one line `KEY NAME` for each signing key."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import BOT_NAME, TABLE_BOTS, check_name, fold_name, is_fit_name, login_name
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import as_read, printable, read_text
from speedmade_protocol.crypto import SigningKey, is_sound_key

MAX_ROSTER_BYTES = 256 * 1024
"""Room for about three thousand players."""

_KEY_DIGITS = 64


@dataclass(frozen=True, slots=True)
class Roster:
    """The name of each listed key, which is in lower-case hex. A name may have several keys."""

    names: Mapping[str, str]

    def name_of(self, key_hex: str) -> str | None:
        """The name under which this key may play, or None if it is not listed."""
        return self.names.get(key_hex.lower())

    def lists(self, key_hex: str, name: str) -> bool:
        """Whether this key is listed under this name.

        A key that is listed as Bot or Bot 2 may also be a table's bot, under a name that is nobody else's.
        """
        listed = as_read(self.name_of(key_hex) or "")
        if name in TABLE_BOTS and re.fullmatch(f"{BOT_NAME}( [2-6])?", listed):
            return fold_name(name) not in map(fold_name, self.names.values())
        return listed == as_read(name)


RosterLike: TypeAlias = Roster | str | os.PathLike[str]


def load_roster(path: RosterLike) -> Roster:
    """Read a roster file, or pass a Roster through. A bad line raises a SpeedmadeError that names it."""
    return path if isinstance(path, Roster) else parse_roster(read_text(path, MAX_ROSTER_BYTES), path)


def parse_roster(text: str, path: str | os.PathLike[str]) -> Roster:
    names: dict[str, str] = {}
    # Joining the files of several Windows users leaves their byte order marks inside.
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                key, name = _parse_line(line)
                if names.setdefault(key, name) != name:
                    raise SpeedmadeError("Its key is already listed for {name}.", name=names[key])
            except SpeedmadeError as why:
                raise SpeedmadeError("{path}, line {line}: {why}", path=path, line=number, why=why) from None
    if not names:
        raise SpeedmadeError("{path} lists nobody. `speedmade key` prints a line for it.", path=path)
    return Roster(names)


def roster_line(
    name: str | None = None, *, bot: bool = False, data_dir: str | os.PathLike[str] | None = None
) -> str:
    """The roster's line for the key that this name plays with here. The key is made if there is none."""
    folder = DataFolder(data_dir)
    if name is None:
        remembered = folder.profile().name or ""
        name = BOT_NAME if bot else remembered if is_fit_name(remembered) else login_name()
    name = check_name(name)
    return f"{SigningKey(folder.first_secret(name, bot=bot)).key.hex()} {name}"


def _parse_line(line: str) -> tuple[str, str]:
    key, *name = line.split(maxsplit=1)
    if not re.fullmatch("[0-9a-fA-F]+", key):
        raise SpeedmadeError(
            'It begins with "{word}", which is no key. Write the key, a space and the name, '
            "as `speedmade key` prints them.",
            word=printable(key[: _KEY_DIGITS + 8]),
        )
    if len(key) != _KEY_DIGITS:
        raise SpeedmadeError(
            "A key has {wanted} digits, and this one has {count}. Copy it again from `speedmade key`.",
            wanted=_KEY_DIGITS,
            count=len(key),
        )
    if not is_sound_key(bytes.fromhex(key)):
        raise SpeedmadeError("Nobody can play with this key. Copy it again from `speedmade key`.")
    if not name:
        raise SpeedmadeError("The name after the key is missing.")
    return key.lower(), check_name(name[0])

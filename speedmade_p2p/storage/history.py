"""The order in which games were played, kept without a clock: one line whenever a node begins or stops."""

import os
from contextlib import suppress
from pathlib import Path

from speedmade_p2p.disk import open_at_once, open_to_read
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage.layout import PRIVATE, GameFolders

_FILE = "played.txt"
# The file only grows, so just its end is read. That has the latest 60,000 notes.
_READ_BYTES = 1024 * 1024


def note(folders: GameFolders) -> None:
    """Make this the game that was played last. The order is not worth ending a game for."""
    path = folders.root / PRIVATE / _FILE
    with suppress(OSError), open(path, "ab", opener=open_at_once) as file:
        # The break comes first, so that a line which a crash has torn does not spoil this one.
        file.write(f"\n{folders.name}".encode())


def order(root: Path) -> dict[str, int]:
    """A number above 0 for each game's folder name that was noted, rising with when it was last played."""
    try:
        with open_to_read(root / PRIVATE / _FILE) as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _READ_BYTES))
            names = file.read(_READ_BYTES).decode("ascii", errors="replace").split()
    except SpeedmadeError:
        return {}
    return {name: number for number, name in enumerate(names, 1)}

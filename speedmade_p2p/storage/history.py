"""The order in which games were played, kept without a clock: one line whenever a node begins or stops."""

import os
from contextlib import suppress
from pathlib import Path

from speedmade_p2p.storage.layout import PRIVATE, GameFolders

_FILE = "played.txt"


def note(folders: GameFolders) -> None:
    """Make this the game that was played last. The order is not worth ending a game for."""
    with (
        suppress(OSError),
        open(
            folders.root / PRIVATE / _FILE, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file,
    ):
        # The break comes first, so that a line which a crash has torn does not spoil this one.
        file.write(f"\n{folders.name}".encode())


def order(root: Path) -> dict[str, int]:
    """A number above 0 for each game's folder name that was noted, rising with when it was last played."""
    try:
        names = (root / PRIVATE / _FILE).read_text("ascii", errors="replace").split()
    except OSError:
        return {}
    return {name: number for number, name in enumerate(names, 1)}

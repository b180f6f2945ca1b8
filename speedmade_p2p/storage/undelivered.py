"""The games whose end may not have reached every seat, this computer's own included.

A networked game is noted at its start, and until all are known to hold its end, so no crash can lose it.
"""

import os
from contextlib import suppress
from pathlib import Path

from speedmade_p2p.disk import remove_file
from speedmade_p2p.storage.documents import read_document, write_document
from speedmade_p2p.storage.layout import PRIVATE, GameFolders, names_in

_FOLDER = "dues"
"""Data folders have it under this name."""


def note(folders: GameFolders) -> None:
    """Note a game that is starting, without making it wait for the disk."""
    with suppress(OSError):
        _path(folders).parent.mkdir(0o700, exist_ok=True)
        _path(folders).touch(0o600)


def is_noted(folders: GameFolders) -> bool:
    return os.path.exists(_path(folders))


def lacking(folders: GameFolders, rows: list[int]) -> set[int]:
    """Those of these rows of the Table that are not known to hold the end."""
    listed = read_document(_path(folders)).get("lacking")
    return {row for row in rows if not isinstance(listed, list) or row in listed}


def save(folders: GameFolders, rows: set[int]) -> None:
    """Store who still lacks the end. With no rows, the game is noted no more."""
    if rows:
        write_document(_path(folders), {"lacking": sorted(rows)})
    else:
        remove_file(_path(folders))


def games_in(root: Path) -> list[GameFolders]:
    """The games that are noted, and have not been forgotten."""
    games = (GameFolders(root, name) for name in names_in(root / PRIVATE / _FOLDER))
    return [folders for folders in games if not os.path.exists(folders.forgotten)]


def _path(folders: GameFolders) -> Path:
    return folders.root / PRIVATE / _FOLDER / folders.name

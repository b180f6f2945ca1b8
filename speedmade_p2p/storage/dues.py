"""What this computer may still owe the other seats of a game: its end, or a finisher's last Turn.

A game has dues from its start until they are known to be settled, so no crash can lose them.
"""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from speedmade_p2p.disk import remove_file
from speedmade_p2p.storage import settings
from speedmade_p2p.storage.documents import write_document
from speedmade_p2p.storage.layout import PRIVATE, GameFolders, names_in

_FOLDER = "dues"


@dataclass(frozen=True, slots=True)
class Dues:
    """The defaults stand for a node that was stopped before it could tell."""

    own: tuple[int, ...] | None = None
    lacking: tuple[int, ...] | None = None
    """The rows of the Table that the node ran, and those that may lack the end."""
    pressing: bool = True
    """One of those believes that it races, and `resume` has not yet waited for it in vain."""


def begin(folders: GameFolders) -> None:
    """Note that a game has dues, without making it wait for the disk."""
    with suppress(OSError):
        _path(folders).parent.mkdir(0o700, exist_ok=True)
        _path(folders).touch(0o600)


def save(folders: GameFolders, dues: Dues | None) -> None:
    """None settles them."""
    if dues is None:
        remove_file(_path(folders))
    else:
        write_document(_path(folders), asdict(dues))


def load(folders: GameFolders) -> Dues | None:
    return settings.read(_path(folders), Dues) if os.path.exists(_path(folders)) else None


def games_in(root: Path) -> list[GameFolders]:
    """The games that have dues, and have not been forgotten."""
    games = (GameFolders(root, name) for name in names_in(root / PRIVATE / _FOLDER))
    return [folders for folders in games if not os.path.exists(folders.forgotten)]


def _path(folders: GameFolders) -> Path:
    return folders.root / PRIVATE / _FOLDER / folders.name

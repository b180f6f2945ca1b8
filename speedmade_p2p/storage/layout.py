"""Where things lie in the data folder. No secret is ever kept under `games`."""

import os
import re
from itertools import count
from pathlib import Path

from speedmade_p2p.disk import reading
from speedmade_protocol.table import RowNumber

LOG_SUFFIX = ".smlog"
PROOF_SUFFIX = ".smproof"
SHARED = "games"
PRIVATE = "private"
FORGOTTEN = "forgotten"
SEAT_FILE = "seat.json"

# Short enough for Windows's paths. Nobody can make two games share a name, since each id that we sign for
# hashes a fresh commitment of ours.
NAME_DIGITS = 16
_GAME_NAME = re.compile(f"[0-9a-f]{{{NAME_DIGITS}}}")
_SEAT_NAME = re.compile("seat-([0-9])")


class GameFolders:
    """The two folders of one game, both named by the start of its id.

    Their paths are strings, since making a `Path` takes longer than a `stat`, and a listing makes thousands.
    """

    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
        self.shared = f"{root}{os.sep}{SHARED}{os.sep}{name}{os.sep}"
        self.private = f"{root}{os.sep}{PRIVATE}{os.sep}{SHARED}{os.sep}{name}{os.sep}"

    @classmethod
    def of(cls, root: Path, game: bytes) -> "GameFolders":
        return cls(root, game.hex()[:NAME_DIGITS])

    @classmethod
    def all_in(cls, root: Path) -> list["GameFolders"]:
        """Those of every game that has not been forgotten."""
        names = {*names_in(root / SHARED), *names_in(root / PRIVATE / SHARED)}
        names.difference_update(names_in(root / PRIVATE / FORGOTTEN))
        return [cls(root, name) for name in sorted(names) if _GAME_NAME.fullmatch(name)]

    @property
    def forgotten(self) -> Path:
        """The empty file that hides this game."""
        return self.root / PRIVATE / FORGOTTEN / self.name

    def seat(self, row: RowNumber) -> Path:
        return Path(self.private, f"seat-{row}")

    def seat_files(self) -> dict[RowNumber, str]:
        """Where the secrets of each seat's folder belong. A seat that was never signed for has none."""
        matches = filter(None, map(_SEAT_NAME.fullmatch, names_in(self.private)))
        return {RowNumber(int(each[1])): f"{self.private}{each[0]}{os.sep}{SEAT_FILE}" for each in matches}

    def rows(self) -> list[RowNumber]:
        """The rows of the Table that were played from this data folder."""
        return [row for row, path in self.seat_files().items() if os.path.exists(path)]

    def files(self, *suffixes: str) -> list[str]:
        return [self.shared + name for name in names_in(self.shared) if name.endswith(suffixes)]


def is_data_folder(folder: Path) -> bool:
    return os.path.isdir(folder / PRIVATE / SHARED)


def is_stored(file: Path) -> bool:
    """Whether a file lies in a game's folder of a data folder."""
    games = file.absolute().parent.parent
    return games.name == SHARED and is_data_folder(games.parent)


def names_in(folder: str | Path) -> list[str]:
    """The sorted names in a folder. One that is not there counts as empty."""
    with reading(folder):
        try:
            return sorted(os.listdir(folder))
        except (FileNotFoundError, NotADirectoryError):
            return []


def unused(folder: str, stem: str, suffix: str) -> Path:
    """The first of `stem`-1, `stem`-2, ... that does not exist."""
    paths = (Path(folder, f"{stem}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))

"""Where things lie in the data folder. No secret is ever kept under `games`."""

import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from speedmade_p2p.storage.disk import reading

LOG_SUFFIX = ".smlog"
PROOF_SUFFIX = ".smproof"
SHARED = "games"
PRIVATE = "private"
SEAT_FILE = "seat.json"

# Short enough for Windows's paths. Each game id holds a fresh commitment of ours, so none can be aimed at.
NAME_DIGITS = 16
_GAME_NAME = re.compile(f"[0-9a-f]{{{NAME_DIGITS}}}")
_SEAT_NAME = re.compile("seat-([0-9])")


@dataclass(frozen=True)
class GameFolders:
    """The two folders of one game, both named by the start of its id."""

    root: Path
    name: str

    @classmethod
    def of(cls, root: Path, game: bytes) -> "GameFolders":
        return cls(root, game.hex()[:NAME_DIGITS])

    @classmethod
    def all_in(cls, root: Path) -> list["GameFolders"]:
        names = {*names_in(root / SHARED), *names_in(root / PRIVATE / SHARED)}
        return [cls(root, name) for name in sorted(names) if _GAME_NAME.fullmatch(name)]

    @property
    def shared(self) -> Path:
        return self.root / SHARED / self.name

    @property
    def private(self) -> Path:
        return self.root / PRIVATE / SHARED / self.name

    def seat(self, seat: int) -> Path:
        return self.private / f"seat-{seat}"

    def seats(self) -> tuple[int, ...]:
        found = (int(match[1]) for match in map(_SEAT_NAME.fullmatch, names_in(self.private)) if match)
        return tuple(seat for seat in found if os.path.exists(self.seat(seat) / SEAT_FILE))

    def files(self, suffix: str) -> list[Path]:
        return [self.shared / name for name in names_in(self.shared) if name.endswith(suffix)]


def is_data_folder(folder: Path) -> bool:
    return os.path.isdir(folder / PRIVATE / SHARED)


def names_in(folder: Path) -> list[str]:
    """Sorted. A folder that is not there is an empty one."""
    with reading(folder):
        try:
            return sorted(os.listdir(folder))
        except (FileNotFoundError, NotADirectoryError):
            return []


def unused(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}-{number}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))

"""What is kept with a game, so that after `resume` each phone finds its seat at the same address."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from speedmade_p2p.storage import DataFolder, settings
from speedmade_p2p.storage.layout import GameFolders

DataDir = str | os.PathLike[str] | None


@dataclass(frozen=True, slots=True)
class StoredDevice:
    token: str = ""
    kind: str = ""
    number: int = 0
    people: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class StoredPage:
    FILE: ClassVar[str] = "phones.json"

    host: str | None = None
    port: int | None = None
    secret: str = ""
    words: str = ""
    devices: tuple[StoredDevice, ...] = ()


def load(data_dir: DataDir, game: str) -> StoredPage:
    return settings.load(_folder(data_dir, game), StoredPage)


def save(data_dir: DataDir, game: str, page: StoredPage) -> None:
    settings.save(_folder(data_dir, game), page)


def _folder(data_dir: DataDir, game: str) -> Path:
    return Path(GameFolders.of(DataFolder(data_dir).path, bytes.fromhex(game)).private)

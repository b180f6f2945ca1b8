"""What is kept with a game, so that after `resume` each phone finds its seat at the same address."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from speedmade_cli.web.live import limits
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder, settings
from speedmade_p2p.storage.layout import GameFolders

DataDir = str | os.PathLike[str] | None

TOKEN = re.compile("[0-9a-f]{32}")
_SECRET = re.compile("[A-Za-z0-9_-]{22}")
_WORDS = re.compile("[a-z]{1,20}( [a-z]{1,20}){2}")
_KIND = re.compile("[A-Za-z]{1,20}")
_PORTS = range(1, 65536)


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
    """The file may have been edited. What cannot be used is left out, and the page makes it anew."""
    try:
        page = settings.load(_folder(data_dir, game), StoredPage)
    except SpeedmadeError:
        return StoredPage()
    devices = {
        each.number: each
        for each in page.devices
        if TOKEN.fullmatch(each.token) and _KIND.fullmatch(each.kind)
    }
    return replace(
        page,
        port=page.port if page.port in _PORTS else None,
        secret=page.secret if _SECRET.fullmatch(page.secret) else "",
        words=page.words if _WORDS.fullmatch(page.words) else "",
        devices=tuple(devices.values())[: limits.MAX_DEVICES],
    )


def had_phones(data_dir: DataDir, game: str) -> bool:
    """Whether somebody played this game on a phone, or may have, since its file cannot be read."""
    page = load(data_dir, game)
    unreadable = page == StoredPage() and (_folder(data_dir, game) / StoredPage.FILE).exists()
    return unreadable or any(device.people for device in page.devices)


def save(data_dir: DataDir, game: str, page: StoredPage) -> None:
    settings.save(_folder(data_dir, game), page)


def _folder(data_dir: DataDir, game: str) -> Path:
    return Path(GameFolders.of(DataFolder(data_dir).path, bytes.fromhex(game)).private)

"""Finds the files to audit in folders, and says why it passes over the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from speedmade_p2p.disk import open_to_read
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.log import pages
from speedmade_p2p.log.json_game import is_recorded
from speedmade_p2p.log.reader import FIRST_LINE_BYTES
from speedmade_p2p.storage.copies import distinct
from speedmade_p2p.storage.layout import LOG_SUFFIX, PRIVATE, PROOF_SUFFIX, is_data_folder, names_in

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]
Skip: TypeAlias = Literal["other", "unsigned", "unreadable", "hidden", "link", "private"]
"""Why something in a folder was passed over."""

_OUR_FIRST_LINES = (b"speedmade log ", b"speedmade proof ")


def find_files(
    paths: Paths, *, on_skip: Callable[[Path, Skip], object] | None = None, recorded: bool = False
) -> list[Path]:
    """The paths, with each folder replaced by the logs, proofs and pages in it and below it.

    A folder that has none raises a SpeedmadeError. `on_skip` is told of everything else in a folder. With
    `recorded`, a league's recorded games are found too.
    """
    found: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        before, unsigned = len(found), False
        for each, skip in _walk(path) if os.path.isdir(path) else [(path, None)]:
            unsigned |= skip == "unsigned"
            if skip is None or (recorded and skip == "unsigned"):
                found.append(each)
            elif on_skip:
                on_skip(each, skip)
        if len(found) == before and unsigned:
            raise SpeedmadeError(
                "The folder {path} holds no log or proof, only games that a league recorded. They are not "
                "signed, so they prove nothing. `speedmade analyse` reads them.",
                path=path,
            )
        if len(found) == before:
            raise SpeedmadeError(
                "The folder {path} holds no log or proof. `speedmade games` shows where they are.", path=path
            )
    return found


def neighbours(log: Path) -> list[Path]:
    """The logs and proofs in a stored log's folder that differ from it and from each other."""
    others: list[Path] = []
    with suppress(SpeedmadeError):
        others += find_files(log.parent)
    return distinct([log, *others])[1:]


def _walk(top: Path) -> Iterator[tuple[Path, Skip | None]]:
    folders = [top]
    while folders:
        folder = folders.pop()
        below = []
        for path in (folder / name for name in names_in(folder)):
            if path.name.startswith("."):
                yield path, "hidden"
            elif not os.path.isdir(path):
                yield path, _why_skip(path)
            elif path.is_symlink():
                yield path, "link"
            elif path.name == PRIVATE and is_data_folder(folder):
                yield path, "private"
            else:
                below.append(path)
        folders += reversed(below)


def _why_skip(path: Path) -> Skip | None:
    """A file is ours by its name, so that a ruined log is not passed over, or else by how it begins."""
    if path.suffix.lower() in (LOG_SUFFIX, PROOF_SUFFIX, ".log"):
        return None
    try:
        with open_to_read(path) as file:
            start = file.read(FIRST_LINE_BYTES)
            if start.startswith(_OUR_FIRST_LINES) or (pages.is_page(start) and pages.carries_log(file)):
                return None
    except SpeedmadeError:
        return "unreadable"
    return "unsigned" if is_recorded(start) else "other"

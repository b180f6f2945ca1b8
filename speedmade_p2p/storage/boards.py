"""The home-made boards that have been played or checked here, each under a name of its own."""

import os
import re
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Board, BoardLike, builtin_boards, load_board
from speedmade_p2p.rules.board_file import no_such_board
from speedmade_p2p.storage.documents import read_document, write_cache
from speedmade_p2p.text import fold, printable

FOLDER = "boards"


def all_boards(data_dir: Path) -> dict[str, Board]:
    """The built-in boards and then the kept ones, by the names under which they are offered."""
    kept = sorted(_kept(data_dir).values(), key=lambda named: fold(named[0]))
    return {name: load_board(name) for name in builtin_boards()} | dict(kept)


def find_board(data_dir: Path, wanted: BoardLike) -> Board:
    """As `load_board`, but a file's board is kept, and a kept board is found by its name."""
    if isinstance(wanted, Board | dict) or str(wanted).lower() in builtin_boards():
        return load_board(wanted)
    if not os.path.exists(wanted) or os.path.isdir(wanted):
        boards = all_boards(data_dir)
        if named := [board for name, board in boards.items() if fold(name) == fold(str(wanted))]:
            return named[0]
        if not os.path.exists(wanted):
            raise no_such_board(wanted, boards)
    board = load_board(wanted)
    keep_board(data_dir, board, os.path.abspath(wanted))
    return board


def keep_board(data_dir: Path, board: Board, source: str = "") -> None:
    """Keep it, unless it is known. It replaces a draft: a board of its name from the same `source` file."""
    board, known = board.with_rules(()), all_boards(data_dir)
    if board in known.values():
        return
    digest = sha256(ascii(source or board.to_json()).encode() + board.name.encode()).hexdigest()[:12]
    path = data_dir / FOLDER / f"{re.sub('[^0-9a-z]+', '_', board.name.lower())}-{digest}.json"
    draft, taken = _kept(data_dir).get(path), set(map(fold, known))
    names = chain([board.name], (f"{board.name} {number}" for number in count(2)))
    name = draft[0] if draft else next(name for name in names if fold(name) not in taken)
    write_cache(str(path), {"name": name, "board": board.to_json()})


def _kept(data_dir: Path) -> dict[Path, tuple[str, Board]]:
    """A file that is damaged is passed over."""
    found = {}
    for path in (data_dir / FOLDER).glob("*.json"):
        with suppress(SpeedmadeError, KeyError):
            fields = read_document(path)
            found[path] = printable(str(fields["name"])), Board.from_json(fields["board"])
    return found

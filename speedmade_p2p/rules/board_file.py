"""Board files: TOML, as any text editor saves it."""

import os
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules.bay_colours import spelled
from speedmade_p2p.rules.board import Board
from speedmade_p2p.rules.errors import BoardError, quoted, refuse, together
from speedmade_p2p.rules.limits import Faults, board_faults, is_colour
from speedmade_p2p.rules.slips import key_lines, on_line, respelled, slips
from speedmade_p2p.text import decode, printable, read_text

MAX_FILE_BYTES = 64 * 1024
"""The largest legal board takes about 3 KiB, so this leaves room for comments and UTF-16."""

BoardLike = Board | str | os.PathLike[str] | dict[str, Any]
"""A board, the name of a built-in one, the path of a board file, or a board's JSON form."""

_BUILTIN = Path(__file__).with_name("boards")


def builtin_boards() -> tuple[str, ...]:
    """The names of the boards that come with the game."""
    return tuple(sorted(path.stem for path in _BUILTIN.glob("*.toml")))


def is_builtin(board: Board) -> bool:
    """Whether this is a built-in board in every point, and not just by name. House rules do not matter."""
    return board.to_json() in _builtin_layouts()


@cache
def _builtin_layouts() -> list[dict[str, Any]]:
    return [load_board(name).to_json() for name in builtin_boards()]


def load_board(name_or_path: BoardLike) -> Board:
    """A built-in board by its name, or else the board in a file. A `Board` is returned as it is."""
    if isinstance(name_or_path, Board):
        return name_or_path
    if isinstance(name_or_path, dict):
        return Board.from_json(name_or_path)
    if isinstance(name_or_path, str) and name_or_path.lower() in builtin_boards():
        return Board.from_json(tomllib.loads((_BUILTIN / f"{name_or_path.lower()}.toml").read_text("utf-8")))
    if not os.path.exists(name_or_path):
        raise no_such_board(name_or_path, builtin_boards())
    try:
        text = read_text(name_or_path, MAX_FILE_BYTES)
    except SpeedmadeError as error:
        raise BoardError(error.template, **error.values) from None
    return _parse(text)


def no_such_board(name: str | os.PathLike[str], known: Iterable[str]) -> BoardError:
    return BoardError(
        "There is no board {name}: give the path of a board file, or one of {builtin}.",
        name=f"'{printable(os.fspath(name))}'",
        builtin=", ".join(known),
    )


def parse_board(data: bytes | str) -> Board:
    """The board in a file's bytes or text. Keys may have any case, and `color` is `colour`."""
    if len(data) > MAX_FILE_BYTES:
        raise BoardError(
            "This file is over {kib} KiB, so it is no board: check its name.", kib=MAX_FILE_BYTES // 1024
        )
    text = decode(data.encode(errors="replace") if isinstance(data, str) else data)
    if text is None:
        raise BoardError("This file is not plain text, so it is no board: save it as plain text in UTF-8.")
    return _parse(text)


def _parse(text: str) -> Board:
    fields, lines = _parse_toml(text), key_lines(text)
    faults = list(_respell(fields, 0))
    bays = fields.get("bay")
    colours: set[str] = set()
    for number, bay in enumerate(bays if isinstance(bays, list) else [bays], 1):
        if isinstance(bay, dict):
            faults += _respell(bay, number)
            if isinstance(bay.get("colour"), str) and is_colour("-".join(bay["colour"].split())):
                bay["colour"] = spelled(bay["colour"], colours)
                colours.add(bay["colour"])
    faults += board_faults(fields)
    faults.sort(key=lambda fault: lines.get(fault.where, 0))
    refuse(on_line(lines.get(fault.where), fault) for fault in faults)
    return Board.from_json(fields)


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            faults = [fault for _, fault in sorted(slips(text), key=lambda slip: slip[0])]
    except (RecursionError, ValueError):
        raise BoardError(
            "This file has endless brackets or digits, so it is no board: check its name."
        ) from None
    raise together(faults)


def _respell(table: dict[str, Any], bay: int) -> Faults:
    """Give the table's keys their one spelling, in place. Yield a fault for a key that has two."""
    written = dict(table)
    table.clear()
    for spelling, value in written.items():
        if (key := respelled(spelling)) in table:
            yield BoardError("The key {key} is given in two spellings: keep to one.", key=quoted(key)).at(
                bay, key
            )
        table[key] = value

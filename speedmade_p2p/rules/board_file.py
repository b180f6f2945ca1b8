"""Board files: TOML, as any text editor saves it."""

import codecs
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from speedmade_p2p.rules.board import Board
from speedmade_p2p.rules.errors import BoardError, quoted

MAX_FILE_BYTES = 64 * 1024
"""The largest legal board takes about 3 KiB, so this leaves room for comments and UTF-16."""

BoardLike = Board | str | os.PathLike[str]
"""A board, the name of a built-in one, or the path of a board file."""

_BUILTIN = Path(__file__).with_name("boards")
_SPELLINGS = {"color": "colour"}


def builtin_boards() -> tuple[str, ...]:
    """The names of the boards that come with the game."""
    return tuple(sorted(path.stem for path in _BUILTIN.glob("*.toml")))


def load_board(name_or_path: BoardLike) -> Board:
    """A built-in board by its name, or else the board in a file. A `Board` is returned as it is."""
    if isinstance(name_or_path, Board):
        return name_or_path
    if isinstance(name_or_path, str) and name_or_path.lower() in builtin_boards():
        name_or_path = _BUILTIN / f"{name_or_path.lower()}.toml"
    shown = repr(os.fspath(name_or_path)).replace("\\\\", "\\")
    try:
        with open(name_or_path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        raise BoardError(
            "There is no board {name}: give the path of a board file, or one of {builtin}.",
            name=shown,
            builtin=", ".join(builtin_boards()),
        ) from None
    except OSError as error:
        raise BoardError(
            "Cannot read the board {name} ({cause}): give the path of a readable file.",
            name=shown,
            cause=error.strerror,
        ) from None
    return parse_board(data)


def parse_board(data: bytes) -> Board:
    """The board in a file's bytes. Keys may have any case, and `color` is `colour`."""
    if len(data) > MAX_FILE_BYTES:
        raise BoardError(
            "This file is over {kib} KiB, so it is no board: check its name.", kib=MAX_FILE_BYTES // 1024
        )
    fields = _respell(_parse_toml(_decode(data)))
    if isinstance(bays := fields.get("bay"), list):
        fields["bay"] = [_respell(bay) if isinstance(bay, dict) else bay for bay in bays]
    return Board.from_json(fields)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in data[:2]:  # UTF-16 without its mark: a board begins with an ASCII character.
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8", "cp1252"]  # The second is what Notepad calls ANSI.
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not text.startswith("{\\rtf"):  # What TextEdit and WordPad save unless told otherwise.
            return _tidy(text)
    raise BoardError("This file is not plain text, so it is no board: save it as plain text in UTF-8.")


def _tidy(text: str) -> str:
    """Undo what editors add, and the hard spaces and code fences that come with text copied from a page."""
    text = re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")).replace("\xa0", " ")
    return unicodedata.normalize("NFC", re.sub(r"(?m)^```\w*$", "", text))


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        found = re.search(r"\(at line (\d+),", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        line = lines[number - 1].strip()
        if re.search("[“”„‘’]", line):
            raise BoardError(
                'Line {number} of the board has curly quotes: type straight ones, as in name = "garden".',
                number=number,
            ) from None
        raise BoardError(
            "Cannot read line {number} of the board, {line}: "
            'write each key once, as in name = "garden" or boosters = [4, 13].',
            number=number,
            line=quoted(line),
        ) from None
    except (RecursionError, ValueError):
        raise BoardError(
            "This file has endless brackets or digits, so it is no board: check its name."
        ) from None


def _respell(table: dict[str, Any]) -> dict[str, Any]:
    respelled: dict[str, Any] = {}
    for written, value in table.items():
        key = _SPELLINGS.get(written.lower(), written.lower())
        if key in respelled:
            raise BoardError("The key {key} is given in two spellings: keep to one.", key=quoted(key))
        respelled[key] = value
    return respelled

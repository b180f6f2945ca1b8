"""Text on its way to people, and from the files that they saved."""

import math
import os
import re
import unicodedata
from pathlib import Path

from speedmade_p2p.disk import read_whole
from speedmade_p2p.errors import SpeedmadeError

_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, the Indic scripts and many emoji are spelt with these two format characters.
_JOINERS = "\u200c\u200d"
# The flags of England, Scotland and Wales are a black flag, and then a region in invisible tag characters.
_REGIONS = ("".join(chr(0xE0000 + ord(it)) for it in f"gb{region}\x7f") for region in ("eng", "sct", "wls"))
_FLAG = re.compile(f"(\U0001f3f4(?:{'|'.join(_REGIONS)}))")

_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def N_(text: str) -> str:
    """Mark English text for the catalogue of translations. A view translates it later."""
    return text


def printable(text: str) -> str:
    r"""Spell out each character that could steer a terminal, break a line or reorder it, such as `\x1b`."""
    if text.isprintable():
        return text
    return "".join(it if _FLAG.fullmatch(it) else "".join(map(_defuse, it)) for it in _FLAG.split(text))


def fold(text: str) -> str:
    """The form in which texts that differ only by case or by keyboard are equal."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def as_read(text: str) -> str:
    """The form in which `decode` gives a text: with plain spaces, and with accents joined to letters."""
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def read_text(path: str | os.PathLike[str], limit_bytes: int) -> str:
    """The text of a file as `decode` gives it, or a `SpeedmadeError` that names the file and the cause."""
    text = decode(read_whole(Path(path), limit_bytes))
    if text is None:
        raise SpeedmadeError("{path} is not plain text: save it as plain text in UTF-8.", path=path)
    return text


def decode(data: bytes) -> str | None:
    r"""What any editor saved, with `\n` for line ends. None if it is not plain text.

    The hard spaces and code fences that come with text copied from a page are taken out.
    """
    from charset_normalizer import from_bytes

    # The library's own best guess takes a short UTF-8 file with "€" or "Иван" for Windows-1252, and a picture
    # for UTF-16. So valid UTF-8 wins, and only a file with zero bytes is wide.
    encodings = _WIDE_ENCODINGS if 0 in data else _NARROW_ENCODINGS
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    # Rich text is what TextEdit and WordPad save unless told otherwise.
    if best is None or str(best).startswith("{\\rtf"):
        return None
    text = re.sub(r"\r+\n?", "\n", str(best).lstrip("\ufeff"))
    return as_read(re.sub(r"(?m)^```\w*$", "", text))


def _defuse(character: str) -> str:
    if unicodedata.category(character) in _UNSAFE_CATEGORIES and character not in _JOINERS:
        return character.encode("unicode_escape").decode("ascii")
    return character

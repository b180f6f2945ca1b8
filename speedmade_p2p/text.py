"""Text on its way to people."""

import unicodedata

_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, the Indic scripts and many emoji are spelt with these two format characters.
_JOINERS = "\u200c\u200d"


def N_(text: str) -> str:
    """Mark English text for the catalogue of translations. A view translates it later."""
    return text


def printable(text: str) -> str:
    r"""Spell out each character that could steer a terminal, break a line or reorder it, such as `\x1b`."""
    return text if text.isprintable() else "".join(map(_defuse, text))


def _defuse(character: str) -> str:
    if unicodedata.category(character) in _UNSAFE_CATEGORIES and character not in _JOINERS:
        return character.encode("unicode_escape").decode("ascii")
    return character

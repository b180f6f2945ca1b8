"""Which code word a misspelt one was meant to be."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache

_CLOSE_ENOUGH = 0.7
# In order. They bring English and German spellings of one sound together, so "klaud" is "cloud".
_SOUNDS = [
    (r"tsch|t?ch|sch|sh|dsch|dge|j", "S"),
    (r"i(?=[^aeiou]e$)|igh|ei|ey(?=.)|ai", "I"),
    (r"(?<=[^aeiou])le$", "el"),
    (r"(?<=..)[aeä]$|er$", ""),
    (r"ph|pf|v", "f"),
    (r"qu", "kw"),
    (r"c(?=[eiy])|t?z|ß|ts", "s"),
    (r"c", "k"),
    (r"x", "ks"),
    (r"ou|ow|au", "U"),
    (r"oo|ü", "u"),
    (r"ee|ea|ie|ey|y", "i"),
    (r"oa|ö", "o"),
    (r"[aä]", "e"),
    (r"(?<=.)h", ""),
    (r"d$", "t"),
    (r"(.)\1", r"\1"),
]


def closest(typed: str, words: Sequence[str]) -> str | None:
    """The word that looks and sounds most like `typed`, or None if none is close."""
    heard, by_sound = _sound(typed), {_sound(word): word for word in words}
    close = get_close_matches(typed, words, cutoff=_CLOSE_ENOUGH)
    close += [by_sound[sound] for sound in get_close_matches(heard, by_sound, cutoff=_CLOSE_ENOUGH)]

    def likeness(word: str) -> float:
        both = SequenceMatcher(None, typed, word).ratio(), SequenceMatcher(None, heard, _sound(word)).ratio()
        return sum(both) + max(both)

    return max(close, key=likeness, default=None)


@cache
def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return word

"""The three spoken words that open a table's door."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.door.wordlist import WORDS
from speedmade_p2p.text import fold
from speedmade_protocol.limits import MAX_CODE_CHARACTERS

_WORD_COUNT = 3
# With less, most words that a host chose herself would be taken for slips.
_CLOSE_ENOUGH = 0.7
# Phones and word processors turn a typed hyphen into one of the longer dashes.
_SEPARATORS = re.compile(r"[\s,\-\u2010-\u2015]+")
# Turkish has a capital I with a dot and a small one without.
_TURKISH_I = re.compile("i\u0307|\u0131")
_BEFORE_THE_CODE = re.compile(r".*?\bspeedmade\s+(?:join|watch|bot)\s|[^:]*:\s", re.IGNORECASE | re.DOTALL)
_ADDRESS = re.compile(r"""\s(?:--|[\u2013\u2014])address[\s=]+["']?([^\s"'`]*[^\s"'`.,])\S*""")


@dataclass(frozen=True, slots=True)
class Code:
    """Three words in lower case, with one space between them."""

    text: str

    @property
    def hints(self) -> tuple[Notice, ...]:
        """Advice for each word that a table would not have drawn by itself."""
        return tuple(_hint(word, close) for word, close in self._odd_words().items())

    @property
    def suggestion(self) -> str | None:
        """The code with each odd word mended, or None if it has none or one of them is like no code word."""
        odd = self._odd_words()
        return (
            " ".join(odd.get(word) or word for word in self.text.split())
            if odd and all(odd.values())
            else None
        )

    @property
    def language(self) -> str:
        """The language whose word list has most of these words."""
        return max(WORDS, key=self._count_in)

    def _count_in(self, language: str) -> int:
        return sum(word in WORDS[language] for word in self.text.split())

    def _odd_words(self) -> dict[str, str | None]:
        most = self._count_in(self.language)
        usual = [word for language in WORDS if self._count_in(language) == most for word in WORDS[language]]
        odd = (word for word in self.text.split() if word not in usual)
        return {word: next(iter(get_close_matches(word, usual, 1, _CLOSE_ENOUGH)), None) for word in odd}


def new_code(language: str = "en") -> Code:
    """Draw three words of this language, or English ones if it has no list."""
    return Code(" ".join(secrets.SystemRandom().sample(WORDS.get(language[:2], WORDS["en"]), _WORD_COUNT)))


def clean(typed: str) -> str:
    """The words of a code with one space between them, whatever their case and punctuation."""
    text = _TURKISH_I.sub("i", fold(typed))
    words = [word for part in _SEPARATORS.split(text) if (word := _replace_punctuation(part, ""))]
    # Punctuation may be all that stands between the words, as in maple/otter/river.
    return " ".join(words if len(words) > 1 else _replace_punctuation(text, " ").split())


def parse_code(words: str | Iterable[str]) -> Code:
    """Read any three words, in any case, with spaces or hyphens between them."""
    text = clean(words if isinstance(words, str) else " ".join(words))
    found = text.split()
    if len(found) != _WORD_COUNT:
        raise SpeedmadeError(
            "A table code has three words, and this one has {count}. Type it like this: maple otter river",
            count=len(found),
        )
    if len(text) > MAX_CODE_CHARACTERS or not text.isprintable():
        raise SpeedmadeError(
            "A table code has at most {limit} printable characters. Type it like this: maple otter river",
            limit=MAX_CODE_CHARACTERS,
        )
    return Code(text)


def read_typed(line: str) -> tuple[Code, str | None]:
    """The code in what a person typed or pasted, and the address if that was a command which has one."""
    address, start = _ADDRESS.search(line), _BEFORE_THE_CODE.match(line)
    if start and len(_replace_punctuation(line, " ").split()) > _WORD_COUNT:
        line = line[start.end() :]
    return parse_code(_ADDRESS.sub("", line)), address[1] if address else None


def _replace_punctuation(text: str, replacement: str) -> str:
    return "".join(
        replacement if unicodedata.category(character).startswith("P") or character in "`<>" else character
        for character in text
    )


def _hint(word: str, close: str | None) -> Notice:
    if close:
        return Notice(
            '"{word}" is not one of the usual code words. Did you mean "{close}"?',
            {"word": word, "close": close},
        )
    return Notice(
        '"{word}" is not one of the usual code words. That is fine if the host chose it.', {"word": word}
    )

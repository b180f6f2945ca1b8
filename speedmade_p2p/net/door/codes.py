"""The three spoken words that open a table's door."""

import re
import secrets
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.door.spelling import closest
from speedmade_p2p.net.door.wordlist import WORDS
from speedmade_p2p.text import fold
from speedmade_protocol.limits import MAX_CODE_CHARACTERS

_WORD_COUNT = 3
# Phones and word processors turn a typed hyphen into one of the longer dashes.
_SEPARATORS = re.compile(r"[\s,\-\u2010-\u2015]+")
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
        return {word: closest(word, usual) for word in self.text.split() if word not in usual}


def new_code(language: str = "en") -> Code:
    """Draw three words of this language, or English ones if it has no list."""
    return Code(" ".join(secrets.SystemRandom().sample(WORDS.get(language[:2], WORDS["en"]), _WORD_COUNT)))


def parse_code(words: str | Iterable[str]) -> Code:
    """Read any three words, in any case, with spaces or hyphens between them."""
    typed = words if isinstance(words, str) else " ".join(words)
    found = [word for word in _SEPARATORS.split(fold(typed)) if word]
    if len(found) != _WORD_COUNT:
        raise SpeedmadeError(
            "A table code has three words, and this one has {count}. Type it like this: maple otter river",
            count=len(found),
        )
    text = " ".join(found)
    if len(text) > MAX_CODE_CHARACTERS or not text.isprintable():
        raise SpeedmadeError(
            "A table code has at most {limit} printable characters. Type it like this: maple otter river",
            limit=MAX_CODE_CHARACTERS,
        )
    return Code(text)


def read_typed(typed: str | Iterable[str]) -> tuple[tuple[str, ...], str | None]:
    """The codes that a person may have meant, and the address if they pasted a line that has one.

    First comes what `parse_code` reads, then the words of a pasted command, then those without punctuation.
    """
    line = typed if isinstance(typed, str) else " ".join(typed)
    address, start = _ADDRESS.search(line), _BEFORE_THE_CODE.match(line)
    words = _ADDRESS.sub("", line[start.end() if start else 0 :])
    codes = []
    for read in lambda: line, lambda: shlex.split(words), lambda: re.findall(r"[^\W_]+", fold(words)):
        with suppress(SpeedmadeError, ValueError):
            codes.append(parse_code(read()).text)
    return tuple(dict.fromkeys(codes or [parse_code(words).text])), address[1] if address else None


def _hint(word: str, close: str | None) -> Notice:
    if close:
        return Notice(
            '"{word}" is not one of the usual code words. Did you mean "{close}"?',
            {"word": word, "close": close},
        )
    return Notice(
        '"{word}" is not one of the usual code words. That is fine if the host chose it.', {"word": word}
    )

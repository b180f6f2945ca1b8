"""Lines on standard output and standard error, flushed at once, on any terminal."""

import codecs
import io
import os
import sys
from collections.abc import Mapping

_SPELLINGS = {
    "ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss",
    "„": '"', "“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-",
    "×": "x", "±": "+/-", "→": "->", "·": "-", "©": "(c)",
}  # fmt: skip


def say(*lines: str) -> None:
    print("".join(f"{line}\n" for line in lines), end="", flush=True)


def warn(*lines: str) -> None:
    print("".join(f"{line}\n" for line in lines), end="", file=sys.stderr, flush=True)


def ring() -> None:
    print("\a", end="", file=sys.stderr, flush=True)


def say_json(record: Mapping[str, object]) -> None:
    """Print one JSON line. It is pure ASCII, so it reads the same in every encoding."""
    import json

    say(json.dumps(record))


def on_terminal() -> bool:
    """Whether a person is both typing and reading."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def move_piped_input() -> None:
    """On Windows, read a piped standard input from a descriptor of its own.

    A library that is being loaded, such as numpy's, looks at descriptor 0, and hangs while a thread reads it.
    """
    given = sys.__stdin__
    if sys.platform == "win32" and given and not given.isatty() and sys.stdin is given:
        # Closing it at exit would wait for the thread that reads it.
        sys.stdin = os.fdopen(os.dup(0), encoding=given.encoding, closefd=False)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)


def forgive_encodings() -> None:
    """Let no character end the program, whatever the terminal can show or sends."""
    codecs.register_error("respell", _respell)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "respell"), (sys.stderr, "respell")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _respell(error: UnicodeError) -> tuple[str, int]:
    import unicodedata

    if not isinstance(error, UnicodeEncodeError):
        raise error
    character = error.object[error.start]
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _SPELLINGS.get(character, bare or "?"), error.start + 1

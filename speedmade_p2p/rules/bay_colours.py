"""A bay's colour as people write it, and as a board holds it.

A signed board needs a different colour for each bay, with no spaces. So two hyphens stand for a space, and a
colour that comes again gets a number between hyphens: a second "light blue" is `light--blue-2-`.
"""

import itertools
import re
from collections.abc import Container

MAX_COLOUR_LENGTH = 16

_NUMBER = re.compile(r"-\d+-$")


def spelled(written: str, taken: Container[str]) -> str:
    """The form for a board whose other bays have `taken` theirs."""
    words = written.lower().split()
    colour = "--".join(words) if len("--".join(words)) <= MAX_COLOUR_LENGTH else "-".join(words)
    numbered = (colour[: MAX_COLOUR_LENGTH - len(f"-{n}-")] + f"-{n}-" for n in itertools.count(2))
    return next(each for each in itertools.chain([colour], numbered) if each not in taken)


def as_written(colour: str) -> str:
    return _NUMBER.sub("", colour).replace("--", " ").strip() or colour

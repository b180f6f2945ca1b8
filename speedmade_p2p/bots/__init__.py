"""Bots for any legal board, and hints. A bot sees only what a player sees: the position and the die.

The expert and the hints need numpy, which is imported when they are first used.
"""

from collections.abc import Callable
from random import Random
from typing import Protocol

from speedmade_p2p.bots.expert import ExpertBot
from speedmade_p2p.bots.hints import Hint, hint
from speedmade_p2p.bots.simple import EasyBot, NormalBot, RandomBot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Move, Position

__all__ = ["LEVELS", "Bot", "Hint", "hint", "make_bot"]


class Bot(Protocol):
    def choose(self, position: Position, die: int) -> Move:
        """One of `position.moves(die)`."""


_MAKERS: dict[str, Callable[[Random], Bot]] = {
    "random": RandomBot,
    "easy": EasyBot,
    "normal": NormalBot,
    "expert": lambda _: ExpertBot(),
}

LEVELS = tuple(_MAKERS)
"""The weakest first."""


def make_bot(level: str, seed: int | str | None = None) -> Bot:
    """A new bot. Two with one seed answer the same questions with the same moves."""
    if level not in _MAKERS:
        raise SpeedmadeError(
            "There is no level called {level}: choose one of {levels}.",
            level=repr(level),
            levels=", ".join(LEVELS),
        )
    return _MAKERS[level](Random(seed))

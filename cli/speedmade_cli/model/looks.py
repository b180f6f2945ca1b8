"""The names, letters and colours of players. A bot's name is only shown: it signs as `Bot` or `Bot 2`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from string import ascii_uppercase
from typing import TypeVar

from speedmade_p2p.events import Member, Player

CONES = {
    "red": "#ff5d5d",
    "blue": "#55b0ff",
    "green": "#62dd62",
    "yellow": "#ffe14d",
    "purple": "#c58cff",
    "white": "#f4f4f4",
}

# Eleven initials, so that six are left whatever five other players are called.
_BOT_NAMES = (
    "Zippy",
    "Wuzzy",
    "Quirky",
    "Yoyo",
    "Ufo",
    "Pixel",
    "Gizmo",
    "Nibbles",
    "Fuzzy",
    "Turbo",
    "Volt",
)
_SIGNED_BOT = re.compile(r"Bot(?: ([2-6]))?")
_UNLIKE_DIGITS = [letter for letter in ascii_uppercase if letter not in "IO"]

Named = TypeVar("Named", Member, Player)


def shown(players: Sequence[Named]) -> tuple[Named, ...]:
    """The players, with each nameless bot under a name whose initial nobody else has."""
    bots = {each.name: bot for each in players if not each.who and (bot := _SIGNED_BOT.fullmatch(each.name))}
    taken = {each.name[:1].upper() for each in players if each.name not in bots}
    free = [name for name in _BOT_NAMES if name[0] not in taken]
    return tuple(
        replace(each, name=free[int(bots[each.name][1] or 1) - 1]) if each.name in bots else each
        for each in players
    )


def initials(names: Iterable[str]) -> tuple[str, ...]:
    """A different capital for each of up to 24 names: its initial if that is free, else a later letter.

    The order of the names does not matter, so a player keeps a letter from the lobby to the rematch.
    """
    capitals = sorted((name.upper(), index) for index, name in enumerate(names))
    owners: dict[str, int] = {}
    for name, index in capitals:
        if name[:1] in tuple(ascii_uppercase):
            owners.setdefault(name[0], index)
    for name, index in capitals:
        if index not in owners.values():
            letters = chain((word[0] for word in name.split()), name, _UNLIKE_DIGITS)
            owners[next(each for each in letters if each in _UNLIKE_DIGITS and each not in owners)] = index
    return tuple(sorted(owners, key=owners.__getitem__))

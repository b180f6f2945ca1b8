"""The colours and letters of players."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from speedmade_p2p.events import Member, Player
from speedmade_p2p.names import letters

CONES = {
    "red": "#ff5d5d",
    "blue": "#55b0ff",
    "green": "#62dd62",
    "yellow": "#ffe14d",
    "purple": "#c58cff",
    "white": "#f4f4f4",
}

Seated = TypeVar("Seated", Member, Player)


def lettered(players: Sequence[Seated], held: Mapping[str, str]) -> tuple[Seated, ...]:
    """The players, each with the letter that she has `held` so far, else her own, else a free one."""
    kept = {each.name: held[each.name] for each in players if each.name in held}
    own = {each.name: each.letter for each in players if each.letter not in kept.values()}
    given = letters((each.name for each in players), own | kept)
    return tuple(replace(each, letter=letter) for each, letter in zip(players, given, strict=True))

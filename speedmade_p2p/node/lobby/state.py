"""Who sits at a table before the game, each with a name and a colour of their own."""

import itertools
from collections.abc import Container, Iterable
from typing import NamedTuple

from speedmade_p2p.events import Member
from speedmade_p2p.names import free_name
from speedmade_p2p.rules import COLOURS
from speedmade_protocol.crypto import fingerprint


class Chair(NamedTuple):
    """One member of the lobby. An `id` is never given twice."""

    id: int
    name: str
    colour: str
    bot: bool
    key: bytes


class Roster:
    """Chairs in the order of arrival, which becomes the order of the Table's rows."""

    def __init__(self) -> None:
        self.chairs: dict[int, Chair] = {}
        self._ids = itertools.count()
        self._chose_colour: set[int] = set()

    def add(self, name: str, colour: str | None, bot: bool, key: bytes) -> int:
        """Seat someone at a table that has room. A wish for a colour beats one that was only handed out."""
        holders = {chair.colour: chair for chair in self.chairs.values()}
        spare = next(each for each in COLOURS if each not in holders)
        number = next(self._ids)
        holder = holders.get(colour or "")
        if colour is None or (holder and holder.id in self._chose_colour):
            colour = spare
        else:
            self._chose_colour.add(number)
            if holder:
                self.chairs[holder.id] = holder._replace(colour=spare)
        name = free_name(name, (chair.name for chair in self.chairs.values()))
        self.chairs[number] = Chair(number, name, colour, bot, key)
        return number

    def remove(self, number: int) -> None:
        del self.chairs[number]
        self._chose_colour.discard(number)

    def holder_of(self, key: bytes) -> int | None:
        return next((chair.id for chair in self.chairs.values() if chair.key == key), None)


def members(chairs: Iterable[Chair], local: Container[int]) -> tuple[Member, ...]:
    return tuple(
        Member(chair.id, chair.name, chair.colour, chair.bot, chair.id in local, fingerprint(chair.key))
        for chair in chairs
    )

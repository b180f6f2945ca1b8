"""What the rules refuse."""

import reprlib
from collections.abc import Iterable
from typing import Self

from speedmade_p2p.errors import SpeedmadeError

MAX_FAULTS_TOLD = 40
"""A file with more is hardly a board, and the message must stay readable."""


class BoardError(SpeedmadeError, ValueError):
    """A board, a house rule or a head start that cannot be played. Its text tells all the faults."""

    where: tuple[int, object] = (0, None)
    """A bay's number from 1, or 0 above the bays; and the key at fault, or None if it is no one key."""
    _parts: tuple["BoardError", ...] = ()

    def at(self, bay: int, key: object) -> Self:
        self.where = bay, key
        return self

    @property
    def faults(self) -> tuple["BoardError", ...]:
        """Each fault as an error of its own."""
        return self._parts or (self,)


class IllegalMove(ValueError):
    """A well-formed move, or removal, that the rules do not allow in this position."""


class MalformedMove(ValueError):
    """Something that is no die or no move in any position."""


def refuse(faults: Iterable[BoardError]) -> None:
    """Raise one error for all of these faults, if there are any."""
    if found := list(faults):
        raise together(found)


def together(faults: list[BoardError]) -> BoardError:
    """One error that tells all of these."""
    if len(faults) == 1:
        return faults[0]
    told = faults[:MAX_FAULTS_TOLD]
    if len(faults) > len(told):
        told.append(BoardError("That is not all: there are {count} faults.", count=len(faults)))
    values = {f"fault{index}": fault for index, fault in enumerate(told)}
    error = BoardError(" ".join(f"{{{name}}}" for name in values), **values)
    error._parts = tuple(told)
    return error


class _Shortener(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        """Python refuses to print a number with thousands of digits."""
        return "..." if x.bit_length() > 1000 else super().repr_int(x, level)


def quoted(value: object) -> str:
    """A value from a file or a peer, short and free of control characters, to stand in a message."""
    return _Shortener().repr(value)

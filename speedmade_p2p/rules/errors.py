"""What the rules refuse."""

import reprlib

from speedmade_p2p.errors import SpeedmadeError


class BoardError(SpeedmadeError, ValueError):
    """A board, a house rule or a head start that cannot be played."""


class IllegalMove(ValueError):
    """A well-formed move, or removal, that the rules do not allow in this position."""


class MalformedMove(ValueError):
    """Something that is no die or no move in any position."""


def quoted(value: object) -> str:
    """A value from a file or a peer, short and free of control characters, to stand in a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print a number with thousands of digits.
        return "..."

"""What the rules refuse."""

import reprlib


class BoardError(ValueError):
    """A board that cannot be played. The English template and its values stay apart, for translation."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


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

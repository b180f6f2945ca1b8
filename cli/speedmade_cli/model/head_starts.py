"""Head starts as people type them, on the command line or in the menu."""

from collections.abc import Iterable

from speedmade_p2p.errors import SpeedmadeError

_MOST_DIGITS = 9


def read_head_starts(typed: Iterable[str]) -> dict[str, int]:
    """The point for each name, from items such as `Mia=10`."""
    head_starts: dict[str, int] = {}
    for text in typed:
        name, _equals, point = map(str.strip, text.rpartition("="))
        if not (name and point.isdecimal() and len(point) <= _MOST_DIGITS):
            raise SpeedmadeError("{value!r} is not a name and a point, such as Mia=10.", value=text)
        if name.casefold() in map(str.casefold, head_starts):
            raise SpeedmadeError("{name!r} is given twice: keep one head start.", name=name)
        head_starts[name] = int(point)
    return head_starts

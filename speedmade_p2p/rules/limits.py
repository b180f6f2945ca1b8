"""The limits that make a board playable, checked on plain data so that all faults can be told at once."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from speedmade_p2p.rules.bay_colours import MAX_COLOUR_LENGTH, as_written
from speedmade_p2p.rules.errors import BoardError, quoted

MAX_NAME_LENGTH = 32
MIN_FINISH = 20
"""On a much shorter track three cones can block each other, so that no move is legal."""
MAX_FINISH = 200
POINTS_PER_BOOSTER = 4
MAX_BAYS = 24
MAX_SETBACK = 12
"""How far an obstacle may lie beyond its bay's rejoin point. With longer setbacks games hardly end."""

BOARD_KEYS = ("name", "finish", "boosters", "bay")
BAY_KEYS = ("colour", "rejoin", "obstacles")

# These are spelled out because str.isalnum and str.isprintable change with Python's Unicode version, and all
# nodes must agree on a board. The one gap among the letters is U+0130, whose lower case is two characters.
_COLOUR = re.compile(rf"[-0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u012f\u0131-\u017f]{{1,{MAX_COLOUR_LENGTH}}}")
# Controls, line breaks, surrogates and marks that hide or reorder text.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)

Faults = Iterator[BoardError]


def board_faults(data: object) -> Faults:
    """All that is wrong with a board that is given with the keys of a board file."""
    if not isinstance(data, Mapping):
        yield _no_table(quoted(data), BOARD_KEYS).at(0, None)
        return
    bays = data.get("bay", ())
    if not isinstance(bays, list | tuple):
        yield single_brackets().at(0, "bay")
        bays = [bays] if isinstance(bays, Mapping) else []
    if loose := [key for key in data if key in BAY_KEYS]:
        yield forgotten_bay(loose[0]).at(0, loose[0])
    below = [key for bay in bays if isinstance(bay, Mapping) for key in bay]
    required = [key for key in ("name", "finish") if key not in below]
    yield from _key_faults([key for key in data if key not in loose], 0, BOARD_KEYS, required)
    yield from _track_faults(data)
    if len(bays) > MAX_BAYS:
        yield _too_many("bay", len(bays), MAX_BAYS).at(MAX_BAYS + 1, None)
    for number, bay in enumerate(bays[:MAX_BAYS], 1):
        yield from bay_faults(bay, number, _finish(data))
    yield from _repeats(data, bays[:MAX_BAYS])


def bay_faults(bay: object, number: int = 1, finish: int = MAX_FINISH) -> Faults:
    """All that is wrong with one bay, whatever the other bays are."""
    if not isinstance(bay, Mapping):
        yield _no_table(f"{quoted(bay)} ([[bay]] {number})", BAY_KEYS).at(number, None)
        return
    for key in bay:
        if key in BOARD_KEYS:
            yield BoardError(
                "{key} stands below a [[bay]], where it cannot be: move it above the first [[bay]].", key=key
            ).at(number, key)
    yield from _key_faults([key for key in bay if key not in BOARD_KEYS], number, BAY_KEYS, BAY_KEYS)
    if "colour" in bay and not is_colour(bay["colour"]):
        yield BoardError(
            "A bay's colour must be 1 to {most} Latin letters, digits, hyphens or spaces, in quotes, "
            "not {value}.",
            most=MAX_COLOUR_LENGTH,
            value=quoted(bay["colour"]),
        ).at(number, "colour")
    colour, rejoin, obstacles = _label(bay, number), bay.get("rejoin"), bay.get("obstacles")
    if "rejoin" in bay and not _is_point(rejoin, finish):
        yield _bad_number(f"bay.rejoin ({colour})", rejoin, 1, finish - 1).at(number, "rejoin")
    if "obstacles" in bay:
        for fault in _point_faults(f"bay.obstacles ({colour})", obstacles, finish):
            yield fault.at(number, "obstacles")
    if obstacles in ([], ()):
        yield BoardError("The {colour} bay has no obstacles: list at least one point.", colour=colour).at(
            number, "obstacles"
        )
    if _is_point(rejoin, finish) and (points := _points(obstacles, finish)):
        yield from _setback_faults(number, colour, rejoin, min(points), max(points))


def single_brackets() -> BoardError:
    return BoardError("Begin each bay with a line that says [[bay]], in double brackets.")


def forgotten_bay(key: str) -> BoardError:
    return BoardError("{key} seems to begin a new bay: put a line that says [[bay]] above it.", key=key)


def _track_faults(data: Mapping[Any, Any]) -> Faults:
    name, finish, boosters = data.get("name", "?"), _finish(data), data.get("boosters", ())
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_LENGTH or _UNPRINTABLE.search(name):
        yield BoardError(
            "The board's name must be 1 to {most} printable characters in quotes, not {value}.",
            most=MAX_NAME_LENGTH,
            value=quoted(name),
        ).at(0, "name")
    if "finish" in data and not _is_number(data["finish"], MIN_FINISH, MAX_FINISH):
        yield _bad_number("finish", data["finish"], MIN_FINISH, MAX_FINISH).at(0, "finish")
    for fault in _point_faults("boosters", boosters, finish):
        yield fault.at(0, "boosters")
    if (count := len(_points(boosters, finish))) > finish // POINTS_PER_BOOSTER:
        yield _too_many("boosters", count, finish // POINTS_PER_BOOSTER).at(0, "boosters")


def _setback_faults(number: int, colour: str, rejoin: int, first: int, last: int) -> Faults:
    least, most = max(1, last - MAX_SETBACK), first + 1
    allowed = most if least == most else BoardError("a point from {least} to {most}", least=least, most=most)
    if least > most:
        yield BoardError(
            "The obstacles {first} and {last} are too far apart for the {colour} bay: "
            "keep them within {span} points, or give one a bay of its own, which may have the same colour.",
            first=first,
            last=last,
            colour=colour,
            span=MAX_SETBACK + 1,
        ).at(number, "obstacles")
    elif rejoin > most:
        yield BoardError(
            "The {colour} bay rejoins at {rejoin}, too far beyond its obstacle on {point}: "
            "set rejoin to {allowed}.",
            colour=colour,
            rejoin=rejoin,
            point=first,
            allowed=allowed,
        ).at(number, "rejoin")
    elif rejoin < least:
        yield BoardError(
            "The board gives {point} for bay.obstacles ({colour}), over {setback} points beyond rejoin: "
            "move it back, or set rejoin to {allowed}.",
            point=last,
            colour=colour,
            setback=MAX_SETBACK,
            allowed=allowed,
        ).at(number, "obstacles")


def _repeats(data: Mapping[Any, Any], bays: Sequence[object]) -> Faults:
    """The colours and the points that are given twice."""
    colours = set()
    lists = [(0, "boosters", "boosters", data.get("boosters"))]
    for number, bay in enumerate(bays, 1):
        if isinstance(bay, Mapping):
            colour, written = _label(bay, number), bay.get("colour")
            if (held := written.lower() if is_colour(written) else number) in colours:
                yield BoardError("Two bays have the colour {colour}: give each its own.", colour=colour).at(
                    number, "colour"
                )
            colours.add(held)
            lists.append((number, "obstacles", f"bay.obstacles ({colour})", bay.get("obstacles")))
    listed: dict[int, str] = {}
    for number, key, shown, points in lists:
        for point in _points(points, _finish(data)):
            if point in listed:
                yield BoardError(
                    "Point {point} is listed twice, in {first} and in {second}: take one out.",
                    point=point,
                    first=listed[point],
                    second=shown,
                ).at(number, key)
            listed[point] = shown


def _key_faults(keys: list[object], number: int, known: Sequence[str], required: Collection[str]) -> Faults:
    where, meant = f" ([[bay]] {number})" if number else "", list(keys)
    for key in [key for key in keys if key not in known]:
        shown = quoted(key) + where
        if isinstance(key, str) and (close := difflib.get_close_matches(key[:MAX_NAME_LENGTH], known, n=1)):
            meant += close
            yield BoardError(
                "The board has an unknown key {key}: did you mean {close}?", key=shown, close=close[0]
            ).at(number, key)
        else:
            yield BoardError(
                "The board has an unknown key {key}: only {known} belong there.",
                key=shown,
                known=", ".join(known),
            ).at(number, key)
    for key in required:
        if key not in meant:
            yield BoardError("The board lacks the key {key}: add a line for it.", key=quoted(key) + where).at(
                number, None
            )


def _point_faults(key: str, values: object, finish: int) -> list[BoardError]:
    if isinstance(values, list | tuple):
        return [_bad_number(key, value, 1, finish - 1) for value in values if not _is_point(value, finish)]
    return [
        BoardError(
            "The board gives {value} for {key}: use a list of points, such as [4, 13].",
            key=key,
            value=quoted(values),
        )
    ]


def _bad_number(key: str, value: object, least: int, most: int) -> BoardError:
    values = {"key": key, "value": quoted(value), "least": least, "most": most}
    if isinstance(value, str):
        return BoardError(
            "The board gives {value} for {key}: use a whole number from {least} to {most}, without quotes.",
            **values,
        )
    return BoardError(
        "The board gives {value} for {key}: use a whole number from {least} to {most}.", **values
    )


def _too_many(key: str, count: int, most: int) -> BoardError:
    return BoardError(
        "The board has {count} entries for {key}: keep at most {most}.", key=key, count=count, most=most
    )


def _no_table(value: str, known: Sequence[str]) -> BoardError:
    return BoardError(
        "The board has {value} where the keys {known} belong.", value=value, known=", ".join(known)
    )


def _finish(data: Mapping[Any, Any]) -> int:
    """FINISH, or if that is at fault the furthest that it could be."""
    finish = data.get("finish")
    return finish if _is_number(finish, MIN_FINISH, MAX_FINISH) else MAX_FINISH


def _label(bay: Mapping[Any, Any], number: int) -> str:
    """What a message calls a bay: its colour, or its number if the colour is at fault."""
    colour = bay.get("colour")
    return as_written(colour.lower()) if is_colour(colour) else f"#{number}"


def _points(values: object, finish: int) -> list[int]:
    """Those of the values that are points before FINISH."""
    return [value for value in values if _is_point(value, finish)] if isinstance(values, list | tuple) else []


def is_colour(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and bool(_COLOUR.fullmatch(value))


def _is_point(value: object, finish: int) -> TypeGuard[int]:
    return _is_number(value, 1, finish - 1)


def _is_number(value: object, least: int, most: int) -> TypeGuard[int]:
    return type(value) is int and least <= value <= most

"""A board, and the limits that make it playable."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from speedmade_p2p.rules.errors import BoardError, quoted
from speedmade_p2p.rules.terms import HOUSE_RULES
from speedmade_p2p.rules.track import Track

MAX_NAME_LENGTH = 32
MAX_COLOUR_LENGTH = 16
MIN_FINISH = 20
"""On a much shorter track three cones can block each other, so that no move is legal."""
MAX_FINISH = 200
POINTS_PER_BOOSTER = 4
MAX_BAYS = 24
MAX_SETBACK = 12
"""How far an obstacle may lie beyond its bay's rejoin point. With longer setbacks games hardly end."""

# These are spelled out because str.isalnum and str.isprintable change with Python's Unicode version, and all
# nodes must agree on a board. The one gap among the letters is U+0130, whose lower case is two characters.
_COLOUR = re.compile(rf"[-0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u012f\u0131-\u017f]{{1,{MAX_COLOUR_LENGTH}}}")
# Controls, line breaks, surrogates and marks that hide or reorder text.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)


@dataclass(frozen=True)
class Bay:
    """Where rivals go from the `obstacles` of its colour. A cone's first pip out of it is `rejoin`."""

    colour: str
    rejoin: int
    obstacles: tuple[int, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.colour, str) or not _COLOUR.fullmatch(self.colour):
            raise BoardError(
                "A bay's colour must be 1 to {most} Latin letters, digits or hyphens in quotes, not {value}.",
                most=MAX_COLOUR_LENGTH,
                value=quoted(self.colour),
            )
        colour = self.colour.lower()
        _check_number(f"bay.rejoin ({colour})", self.rejoin, 1, MAX_FINISH - 1)
        obstacles = _points(
            f"bay.obstacles ({colour})", self.obstacles, max(1, self.rejoin - 1), self.rejoin + MAX_SETBACK
        )
        if not obstacles:
            raise BoardError("The {colour} bay has no obstacles: list at least one point.", colour=colour)
        object.__setattr__(self, "colour", colour)
        object.__setattr__(self, "obstacles", obstacles)

    @property
    def place(self) -> str:
        """The place of a cone that stands in this bay."""
        return f"bay:{self.colour}"


@dataclass(frozen=True)
class Board:
    """A track from point 1 to `finish`. One that breaks a limit cannot be made: it raises `BoardError`."""

    name: str
    finish: int
    boosters: tuple[int, ...] = ()
    bays: tuple[Bay, ...] = ()
    rules: tuple[str, ...] = ()
    """The names of the house rules that it is played by, sorted."""

    def __post_init__(self) -> None:
        name = self.name
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_LENGTH or _UNPRINTABLE.search(name):
            raise BoardError(
                "The board's name must be 1 to {most} printable characters in quotes, not {value}.",
                most=MAX_NAME_LENGTH,
                value=quoted(name),
            )
        _check_number("finish", self.finish, MIN_FINISH, MAX_FINISH)
        object.__setattr__(self, "boosters", _points("boosters", self.boosters, 1, self.finish - 1))
        object.__setattr__(self, "bays", tuple(self.bays))
        _check_count("boosters", len(self.boosters), self.finish // POINTS_PER_BOOSTER)
        _check_count("bay", len(self.bays), MAX_BAYS)
        self._check_layout()
        rules = [self.rules] if isinstance(self.rules, str) else list(self.rules)
        for rule in rules:
            if not isinstance(rule, str) or rule not in HOUSE_RULES:
                raise BoardError(
                    "There is no house rule {name}: choose from {known}.",
                    name=quoted(rule),
                    known=", ".join(HOUSE_RULES),
                )
        object.__setattr__(self, "rules", tuple(sorted(set(rules))))

    def with_rules(self, names: str | Iterable[str]) -> Self:
        """This board with these house rules in place of its own."""
        board = replace(self, rules=(names,) if isinstance(names, str) else tuple(names))
        return self if board == self else board

    @property
    def head_start_points(self) -> tuple[int, ...]:
        """The points on which a head start may begin: all before FINISH but the obstacles."""
        obstacles = {point for bay in self.bays for point in bay.obstacles}
        return tuple(point for point in range(1, self.finish) if point not in obstacles)

    def check_head_start(self, point: int) -> None:
        """Raise `BoardError` unless a seat's cones may begin on `point`. 0 is no head start."""
        if type(point) is not int or not 0 <= point < self.finish:
            raise BoardError(
                "A head start on {board} is a point from 1 to {most}, not {value}.",
                board=self.name,
                most=self.finish - 1,
                value=quoted(point),
            )
        if point and point not in self.head_start_points:
            raise BoardError(
                "Point {point} of {board} is an obstacle: choose another for the head start.",
                point=point,
                board=self.name,
            )

    def _check_layout(self) -> None:
        lists = {"boosters": self.boosters}
        for bay in self.bays:
            key = f"bay.obstacles ({bay.colour})"
            if key in lists:
                raise BoardError("Two bays have the colour {colour}: give each its own.", colour=bay.colour)
            _check_number(f"bay.rejoin ({bay.colour})", bay.rejoin, 1, self.finish - 1)
            lists[key] = _points(key, bay.obstacles, 1, self.finish - 1)
        listed: dict[int, str] = {}
        for key, points in lists.items():
            for point in points:
                if point in listed:
                    raise BoardError(
                        "Point {point} is listed twice, in {first} and in {second}: take one out.",
                        point=point,
                        first=listed[point],
                        second=key,
                    )
                listed[point] = key

    @classmethod
    def from_json(cls, data: object) -> Self:
        """The board that `to_json` describes. Any other data, whoever made it, raises `BoardError`."""
        fields = _fields(data, "", required=("name", "finish"), optional=("boosters", "bay"))
        bays = fields.get("bay", ())
        if not isinstance(bays, list | tuple):
            raise BoardError("Begin each bay with a line that says [[bay]], in double brackets.")
        _check_count("bay", len(bays), MAX_BAYS)
        return cls(
            fields["name"],
            fields["finish"],
            fields.get("boosters", ()),
            tuple(
                Bay(**_fields(bay, f" ([[bay]] {number})", required=("colour", "rejoin", "obstacles")))
                for number, bay in enumerate(bays, 1)
            ),
        )

    def to_json(self) -> dict[str, Any]:
        """The board as plain data, with the keys of a board file. House rules are not among them."""
        return {
            "name": self.name,
            "finish": self.finish,
            "boosters": list(self.boosters),
            "bay": [
                {"colour": bay.colour, "rejoin": bay.rejoin, "obstacles": list(bay.obstacles)}
                for bay in self.bays
            ],
        }

    @cached_property
    def _track(self) -> Track:
        """The moves worked out so far. They go when the board goes, so many boards leave nothing behind."""
        return Track(
            self.finish,
            frozenset(self.boosters),
            {bay.place: bay.rejoin for bay in self.bays},
            {point: bay.place for bay in self.bays for point in bay.obstacles},
            self.rules,
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Board, (self.name, self.finish, self.boosters, self.bays, self.rules)


def _fields(
    data: object, where: str, required: Sequence[str], optional: Sequence[str] = ()
) -> Mapping[str, Any]:
    known = (*required, *optional)
    if not isinstance(data, Mapping):
        raise BoardError(
            "The board has {value} where the keys {known} belong.",
            value=quoted(data) + where,
            known=", ".join(known),
        )
    for key in data:
        if key in known:
            continue
        shown = quoted(key) + where
        if isinstance(key, str) and (close := difflib.get_close_matches(key[:MAX_NAME_LENGTH], known, n=1)):
            raise BoardError(
                "The board has an unknown key {key}: did you mean {close}?", key=shown, close=close[0]
            )
        raise BoardError(
            "The board has an unknown key {key}: only {known} belong there.",
            key=shown,
            known=", ".join(known),
        )
    for key in required:
        if key not in data:
            raise BoardError("The board lacks the key {key}: add a line for it.", key=quoted(key) + where)
    return data


def _check_number(key: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise BoardError(
            "The board gives {value} for {key}: use a whole number from {least} to {most}, without quotes.",
            key=key,
            value=quoted(value),
            least=least,
            most=most,
        )


def _check_count(key: str, count: int, most: int) -> None:
    if count > most:
        raise BoardError(
            "The board has {count} entries for {key}: keep at most {most}.", key=key, count=count, most=most
        )


def _points(key: str, values: object, least: int, most: int) -> tuple[int, ...]:
    if not isinstance(values, list | tuple):
        raise BoardError(
            "The board gives {value} for {key}: use a list of points, such as [4, 13].",
            key=key,
            value=quoted(values),
        )
    for value in values:
        _check_number(key, value, least, most)
    return tuple(sorted(values))

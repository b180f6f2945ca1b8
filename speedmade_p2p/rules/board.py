"""A board, with the house rules that it is played by."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from speedmade_p2p.rules.errors import BoardError, quoted, refuse
from speedmade_p2p.rules.limits import bay_faults, board_faults
from speedmade_p2p.rules.terms import HOUSE_RULES
from speedmade_p2p.rules.track import Track


@dataclass(frozen=True)
class Bay:
    """Where rivals go from the `obstacles` of its colour. A cone's first pip out of it is `rejoin`."""

    colour: str
    rejoin: int
    obstacles: tuple[int, ...]

    def __post_init__(self) -> None:
        obstacles = _listed(self.obstacles, int)
        refuse(bay_faults(vars(self) | {"obstacles": obstacles}))
        vars(self).update(colour=self.colour.lower(), obstacles=tuple(sorted(obstacles)))

    @property
    def place(self) -> str:
        """The place of a cone that stands in this bay."""
        return f"bay:{self.colour}"


@dataclass(frozen=True)
class Board:
    """A track from point 1 to `finish`. Making one that breaks a limit raises `BoardError`."""

    name: str
    finish: int
    boosters: tuple[int, ...] = ()
    bays: tuple[Bay, ...] = ()
    rules: tuple[str, ...] = ()
    """The names of the house rules that it is played by, sorted."""

    def __post_init__(self) -> None:
        boosters, bays = _listed(self.boosters, int), tuple(_listed(self.bays, Bay))
        data = {"name": self.name, "finish": self.finish, "boosters": boosters, "bay": list(map(vars, bays))}
        refuse(board_faults(data))
        rules = tuple(_listed(self.rules, str))
        for rule in rules:
            if not isinstance(rule, str) or rule not in HOUSE_RULES:
                raise BoardError(
                    "There is no house rule {name}: choose from {known}.",
                    name=quoted(rule),
                    known=", ".join(HOUSE_RULES),
                )
        vars(self).update(boosters=tuple(sorted(boosters)), bays=bays, rules=tuple(sorted(set(rules))))

    def with_rules(self, names: str | Iterable[str]) -> Self:
        """This board with these house rules in place of its own."""
        board = replace(self, rules=_listed(names, str))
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

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """The board that `to_json` describes. Any other data, whoever made it, raises `BoardError`."""
        refuse(board_faults(data))
        bays = tuple(Bay(**bay) for bay in data.get("bay", ()))
        return cls(data["name"], data["finish"], data.get("boosters", ()), bays)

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
        """The cache of this board's moves. It is freed with the board."""
        return Track(
            self.finish,
            frozenset(self.boosters),
            {bay.place: bay.rejoin for bay in self.bays},
            {point: bay.place for bay in self.bays for point in bay.obstacles},
            self.rules,
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Board, (self.name, self.finish, self.boosters, self.bays, self.rules)


def _listed(value: Any, item: type) -> Any:
    """A single item stands for a list of one."""
    return (value,) if isinstance(value, item) else value

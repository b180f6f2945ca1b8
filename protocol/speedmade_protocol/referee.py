"""All that the protocol knows of the rules. Seats are numbered as in the Table."""

from collections.abc import Collection
from typing import Protocol

from speedmade_protocol.codec import Value
from speedmade_protocol.table import Table


class Standing(Protocol):
    """An immutable state of the race."""

    @property
    def roller(self) -> int | None:
        """Who rolls next. None once the game is over."""

    @property
    def racing(self) -> tuple[int, ...]:
        """Who still races, in rising order. Empty once the game is over."""

    @property
    def places(self) -> tuple[int, ...]:
        """The seats that have a place, the winner first."""

    def after(self, die: int, move: Value) -> "Standing | None":
        """The state after the roller's move, or None if the move is not legal."""

    def without(self, seats: Collection[int]) -> "Standing":
        """The state after these racing seats have left."""


class Referee(Protocol):
    def __call__(self, table: Table, order: tuple[int, ...]) -> Standing:
        """The state before the first roll. Raises a Fault for rules, a board or colours that it refuses."""

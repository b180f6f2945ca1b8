"""What a view asks of its node. An action that no longer fits the moment is ignored."""

from dataclasses import dataclass

from speedmade_p2p.rules import Move


@dataclass(frozen=True, slots=True)
class Action:
    """The base of all actions."""


@dataclass(frozen=True, slots=True)
class AddBot(Action):
    level: str | None = None


@dataclass(frozen=True, slots=True)
class TurnAway(Action):
    """Take a `Member` out of the lobby. Turning a guest away changes the code."""

    member: int


@dataclass(frozen=True, slots=True)
class Begin(Action):
    """Start with those who are in the lobby."""


@dataclass(frozen=True, slots=True)
class Roll(Action):
    entry: int


@dataclass(frozen=True, slots=True)
class Play(Action):
    entry: int
    move: Move


@dataclass(frozen=True, slots=True)
class SetAutopilot(Action):
    on: bool


@dataclass(frozen=True, slots=True)
class VoteOut(Action):
    """Wish to go on without these absent seats. No seats takes the wish back, and so does their return."""

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Resign(Action):
    """Give up one person's seat for good, or without `seat` that of every person here."""

    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Leave(Action):
    """Close the session, after passing on a Resign. An unfinished game can be resumed."""


@dataclass(frozen=True, slots=True)
class Rematch(Action):
    """Play again at the same table."""

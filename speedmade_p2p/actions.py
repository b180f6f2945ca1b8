"""What a view asks of its node. An action that does not fit the moment is answered by `ActionRefused`."""

from dataclasses import dataclass, field

from speedmade_p2p.rules import BoardLike, Move


@dataclass(frozen=True, slots=True)
class Action:
    """The base of all actions."""

    who: str | None = field(default=None, kw_only=True)
    """The person of this node who acts, as `Member.who` and `Player.who` name her. None is everyone here."""


# Before the game.


@dataclass(frozen=True, slots=True)
class AddPerson(Action):
    """Seat one more person of this node, whose `who` is then `name`. After the start, book the next game."""

    name: str
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class ChangePerson(Action):
    """Give `who` another name or colour for the next game. Her `who` is then `name`."""

    name: str
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class AddBot(Action):
    level: str | None = None


@dataclass(frozen=True, slots=True)
class TurnAway(Action):
    """Take a `Member` out of the host's lobby. Turning a guest away changes the code."""

    member: int


@dataclass(frozen=True, slots=True)
class SetBoard(Action):
    """Play on this board, by the same house rules and the head starts that fit it. Only the host chooses."""

    board: BoardLike


@dataclass(frozen=True, slots=True)
class SetRules(Action):
    """Play by exactly these house rules. Only the host chooses."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SetHeadStart(Action):
    """Let a `Member`'s cones begin on this point, or with 0 at home. Only the host chooses."""

    member: int
    point: int


@dataclass(frozen=True, slots=True)
class UseChoices(Action):
    """Take the house rules and head starts of `ChoicesOffered`."""


@dataclass(frozen=True, slots=True)
class Begin(Action):
    """Start with those who are in the lobby."""


@dataclass(frozen=True, slots=True)
class ConfirmTable(Action):
    """Answer `TableChanged`. Not to accept is to `Leave`."""

    accept: bool


@dataclass(frozen=True, slots=True)
class UseCode(Action):
    """Look for the table with this code instead, as `CodeSuggested` proposes."""

    code: str


@dataclass(frozen=True, slots=True)
class WatchUntilRematch(Action):
    """Take up `WatchOffered`."""


# During the game.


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
class SetAway(Action):
    """Let the other nodes show that a person's device is not connected. It holds for this game."""

    on: bool


@dataclass(frozen=True, slots=True)
class VoteOut(Action):
    """Wish to go on without these awaited seats. No seats takes the wish back, and so does their return.

    A node's bots and autopilots wish what all of its other people wish.
    """

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Resign(Action):
    """Give up a person's seat for good: `seat`, or that of `who`, or with neither every person's here."""

    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Forget(Action):
    """Take up `ForgetOffered`: close the session, and take its game out of `games` and `resume`."""


@dataclass(frozen=True, slots=True)
class Leave(Action):
    """Close the session, after passing on a Resign. An unfinished game can be resumed.

    With `who`, only that person goes and the session stays open. She gives up her place in this lobby or
    the next, and the autopilot finishes her game.
    """


@dataclass(frozen=True, slots=True)
class Rematch(Action):
    """Go back to the table's lobby, with everyone here who has not left."""

"""What a node tells its view. The plain, JSON and full-screen views all consume these.

From `Started` on, a seat is its number in turn order, which is also its index in a `Position`.
Every name in an event has been checked to be printable, but may look like markup.

`who` names a person of this node: by the name given on this node, which no other person here has. It stays
the same from lobby to rematch and across `resume`, even where the table shows her as "Sam 2".
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from speedmade_p2p.actions import Action
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Board, Move, Position
from speedmade_p2p.rules.terms import SeatNumber


@dataclass(frozen=True, slots=True)
class Event:
    """The base of all events. A view ignores the kinds that it does not know."""


# Before the game.


@dataclass(frozen=True, slots=True)
class TableOpened(Event):
    """Guests can connect. Told again when the code changes. No `addresses`: only this computer can join."""

    code: str
    port: int
    addresses: tuple[str, ...]
    join_line: str
    """What a guest types."""
    address_line: str
    """What a guest types where tables cannot be discovered."""


@dataclass(frozen=True, slots=True)
class Member:
    """Someone in the lobby."""

    id: int
    name: str
    colour: str
    bot: bool
    local: bool
    fingerprint: str
    who: str | None = None
    """None unless this is a person of this node."""
    level: str | None = None
    """None unless this is a built-in bot of this node."""
    head_start: int = 0
    """The point on which this member's cones begin, or 0 for home."""
    letter: str = ""
    """The capital on this member's cones."""
    computer: int = 0
    """The same number for those who sit at one computer, as the host tells it."""


@dataclass(frozen=True, slots=True)
class LobbyChanged(Event):
    """Who sits at the table now, and its `board.rules`. `seats` is None when the host says when to start."""

    members: tuple[Member, ...]
    seats: int | None
    hosting: bool
    board: Board
    clock_seconds: int | None = None
    """The time that the host gives a seat for each roll, or None for the usual clock."""


@dataclass(frozen=True, slots=True)
class Notice(Event):
    """News that needs no answer, as an English template that a view translates and then fills."""

    template: str
    values: dict[str, object]
    warning: bool = False

    @classmethod
    def of(cls, error: SpeedmadeError) -> "Notice":
        """The warning for an error that the node outlives."""
        return cls(error.template, error.values, warning=True)

    def __str__(self) -> str:
        return self.template.format(**self.values)


@dataclass(frozen=True, slots=True)
class ActionRefused(Event):
    """`action`, the very object that was handed in, has changed nothing."""

    action: Action
    reason: Notice


@dataclass(frozen=True, slots=True)
class Booked(Event):
    """The people of this node who have no seat yet, and wait for the next lobby. Told on every change."""

    who: tuple[str, ...]


# The next four are asked only with `Options.attended`.


@dataclass(frozen=True, slots=True)
class TableChanged(Event):
    """The host wants to start a table that these people have not seen. Each answers with `ConfirmTable`.

    Told again as they answer. No `who` closes the question.
    """

    who: tuple[str, ...]
    changes: tuple[Notice, ...]


@dataclass(frozen=True, slots=True)
class ChoicesOffered(Event):
    """The house rules and head starts, by name, of this computer's last table. `UseChoices` takes them."""

    rules: tuple[str, ...]
    head_starts: dict[str, int]


@dataclass(frozen=True, slots=True)
class CodeSuggested(Event):
    """The code seems misspelt, and `UseCode` takes this one. The search goes on meanwhile."""

    code: str


@dataclass(frozen=True, slots=True)
class WatchOffered(Event):
    """The table's game has begun. Answer with `WatchUntilRematch`, to look on and then sit, or `Leave`."""


# The game, as its log tells it. A replay consists of these alone.


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    colour: str
    key: str
    fingerprint: str
    who: str | None = None
    """None unless this is a person of this node."""
    level: str | None = None
    """None unless this is a built-in bot of this node."""
    letter: str = ""
    """The capital on this player's cones, given in the order in which the players sat down."""


@dataclass(frozen=True, slots=True)
class Started(Event):
    """The turn order is drawn. Told again, with all that follows, if the table's log replaces ours."""

    game: str
    players: tuple[Player, ...]
    position: Position
    local: tuple[SeatNumber, ...] = ()
    """The seats of this node."""
    people: tuple[SeatNumber, ...] = ()
    """Those of them that belong to people, with or without autopilot."""
    drawn: bool = True
    """False if the log ends before the draw. The players then stand as the Table lists them."""


@dataclass(frozen=True, slots=True)
class Reveal:
    """One seat's part in a die, in hex."""

    seat: SeatNumber
    commitment: str
    secret: str


@dataclass(frozen=True, slots=True)
class Moved(Event):
    """A verified Turn. `before.describe(die, move)` says what it did."""

    entry: int
    seat: SeatNumber
    die: int
    move: Move
    before: Position
    after: Position
    reveals: tuple[Reveal, ...]
    missed: bool = False
    """It was played while this node was away, so a view need not animate it."""


@dataclass(frozen=True, slots=True)
class Removed(Event):
    """`seats` left the game, with the agreement of those in `by`. Those not in `resigned` were voted out."""

    entry: int
    seats: tuple[SeatNumber, ...]
    resigned: tuple[SeatNumber, ...]
    by: tuple[SeatNumber, ...]
    after: Position


@dataclass(frozen=True, slots=True)
class Ended(Event):
    """The last event of a game on this node: it is over, or this node left it `unfinished`."""

    verdict: Literal["finished", "unfinished"]
    game: str
    places: tuple[SeatNumber, ...]
    head: str
    log: Path
    resumable: bool = False
    """A seat of this node is still in the race."""
    stand_in_moves: tuple[tuple[str, int], ...] = ()
    """The name of each seat of this node whose engine had faults, and how many moves a built-in bot made."""


# The game, as it happens.


@dataclass(frozen=True, slots=True)
class TurnBegan(Event):
    """It is `seat`'s roll, which will make entry number `entry`."""

    entry: int
    seat: SeatNumber


@dataclass(frozen=True, slots=True)
class RollWanted(Event):
    """A person here is to roll: answer with `Roll`. Any later question or turn replaces this one."""

    entry: int
    seat: SeatNumber
    who: str = ""


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    """Every secret is revealed, and the roller is choosing. A quick bot's `Moved` may come without it."""

    entry: int
    seat: SeatNumber
    die: int


@dataclass(frozen=True, slots=True)
class MoveWanted(Event):
    """A person here is to pick from `position.moves(die)`: answer with `Play`."""

    entry: int
    seat: SeatNumber
    die: int
    position: Position
    who: str = ""


@dataclass(frozen=True, slots=True)
class Absence:
    """A racing seat that cannot be reached. It comes by name too, since the order may not be drawn yet."""

    seat: SeatNumber
    name: str
    seconds: float
    idle: bool = False
    """It can be reached, but is out of time, or a majority wishes it out. It may be a person of this node."""


@dataclass(frozen=True, slots=True)
class Waiting(Event):
    """Who is awaited. Told on every change and every few seconds; no `absent` means all are back."""

    absent: tuple[Absence, ...]
    can_vote: bool
    """Those who are here are enough to go on without the absent."""
    wishing: tuple[str, ...]
    """The names of those who already want to."""
    undecided: tuple[str, ...] = ()
    """Once someone wants to, the names of those whose vote is missing."""


@dataclass(frozen=True, slots=True)
class TimeLeft(Event):
    """After these `seconds`, the others can put `who` out. Told through her last minute; None ends that."""

    who: str
    seconds: int | None


@dataclass(frozen=True, slots=True)
class Away(Event):
    """The seats of other nodes whose player's device is not connected, as `SetAway` told them."""

    seats: tuple[SeatNumber, ...]


@dataclass(frozen=True, slots=True)
class VoteWanted(Event):
    """Ask `who` whether to go on without these. `VoteOut` says yes; no answer means waiting."""

    absent: tuple[Absence, ...]
    who: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ForgetOffered(Event):
    """Nobody seems to come back to this game. `Forget` gives it up. Asked only with `Options.attended`."""

    game: str


@dataclass(frozen=True, slots=True)
class CheatProved(Event):
    """Signed statements convict a seat. `cheat` is "C1" to "C7"."""

    seat: SeatNumber
    name: str
    cheat: str
    proof: Path


@dataclass(frozen=True, slots=True)
class AutopilotChanged(Event):
    """The autopilot now plays for `who`, or no longer does. Each game begins with it off unless told."""

    on: bool
    who: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MayLeave(Event):
    """Every person here has parked or is out, and the others know. Leaving now loses nothing."""


# After the game.


@dataclass(frozen=True, slots=True)
class RematchOffered(Event):
    """Answer with `Rematch` or `Leave`. `who` are the people here, and one of them answers for all."""

    who: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Closed(Event):
    """The last event of a session. Every socket and file is closed."""

    error: SpeedmadeError | None = None

"""What a node tells its view. The plain, JSON and full-screen views all consume these.

From `Started` on, a seat is its number in turn order, which is also its index in a `Position`.
Every name in an event has been checked to be printable, but may look like markup.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Board, Move, Position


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


@dataclass(frozen=True, slots=True)
class LobbyChanged(Event):
    """Who sits at the table now. `seats` is None when the host says when to start."""

    members: tuple[Member, ...]
    seats: int | None
    hosting: bool
    board: Board


@dataclass(frozen=True, slots=True)
class Notice(Event):
    """News that needs no answer, as an English template that a view translates and then fills."""

    template: str
    values: dict[str, object]
    warning: bool = False

    def __str__(self) -> str:
        return self.template.format(**self.values)


# The game, as its log tells it. A replay consists of these alone.


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    colour: str
    key: str
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Started(Event):
    """The turn order is drawn. Told again, with all that follows, if the table's log replaces ours."""

    game: str
    players: tuple[Player, ...]
    position: Position
    local: tuple[int, ...] = ()
    """The seats of this node."""
    people: tuple[int, ...] = ()
    """Those of them that belong to people, with or without autopilot."""


@dataclass(frozen=True, slots=True)
class Reveal:
    """One seat's part in a die, in hex."""

    seat: int
    commitment: str
    secret: str


@dataclass(frozen=True, slots=True)
class Moved(Event):
    """A verified Turn. `before.describe(die, move)` says what it did."""

    entry: int
    seat: int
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
    seats: tuple[int, ...]
    resigned: tuple[int, ...]
    by: tuple[int, ...]
    after: Position


@dataclass(frozen=True, slots=True)
class Ended(Event):
    """The last event of a game on this node: it is over, or this node left it `unfinished`."""

    verdict: Literal["finished", "unfinished"]
    game: str
    places: tuple[int, ...]
    head: str
    log: Path
    resumable: bool = False
    """A seat of this node is still in the race."""


# The game, as it happens.


@dataclass(frozen=True, slots=True)
class TurnBegan(Event):
    """It is `seat`'s roll, which will make entry number `entry`."""

    entry: int
    seat: int


@dataclass(frozen=True, slots=True)
class RollWanted(Event):
    """A person here is to roll: answer with `Roll`. Any later question or turn replaces this one."""

    entry: int
    seat: int


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    """Every secret is revealed, and the roller is choosing. A quick bot's `Moved` may come without it."""

    entry: int
    seat: int
    die: int


@dataclass(frozen=True, slots=True)
class MoveWanted(Event):
    """A person here is to pick from `position.moves(die)`: answer with `Play`."""

    entry: int
    seat: int
    die: int
    position: Position


@dataclass(frozen=True, slots=True)
class Absence:
    """A racing seat that cannot be reached. It comes by name too, since the order may not be drawn yet."""

    seat: int
    name: str
    seconds: float
    idle: bool = False
    """It can be reached, but has held up the game for minutes. Only people are told, and decide."""


@dataclass(frozen=True, slots=True)
class Waiting(Event):
    """Who is awaited. Told on every change and every few seconds; no `absent` means all are back."""

    absent: tuple[Absence, ...]
    can_vote: bool
    """Those who are here are enough to go on without the absent."""
    wishing: tuple[str, ...]
    """The names of those who already want to."""


@dataclass(frozen=True, slots=True)
class VoteWanted(Event):
    """Ask the people here whether to go on without these. `VoteOut` says yes; no answer means waiting."""

    absent: tuple[Absence, ...]


@dataclass(frozen=True, slots=True)
class CheatProved(Event):
    """Signed statements convict a seat. `cheat` is "C1" to "C7"."""

    seat: int
    name: str
    cheat: str
    proof: Path


@dataclass(frozen=True, slots=True)
class AutopilotChanged(Event):
    on: bool


@dataclass(frozen=True, slots=True)
class MayLeave(Event):
    """Every person here has parked or is out, and the others know. Leaving now loses nothing."""


# After the game.


@dataclass(frozen=True, slots=True)
class RematchOffered(Event):
    """Answer with `Rematch` or `Leave`."""


@dataclass(frozen=True, slots=True)
class Closed(Event):
    """The last event of a session. Every socket and file is closed."""

    error: SpeedmadeError | None = None

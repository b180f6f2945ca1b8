"""One game as far as it is known: who plays, every step so far, and how it ended."""

from typing import NamedTuple

from speedmade_p2p import events
from speedmade_p2p.audit import Report
from speedmade_p2p.bots.simple import progress
from speedmade_p2p.rules import CONES, Position
from speedmade_p2p.standings import Scoreboard


class Game(NamedTuple):
    started: events.Started
    steps: tuple[events.Moved | events.Removed, ...] = ()
    ended: events.Ended | None = None
    cheats: tuple[events.CheatProved, ...] = ()
    """Filled in when the game ends. Until then they are the table's."""
    with_phones: bool = False
    """Whether the page for phones was served when the game ended."""
    report: Report | None = None
    """The audit of the stored log, once the game has ended."""
    evening: Scoreboard | None = None
    """The standings over this game and those played shortly before it."""

    @property
    def players(self) -> tuple[events.Player, ...]:
        """In turn order."""
        return self.started.players

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.started.position

    @property
    def last_move(self) -> events.Moved | None:
        return next((step for step in reversed(self.steps) if isinstance(step, events.Moved)), None)

    @property
    def rolls_again(self) -> bool:
        """Whether the seat that is to roll also made the last move."""
        return self.last_move is not None and self.last_move.seat == self.position.seat

    @property
    def rolls(self) -> int:
        return sum(isinstance(step, events.Moved) for step in self.steps)

    @property
    def racing_people(self) -> dict[str, int]:
        """The seat of each person of this node who is still in the race."""
        return {who: seat for seat in self.position.racing if (who := self.players[seat].who)}

    @property
    def racing_bots(self) -> list[int]:
        """The seats of this node's bots that are still in the race."""
        return [s for s in self.started.local if s in self.position.racing and not self.players[s].who]

    @property
    def bots_hold_up_others(self) -> bool:
        """Whether players on other computers would have to wait for this node's bots."""
        return bool(self.racing_bots and set(self.position.racing).difference(self.started.local))

    @property
    def worth_resuming(self) -> bool:
        """False for a game that is over, or that the people here gave up and nobody else needs."""
        needed = self.racing_people or self.bots_hold_up_others or not self.started.people
        return bool(self.ended and self.ended.resumable and needed)

    @property
    def ranking(self) -> list[int]:
        """Every seat: those with a place, then the racers by how far they are, then those who are out."""
        position = self.position
        others = (seat for seat in range(len(self.players)) if seat not in position.places)
        return [*position.places, *sorted(others, key=lambda s: (not position.cones[s], -self.done(s)))]

    def done(self, seat: int) -> float:
        """How much of the whole way a seat's cones have behind them, from 0 to 1."""
        board = self.position.board
        return sum(progress(board, place) for place in self.position.cones[seat]) / (CONES * board.finish)

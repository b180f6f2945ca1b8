"""How a board plays: how long a game is, and whether going first helps."""

from dataclasses import dataclass
from random import Random

from speedmade_p2p.bots import make_bot
from speedmade_p2p.league.games import play_out
from speedmade_p2p.league.standings import Score, score
from speedmade_p2p.rules import Board, Position

_BUDGET_ROLLS = 300_000
"""Counting rolls, not games or seconds, keeps a survey quick on any board and the same on any computer."""


@dataclass(frozen=True, slots=True)
class Survey:
    """`rolls` is the median length of a game. Four games in five take from `short_rolls` to `long_rolls`."""

    seats: int
    level: str
    games: int
    rolls: int
    short_rolls: int
    long_rolls: int
    first_seat: Score

    @property
    def advantage(self) -> float:
        """How far the first seat's rate of wins lies above an equal share."""
        return self.first_seat.rate - 1 / self.seats


def survey_board(board: Board, seats: int = 4, level: str = "random", games: int | None = None) -> Survey:
    """Let equal bots play on a board: `games` games, or as many as take a second or two."""
    start, dice = Position.start(board, seats), Random("dice")
    bots = [make_bot(level, seed=seat) for seat in range(seats)]
    lengths: list[int] = []
    wins = rolls = 0
    while len(lengths) < games if games else rolls < _BUDGET_ROLLS:
        turns = play_out(start, bots, dice)
        lengths.append(len(turns))
        rolls += len(turns)
        wins += turns[-1][2].places[0] == 0
    lengths.sort()
    short, median, long = (lengths[len(lengths) * tenths // 10] for tenths in (1, 5, 9))
    return Survey(seats, level, len(lengths), median, short, long, score(level, wins, len(lengths)))

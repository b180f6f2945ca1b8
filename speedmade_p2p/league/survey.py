"""How a board plays: how long a game is, and whether going first helps."""

from dataclasses import dataclass
from random import Random

from speedmade_p2p.bots import make_bot
from speedmade_p2p.league.games import play_out
from speedmade_p2p.league.standings import win_interval
from speedmade_p2p.rules import BoardLike, Position

# Counting rolls, and not seconds, makes a survey the same on any computer. On a long track a roll costs
# more, since a hand seldom comes up twice, so the budget is in rolls times points: 600,000 rolls of `garden`.
_BUDGET = 600_000 * 48


@dataclass(frozen=True, slots=True)
class Survey:
    """`rolls` is the median length of a game. Four games in five take from `short_rolls` to `long_rolls`."""

    seats: int
    games: int
    rolls: int
    short_rolls: int
    long_rolls: int
    first_seat_rate: float
    """The share of the games that the first seat won. `low` and `high` bound its 95% interval."""
    first_seat_low: float
    first_seat_high: float


def survey_board(board: BoardLike, seats: int = 4, games: int | None = None) -> Survey:
    """Let `random` bots play on a board: `games` games, or as many as take about two seconds."""
    start, dice = Position.start(board, seats), Random("dice")
    bots = [make_bot("random", seed=seat) for seat in range(seats)]
    lengths: list[int] = []
    wins = rolls = 0
    while len(lengths) < games if games else rolls * start.board.finish < _BUDGET:
        turns = play_out(start, bots, dice)
        lengths.append(len(turns))
        rolls += len(turns)
        wins += turns[-1][2].places[0] == 0
    lengths.sort()
    played = len(lengths)
    short, median, long = (lengths[played * tenths // 10] for tenths in (1, 5, 9))
    return Survey(seats, played, median, short, long, wins / played, *win_interval(wins, played))

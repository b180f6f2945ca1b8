"""A league's terms, and its schedule: who sits where in the game with a number, and with which dice."""

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import Any, Self

from speedmade_p2p.bots import make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.entrants import Competitor, Entrants, competitors, table_size
from speedmade_p2p.league.sprt import Bounds, checked_bounds
from speedmade_p2p.rules import Board, BoardLike, Position, load_board

DEFAULT_GAMES = 1000
MAX_GAMES = 10**9
"""At each table. That is weeks for the quickest bots."""


@dataclass(frozen=True)
class Terms:
    """All that decides a league's games. They are numbered from 0 here, and from 1 for people."""

    entrants: tuple[Competitor, ...]
    head_starts: tuple[int, ...]
    board: Board
    seats: int
    games_per_table: int | None
    """None: until the test is settled."""
    paired: bool
    sprt: Bounds | None
    forfeit: bool
    think_seconds: float
    start_seconds: float
    fallback_level: str
    only: int | None
    seed: int = 0
    recorded: bool = False
    trace: Path | None = None

    @classmethod
    def checked(
        cls,
        bots: Entrants,
        games: int | None,
        *,
        board: BoardLike,
        rules: str | Iterable[str],
        head_starts: Mapping[str, int],
        seats: int | None,
        paired: bool,
        sprt: Bounds | str | None,
        fallback_level: str,
        only: int | None,
        **as_given: Any,
    ) -> Self:
        """The terms for `play_league`'s arguments, or a `SpeedmadeError`."""
        entrants, board = competitors(bots), load_board(board)
        board = board.with_rules(rules or board.rules)
        seats = table_size(entrants, seats)
        make_bot(fallback_level)
        if sprt is None:
            games = DEFAULT_GAMES if games is None else games
        elif len(entrants) != 2:
            raise SpeedmadeError("--sprt compares two entrants, not {count}.", count=len(entrants))
        if games is not None and games < 1:
            raise SpeedmadeError("A league needs at least one game and one job.")
        if games is not None and games > MAX_GAMES:
            raise SpeedmadeError("A table plays at most {most} games.", most=MAX_GAMES)
        if only is not None and only < 1:
            raise SpeedmadeError("Games are numbered from 1, so there is no game {number}.", number=only)
        if games and paired:  # Only whole sets are played, and a test must keep below its limit.
            games = seats * max(1, games // seats if sprt else math.ceil(games / seats))
        return cls(
            entrants,
            _head_starts(entrants, head_starts, board),
            board,
            seats,
            games,
            paired,
            sprt=None if sprt is None else checked_bounds(sprt),
            fallback_level=fallback_level,
            only=None if only is None else only - 1,
            **as_given,
        )

    @cached_property
    def tables(self) -> int:
        return math.comb(len(self.entrants), self.seats)

    @property
    def planned(self) -> int | None:
        """How many games there are at most."""
        return 1 if self.only is not None else self.games_per_table and self.games_per_table * self.tables

    @property
    def measures_luck(self) -> bool:
        return len(self.entrants) == 2 and (self.paired or self.sprt is not None) and self.only is None

    def numbers(self) -> Iterator[int]:
        first = self.only or 0
        return itertools.count(first) if self.planned is None else iter(range(first, first + self.planned))

    def seating(self, number: int) -> tuple[int, ...]:
        """The entrant in each seat. The tables take turns, so a league that is cut short is still even."""
        in_set = self.seats if self.paired else 1
        rounds, table = divmod(number // in_set, self.tables)
        group = _group(len(self.entrants), self.seats, table)
        order = seating(self.seats, rounds * in_set + number % in_set)
        return tuple(group[order[(seat + table) % self.seats]] for seat in range(self.seats))

    def start(self, order: tuple[int, ...]) -> Position:
        if any(self.head_starts):
            return Position.start(self.board, self.seats, [self.head_starts[entrant] for entrant in order])
        return self._even_start

    @cached_property
    def _even_start(self) -> Position:
        return Position.start(self.board, self.seats)

    def dice(self, number: int) -> list[Random]:
        """Each seat's dice: one stream for all, or in a paired league one for each seat of each set."""
        if self.paired:
            return [Random(f"{self.seed} {number // self.seats} dice {seat}") for seat in range(self.seats)]
        return [Random(f"{self.seed} {number}")] * self.seats

    def bot_seed(self, number: int, seat: int, entrant: int) -> str:
        """What a built-in bot's own choices follow from. In a set, they stay with the seat as the dice do."""
        if self.paired:
            return f"{self.seed} {number // self.seats} seat {seat}"
        return f"{self.seed} {number} {entrant}"

    @cached_property
    def labels(self) -> list[str]:
        """What recorded games call each entrant."""
        return [each.name if each.named else each.bot_text for each in self.entrants]

    @cached_property
    def league_id(self) -> str:
        """The same for two leagues whose arguments differ at most in the seed."""
        limits = self.games_per_table, self.sprt, float(self.think_seconds), self.fallback_level, self.only
        return _digest(f"{self._identity}, {limits}")[:16]

    def game_id(self, number: int) -> str:
        return _digest(f"({self._identity}, {self.seed}, {number})")

    @cached_property
    def _identity(self) -> str:
        """What sets a game apart, besides seed and number. A league that 1.0 could play keeps its ids."""
        text = f"{self.labels}, {self.board!r}".replace(", rules=())", ")")
        bots = [each.bot_text for each in self.entrants]
        if self.paired or self.forfeit or self.tables > 1 or any(self.head_starts) or bots != self.labels:
            text += f", {bots, self.seats, self.paired, self.forfeit, self.head_starts}"
        return text


def seating(seats: int, number: int) -> tuple[int, ...]:
    """Who takes which seat. Seats rotate with every game, and after each full round the neighbours change."""
    rounds, shift = divmod(number, seats)
    circles = _circles(seats)
    circle = circles[rounds % len(circles)]
    return circle[shift:] + circle[:shift]


@cache
def _circles(seats: int) -> list[tuple[int, ...]]:
    return [(0, *others) for others in itertools.permutations(range(1, seats))]


def _group(entrants: int, seats: int, index: int) -> list[int]:
    """Item `index` of `itertools.combinations(range(entrants), seats)`, which may be too many to list."""
    group: list[int] = []
    entrant = 0
    while len(group) < seats:
        with_it = math.comb(entrants - entrant - 1, seats - len(group) - 1)
        if index < with_it:
            group.append(entrant)
        else:
            index -= with_it
        entrant += 1
    return group


def _head_starts(entrants: tuple[Competitor, ...], given: Mapping[str, int], board: Board) -> tuple[int, ...]:
    points = {each.name.casefold(): 0 for each in entrants}
    for name, point in given.items():
        if name.casefold() not in points:
            raise SpeedmadeError(
                "No entrant is called {name}: a head start is for one of {names}.",
                name=repr(name),
                names=", ".join(each.name for each in entrants),
            )
        board.check_head_start(point)
        points[name.casefold()] = point
    return tuple(points.values())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

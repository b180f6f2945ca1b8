"""Try an engine on a few positions, of the kinds that most often trip one up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from speedmade_p2p.engine.engine import (
    DEFAULT_START_SECONDS,
    DEFAULT_THINK_SECONDS,
    Command,
    Engine,
    SlowStart,
    Trace,
)
from speedmade_p2p.engine.requests import request_line
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import (
    DICE,
    MAX_SEATS,
    MIN_SEATS,
    PARKED,
    Board,
    BoardLike,
    Move,
    Position,
    load_board,
)
from speedmade_p2p.text import N_


@dataclass(frozen=True, slots=True)
class Trial:
    """One request, and either the engine's `move` or its `fault`. `title` says what the position shows."""

    title: str
    request: str
    move: Move | None
    fault: SpeedmadeError | None
    seconds: float


def try_engine(
    command: Command,
    *,
    board: BoardLike = "garden",
    rules: str | Iterable[str] = (),
    seats: int | None = None,
    think_seconds: float = DEFAULT_THINK_SECONDS,
    start_seconds: float = DEFAULT_START_SECONDS,
    trace: Trace | None = None,
    on_position: Callable[[str], None] = lambda title: None,
) -> Iterator[Trial]:
    """Yield each trial as it ends. `on_position` gets its title before the engine is asked.

    Without `seats` the last position has six, and the others two. A slow start ends the trials.
    """
    board = load_board(board)
    with Engine(command, think_seconds, start_seconds=start_seconds, trace=trace) as engine:
        for title, position, die in _positions(board.with_rules(rules or board.rules), seats):
            on_position(title)
            move = fault = None
            try:
                move = engine.ask(position, die)
            except SpeedmadeError as error:
                fault = error
            yield Trial(title, request_line(position, die), move, fault, engine.seconds)
            if isinstance(fault, SlowStart):
                return


def _positions(board: Board, seats: int | None) -> Iterator[tuple[str, Position, int]]:
    """The first roll of each kind in a few random games. A board without bays lacks one kind."""
    start = Position.start(board, seats or MIN_SEATS)
    rolls = [roll for seed in range(5) for roll in _random_game(start, seed)]
    bays = {bay.place for bay in board.bays}
    kinds: dict[str, Callable[[Position, tuple[Move, ...]], bool]] = {
        N_("The first roll"): lambda position, moves: True,
        N_("Three cones to choose from"): lambda position, moves: len(moves) == 3,
        N_("A cone in a bay"): lambda position, moves: any(move[0] in bays for move in moves),
        N_("Spare pips for another cone"): lambda position, moves: any(move[1:] for move in moves),
        N_("The last cone"): lambda position, moves: position.cones[position.seat or 0].count(PARKED) == 2,
    }
    for title, shows in kinds.items():
        found = ((title, position, die) for position, die in rolls if shows(position, position.moves(die)))
        yield from islice(found, 1)
    if seats != MIN_SEATS:
        thinned = Position.start(board, seats or MAX_SEATS).remove([0])
        *_, (position, die) = islice(_random_game(thinned, 0), 30)
        yield N_("One of the seats has been removed"), position, die


def _random_game(position: Position, seed: int) -> Iterator[tuple[Position, int]]:
    rng = Random(seed)
    while not position.over:
        yield position, (die := rng.choice(DICE))
        position = position.play(die, rng.choice(position.moves(die)))

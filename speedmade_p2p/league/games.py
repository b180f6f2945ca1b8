"""A league's games. Each follows from the league's terms and its own number, whichever process plays it."""

import hashlib
import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from speedmade_p2p.bots import Bot, make_bot
from speedmade_p2p.engine import Engine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Ended, Event, Moved, Player, Started
from speedmade_p2p.records import to_json
from speedmade_p2p.rules import COLOURS, DICE, Board, Move, Position

ENGINE_PREFIX = "exec:"

Entrant = str | Callable[[Random], Bot]
"""A level, `exec:COMMAND`, or a class or function that makes a bot from a seeded source of chance."""

Turn = tuple[int, Move, Position]
"""A die, the move, and the position after it."""


@dataclass(frozen=True)
class Terms:
    entrants: tuple[Entrant, ...]
    board: Board
    seed: int
    think_seconds: float
    fallback_level: str
    recorded: bool

    @property
    def names(self) -> list[str]:
        return [
            entrant if isinstance(entrant, str) else getattr(entrant, "__name__", type(entrant).__name__)
            for entrant in self.entrants
        ]


@dataclass
class Game:
    """How a game went. Bots are named by their index among the entrants."""

    number: int
    winner: int = 0
    rolls: int = 0
    faults: list[tuple[int, SpeedmadeError]] = field(default_factory=list)
    id: str = ""
    record: str = ""


def play_out(position: Position, bots: Sequence[Bot], dice: Random) -> list[Turn]:
    """Let each seat's bot play to the end of the game."""
    turns = []
    while (seat := position.seat) is not None:
        die = dice.choice(DICE)
        move = bots[seat].choose(position, die)
        position = position.play(die, move)
        turns.append((die, move, position))
    return turns


def seating(entrants: int, number: int) -> tuple[int, ...]:
    """Who takes which seat. Seats rotate with every game, and after each full round the neighbours change."""
    rounds, shift = divmod(number, entrants)
    circles = [(0, *others) for others in itertools.permutations(range(1, entrants))]
    circle = circles[rounds % len(circles)]
    return circle[shift:] + circle[:shift]


@contextmanager
def game_player(terms: Terms) -> Iterator[Callable[[int], Game]]:
    """Start the engines once, and give a function that plays the game with a number."""
    faults: list[tuple[int, SpeedmadeError]] = []
    engines: dict[int, Engine] = {}

    def report(index: int, fault: SpeedmadeError) -> None:
        faults.append((index, fault))

    def bot(index: int, number: int) -> Bot:
        entrant, seed = terms.entrants[index], f"{terms.seed} {number} {index}"
        if index in engines:
            engines[index].fallback = make_bot(terms.fallback_level, seed)
            return engines[index]
        return make_bot(entrant, seed) if isinstance(entrant, str) else entrant(Random(seed))

    def play(number: int) -> Game:
        faults.clear()
        order = seating(len(terms.entrants), number)
        start = Position.start(terms.board, len(order))
        turns = play_out(start, [bot(index, number) for index in order], Random(f"{terms.seed} {number}"))
        game = Game(number, order[turns[-1][2].places[0]], len(turns), faults.copy())
        if terms.recorded:
            game.id = hashlib.sha256(
                repr((terms.names, terms.board, terms.seed, number)).encode()
            ).hexdigest()
            players = tuple(Player(terms.names[index], COLOURS[index], "", "") for index in order)
            game.record = _record(Started(game.id, players, start), turns)
        return game

    with ExitStack() as running:
        for index, entrant in enumerate(terms.entrants):
            if isinstance(entrant, str) and entrant.startswith(ENGINE_PREFIX):
                command, fallback = entrant.removeprefix(ENGINE_PREFIX), make_bot(terms.fallback_level)
                engine = Engine(command, terms.think_seconds, fallback, partial(report, index))
                engines[index] = running.enter_context(engine)
        yield play


def _record(started: Started, turns: list[Turn]) -> str:
    """A game's JSON lines. As in a log, the first turn is entry 2, after the Table and the Order."""
    events: list[Event] = [started]
    before = started.position
    for entry, (die, move, after) in enumerate(turns, 2):
        events.append(Moved(entry, before.seat or 0, die, move, before, after, reveals=()))
        before = after
    end = to_json(Ended("finished", started.game, before.places, head="", log=Path())) or {}
    return "".join(json.dumps(record) + "\n" for record in [*map(to_json, events), end | {"log": ""}])

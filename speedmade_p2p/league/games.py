"""A league's games. Each follows from the league's terms and its own number, whichever process plays it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random

from speedmade_p2p.bots import Bot, make_bot
from speedmade_p2p.events import Event, Player, Started
from speedmade_p2p.league.archive import Game, encode
from speedmade_p2p.league.engines import FIRST_TURN_ENTRY, FORFEIT, EnginePlayer
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.log.json_game import forfeited, moved, unsigned_end
from speedmade_p2p.rules import COLOURS, DICE, MAX_SEATS, Move, Position
from speedmade_p2p.workers import Tell

Turn = tuple[int, Move, Position]
"""A die, the move, and the position after it."""

_LEVELS_WITH_CHANCE = ("random", "easy", "normal")


def play_out(position: Position, bots: Sequence[Bot], dice: Random) -> list[Turn]:
    """Let each seat's bot play to the end of the game."""
    turns: list[Turn] = []
    _play_into(turns, position, bots, [dice] * MAX_SEATS)
    return turns


@contextmanager
def game_player(terms: Terms, tell: Tell) -> Iterator[Callable[[int], Game]]:
    """Start every engine, and give a function that plays the game with a number. `tell` gets each fault."""
    with ExitStack() as running:
        engines = {}
        for index, entrant in enumerate(terms.entrants):
            if entrant.command is not None:
                engines[index] = EnginePlayer(terms, index, tell)
                running.enter_context(engines[index].engine)
        yield partial(_play, terms, engines)


def _play(terms: Terms, engines: dict[int, EnginePlayer], number: int) -> Game:
    order = terms.seating(number)
    seeds = [terms.bot_seed(number, seat, index) for seat, index in enumerate(order)]
    turns: list[Turn] = []
    bots: list[Bot] = []
    efforts = {}
    for index, seed in zip(order, seeds, strict=True):
        if index in engines:
            efforts[index] = engines[index].sit_down(number, seed, turns)
            bots.append(engines[index])
        else:
            bot = terms.entrants[index].bot
            bots.append(make_bot(bot, seed) if isinstance(bot, str) else bot(Random(seed)))
    start = terms.start(order)
    _play_into(turns, start, bots, terms.dice(number))
    game = Game(number, order, turns[-1][2].places, len(turns), efforts, 0.0)
    if terms.measures_luck:
        from speedmade_p2p.league.luck import first_seat_luck  # It loads numpy.

        levels = [terms.entrants[index].bot for index in order]
        twins = [
            make_bot(str(level), f"{seed} twin") if level in _LEVELS_WITH_CHANCE else None
            for level, seed in zip(levels, seeds, strict=True)
        ]
        game.luck = first_seat_luck(start, turns, twins) * (-1 if order[0] else 1)
    if terms.recorded:
        game.record = encode(terms, game, _events(terms, game, start, turns))
    return game


def _play_into(turns: list[Turn], position: Position, bots: Sequence[Bot], dice: Sequence[Random]) -> None:
    while (seat := position.seat) is not None:
        die = dice[seat].choice(DICE)
        move = bots[seat].choose(position, die)
        position = position.remove([seat]) if move is FORFEIT else position.play(die, move)
        turns.append((die, move, position))


def _events(terms: Terms, played: Game, before: Position, turns: list[Turn]) -> Iterator[Event]:
    order, game = played.order, terms.game_id(played.number)
    colours = dict(zip(sorted(order), COLOURS, strict=False))
    yield Started(game, tuple(Player(terms.labels[index], colours[index], "", "") for index in order), before)
    for entry, (die, move, after) in enumerate(turns, FIRST_TURN_ENTRY):
        yield forfeited(entry, before, after) if move is FORFEIT else moved(entry, die, move, before, after)
        before = after
    yield unsigned_end(game, before, Path())

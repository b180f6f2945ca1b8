"""One game, roll by roll: what each die and each choice was worth, in turns."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from speedmade_p2p.audit.report import seats_json
from speedmade_p2p.bots.expert import best_of, evaluator_for
from speedmade_p2p.events import Event, Moved, Player, Removed, Started
from speedmade_p2p.replay import Replay, load_replay
from speedmade_p2p.rules import DICE, Move, Position

JSON_DIGITS = 3
"""Of a figure in turns. The evaluation is no finer than that."""


@dataclass(frozen=True, slots=True)
class RollReview:
    started: Started
    moved: Moved
    luck_turns: float
    """The lead after this die's best move, less the mean of that over all six dice."""
    luck_variance: float
    """The variance of the luck that this roll could have had."""
    best: Move
    cost_turns: float
    """The lead after the best move, less that after the move made."""
    random_cost_turns: float
    """What a move picked at random would have cost on average."""

    def to_json(self) -> dict[str, object]:
        return {
            "game": self.started.game,
            "entry": self.moved.entry,
            "seat": self.moved.seat,
            "die": self.moved.die,
            "move": list(self.moved.move),
            "best": list(self.best),
            "luck": round(self.luck_turns, JSON_DIGITS),
            "cost": round(self.cost_turns, JSON_DIGITS),
        }


@dataclass(frozen=True, slots=True)
class GameReview:
    game: str
    players: tuple[Player, ...]
    last: Position
    rolls: tuple[RollReview, ...]
    race: tuple[tuple[float, ...], ...]
    """For each seat: how many turns it was on course to need in all, at the start and after each roll
    of the game that it still took part in."""
    first: Position
    removals: tuple[Removed, ...]
    """Who resigned or was voted out, in order."""

    @property
    def signed(self) -> bool:
        """False for a league's recorded game, whose players have no keys."""
        return all(player.key for player in self.players)

    def to_json(self) -> dict[str, object]:
        return {
            "game": self.game,
            "signed": self.signed,
            "board": self.last.board.name,
            "rules": list(self.last.board.rules),
            "finished": self.last.over,
            "seats": seats_json(self.players),
            "places": list(self.last.places),
            "rolls": [roll.to_json() for roll in self.rolls],
            "race": [[round(turns, JSON_DIGITS) for turns in course] for course in self.race],
        }


def review_game(events: Iterable[Event] | Started | Replay | str | os.PathLike[str]) -> GameReview:
    """Review a game, finished or not, from its Started, Moved and Removed events, its replay or its log."""
    if isinstance(events, str | os.PathLike):
        events = load_replay(events)
    if isinstance(events, Replay | Started):
        events = events.events if isinstance(events, Replay) else [events]
    started: Started | None = None
    moves: list[Moved] = []
    removals: list[Removed] = []
    for event in events:
        if isinstance(event, Started):
            started, moves, removals, last = event, [], [], event.position
        elif isinstance(event, Moved):
            moves.append(event)
        elif isinstance(event, Removed):
            removals.append(event)
        if isinstance(event, Moved | Removed):
            last = event.after
    if started is None:
        raise ValueError("a game's events begin with Started")
    rolls = tuple(_review_roll(started, moved) for moved in moves)
    race = _race(started.position, moves)
    return GameReview(started.game, started.players, last, rolls, race, started.position, tuple(removals))


def _review_roll(started: Started, moved: Moved) -> RollReview:
    by_die = evaluator_for(moved.before.board).move_values(moved.before, DICE)
    bests = [max(values.values()) for values in by_die]
    expected = fmean(bests)
    values = by_die[DICE.index(moved.die)]
    best = best_of(values)
    return RollReview(
        started,
        moved,
        luck_turns=values[best] - expected,
        luck_variance=fmean((value - expected) ** 2 for value in bests),
        best=best,
        cost_turns=values[best] - values[moved.move],
        random_cost_turns=values[best] - fmean(values.values()),
    )


def _race(start: Position, moves: list[Moved]) -> tuple[tuple[float, ...], ...]:
    outlook = evaluator_for(start.board).outlook([start, *(moved.after for moved in moves)])
    first, *later = (outlook.turns + outlook.delays).tolist()
    race, taken = [[turns] for turns in first], [0] * len(first)
    for moved, left in zip(moves, later, strict=True):
        taken[moved.seat] += moved.after.seat != moved.seat
        for seat in moved.before.racing:
            race[seat].append(taken[seat] + left[seat])
    return tuple(map(tuple, race))

"""A league's `--record` folder: one file of JSON events for each game, from which a killed league goes on.

The games' files are all that a league keeps. The first line of each says whose game it is and has a checksum
of the rest, so a file that was cut short is known, and its game is played again.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from speedmade_p2p.disk import open_to_read, read_whole, save_as
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event
from speedmade_p2p.league.engines import Effort
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.log.json_game import MAX_RECORDED_BYTES
from speedmade_p2p.records import to_json

_LONGEST_START_BYTES = 2**16
_UNREADABLE = (SpeedmadeError, ValueError, LookupError, TypeError, RecursionError)


@dataclass(slots=True)
class Game:
    """How a game went. Entrants are named by their index."""

    number: int
    order: tuple[int, ...]
    """The entrant in each seat."""
    places: tuple[int, ...]
    """The seats that won a place, the winner first."""
    rolls: int
    efforts: dict[int, Effort]
    """Of the engines."""
    luck: float
    """The first entrant's, in wins. It is 0 unless the terms measure it."""
    record: bytes = b""


def encode(terms: Terms, game: Game, events: Iterable[Event]) -> bytes:
    """A game's file. It holds no times, so that one seed always gives the same bytes."""
    start, *turns, end = (to_json(event) or {} for event in events)
    faults = [game.efforts.get(index, Effort()).faults for index in game.order]
    end |= {"log": "", "league": {"faults": faults, "luck": game.luck}}
    rest = "".join(json.dumps(line) + "\n" for line in [*turns, end]).encode()
    start["league"] = _heading(terms, game.number, rest)
    return json.dumps(start).encode() + b"\n" + rest


def decode(terms: Terms, number: int, data: bytes) -> Game | None:
    """The game in a file, or None unless the file is whole and is this league's game of that number."""
    first, _, rest = data.partition(b"\n")
    with suppress(*_UNREADABLE):
        if json.loads(first)["league"] == _heading(terms, number, rest):
            *turns, last = rest.splitlines()
            end, order = json.loads(last), terms.seating(number)
            faults = zip(order, end["league"]["faults"], strict=True)
            efforts = {index: Effort(faults=count) for index, count in faults}
            return Game(number, order, tuple(end["places"]), len(turns), efforts, end["league"]["luck"])
    return None


def _heading(terms: Terms, number: int, rest: bytes) -> dict[str, object]:
    return {"id": terms.league_id, "seed": terms.seed, "game": number + 1, "crc": zlib.crc32(rest)}


class Archive:
    """The files that leagues with these terms, and with any seed, have in a folder."""

    def __init__(self, folder: Path, terms: Terms) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._seed_file = folder / f"{terms.league_id}.seed"
        self._numbers: dict[int, list[int]] = defaultdict(list)
        self._begun = False
        with suppress(*_UNREADABLE):
            self._numbers[int(read_whole(self._seed_file, _LONGEST_START_BYTES))] = []
        for path in folder.glob("*-*.jsonl"):
            with suppress(*_UNREADABLE), open_to_read(path) as file:
                heading = json.loads(file.readline(_LONGEST_START_BYTES))["league"]
                seed, game = heading["seed"], heading["game"]
                if heading["id"] == terms.league_id and type(seed) is type(game) is int and game > 0:
                    self._numbers[seed].append(game - 1)

    def seeds(self) -> list[int]:
        """The seeds found, that with the most games first."""
        return sorted(self._numbers, key=lambda seed: (-len(self._numbers[seed]), seed))

    def games(self, terms: Terms) -> Iterator[Game]:
        """The whole games with these terms' seed, in order."""
        for number in sorted(set(self._numbers.get(terms.seed, ()))):
            with suppress(SpeedmadeError):
                if game := decode(terms, number, read_whole(self._path(terms, number), MAX_RECORDED_BYTES)):
                    yield game

    def note_seed(self, terms: Terms) -> None:
        """Keep the seed until the first game is stored."""
        save_as(self._seed_file, str(terms.seed).encode())

    def store(self, terms: Terms, game: Game, *, anew: bool) -> None:
        """Write a game. If the league is played `anew`, the files of the run before are removed first."""
        if anew and not self._begun:
            for number in sorted(self._numbers.get(terms.seed, ())):
                self._path(terms, number).unlink(missing_ok=True)
        # Waiting for the disk would take longer than the game, and one that is lost is played again.
        save_as(self._path(terms, game.number), game.record, sync=False)
        if not self._begun:
            self._seed_file.unlink(missing_ok=True)
            self._numbers, self._begun = {}, True

    def _path(self, terms: Terms, number: int) -> Path:
        # The id keeps apart the leagues that share a folder.
        return self._folder / f"{number + 1:06}-{terms.game_id(number)[:8]}.jsonl"

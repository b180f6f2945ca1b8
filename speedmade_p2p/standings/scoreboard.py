"""Ranks people by the results of their games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Literal

from speedmade_p2p.audit import audit, find_files
from speedmade_p2p.audit.finding import PathLike, Paths
from speedmade_p2p.names import look
from speedmade_p2p.roster import Roster, RosterLike, load_roster
from speedmade_p2p.standings.ratings import Finish, fit_ratings
from speedmade_p2p.standings.results import Result, results_of, stored_results
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.layout import GameFolders

EVENING_BREAK = timedelta(hours=3)
"""The longest break between two games of one evening."""
MAX_EVENING_GAMES = 100
"""Far more than people play, so that a podium after a night of bots does not wait for thousands of audits."""

_PLACES = 3
_WEIGHTS = {"unfinished": 0, "finished": 1, "cheated": 2}


@dataclass(frozen=True, slots=True)
class Score:
    """One player. `places` counts firsts, seconds and thirds, and `rating` is on Elo's scale."""

    name: str
    keys: tuple[str, ...]
    games: int
    wins: int
    places: tuple[int, ...]
    rating: float


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A file or a game that earns nothing. `names` are those of its cheats or strangers."""

    file: Path
    why: Literal["invalid", "cheated", "strangers"]
    game: str | None
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Scoreboard:
    """`games` are the finished ones that count, and `players` has the leader first."""

    games: int
    unfinished: int
    players: tuple[Score, ...]
    left_out: tuple[LeftOut, ...]

    def to_json(self) -> dict[str, object]:
        return asdict(self) | {
            "left_out": [asdict(each) | {"file": str(each.file)} for each in self.left_out]
        }


def standings(
    logs: Paths | None = None,
    data_dir: PathLike | None = None,
    roster: RosterLike | None = None,
    *,
    jobs: int = 1,
    on_progress: Callable[[int, int], object] | None = None,
) -> Scoreboard:
    """Rank the players of these logs and folders, or without any, of the data folder's games.

    `on_progress` is told how many audits of how many are done. `jobs` is as for `audit`.
    """
    listed = None if roster is None else load_roster(roster)
    if logs is None:
        return _rank(stored_results(GameFolders.all_in(DataFolder(data_dir).path), jobs, on_progress), listed)
    files = find_files(logs)
    reports = audit(files, jobs=jobs, on_progress=lambda done: on_progress and on_progress(done, len(files)))
    return _rank(results_of(reports), listed)


def evening(data_dir: PathLike | None = None) -> Scoreboard:
    """The standings of the game that was played last, and of those before it back to a long break."""
    games = DataFolder(data_dir).games()[:MAX_EVENING_GAMES]
    run = takewhile(lambda pair: abs(pair[0].played - pair[1].played) <= EVENING_BREAK, pairwise(games))
    return _rank(stored_results([game.folders for game in games[: len(list(run)) + 1]], 1, None), None)


def _rank(results: Sequence[Result], roster: Roster | None) -> Scoreboard:
    left_out = [
        LeftOut(Path(each.file), "invalid", None, ()) for each in results if each.verdict == "invalid"
    ]
    # A copy may lie in another game's folder, so one game can have several results.
    sound = sorted(
        (each for each in results if each.verdict != "invalid"), key=lambda it: _WEIGHTS[it.verdict]
    )
    finished, unfinished = [], 0
    for result in {result.game: result for result in sound}.values():
        strangers = tuple(name for name, key in result.players if roster and not roster.lists(key, name))
        if result.verdict == "cheated":
            cheats = tuple(result.players[seat][0] for seat in result.seats)
            left_out.append(LeftOut(Path(result.file), "cheated", result.game, cheats))
        elif strangers:
            left_out.append(LeftOut(Path(result.file), "strangers", result.game, strangers))
        elif result.verdict == "finished":
            finished.append(result)
        else:
            unfinished += 1
    players = sorted(_scores(finished), key=lambda score: (-score.rating, -score.wins, score.name))
    return Scoreboard(
        len(finished), unfinished, tuple(players), tuple(sorted(left_out, key=lambda it: it.file))
    )


def _scores(finished: Iterable[Result]) -> list[Score]:
    """Names that look alike, such as Ann and ann, are one player."""
    person = cache(look)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys: defaultdict[str, set[str]] = defaultdict(set)
    places: Counter[tuple[str, int]] = Counter()
    finishes: Counter[Finish[str]] = Counter()
    for result in finished:
        for name, key in result.players:
            spellings[person(name)][name] += 1
            keys[person(name)].add(key)
        placed = tuple(dict.fromkeys(person(result.players[seat][0]) for seat in result.seats))
        finishes[placed, tuple(sorted({person(name) for name, _ in result.players} - set(placed)))] += 1
        places.update(zip(placed, range(_PLACES), strict=False))
    ratings = fit_ratings(finishes) if finishes else {}
    return [
        Score(
            name=max(sorted(spelt), key=spelt.__getitem__),
            keys=tuple(sorted(keys[who])),
            games=spelt.total(),
            wins=places[who, 0],
            places=tuple(places[who, place] for place in range(_PLACES)),
            rating=ratings[who].rating,
        )
        for who, spelt in spellings.items()
    ]

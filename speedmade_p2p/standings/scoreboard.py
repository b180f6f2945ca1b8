"""Ranks people by the results of their games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Literal

from speedmade_p2p.audit import audit, find_files
from speedmade_p2p.audit.finding import PathLike, Paths
from speedmade_p2p.names import fold_name
from speedmade_p2p.roster import Roster, RosterLike, load_roster
from speedmade_p2p.rules.terms import PODIUM
from speedmade_p2p.standings.ratings import AVERAGE_RATING, Finish, fit_ratings
from speedmade_p2p.standings.results import Result, results_of, stored_results
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.layout import GameFolders

EVENING_BREAK = timedelta(hours=3)
"""The longest break between two games of one evening."""
MAX_EVENING_GAMES = 100
"""Far more than people play, so that a podium after a night of bots does not wait for thousands of audits."""


@dataclass(frozen=True, slots=True)
class Score:
    """One player. `places` counts firsts, seconds and thirds, and `rating` is on Elo's scale."""

    name: str
    keys: tuple[str, ...]
    games: int
    wins: int
    places: tuple[int, ...]
    rating: float
    unfinished: int = 0
    """The games that were left unfinished before this player had a place."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """What earns nothing: a file, a game with strangers, or a game's cheats. `names` says who they are."""

    file: Path
    why: Literal["invalid", "cheated", "strangers"]
    game: str | None
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Scoreboard:
    """`games` counts those that have a winner, finished or not. `players` has the leader first."""

    games: int
    unfinished: int
    players: tuple[Score, ...]
    left_out: tuple[LeftOut, ...]
    unranked: dict[str, int] = field(default_factory=dict)
    """The players who have only games that nobody has won, and how many."""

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
    # A copy may lie in another game's folder, so one game can have several results. The furthest counts.
    games: dict[str | None, Result] = {}
    cheats: defaultdict[str | None, set[str]] = defaultdict(set)
    left_out = []
    for result in sorted(results, key=lambda it: (it.verdict == "finished", len(it.seats))):
        if result.verdict == "invalid":
            left_out.append(LeftOut(Path(result.file), "invalid", None, ()))
        elif result.verdict == "cheated":
            names = tuple(result.players[seat][0] for seat in result.seats)
            left_out.append(LeftOut(Path(result.file), "cheated", result.game, names))
            cheats[result.game].update(names)
        else:
            games[result.game] = result
    listed = []
    for result in games.values():
        if strangers := tuple(name for name, key in result.players if roster and not roster.lists(key, name)):
            left_out.append(LeftOut(Path(result.file), "strangers", result.game, strangers))
        else:
            listed.append(result)
    players = sorted(_scores(listed, cheats), key=lambda it: (-it.wins, -it.rating, it.name))
    return Scoreboard(
        games=sum(bool(result.seats) for result in listed),
        unfinished=sum(result.verdict == "unfinished" for result in listed),
        players=tuple(score for score in players if score.games),
        left_out=tuple(sorted(left_out, key=lambda it: it.file)),
        unranked={score.name: score.unfinished for score in players if not score.games},
    )


def _scores(games: Iterable[Result], cheats: Mapping[str | None, set[str]]) -> list[Score]:
    """Names that look alike, such as Ann and ann, are one player."""
    person = cache(fold_name)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys: defaultdict[str, set[str]] = defaultdict(set)
    counted: Counter[str] = Counter()
    unfinished: Counter[str] = Counter()
    places: Counter[tuple[str, int]] = Counter()
    finishes: Counter[Finish[str]] = Counter()
    for result in games:
        for name, key in result.players:
            spellings[person(name)][name] += 1
            keys[person(name)].add(key)
        everyone = {person(name) for name, _ in result.players}
        placed = list(dict.fromkeys(person(result.players[seat][0]) for seat in result.seats))
        if result.verdict == "unfinished":
            unfinished.update(everyone.difference(placed))
        if placed:
            cheating = set(map(person, cheats.get(result.game, ())))
            counted.update(everyone)
            places.update((who, place) for place, who in enumerate(placed) if who not in cheating)
            finishes.update(_finishes(everyone, placed, cheating))
    ratings = fit_ratings(finishes, counted) if counted else {}
    return [
        Score(
            name=max(sorted(spelt), key=spelt.__getitem__),
            keys=tuple(sorted(keys[who])),
            games=counted[who],
            wins=places[who, 0],
            places=tuple(places[who, place] for place in range(PODIUM)),
            rating=ratings[who].rating if who in ratings else AVERAGE_RATING,
            unfinished=unfinished[who],
        )
        for who, spelt in spellings.items()
    ]


def _finishes(everyone: set[str], placed: Sequence[str], cheats: set[str]) -> list[Finish[str]]:
    """One game as the rating sees it. A cheat is last, and so behind even those who won no place."""
    honest = tuple(who for who in placed if who not in cheats)
    others = everyone.difference(honest)
    behind = [((who,), tuple(sorted(cheats))) for who in others - cheats] if cheats else []
    return [(honest, tuple(sorted(others))), *behind]

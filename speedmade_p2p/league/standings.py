"""A league's results, and the tally of games from which they follow."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field

from speedmade_p2p.league.archive import Game
from speedmade_p2p.league.engines import Effort
from speedmade_p2p.league.sprt import Decision, Estimate, Samples
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.rules.terms import PODIUM
from speedmade_p2p.standings.ratings import Z_95, Finish, fit_ratings


@dataclass(frozen=True, slots=True)
class Score:
    """One entrant's results. Its true rate of wins lies from `low` to `high`, with 95% confidence."""

    bot: str
    wins: int
    rate: float
    low: float
    high: float
    faults: int
    name: str
    games: int
    places: tuple[int, ...]
    """How many firsts, seconds and thirds. Whoever comes last has no place."""
    rating: float
    rating_low: float
    rating_high: float
    beat: tuple[int, ...]
    """For each entrant, in how many games this one finished ahead of it."""


@dataclass(frozen=True, slots=True)
class Thinking:
    """How long an engine took for its requests. Games that an earlier run recorded are not among them."""

    name: str
    requests: int
    mean_seconds: float
    longest_seconds: float


@dataclass(frozen=True, slots=True)
class Standings:
    """The games played so far, with `bots` in the order given. `seed` repeats them."""

    games: int
    rolls: int
    seconds: float
    seed: int
    bots: tuple[Score, ...]
    planned: int | None
    """How many games the league has at most."""
    decision: Decision | None
    estimate: Estimate | None
    """For two entrants who are paired or tested."""
    thinking: tuple[Thinking, ...] = field(compare=False)

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def win_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate of wins. Unlike the usual one it holds for few games and near 100%."""
    z_squared = Z_95**2
    middle = (wins + z_squared / 2) / (games + z_squared)
    spread = Z_95 * math.sqrt(wins * (games - wins) / max(games, 1) + z_squared / 4) / (games + z_squared)
    return (middle - spread if wins else 0.0), (middle + spread if wins < games else 1.0)


class Tally:
    """Counts games strictly in the order of their numbers, so a test ends at the same game in every run."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.games = self.rolls = 0
        self.samples = Samples()
        self.decision: Decision | None = None
        self.early: dict[int, Game] = {}
        """Games that wait for one with a lower number."""
        self._finishes: Counter[Finish[int]] = Counter()
        self._efforts = [Effort() for _ in terms.entrants]
        self._previous: Game | None = None

    @property
    def next_number(self) -> int:
        return (self.terms.only or 0) + self.games

    @property
    def finished(self) -> bool:
        return self.decision is not None or self.games == self.terms.planned

    def add(self, game: Game) -> None:
        self.early[game.number] = game
        while self.next_number in self.early and not self.finished:
            self._count(self.early.pop(self.next_number))

    def standings(self, seconds: float, uncounted_faults: Counter[int]) -> Standings:
        terms, everyone = self.terms, range(len(self.terms.entrants))
        places = [[0] * PODIUM for _ in everyone]
        beat = [[0] * len(everyone) for _ in everyone]
        games = [0] * len(everyone)
        for (placed, others), count in self._finishes.items():
            order = placed + others
            for place, index in enumerate(order):
                games[index] += count
                if place < len(placed):
                    places[index][place] += count
                    for behind in order[place + 1 :]:
                        beat[index][behind] += count
        ratings, scores, thinking = fit_ratings(self._finishes, everyone), [], []
        for index, (entrant, effort) in enumerate(zip(terms.entrants, self._efforts, strict=True)):
            wins, rating = places[index][0], ratings[index]
            rates = wins / max(games[index], 1), *win_interval(wins, games[index])
            faults = effort.faults + uncounted_faults[index]
            record = entrant.name, games[index], tuple(places[index])
            rated = rating.rating, rating.low, rating.high
            scores.append(Score(entrant.bot_text, wins, *rates, faults, *record, *rated, tuple(beat[index])))
            if effort.requests:
                mean = effort.seconds / effort.requests
                thinking.append(Thinking(entrant.name, effort.requests, mean, effort.longest_seconds))
        totals = self._finishes.total(), self.rolls, seconds, terms.seed
        test = self.decision, self.samples.estimate()
        return Standings(*totals, tuple(scores), terms.planned, *test, tuple(thinking))

    def _count(self, game: Game) -> None:
        placed = tuple([game.order[seat] for seat in game.places])
        self._finishes[placed, tuple(sorted({*game.order} - {*placed}))] += 1
        self.games += 1
        self.rolls += game.rolls
        for index, effort in game.efforts.items():
            self._efforts[index].add(effort)
        if self.terms.measures_luck and self._previous and game.number % 2:
            pair = self._previous, game
            self.samples.add(
                (sum(each.order[each.places[0]] == 0 for each in pair) - sum(each.luck for each in pair)) / 2
            )
            self.decision = self.samples.decision(self.terms.sprt) if self.terms.sprt else None
        self._previous = game

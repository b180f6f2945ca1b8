"""Run a league: find where it stands, share out the games that are left, and count them."""

import os
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from speedmade_p2p.engine import DEFAULT_START_SECONDS, DEFAULT_THINK_SECONDS
from speedmade_p2p.engine.engine import split_command
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.archive import Archive
from speedmade_p2p.league.engines import EngineFault, with_name
from speedmade_p2p.league.entrants import Entrants
from speedmade_p2p.league.games import game_player
from speedmade_p2p.league.sprt import Bounds
from speedmade_p2p.league.standings import Standings, Tally
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.rules import BoardLike
from speedmade_p2p.workers import cores, share

Folder = str | os.PathLike[str]


def play_league(
    bots: Entrants,
    games: int | None,
    *,
    board: BoardLike | None = None,
    rules: str | Iterable[str] = (),
    head_starts: Mapping[str, int] | None = None,
    seats: int | None = None,
    paired: bool = False,
    sprt: Bounds | str | None = None,
    forfeit: bool = False,
    seed: int | None = None,
    only: int | None = None,
    jobs: int | None = 1,
    executor: Executor | None = None,
    think_seconds: float = DEFAULT_THINK_SECONDS,
    start_seconds: float = DEFAULT_START_SECONDS,
    fallback_level: str = "normal",
    record: Folder | None = None,
    trace: Folder | None = None,
    on_progress: Callable[[Standings], None] | None = None,
    on_fault: Callable[[int, EngineFault], None] = lambda bot, fault: None,
) -> Standings:
    """Let every group of `seats` bots play `games` games. A seed gives one result, wherever they are played.

    The arguments are those of `speedmade league`; `games=None` is its default. `jobs=None` uses every core.
    With more than one job, a script needs the `if __name__ == "__main__"` guard and its bots must be
    importable. An `executor` plays the games in place of our own processes. `on_progress` gets the standings
    at the start and whenever they change, so the last that it got are the results if `KeyboardInterrupt` ends
    the league.
    """
    terms = Terms.checked(
        bots,
        games,
        board=board or "garden",
        rules=rules,
        head_starts=head_starts or {},
        seats=seats,
        paired=paired,
        sprt=sprt,
        forfeit=forfeit,
        think_seconds=think_seconds,
        start_seconds=start_seconds,
        fallback_level=fallback_level,
        only=only,
    )
    season = Season(terms, seed, record, trace, jobs, executor)

    def on_change() -> None:
        if on_progress:
            on_progress(season.standings())

    on_change()
    season.play(on_change, on_fault)
    return season.standings()


class Season:
    """One run of a league. Making it takes up the games of an unfinished run from `record`."""

    def __init__(
        self,
        terms: Terms,
        seed: int | None,
        record: Folder | None,
        trace: Folder | None,
        jobs: int | None,
        executor: Executor | None = None,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise SpeedmadeError("A league needs at least one game and one job.")
        if executor is None:  # An executor's workers may have programs and folders that this computer lacks.
            _find_programs(terms)
            if trace:
                Path(trace).mkdir(parents=True, exist_ok=True)
        terms = replace(terms, recorded=bool(record), trace=Path(trace) if trace else None)
        self._jobs, self._executor, self._began = jobs or cores(), executor, time.monotonic()
        self._archive = Archive(Path(record), terms) if record else None
        self._uncounted_faults: dict[int, Counter[int]] = defaultdict(Counter)
        self.tally = self._unfinished(terms, seed) or Tally(
            replace(terms, seed=secrets.randbelow(10**9) if seed is None else seed)
        )
        self.terms = self.tally.terms
        self.resumed = self.tally.games + len(self.tally.early)
        """How many games were found in the folder."""
        if self._archive and seed is None and not self.resumed:
            self._archive.note_seed(self.terms)

    def play(self, on_change: Callable[[], None], on_fault: Callable[[int, EngineFault], None]) -> None:
        """Play to the end. `on_change` is called after each batch of games, and after each fault."""

        def on_news(fault: EngineFault) -> None:
            self._uncounted_faults[fault.game - 1][fault.entrant] += 1
            on_fault(fault.entrant, fault)
            on_change()

        terms, tally, first, kept = self.terms, self.tally, self.tally.next_number, set(self.tally.early)
        numbers = (number for number in terms.numbers() if number >= first and number not in kept)
        batches = share(partial(game_player, terms), numbers, self._jobs, self._executor, on_news)
        with closing(batches):
            for batch in batches:
                for game in batch:
                    if not tally.finished:
                        if self._archive:
                            self._archive.store(terms, game, anew=not self.resumed)
                        self._uncounted_faults.pop(game.number, None)
                        tally.add(game)
                on_change()
                if tally.decision:
                    return

    def standings(self) -> Standings:
        """The results so far. Until the league is over, they count the faults of games under way too."""
        faults = () if self.tally.finished else self._uncounted_faults.values()
        return self.tally.standings(time.monotonic() - self._began, sum(faults, Counter()))

    def _unfinished(self, terms: Terms, seed: int | None) -> Tally | None:
        if self._archive:
            for each in self._archive.seeds() if seed is None else [seed]:
                tally = Tally(replace(terms, seed=each))
                for game in self._archive.games(tally.terms):
                    tally.add(game)
                if not tally.finished:
                    return tally
        return None


def _find_programs(terms: Terms) -> None:
    for entrant in terms.entrants:
        try:
            if entrant.command is not None:
                split_command(entrant.command)
        except SpeedmadeError as error:
            raise with_name(entrant, error) from None

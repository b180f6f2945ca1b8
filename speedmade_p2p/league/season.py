"""Run a league and keep its score."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from speedmade_p2p.bots import LEVELS
from speedmade_p2p.engine import DEFAULT_THINK_SECONDS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.games import ENGINE_PREFIX, Entrant, Terms, game_player
from speedmade_p2p.league.standings import Standings, score
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS, Board, load_board
from speedmade_p2p.workers import cores, share


def play_league(
    bots: Sequence[Entrant],
    games: int,
    *,
    board: Board | None = None,
    seed: int | None = None,
    jobs: int | None = 1,
    think_seconds: float = DEFAULT_THINK_SECONDS,
    fallback_level: str = "normal",
    record: Path | None = None,
    on_progress: Callable[[Standings], None] = lambda standings: None,
    on_fault: Callable[[int, SpeedmadeError], None] = lambda bot, fault: None,
) -> Standings:
    """Play `games` games with one seat for each of `bots`. A seed gives one result, whatever `jobs` is.

    `jobs=None` uses every core. With more than one job, a script needs the `if __name__ == "__main__"` guard
    and its bots must be importable. `on_progress` gets the standings at the start and whenever they change,
    so the last that it got are the results if `KeyboardInterrupt` ends the league. `record` is a folder that
    gets one file of JSON events for each game.
    """
    check_entrants(bots)
    if games < 1 or (jobs is not None and jobs < 1):
        raise SpeedmadeError("A league needs at least one game and one job.")
    seed = secrets.randbelow(10**9) if seed is None else seed
    terms = Terms(
        tuple(bots), board or load_board("garden"), seed, think_seconds, fallback_level, bool(record)
    )
    names, began = terms.names, time.monotonic()
    wins, faults, rolls = [0] * len(bots), [0] * len(bots), 0

    def tell() -> Standings:
        played = sum(wins)
        scores = tuple(score(name, wins[index], played, faults[index]) for index, name in enumerate(names))
        standings = Standings(played, rolls, time.monotonic() - began, seed, scores)
        on_progress(standings)
        return standings

    if record:
        record.mkdir(parents=True, exist_ok=True)
    standings = tell()
    with closing(share(partial(game_player, terms), games, jobs or cores())) as batches:
        for batch in batches:
            for game in batch:
                if record:
                    # The id keeps apart the leagues that share a folder.
                    (record / f"{game.number + 1:06}-{game.id[:8]}.jsonl").write_bytes(game.record.encode())
                wins[game.winner] += 1
                rolls += game.rolls
                for index, fault in game.faults:
                    faults[index] += 1
                    on_fault(index, fault)
            standings = tell()
    return standings


def check_entrants(bots: Sequence[Entrant]) -> None:
    """Raise `SpeedmadeError` unless these bots can play a league."""
    if not MIN_SEATS <= len(bots) <= MAX_SEATS:
        raise SpeedmadeError(
            "A league has {least} to {most} bots, one for each seat, not {count}.",
            least=MIN_SEATS,
            most=MAX_SEATS,
            count=len(bots),
        )
    for bot in bots:
        if isinstance(bot, str) and bot not in LEVELS and not bot.startswith(ENGINE_PREFIX):
            raise SpeedmadeError(
                "There is no bot {bot}: give one of {levels}, or exec:COMMAND for an engine.",
                bot=repr(bot),
                levels=", ".join(LEVELS),
            )

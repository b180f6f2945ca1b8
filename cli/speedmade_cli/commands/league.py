import signal
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.engine import DEFAULT_THINK_SECONDS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import ENGINE_PREFIX, Standings, check_entrants, play_league
from speedmade_p2p.rules import Board
from speedmade_p2p.text import printable

# A broken engine has a fault at every move, and the first few say all there is to say.
_SHOWN_FAULTS = 3


@options.command(
    "league",
    examples=[
        "league expert normal --games 1000",
        "league easy normal expert --games 600 --seed 7 --board sprint",
        'league "exec:python engine.py" normal --games 200 --record games',
    ],
)
@click.argument(
    "bots",
    metavar="BOT...",
    nargs=-1,
    required=True,
    shell_complete=lambda ctx, parameter, start: [bot for bot in LEVELS if bot.startswith(start)],
)
@click.option(
    "--games", type=click.IntRange(min=1), default=1000, metavar="N", help="How many. By default 1000."
)
@click.option("--seed", type=int, metavar="NUMBER", help="The same seed gives the same games.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes. By default one a core.")
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep each game's JSON events in a file there.",
)
@options.board
@options.think
@options.level
def command(
    bots: tuple[str, ...],
    games: int,
    seed: int | None,
    jobs: int | None,
    record: Path | None,
    board: Board,
    think_seconds: float | None,
    level: str | None,
) -> None:
    """Let two to six bots play many games offline, and rank them.

    A BOT is random, easy, normal, expert, or exec:COMMAND for an engine of your own. When an engine has a
    fault, a bot of --level makes that move. Ctrl-C shows the results so far.
    """
    bots = tuple(bot if bot.startswith(ENGINE_PREFIX) else bot.lower() for bot in bots)
    try:
        check_entrants(bots)
    except SpeedmadeError as error:
        raise click.UsageError(explain(error)) from None
    standings: Standings | None = None
    faults: Counter[int] = Counter()

    def on_progress(latest: Standings) -> None:
        nonlocal standings
        standings = latest
        show_progress(latest.games)

    def on_fault(bot: int, fault: SpeedmadeError) -> None:
        faults[bot] += 1
        if faults[bot] <= _SHOWN_FAULTS:
            warn(f"{printable(bots[bot])}: {explain(fault)}")

    # Being told to end is handled like Ctrl-C, so that no engine is left running.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bar(_("Games"), games) as show_progress:
            play_league(
                bots,
                games,
                board=board,
                seed=seed,
                jobs=jobs,
                think_seconds=think_seconds or DEFAULT_THINK_SECONDS,
                fallback_level=level or "normal",
                record=record,
                on_progress=on_progress,
                on_fault=on_fault,
            )
    except KeyboardInterrupt:
        if standings:
            _report(standings, board)
        raise
    finally:
        signal.signal(signal.SIGTERM, before)
    if standings:
        _report(standings, board)


def _report(standings: Standings, board: Board) -> None:
    if options.wants_json():
        say_json(asdict(standings))
        return
    ranked = sorted(standings.bots, key=lambda score: -score.wins)
    rows = [(_("Wins"), _("Rate"), _("95% interval"), _("Faults"), _("Bot"))] + [
        (str(s.wins), f"{s.rate:.1%}", f"{s.low:.1%} - {s.high:.1%}", str(s.faults), printable(s.bot))
        for s in ranked
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *figures, bot in rows:
        say("  ".join([*map(str.rjust, figures, widths), bot]))
    line = ngettext(
        "{games} game on {board} with seed {seed}: {rolls} rolls in {seconds:.1f} s.",
        "{games} games on {board} with seed {seed}: {rolls} rolls in {seconds:.1f} s.",
        standings.games,
    )
    say(line.format(board=board.name, **asdict(standings)))
    if any(score.faults for score in ranked):
        say(_("A built-in bot made the move at each fault, so those wins are not the engine's alone."))

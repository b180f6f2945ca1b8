import signal
from collections import Counter
from pathlib import Path
from typing import Any

import click

from speedmade_cli.command_line import given
from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import league
from speedmade_cli.wording.i18n import _
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.engine import DEFAULT_START_SECONDS, DEFAULT_THINK_SECONDS
from speedmade_p2p.league import EngineFault, load_entrants
from speedmade_p2p.league.season import Season
from speedmade_p2p.league.terms import MAX_GAMES, Terms
from speedmade_p2p.workers import MAX_JOBS

# A broken engine has a fault at every move, and the first few say all there is to say.
_SHOWN_FAULTS = 3

_FOLDER = click.Path(file_okay=False, path_type=Path)
_SEED = click.IntRange(-(2**63), 2**64 - 1)


@options.command(
    "league",
    examples=[
        "league expert normal --games 1000",
        "league ann=exec:./ann house=expert easy --seats 2 --forfeit",
        "league --entrants club.toml --games 200 --record games",
        'league "new=exec:python new.py" "old=exec:python old.py" --paired --sprt 50,51',
    ],
)
@click.argument(
    "bots",
    metavar="[NAME=]BOT...",
    nargs=-1,
    shell_complete=lambda ctx, parameter, start: [bot for bot in LEVELS if bot.startswith(start)],
)
@click.option(
    "--entrants",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help='More entrants, from lines such as ann = "exec:./ann".',
)
@click.option("--seats", type=int, metavar="N", help="The size of a table. Every group of N entrants meets.")
@click.option(
    "--games", type=click.IntRange(1, MAX_GAMES), metavar="N", help="How many at each table. By default 1000."
)
@click.option("--paired", is_flag=True, help="Play each set of dice with the seats in every rotation.")
@click.option(
    "--sprt",
    metavar="LOW,HIGH",
    help="Stop when it is settled whether the first of two wins LOW or HIGH per cent.",
)
@click.option("--forfeit", is_flag=True, help="An engine's fault puts it out of that game.")
@click.option("--seed", type=_SEED, metavar="NUMBER", help="The same seed gives the same games.")
@click.option(
    "--only",
    type=click.IntRange(1, 2**63),
    metavar="N",
    help="Play just game N of the league with that --seed.",
)
@click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Processes. By default one a core."
)
@click.option(
    "--record",
    type=_FOLDER,
    metavar="FOLDER",
    help="Keep each game's JSON events in a file there, and go on from an unfinished league's.",
)
@click.option(
    "--trace", type=_FOLDER, metavar="FOLDER", help="Keep each engine's requests, answers and standard error."
)
@options.board
@options.rule
@options.head_start
@options.engine_times
@options.level
def command(
    bots: tuple[str, ...],
    entrants: Path | None,
    seed: int | None,
    jobs: int | None,
    record: Path | None,
    trace: Path | None,
    think_seconds: float | None,
    start_seconds: float | None,
    level: str | None,
    **settings: Any,
) -> None:
    """Let bots play many games offline, and rank them.

    A BOT is random, easy, normal, expert, or exec:COMMAND for an engine of your own. When an engine has a
    fault, a bot of --level makes that move, unless you give --forfeit. Ctrl-C shows the results so far.
    """
    if settings["only"] and seed is None:
        raise click.UsageError(_("--only needs the --seed of the league whose game it plays."))
    listed = load_entrants(entrants) if entrants else {}
    with options.checking_usage():
        terms = Terms.checked(
            [*bots, *listed.items()],
            start_seconds=start_seconds or DEFAULT_START_SECONDS,
            think_seconds=think_seconds or DEFAULT_THINK_SECONDS,
            fallback_level=level or "normal",
            **settings,
        )
    season = Season(terms, seed, record, trace, jobs)
    # Being told to end is handled like Ctrl-C, so that no engine is left running.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        warn(*league.plan(season.terms, season.resumed))
        _play(season)
    except KeyboardInterrupt:
        _report(season)
        raise
    finally:
        signal.signal(signal.SIGTERM, before)
    _report(season)


def _play(season: Season) -> None:
    faults: Counter[int] = Counter()

    def on_fault(entrant: int, fault: EngineFault) -> None:
        faults[entrant] += 1
        if faults[entrant] <= _SHOWN_FAULTS:
            warn(*league.fault(season.terms, fault, _replaying(season.terms, fault.game)))

    with progress_bar(_("Games"), season.terms.planned) as show:

        def on_change() -> None:
            so_far = season.tally.samples.estimate()
            show(season.tally.games, f"{so_far.low:.1%} - {so_far.high:.1%}" if so_far else "")

        on_change()
        season.play(on_change, on_fault)


def _replaying(terms: Terms, game: int) -> list[str]:
    """The words of a command that plays just this game again, with a trace."""
    typed = click.get_current_context().params
    flags = {"--entrants": "entrants", "--seats": "seats", "--level": "level"}
    flags |= {"--think": "think_seconds", "--start": "start_seconds"}
    settings = [(flag, typed[name]) for flag, name in flags.items() if typed[name]]
    settings += [("--board", board)] if (board := given("board")) != "garden" else []
    settings += [("--rule", rule) for rule in typed["rules"]]
    settings += [("--head-start", f"{name}={point}") for name, point in typed["head_starts"].items()]
    settings += [("--seed", terms.seed), ("--only", game), ("--trace", typed["trace"] or "trace")]
    switches = [f"--{name}" for name in ("paired", "forfeit") if typed[name]]
    bots, rest = typed["bots"], [*switches, *(str(word) for pair in settings for word in pair)]
    if any(bot.startswith("-") for bot in bots):  # It would be taken for an option.
        return ["speedmade", "league", *rest, "--", *bots]
    return ["speedmade", "league", *bots, *rest]


def _report(season: Season) -> None:
    standings = season.standings()
    if options.wants_json():
        say_json(standings.to_json())
    else:
        say(*league.results(season.terms, standings))

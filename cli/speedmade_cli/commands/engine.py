import json

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.engine import DEFAULT_START_SECONDS, DEFAULT_THINK_SECONDS, try_engine
from speedmade_p2p.league import ENGINE_PREFIX
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS, Board
from speedmade_p2p.text import printable


@options.command("engine", examples=["engine ./ann", 'engine "python engine.py" --rule stop-short'])
@click.argument("words", metavar="COMMAND", nargs=-1, required=True, type=click.Path(readable=False))
@options.board
@options.rule
@click.option(
    "--seats",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    metavar="N",
    help="Show it only games of so many seats. By default two, and six in the last.",
)
@options.engine_times
def command(
    words: tuple[str, ...],
    board: Board,
    rules: tuple[str, ...],
    seats: int | None,
    think_seconds: float | None,
    start_seconds: float | None,
) -> None:
    """Try an engine on a few positions, and show each request, answer and time.

    A request is marked with >, an answer with <, other output with ?, and standard error with !.
    The exit code is 1 after a fault.
    """
    # `options.tell` would not do, since the trace also comes from threads that have no command line.
    tell = warn if options.wants_json() else say
    program, *arguments = words[0].removeprefix(ENGINE_PREFIX), *words[1:]
    trials = try_engine(
        [program, *arguments] if arguments else program,
        board=board,
        rules=rules,
        seats=seats,
        start_seconds=start_seconds or DEFAULT_START_SECONDS,
        think_seconds=think_seconds or DEFAULT_THINK_SECONDS,
        trace=lambda mark, line: tell(f"{mark} {printable(line)}"),
        on_position=lambda title: tell(_(title)),
    )
    count = faults = 0
    for trial in trials:
        fault = explain(trial.fault) if trial.fault else None
        count, faults = count + 1, faults + bool(fault)
        tell(f"{trial.seconds * 1000:.1f} ms. {fault or _('The move is legal.')}\n")
        if options.wants_json():
            request = json.loads(trial.request)
            say_json({"request": request, "move": trial.move, "seconds": trial.seconds, "fault": fault})
    tell(_("Good answers: {good} of {count}.").format(good=count - faults, count=count))
    if faults:
        raise SystemExit(1)

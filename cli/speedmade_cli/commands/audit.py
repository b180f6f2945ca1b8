import os
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import get_args

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import verdict
from speedmade_cli.wording.i18n import _
from speedmade_p2p.audit import Report, Verdict, audit, find_files
from speedmade_p2p.audit.finding import Skip, neighbours
from speedmade_p2p.roster import Roster, load_roster
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import printable
from speedmade_p2p.workers import MAX_JOBS, cores

# A worker takes as long to start as a few logs take to check.
_FILES_FOR_A_WORKER = 4
_SKIPPED_NAMES = 3

jobs_option = click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), help="How many processes check. By default one for each core."
)
roster_option = click.option(
    "--roster",
    type=click.Path(readable=False),
    metavar="FILE",
    callback=lambda ctx, parameter, path: (
        None if path is None or ctx.resilient_parsing else load_roster(path)
    ),
    help="Find the players whom this file of keys and names does not list.",
)


@options.command(
    "audit",
    examples=[
        "audit",
        "audit 3fa9c2",
        "audit game.html",
        "audit mine.smlog yours.smlog",
        "audit --json games",
    ],
)
@click.argument("logs", metavar="[LOG...]", nargs=-1, shell_complete=options.complete_logs)
@roster_option
@jobs_option
def command(logs: tuple[str, ...], roster: Roster | None, jobs: int | None) -> None:
    """Check every signature, die and move of a game, from its log alone.

    LOG is a log, a proof, a replay's page, a folder of them, or the start of a stored game's id. By default
    it is the last game. Logs of one game are also compared. The exit code is 0 if all are finished, 1 if any
    is invalid, shows a cheat or has a stranger to the roster, and otherwise 3.
    """
    with gathered(logs or [options.last_game()]) as (files, beside):
        both = [*files, *beside]
        with progress_bar(_("Checking"), len(both)) if len(files) > 1 else nullcontext() as show:
            reports = audit(both, jobs=jobs or jobs_for(both), on_progress=show, roster=roster)[: len(files)]
        if options.wants_json():
            for report in reports:
                say_json(report.to_json())
        else:
            _tell(reports)
    if any(report.strangers or report.verdict in ("cheated", "invalid") for report in reports):
        raise SystemExit(1)
    if any(report.verdict == "unfinished" for report in reports):
        raise SystemExit(3)


def jobs_for(files: Sequence[Path] | None) -> int:
    return cores() if files is None else min(cores(), len(files) // _FILES_FOR_A_WORKER)


@contextmanager
def gathered(logs: Sequence[str]) -> Iterator[tuple[list[Path], list[Path]]]:
    """Give the files that the arguments name, and the other files of games that are named by their ids.

    What was passed over in folders is told at the end.
    """
    folder = DataFolder(options.data_dir())
    stored = {log: folder.find_log(log) for log in logs if _is_id(log)}
    skipped: defaultdict[Skip, list[Path]] = defaultdict(list)
    try:
        files = find_files(
            (stored.get(log, log) for log in logs), on_skip=lambda path, why: skipped[why].append(path)
        )
        yield files, [other for log in stored.values() for other in neighbours(log) if other not in files]
    finally:
        for why, paths in skipped.items():
            options.tell(_skipped(why, paths))


def _skipped(why: Skip, paths: list[Path]) -> str:
    line = {
        "other": _("Skipped {count} (not a log or a proof): {names}"),
        "unsigned": _("Skipped {count} (a game in JSON lines, which nobody signed): {names}"),
        "unreadable": _("Skipped {count} (cannot be read): {names}"),
        "hidden": _("Skipped {count} (hidden): {names}"),
        "link": _("Skipped {count} (a link to a folder): {names}"),
        "private": _("Skipped {count} (a data folder's keys and secrets): {names}"),
    }[why]
    names = [printable(path.name) for path in paths[:_SKIPPED_NAMES]]
    names += ["..."] if len(paths) > len(names) else []
    return line.format(count=len(paths), names=", ".join(names))


def _is_id(log: str) -> bool:
    """Only hex can be an id. Any other missing file gets a verdict, so that the others keep theirs."""
    return all(digit in string.hexdigits for digit in log) and not os.path.exists(log)


def _tell(reports: list[Report]) -> None:
    """Copies that say the same are told once, and the worst news comes last, where it stays in sight."""
    files = defaultdict(list)
    for report in sorted(
        reports, key=lambda it: (get_args(Verdict).index(it.verdict), bool(it.strangers), not it.fair)
    ):
        files[verdict.sentence(report), *verdict.details(report)].append(printable(str(report.file)))
    for (sentence, *details), paths in files.items():
        details += (_("File: {path}").format(path=path) for path in paths)
        say(sentence, *(f"  {line}" for line in details))
        if len(reports) > 1:
            say("")
    if len(reports) > 1:
        counts = Counter(report.verdict for report in reports)
        line = _(
            "{count} files: {finished} finished, {unfinished} unfinished, {cheated} cheated, "
            "{invalid} invalid."
        )
        say(line.format(count=len(reports), **{kind: counts[kind] for kind in get_args(Verdict)}))

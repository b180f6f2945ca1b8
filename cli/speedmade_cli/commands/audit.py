import os
import string
from collections import Counter, defaultdict
from contextlib import nullcontext
from typing import get_args

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import verdict
from speedmade_cli.wording.i18n import _
from speedmade_p2p.audit import Report, Verdict, audit, audit_stored, find_files
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import printable
from speedmade_p2p.workers import cores

# A worker takes as long to start as a few logs take to check.
_FILES_FOR_A_WORKER = 4


@options.command(
    "audit",
    examples=["audit 3fa9c2", "audit seat-0.smlog", "audit mine.smlog yours.smlog", "audit --json games"],
)
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, shell_complete=options.complete_logs)
@click.option(
    "--jobs", type=click.IntRange(min=1), help="How many processes check. By default one for each core."
)
def command(logs: tuple[str, ...], jobs: int | None) -> None:
    """Check every signature, die and move of a game, from its log alone.

    LOG is a log, a proof, a folder of them, or the start of a stored game's id. Logs of one game are also
    compared. The exit code is 0 if all are finished, 1 if any is invalid or shows a cheat, and otherwise 3.
    """
    folder = DataFolder(options.data_dir())
    stored = {log: folder.find_log(log) for log in logs if _is_id(log)}
    files = find_files(stored.get(log, log) for log in logs)
    jobs = jobs or min(cores(), len(files) // _FILES_FOR_A_WORKER)
    with progress_bar(_("Checking"), len(files)) if len(files) > 1 else nullcontext() as show:
        reports = audit(files, jobs=jobs, on_progress=show)
    # An id means the whole game, so what lies beside its best copy counts too.
    reports = [
        audit_stored(report.file) if report.file in stored.values() and not report.convictions else report
        for report in reports
    ]
    if options.wants_json():
        for report in reports:
            say_json(report.to_json())
    else:
        _tell(reports)
    verdicts = {report.verdict for report in reports}
    if verdicts != {"finished"}:
        raise SystemExit(1 if verdicts & {"cheated", "invalid"} else 3)


def _is_id(log: str) -> bool:
    """Any other missing file gets a verdict of its own, so that it does not cost the others theirs."""
    return all(digit in string.hexdigits for digit in log) and not os.path.exists(log)


def _tell(reports: list[Report]) -> None:
    """Copies that say the same are told once, and the worst news comes last, where it stays in sight."""
    files = defaultdict(list)
    for report in sorted(reports, key=lambda report: get_args(Verdict).index(report.verdict)):
        files[verdict.sentence(report), *verdict.details(report)].append(printable(str(report.file)))
    for (sentence, *details), paths in files.items():
        say(sentence)
        for line in [*details, *(_("File: {path}").format(path=path) for path in paths)]:
            say(f"  {line}")
        if len(reports) > 1:
            say()
    if len(reports) > 1:
        counts = Counter(report.verdict for report in reports)
        line = _(
            "{count} files: {finished} fair, {unfinished} unfinished, {cheated} cheated, {invalid} invalid."
        )
        say(line.format(count=len(reports), **{kind: counts[kind] for kind in get_args(Verdict)}))

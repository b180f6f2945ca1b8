from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from speedmade_cli.analysis import text
from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import verdict
from speedmade_cli.wording.i18n import _
from speedmade_p2p.analysis import GameReview, records, review_game
from speedmade_p2p.audit import Report, audit, find_files
from speedmade_p2p.audit.reasons import UNSIGNED
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.replay import load_replay
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import printable


@options.command("analyse", examples=["analyse 3fa9c2", "analyse seat-0.smlog", "analyse --json games"])
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, shell_complete=options.complete_logs)
def command(logs: tuple[str, ...]) -> None:
    """Tell each player's luck from their skill, in turns gained or lost.

    LOG is a log, a league's recorded game, a folder of them, or the start of a stored game's id. Over several
    games it sums up each player's record. Copies of one game count once, and a log that fails its audit is
    left out.
    """
    files = find_files(map(DataFolder(options.data_dir()).find_log, logs), recorded=True)
    with progress_bar(_("Checking"), len(files)) as show:
        reports = [_as_recorded(report) for report in audit(files, on_progress=show)]
    refused = [report for report in reports if report.verdict in ("invalid", "cheated")]
    for report in refused:
        warn(f"{printable(str(report.file))}: {verdict.sentence(report)}")
    reviews = list(_review(_best_copies([report for report in reports if report not in refused])))
    if reviews and options.wants_json():
        players = [record.to_json() for record in records(reviews)]
        say_json({"games": [review.to_json() for review in reviews], "players": players})
    elif reviews:
        for line in text.lines(reviews, records(reviews), options.data_dir_as_typed()):
            say(line)
    if not all(review.signed for review in reviews):
        (warn if options.wants_json() else say)(verdict.not_signed())
    if refused:
        raise SystemExit(1)


def _as_recorded(report: Report) -> Report:
    """The audit refuses a recorded game, so take the report of its replay."""
    if not report.fault or report.fault.explanation != UNSIGNED:
        return report
    try:
        return load_replay(report.file).report
    except SpeedmadeError as error:
        return replace(report, fault=replace(report.fault, explanation=Notice.of(error)))


def _best_copies(reports: list[Report]) -> list[Path]:
    """One log for each game."""
    games = defaultdict(list)
    for report in reports:
        games[report.game].append(report)
    return [
        max(copies, key=lambda copy: (copy.signed, not copy.outranked_by, copy.entries)).file
        for copies in games.values()
    ]


def _review(files: list[Path]) -> Iterator[GameReview]:
    with progress_bar(_("Games"), len(files)) as show:
        for done, file in enumerate(files, 1):
            yield review_game(file)
            show(done)

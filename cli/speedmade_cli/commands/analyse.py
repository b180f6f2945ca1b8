from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from speedmade_cli.command_line import data_dir_as_typed
from speedmade_cli.commands import options
from speedmade_cli.commands.audit import jobs_for
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import analysis, verdict
from speedmade_cli.wording.i18n import _
from speedmade_p2p.analysis import GameReview, records, review_game
from speedmade_p2p.audit import Report, audit, find_files
from speedmade_p2p.audit.reasons import UNSIGNED
from speedmade_p2p.audit.report import best_copy, by_game
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import Board
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.text import printable
from speedmade_p2p.workers import map_all


@options.command("analyse", examples=["analyse", "analyse 3fa9c2", "analyse --json games"])
@click.argument("logs", metavar="[LOG...]", nargs=-1, shell_complete=options.complete_logs)
def command(logs: tuple[str, ...]) -> None:
    """Say whether dice or choices decided a game, and show each player's costliest moves.

    LOG is a log, a league's recorded game, a folder of them, or the start of a stored game's id. By default
    it is the last game. Over several games it sums up each player's record. Copies of one game count once,
    and a log that fails its audit is left out.
    """
    files = find_files(
        map(DataFolder(options.data_dir()).find_log, logs or [options.last_game()]), recorded=True
    )
    with progress_bar(_("Checking"), len(files)) as show:
        reports = [_as_recorded(report) for report in audit(files, jobs=jobs_for(files), on_progress=show)]
    refused = [report for report in reports if report.verdict in ("invalid", "cheated")]
    for report in refused:
        warn(f"{printable(str(report.file))}: {verdict.sentence(report)}")
    best = [best_copy(copies).file for copies in by_game(it for it in reports if it not in refused)]
    with progress_bar(_("Games"), len(best)) as show:
        reviews = map_all(partial(_review, set()), best, jobs_for(best), show)
    if reviews and options.wants_json():
        players = [record.to_json() for record in records(reviews)]
        say_json({"games": [review.to_json() for review in reviews], "players": players})
    elif reviews:
        say(*analysis.lines(reviews, records(reviews), data_dir_as_typed()))
    if not all(review.signed for review in reviews):
        options.tell(verdict.not_signed())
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


def _review(boards: set[Board], file: Path) -> GameReview:
    review = review_game(file)
    # The expert's tables for a board last as long as the board, and take longer to make than a review.
    boards.add(review.first.board)
    return review

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

import click

from speedmade_cli.commands import audit, options
from speedmade_cli.output import say, say_json
from speedmade_cli.progress import progress_bar
from speedmade_cli.wording import scores
from speedmade_cli.wording.i18n import _
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.roster import Roster
from speedmade_p2p.standings import standings
from speedmade_protocol.crypto import fingerprint


@options.command(
    "standings", examples=["standings", "standings mine yours", "standings --roster club.txt final"]
)
@click.argument("logs", metavar="[LOG]...", nargs=-1, shell_complete=options.complete_logs)
@audit.roster_option
@audit.jobs_option
def command(logs: tuple[str, ...], roster: Roster | None, jobs: int | None) -> None:
    """Rank the players of verified games: without a LOG, of all that are stored here.

    LOG is a log, a proof, a folder of them, or the start of a stored game's id. Copies of a game count once.
    A proved cheat comes last. Invalid files and games with a stranger to the roster earn nothing.
    """
    with ExitStack() as shown, audit.gathered(logs) as (files, beside):
        if missing := next((path for path in files if not path.exists()), None):
            raise SpeedmadeError("There is no file or folder {path}. Check its spelling.", path=missing)

        @cache
        def bar(total: int) -> Callable[[int], None]:
            return shown.enter_context(progress_bar(_("Checking"), total))

        board = standings(
            [*files, *beside] or None,
            options.data_dir(),
            roster,
            jobs=jobs or audit.jobs_for(files or None),
            on_progress=lambda done, total: bar(total)(done),
        )
        shown.close()
        if options.wants_json():
            say_json(board.to_json())
            return
        say(*scores.table(board))
        for score in board.players:
            keys = ", ".join(fingerprint(bytes.fromhex(key)) for key in score.keys)
            say(_("Keys of {name}: {keys}").format(name=score.name, keys=keys))

"""Slow work, kept off the thread that answers keys."""

from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget

from speedmade_cli.wording.i18n import explain
from speedmade_p2p.errors import SpeedmadeError

Result = TypeVar("Result")


def in_background(
    owner: Widget,
    work: Callable[[], Result],
    then: Callable[[Result], object],
    failed: Callable[[SpeedmadeError], object] | None = None,
) -> None:
    """Run `work` in a thread, and `then` or `failed` back on the screen's, unless `owner` is gone by then."""

    def complain(error: SpeedmadeError) -> None:
        owner.notify(explain(error), severity="error", markup=False)

    def run() -> None:
        try:
            owner.call_later(then, work())
        except SpeedmadeError as error:
            owner.call_later(failed or complain, error)

    owner.run_worker(run, thread=True)

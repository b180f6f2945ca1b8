"""Ends the program with one line, and stores the traceback, when any thread dies of an error."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator

from speedmade_cli.output import warn
from speedmade_cli.wording.i18n import explain

FAILURE = 1


@contextlib.contextmanager
def on_error_in_thread(handle: Callable[[BaseException], object]) -> Iterator[None]:
    before = threading.excepthook
    threading.excepthook = lambda failed: handle(failed.exc_value or failed.exc_type())
    try:
        yield
    finally:
        threading.excepthook = before


@contextlib.contextmanager
def ending_at_any_error(data_dir: str | None) -> Iterator[None]:
    def end(error: BaseException) -> None:
        from speedmade_p2p.storage import DataFolder
        from speedmade_p2p.storage.tracebacks import unexpected
        from speedmade_p2p.text import printable

        try:
            warn(printable(explain(unexpected(error, DataFolder(data_dir)))))
            sys.stdout.flush()
        finally:
            # The other threads may wait for this one for ever. A game is safe on disk at every moment.
            os._exit(FAILURE)

    sys.excepthook = lambda _kind, error, _traceback: end(error)
    with on_error_in_thread(end):
        yield

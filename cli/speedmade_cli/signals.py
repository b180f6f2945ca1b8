"""The ways in which a view is told to stop: Ctrl-C, SIGTERM, and a terminal that is closed."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator

from speedmade_cli import output

# The exit codes, as a shell gives them.
HUNG_UP, INTERRUPTED, TERMINATED = 129, 130, 143
_POLL_SECONDS = 0.5


@contextlib.contextmanager
def on_signals(stop: Callable[[int], object]) -> Iterator[None]:
    """Call `stop` for the first SIGINT or SIGTERM, unless it is ignored. A second one acts as usual."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def handle(number: int, frame: object) -> None:
        restore()
        stop(number)

    for number in numbers:
        if before[number] is not signal.SIG_IGN:
            signal.signal(number, handle)
    try:
        yield
    finally:
        restore()


@contextlib.contextmanager
def on_hangup(pause: Callable[[], object]) -> Iterator[None]:
    """If the terminal goes away, call `pause` and end the process. It matters where SIGHUP is ignored."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            if not output.on_terminal():
                pause()
                # The view may be stuck for good in a write to that terminal.
                os._exit(HUNG_UP)

    if output.on_terminal():
        threading.Thread(target=watch, name="hangup", daemon=True).start()
    try:
        yield
    finally:
        done.set()

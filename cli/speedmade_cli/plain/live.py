"""Follows a session to its end, line by line, and stops it cleanly on a signal."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from speedmade_cli.plain.dialogue import Dialogue
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording.i18n import _
from speedmade_p2p.actions import Leave
from speedmade_p2p.events import Closed, RematchOffered
from speedmade_p2p.node import Session

# Events end a wait at once. These only bound how late a typed line or a signal is noticed.
_KEYBOARD_POLL_SECONDS = 0.02
_SIGNAL_POLL_SECONDS = 0.25


def follow(session: Session, reporter: Reporter, dialogue: Dialogue | None) -> bool:
    """Run `session`, asking nothing without a `dialogue`. Return whether SIGTERM stopped it.

    Raises the session's error, or `KeyboardInterrupt` once it has closed after Ctrl-C.
    """
    poll_seconds = _KEYBOARD_POLL_SECONDS if dialogue else _SIGNAL_POLL_SECONDS
    stopping = False
    with _noting_signals() as signals, session:
        while not isinstance(event := session.next_event(poll_seconds), Closed):
            if signals and not stopping:
                stopping, dialogue = True, None
                session.do(Leave())
            if event is not None:
                reporter.report(event)
            if dialogue:
                if event is not None:
                    dialogue.hear(event)
                dialogue.listen()
            elif isinstance(event, RematchOffered):
                session.do(Leave())
    if signal.SIGINT in signals:
        raise KeyboardInterrupt
    if error := event.error or (dialogue and dialogue.error):
        raise error
    if signals:
        reporter.tell(_("Stopped."), trouble=True)
    return bool(signals)


@contextlib.contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """Note SIGINT and SIGTERM in a list, so that no event is lost halfway. A second one acts as usual."""
    noted: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def note(number: int, frame: object) -> None:
        noted.append(number)
        restore()

    for number in numbers:
        if before[number] is not signal.SIG_IGN:
            signal.signal(number, note)
    try:
        yield noted
    finally:
        restore()

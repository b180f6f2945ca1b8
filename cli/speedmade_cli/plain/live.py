"""Follows a session to its end, line by line."""

import contextlib
import queue

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.table import TableState
from speedmade_cli.plain.dialogue import Dialogue
from speedmade_cli.plain.keyboard import Keyboard
from speedmade_cli.plain.reporter import Reporter
from speedmade_p2p.actions import Leave
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import RematchOffered

# A new state ends a wait at once. These only bound how late a typed line or a signal is noticed.
_KEYBOARD_POLL_SECONDS = 0.02
_SIGNAL_POLL_SECONDS = 0.25


def follow(
    hub: Hub, reporter: Reporter, keyboard: Keyboard | None, signals: list[int], *, bell: bool
) -> SpeedmadeError | None:
    """Run the session until it ends or there is something in `signals`, and return its error.

    Without a `keyboard` nothing is asked.
    """
    # A `SimpleQueue` can miss its timeout and wait for ever, if the time runs out while it is woken.
    states: queue.Queue[TableState] = queue.Queue()
    view = hub.follow(states.put)
    dialogue = Dialogue(view, reporter, keyboard, bell=bell) if keyboard else None
    hub.start()
    while True:
        with contextlib.suppress(queue.Empty):
            state = states.get(timeout=_KEYBOARD_POLL_SECONDS if dialogue else _SIGNAL_POLL_SECONDS)
            reporter.show(state)
            if state.closed:
                return state.closed.error or (dialogue.error if dialogue else None)
            if dialogue:
                dialogue.hear(state)
            elif isinstance(state.cause, RematchOffered) and not state.phones_wanted:
                view.do(Leave())
        if signals and not hub.state.leaving:
            view.do(Leave())
        # Only when it has caught up, or a line would answer a question that is already closed.
        if dialogue and states.empty():
            dialogue.listen()

"""A node at work in its own thread: events come out and actions go in."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Self

from speedmade_p2p.actions import Action, Leave
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Closed, Event

# Windows delivers Ctrl-C only between waits.
_WAIT_SLICE_SECONDS = 0.25

Handler = Callable[[Action], None]


class Desk:
    """The node's end of a session."""

    def __init__(self, emit: Callable[[Event], None]) -> None:
        self.emit = emit
        self.leaving = False
        self._handler: Handler | None = None
        self._backlog: list[Action] = []
        # Re-entrant, since a signal handler may call `do` in the middle of another `do`.
        self._lock = threading.RLock()

    def do(self, action: Action) -> None:
        with self._lock:
            if self.leaving:
                return
            self.leaving = isinstance(action, Leave)
            (self._handler or self._backlog.append)(action)

    @contextmanager
    def handing_to(self, handler: Handler) -> Iterator[None]:
        """Call `handler` with every action, from any thread. Each later handler also hears of a Leave."""
        with self._lock:
            self._handler = handler
            for action in [Leave()] if self.leaving and not self._backlog else self._backlog:
                handler(action)
            self._backlog.clear()
        try:
            yield
        finally:
            with self._lock:
                self._handler = None


class Session:
    """Made by `play`, `host`, `join`, `bot`, `watch` or `resume`, and at work from `start` until `Closed`.

    As a context manager it starts on entry, and on exit leaves the table and waits until all is closed.
    """

    def __init__(self, work: Callable[[Desk], None]) -> None:
        self._work = work
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._desk = Desk(self._events.put)
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)
        self._closed: Closed | None = None

    def start(self) -> Self:
        if self._thread.ident is None:
            self._thread.start()
        return self

    def do(self, action: Action) -> None:
        """Safe from any thread, and never waits."""
        self._desk.do(action)

    def next_event(self, timeout_seconds: float | None = None) -> Event | None:
        """The next event, or None if none came in time. Once `Closed` has come, it comes every time."""
        deadline = time.monotonic() + (float("inf") if timeout_seconds is None else timeout_seconds)
        while self._closed is None:
            left_seconds = max(0.0, deadline - time.monotonic())
            try:
                event = self._events.get(timeout=min(left_seconds, _WAIT_SLICE_SECONDS))
            except Empty:
                if left_seconds <= _WAIT_SLICE_SECONDS:
                    return None
                continue
            if not isinstance(event, Closed):
                return event
            self._closed = event
        return self._closed

    def __iter__(self) -> Iterator[Event]:
        """Every event up to and including `Closed`."""
        self.start()
        while event := self.next_event():
            yield event
            if isinstance(event, Closed):
                return

    def close(self) -> None:
        """Leave, and wait until every socket and file is closed."""
        self.do(Leave())
        while self._thread.is_alive():
            self._thread.join(_WAIT_SLICE_SECONDS)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        failure = None
        try:
            self._work(self._desk)
        except SpeedmadeError as error:
            failure = error
        except Exception as error:
            failure = SpeedmadeError(
                "Speedmade stopped on an unexpected error ({error}). "
                "If a game was under way, `speedmade resume` goes on with it.",
                error=repr(error),
            )
            failure.__cause__ = error
        finally:
            self._desk.leaving = True
            self._events.put(Closed(failure))

"""A session, seen from the screen's thread."""

import threading
from collections.abc import Callable

from speedmade_p2p import events
from speedmade_p2p.node import Session

Listener = Callable[[list[events.Event]], object]


class Visit:
    """Reads a session's events in a thread, and remembers those that are worth printing afterwards."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.results: list[events.Event] = []
        self.closed = events.Closed()
        self._reader: threading.Thread | None = None

    def start(self, listener: Listener) -> None:
        """`listener` is called from another thread, with all that has happened since its last call."""
        self.session.start()
        self._reader = threading.Thread(
            target=self._read, args=(listener,), name="screen-events", daemon=True
        )
        self._reader.start()

    def close(self) -> None:
        self.session.close()
        if self._reader:
            self._reader.join()

    def _read(self, listener: Listener) -> None:
        for first in self.session:
            news = [first]
            while not isinstance(news[-1], events.Closed) and (event := self.session.next_event(0)):
                news.append(event)
            for event in news:
                self._remember(event)
            listener(news)
            if isinstance(news[-1], events.Closed):
                return

    def _remember(self, event: events.Event) -> None:
        match event:
            case events.Started() | events.Removed() | events.CheatProved() | events.Ended():
                self.results.append(event)
            case events.Closed():
                self.closed = event

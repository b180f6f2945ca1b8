"""A session, seen from the screen's thread."""

import threading
import time
from collections.abc import Callable

from speedmade_p2p import events
from speedmade_p2p.node import Session

# After each of up to three moves, events gather for this long, so that quick bots leave time for keys.
_REST_SECONDS = 0.1

Listener = Callable[[list[events.Event]], object]


class Visit:
    """Reads a session's events in a thread, and remembers those that are worth printing afterwards."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.results: dict[str, list[events.Event]] = {}
        """For each game, how it began and ended."""
        self._game: list[events.Event] = []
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
            moves = sum(isinstance(event, events.Moved) and not event.missed for event in news)
            time.sleep(min(moves, 3) * _REST_SECONDS)

    def _remember(self, event: events.Event) -> None:
        match event:
            case events.Started():
                ended = any(isinstance(earlier, events.Ended) for earlier in self._game)
                proofs = (
                    [] if ended else [each for each in self._game if isinstance(each, events.CheatProved)]
                )
                self._game = self.results[event.game] = [event, *proofs]
            case events.Removed() | events.CheatProved() | events.Ended():
                self._game.append(event)
            case events.Closed():
                self.closed = event

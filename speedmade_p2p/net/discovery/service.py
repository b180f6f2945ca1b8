"""Announcing and finding tables and seats on the local network, as the node calls it."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from speedmade_p2p.net.addresses import bind_address
from speedmade_p2p.net.discovery.records import Announcement, FoundTable, Heard, Wanted, make_tag


class Discovery:
    """Announces and browses in a thread of its own. No call waits for the network or fails for it."""

    def __init__(self, bind: str | None = None) -> None:
        bind_address(bind)
        self.heard = Heard()
        self.reported = threading.Event()
        self._bind = bind
        self._wanted = Wanted()
        self._wake_thread: Callable[[], object] = lambda: None
        self._listeners: tuple[Callable[[], None], ...] = ()
        self._salt = secrets.token_bytes(16)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def announce_table(self, name: str, port: int, game: bytes | None = None) -> None:
        """Announce the door at `port`: of an open table, or with `game` of that running game."""
        if game is None:
            self._announce(port, Announcement("table", make_tag("table", self._salt, port), port, name))
        else:
            self._announce(port, Announcement("door", make_tag("door", game, 0), port, name))

    def announce_seat(self, game: bytes, seat: int, port: int) -> None:
        self._announce(port, Announcement("seat", make_tag("seat", game, seat), port))

    def withdraw(self, port: int) -> None:
        if any(each.port == port for each in self._wanted.announcements):
            self._announce(port)

    def browse(self, on_change: Callable[[], None] | None = None) -> None:
        """Keep asking for announcements. `on_change` is called in another thread and must be quick."""
        with self._lock:
            if on_change is not None and on_change not in self._listeners:
                self._listeners += (on_change,)
            self._wanted = replace(self._wanted, browsing=True)
            self._notify_thread()

    def unlisten(self, on_change: Callable[[], None]) -> None:
        with self._lock:
            self._listeners = tuple(each for each in self._listeners if each != on_change)

    def tables(self) -> list[FoundTable]:
        return self.heard.tables()

    def seat_addresses(self, game: bytes, seat: int) -> list[str]:
        return self.heard.seat_addresses(game, seat)

    def close(self) -> None:
        """Take back every announcement and end the thread."""
        with self._lock:
            self._wanted = replace(self._wanted, closed=True)
            self._notify_thread()
        if self._thread is not None:
            self._thread.join(timeout=2)

    def _announce(self, port: int, *announcements: Announcement) -> None:
        """Replace what is announced at `port`."""
        with self._lock:
            others = [each for each in self._wanted.announcements if each.port != port]
            self._wanted = replace(self._wanted, announcements=frozenset([*others, *announcements]))
            self._notify_thread()

    def _notify_thread(self) -> None:
        if self._thread is None and not self._wanted.closed:
            self._thread = threading.Thread(target=self._run, name="discovery", daemon=True)
            self._thread.start()
        # The thread's loop may just have closed.
        with suppress(RuntimeError):
            self._wake_thread()

    def _run(self) -> None:
        try:
            # Importing zeroconf takes a tenth of a second, which no caller should wait for.
            from speedmade_p2p.net.discovery.mdns import Responder

            responder = Responder(self._bind, lambda: self._wanted, self._report)
            self._wake_thread = responder.wake
            responder.run()
        except Exception as error:
            self._report(Heard(trouble=str(error)))

    def _report(self, heard: Heard) -> None:
        changed = heard.announcements != self.heard.announcements
        self.heard = heard
        self.reported.set()
        for listener in self._listeners if changed else ():
            listener()

"""A node at work in its own thread: events come out and actions go in."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

from speedmade_p2p.actions import Action, Leave
from speedmade_p2p.errors import Refusal, SpeedmadeError
from speedmade_p2p.events import ActionRefused, Closed, Event, Notice, Started
from speedmade_p2p.net.addresses import local_addresses, parse_address
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.tasks import Changes, cancel, from_any_thread, in_thread
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.loop import ACTIONS, Race
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.tracebacks import with_details

# Windows delivers Ctrl-C only between waits.
_WAIT_SLICE_SECONDS = 0.25

_A = TypeVar("_A", bound=Action)


class Session:
    """Made by `play`, `host`, `join`, `bot`, `watch` or `resume`, and at work from `start` until `Closed`.

    As a context manager it starts on entry, and on exit leaves the table and waits until all is closed.
    A Leave cancels its `work`, so every phase ends promptly by the same path.
    """

    def __init__(self, options: Options, work: Callable[["Session"], Awaitable[object]]) -> None:
        self._work = work
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._actions: SimpleQueue[Action] = SimpleQueue()
        self._handlers: list[tuple[Callable[[Any], None], tuple[type[Action], ...]]] = []
        self._wake: Callable[[], None] = lambda: None
        self._thread = Thread(target=self._run, name="session", daemon=True)
        self._closed: Closed | None = None
        self.options, self.folder = options, DataFolder(options.data_dir)
        self.start_notices: list[Notice] = []
        """What concerns the game that is beginning. It follows `Started`, where a view clears the lobby."""
        self.resources = ExitStack()
        self.engines = self.resources.enter_context(Engines(self.emit))
        self.changes = Changes()
        """Told after every action, and of whatever else the work may be waiting for."""
        self.serving: dict[str, asyncio.Task[bool]] = {}
        """What hands over the ends of earlier games, by game. It is cancelled when the work ends."""
        self.companions: list[Callable[[Race], Awaitable[object]]] = []
        """Each runs beside every race at this node's door."""
        self.door_port = 0
        """0 while this node has no door."""

    def start(self) -> Self:
        if self._thread.ident is None:
            self._thread.start()
        return self

    def do(self, action: Action) -> None:
        """Safe from any thread or signal handler, and never waits."""
        self._actions.put(action)
        self._wake()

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

    # The rest is for the work, in the session's own thread.

    def emit(self, event: Event) -> None:
        self._events.put(event)
        while isinstance(event, Started) and self.start_notices:
            self._events.put(self.start_notices.pop(0))

    @cached_property
    def discovery(self) -> Discovery:
        return self.resources.enter_context(Discovery(self.options.bind))

    def is_own_door(self, address: str) -> bool:
        """Every peer lists loopback too, and often has the same port as this node."""
        host, port = parse_address(address)
        return port == self.door_port and host in local_addresses(self.options.bind)

    @contextmanager
    def acting(self, handler: Callable[[_A], None], *kinds: type[_A]) -> Iterator[None]:
        """Hand actions of these kinds to `handler`, which refuses one by raising a SpeedmadeError."""
        self._handlers.append((handler, kinds))
        try:
            yield
        finally:
            self._handlers.remove((handler, kinds))

    async def run_race(self, race: Race, *, aside: bool = False) -> bool:
        """Run it in a thread, and return True if its game was finished. If cancelled, leave it in order.

        One that runs `aside` gets no actions.
        """
        running = in_thread(race.run, "race")
        try:
            with self.acting(race.do, *() if aside else ACTIONS):
                return await asyncio.shield(running)
        except asyncio.CancelledError:
            race.do(Leave())
            # Its sockets and files are closed after this, so not even a second cancel may cut it short.
            while not running.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([running])
            running.result()
            raise

    def _run(self) -> None:
        failure = None
        try:
            # Windows's default loop closes a listener if a connection is reset before it is accepted.
            with self.resources, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._attend())
        except SpeedmadeError as error:
            failure = error
        except Exception as error:
            unexpected = SpeedmadeError(
                "Speedmade stopped on an unexpected error ({error}). "
                "If a game was under way, `speedmade resume` goes on with it.",
                error=repr(error),
            )
            failure = with_details(unexpected, error, self.folder)
            failure.__cause__ = error
        finally:
            self.emit(Closed(failure))

    async def _attend(self) -> None:
        self._wake = from_any_thread(self.changes.tell)
        work = asyncio.ensure_future(self._work(self))
        work.add_done_callback(lambda _: self.do(Leave()))
        try:
            while True:
                # The work takes its step first, so that it is ready for the action that follows.
                await asyncio.sleep(0)
                await self.changes.until(self._actions.qsize)
                if (action := self._actions.get()) == Leave():
                    return
                self._route(action)
        finally:
            await cancel(work)
            await cancel(*self.serving.values())
            if not work.cancelled():
                work.result()

    def _route(self, action: Action) -> None:
        handlers = [handler for handler, kinds in self._handlers if isinstance(action, kinds)]
        try:
            if not handlers:
                raise Refusal("That cannot be done now.")
            for handler in handlers:
                handler(action)
        except SpeedmadeError as refusal:
            self.emit(ActionRefused(action, Notice.of(refusal)))
        self.changes.tell()


@asynccontextmanager
async def alongside(*works: Awaitable[object]) -> AsyncIterator[None]:
    """Run these for as long as the block lasts. Their results and errors are dropped."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        yield
    finally:
        await cancel(*tasks)

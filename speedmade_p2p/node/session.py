"""A node at work on one asyncio loop: events come out and actions go in."""

import asyncio
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

from speedmade_p2p.actions import Action, Leave
from speedmade_p2p.errors import Refusal, SpeedmadeError
from speedmade_p2p.events import ActionRefused, Closed, Event, Notice, Started
from speedmade_p2p.net.addresses import local_addresses, parse_address
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.net.tasks import Changes, cancel, from_any_thread, run
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.loop import ACTIONS, Race
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.tracebacks import unexpected

# Windows delivers Ctrl-C only between waits.
_WAIT_SLICE_SECONDS = 0.25

_OUR_PACKAGES = {"speedmade_cli", "speedmade_p2p", "speedmade_protocol"}
_READERS_OF_STRANGERS = {"aiohttp", "zeroconf"}

_A = TypeVar("_A", bound=Action)


class Session:
    """Made by `play`, `host`, `join`, `bot`, `watch` or `resume`, and at work from `start` until `Closed`.

    As a context manager it starts on entry, and on exit leaves the table and waits until all is closed.
    A Leave cancels its `work`, so every phase ends promptly by the same path.
    """

    def __init__(self, options: Options, work: Callable[["Session"], Awaitable[object]]) -> None:
        self._work = work
        # A SimpleQueue can miss its time-out on Python 3.11, but only it is safe in a signal handler.
        self._events: Queue[Event] = Queue()
        self._actions: SimpleQueue[Action] = SimpleQueue()
        self._handlers: list[tuple[Callable[[Any], None], tuple[type[Action], ...]]] = []
        self._wake: Callable[[], None] = lambda: None
        self._tell: Callable[[Event], None] = self._events.put
        self._thread = Thread(target=lambda: run(self.run()), name="session", daemon=True)
        self._failure: BaseException | None = None
        self._closed: Closed | None = None
        self.options, self.folder = options, DataFolder(options.data_dir)
        self.start_notices: list[Notice] = []
        """What concerns the game that is beginning. It follows `Started`, where a view clears the lobby."""
        self.resources = ExitStack()
        self.engines = self.resources.enter_context(Engines(self.emit))
        self.discovery = Discovery(options.bind)
        self.changes = Changes()
        """Told after every action, and of whatever else the work may be waiting for."""
        self.giving_ends: asyncio.Future[Any] | None = None
        """What hands over the ends of earlier games. It is cancelled when the work ends."""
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

    # The rest is for code on the session's loop.

    async def run(self, tell: Callable[[Event], None] | None = None) -> None:
        """Work on the running loop until `Closed`. With `tell`, that gets the events instead of the queue."""
        while tell and not self._events.empty():
            tell(self._events.get())
        self._tell = tell or self._tell
        asyncio.get_running_loop().set_exception_handler(self._hear_of_error)
        try:
            with self.resources:
                async with self.discovery:
                    await self._attend()
        except Exception as error:
            self.fail(error)
        self.emit(Closed(unexpected(self._failure, self.folder) if self._failure else None))

    def fail(self, error: BaseException) -> None:
        """Leave the table in order, and close with this error unless there was an earlier one."""
        self._failure = self._failure or error
        self.do(Leave())

    def emit(self, event: Event) -> None:
        self._tell(event)
        while isinstance(event, Started) and self.start_notices:
            self._tell(self.start_notices.pop(0))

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
        """Run it, and return True if its game was finished. If cancelled, leave it in order.

        One that runs `aside` gets no actions.
        """
        running = asyncio.create_task(race.run())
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

    def _hear_of_error(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Fail at our own error in any callback, but not when a stranger's packet trips a library."""
        if error := context.get("exception"):
            frames = traceback.walk_tb(error.__traceback__)
            packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
            if packages & _OUR_PACKAGES and not packages & _READERS_OF_STRANGERS:
                self.fail(error)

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
            await cancel(*filter(None, [self.giving_ends]))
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

"""What every part of a session shares: its options, data folder and view, and its loop if it has one."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from speedmade_p2p.actions import Action, Leave, Rematch
from speedmade_p2p.events import RematchOffered
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.session import Desk, Handler
from speedmade_p2p.referee import board_of
from speedmade_p2p.storage import DataFolder


class Node:
    """A networked session. A Leave cancels its task, so every phase ends promptly by the same path."""

    def __init__(self, options: Options, desk: Desk, resources: ExitStack) -> None:
        self.options = options
        self.emit = desk.emit
        self.engines = resources.enter_context(Engines(desk.emit))
        self.folder = DataFolder(options.data_dir)
        self.discovery = resources.enter_context(Discovery(options.bind))
        self._handler: Handler | None = None

    @classmethod
    def run(cls, options: Options, work: Callable[["Node"], Awaitable[None]], desk: Desk) -> None:
        async def attend(node: Node) -> None:
            task = asyncio.ensure_future(work(node))

            def take(action: Action) -> None:
                if isinstance(action, Leave):
                    task.cancel()
                elif node._handler:
                    node._handler(action)

            with desk.handing_to(from_any_thread(take)), suppress(asyncio.CancelledError):
                await task

        # Windows's default loop closes a listener if a stranger resets a connection before it is accepted.
        with ExitStack() as resources, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(attend(cls(options, desk, resources)))

    @contextmanager
    def acting(self, handler: Handler) -> Iterator[None]:
        """Hand the view's actions to `handler`, in the loop's thread."""
        self._handler = handler
        try:
            yield
        finally:
            self._handler = None

    @contextmanager
    def browsing(self, on_change: Callable[[], None]) -> Iterator[None]:
        listener = from_any_thread(on_change)
        self.discovery.browse(listener)
        try:
            yield
        finally:
            self.discovery.unlisten(listener)

    async def offer_rematch(self) -> None:
        """Returns once the offer is taken."""
        taken = asyncio.Event()
        with self.acting(lambda action: taken.set() if isinstance(action, Rematch) else None):
            self.emit(RematchOffered())
            await taken.wait()


def free_the_last_game() -> None:
    """A board remembers every move worked out on it, and a log is a cycle. A long series keeps neither."""
    board_of.cache_clear()
    gc.collect()


def from_any_thread(function: Callable[..., None]) -> Callable[..., None]:
    """Has `function` called in the running loop, or not at all once that has closed."""
    loop = asyncio.get_running_loop()

    def call(*arguments: object) -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(function, *arguments)

    return call

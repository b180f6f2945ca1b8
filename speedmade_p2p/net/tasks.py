"""The node's event loop and its clock, and helpers for waiting on it."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

_T = TypeVar("_T")


def run(work: Coroutine[Any, Any, _T]) -> _T:
    """Run `work` on a loop of its own in this thread."""
    # Windows's default loop cannot watch ZeroMQ's sockets, and closes a listener if a visitor hangs up early.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(work)


def now() -> float:
    """The seconds on the running loop's clock, which is the node's one source of time."""
    return asyncio.get_running_loop().time()


class Changes:
    """Lets coroutines wait for a state that others change."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def tell(self) -> None:
        self._event.set()
        self._event.clear()

    async def next(self) -> None:
        await self._event.wait()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            await self._event.wait()


def spawn(work: Awaitable[_T]) -> asyncio.Future[_T]:
    """Start work that nobody awaits. If it fails, the loop's exception handler gets the error at once."""
    task = asyncio.ensure_future(work)
    task.add_done_callback(lambda _: task.cancelled() or task.result())
    return task


@asynccontextmanager
async def alongside(*works: Awaitable[object]) -> AsyncIterator[None]:
    """`spawn` these for as long as the block lasts."""
    tasks = list(map(spawn, works))
    try:
        yield
    finally:
        await cancel(*tasks)


async def either(*works: Awaitable[_T]) -> _T:
    """Run these until one ends, cancel the rest, and return its result. In a tie the earlier wins."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel(*tasks)
    return min(done, key=tasks.index).result()


async def cancel(*tasks: asyncio.Future[Any]) -> None:
    """End these tasks and wait for their clean-up. Their results and errors stay with them."""
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def in_thread(work: Callable[[], _T], name: str) -> asyncio.Future[_T]:
    """Run `work` in a thread that closing the loop does not wait for, since a look-up may be stuck."""
    outcome: Future[_T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return asyncio.wrap_future(outcome)


def from_any_thread(function: Callable[[], None]) -> Callable[[], None]:
    """Wrap `function` so that any thread can have it called in the running loop, until that closes."""
    loop = asyncio.get_running_loop()

    def call() -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(function)

    return call

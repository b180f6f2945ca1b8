"""Helpers for waiting on coroutines and threads."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")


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

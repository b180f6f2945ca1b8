"""Share numbered tasks among processes, such as a league's games or the files of an audit.

`ProcessPoolExecutor` runs them. This adds what it lacks: workers that ignore Ctrl-C, that clean up and leave
when their parent stops or dies, and that can send news in the middle of a task.
"""

import atexit
import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextvars import ContextVar
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias, TypeVar

from speedmade_p2p.engine.program import WAKE_SECONDS
from speedmade_p2p.errors import SpeedmadeError

T = TypeVar("T")
Workshop: TypeAlias = Callable[[], contextlib.AbstractContextManager[Callable[[int], T]]]
"""Opened once in each process, it gives the function that does one task. It and the results must pickle."""

MAX_JOBS = 60 if sys.platform == "win32" else 256
"""Processes on this computer. Each takes tens of megabytes, and Windows can wait for no more than 60."""

_BATCH_SECONDS = 0.1
"""Batches grow up to about this, so messages cost little, the bar moves, and Ctrl-C loses next to nothing."""
_LENT_BATCH_SECONDS = 3.0
"""The same on a caller's executor, where each batch opens the workshop anew."""
_BATCHES_PER_JOB = 4
_LEAST_LENT_JOBS = 16
_SENDING_SECONDS = 0.5

_listener: ContextVar[Callable[[Any], None]] = ContextVar("listener")


class _Batch(NamedTuple):
    results: list[Any]
    seconds: float
    news: list[Any]


_Pool: TypeAlias = tuple[Callable[[list[int]], Future[_Batch]], Callable[[], None]]
"""A function that submits a batch, and one that hands on the news of the batches under way."""


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    else:  # noqa: RET505 - mypy follows a platform only through an unbroken chain
        return os.cpu_count() or 1


def tell(news: object) -> None:
    """Pass `news` from a task to `on_news`: at once, or with its batch if the executor is the caller's."""
    _listener.get()(news)


def share(
    workshop: Workshop[T],
    tasks: int | Iterable[int],
    jobs: int,
    *,
    executor: Executor | None = None,
    on_news: Callable[[Any], None] = lambda news: None,
) -> Generator[list[T], None, None]:
    """Do these tasks, or those from 0 to `tasks` - 1, and yield the results in order, in batches.

    One job needs no other process. With an `executor`, `jobs` says how many tasks it can run at once.
    """
    numbers = iter(range(tasks) if isinstance(tasks, int) else tasks)
    first = list(islice(numbers, min(jobs, MAX_JOBS)))
    numbers = chain(first, numbers)
    if executor is None and len(first) <= 1:
        with workshop() as do:
            yield from (_run(do, [number], on_news).results for number in numbers)
        return
    jobs = max(jobs, _LEAST_LENT_JOBS) if executor else len(first)
    aim_seconds, size = _LENT_BATCH_SECONDS if executor else _BATCH_SECONDS, 1
    # Only a few batches are under way. `Executor.map` would submit all, and a league may be endless.
    waiting: deque[Future[_Batch]] = deque()
    pool: contextlib.AbstractContextManager[_Pool] = _own_pool(workshop, jobs, on_news)
    if executor:
        pool = contextlib.nullcontext((partial(_submit_to, executor, workshop), lambda: None))
    try:
        with pool as (submit, hand_on_news):
            while True:
                while len(waiting) < _BATCHES_PER_JOB * jobs and (chunk := list(islice(numbers, size))):
                    waiting.append(submit(chunk))
                if not waiting:
                    return
                done = wait([waiting[0]], WAKE_SECONDS).done
                hand_on_news()
                if done:
                    results, seconds, news = waiting.popleft().result()
                    size = max(1, int(len(results) * aim_seconds / max(seconds, aim_seconds / 4)))
                    for each in news:
                        on_news(each)
                    yield results
    except BrokenExecutor:
        raise SpeedmadeError("A worker process died: try --jobs 1 to see why.") from None
    finally:
        # Our own pool has stopped by now, so this concerns only a caller's executor.
        for future in waiting:
            future.cancel()


def _run(do: Callable[[int], Any], numbers: list[int], listener: Callable[[Any], None]) -> _Batch:
    token, began = _listener.set(listener), time.monotonic()
    try:
        return _Batch([do(number) for number in numbers], time.monotonic() - began, [])
    finally:
        _listener.reset(token)


def _submit_to(executor: Executor, workshop: Workshop[Any], numbers: list[int]) -> Future[_Batch]:
    return executor.submit(_open_and_run, workshop, numbers)


def _open_and_run(workshop: Workshop[Any], numbers: list[int]) -> _Batch:
    news: list[Any] = []
    with workshop() as do:
        return _run(do, numbers, news.append)._replace(news=news)


@contextlib.contextmanager
def _own_pool(workshop: Workshop[Any], jobs: int, on_news: Callable[[Any], None]) -> Iterator[_Pool]:
    # Spawning is what Windows and macOS do, and unlike forking it is safe beside threads.
    context = multiprocessing.get_context("spawn")
    news, (lifeline, our_end) = context.SimpleQueue(), context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, partial(_Worker.start, workshop, news, lifeline))

    def submit(numbers: list[int]) -> Future[_Batch]:
        with _interrupts_held():
            return pool.submit(_Worker.run, numbers)

    def hand_on_news() -> None:
        while not news.empty():
            on_news(news.get())

    with lifeline, contextlib.closing(news):
        try:
            yield submit, hand_on_news
            pool.shutdown()
        finally:
            our_end.close()
            pool.shutdown(cancel_futures=True)


class _Worker:
    """The state of one process of our pool. It leaves on SIGTERM, or when the parent's `lifeline` ends."""

    _opened = contextlib.ExitStack()
    _leaving = threading.Lock()
    _open_once: Callable[[], Callable[[int], Any]]
    _news: Any
    _busy = _stopped = False

    @classmethod
    def start(cls, workshop: Workshop[Any], news: Any, lifeline: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, cls._stop)
        atexit.register(cls._leave)
        threading.Thread(target=cls._watch, args=[lifeline], daemon=True).start()
        cls._news = news
        # The first batch opens it, since the pool would not pass on an error that is raised here.
        cls._open_once = cache(lambda: cls._opened.enter_context(workshop()))

    @classmethod
    def run(cls, numbers: list[int]) -> _Batch:
        do = cls._open_once()
        cls._busy = True
        try:
            if cls._stopped:
                cls._leave()
            return _run(do, numbers, cls._news.put)
        finally:
            cls._busy = False

    @staticmethod
    def _watch(lifeline: Any) -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os.kill(os.getpid(), signal.SIGTERM)

    @classmethod
    def _stop(cls, *signalled: object) -> None:
        cls._stopped = True
        if cls._leaving.locked():
            return
        if cls._busy:
            cls._leave()
        # A result may be on its way, and the pool would wait for ever for the rest of half a result.
        timer = threading.Timer(_SENDING_SECONDS, cls._leave)
        timer.daemon = True
        timer.start()

    @classmethod
    def _leave(cls) -> None:
        with cls._leaving:
            try:
                cls._opened.close()
                sys.stdout.flush()
            finally:
                os._exit(0)


@contextlib.contextmanager
def _interrupts_held() -> Generator[None, None, None]:
    """Put off Ctrl-C. A process that starts meanwhile inherits that, so it cannot be hit while it loads."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

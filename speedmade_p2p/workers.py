"""Share numbered tasks among processes, such as a league's games or the files of an audit.

`concurrent.futures` runs them. This adds what its pool lacks: workers that ignore Ctrl-C, that clean up
and leave when their parent stops or dies, and that can send news in the middle of a task.
"""

import atexit
import contextlib
import itertools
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
from functools import partial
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
    first = list(itertools.islice(numbers, min(jobs, MAX_JOBS)))
    numbers = itertools.chain(first, numbers)
    if executor is None and len(first) <= 1:
        with workshop() as do:
            yield from (_run(do, [number], on_news).results for number in numbers)
        return
    try:
        if executor is None:
            with _pool(workshop, len(first), on_news) as (submit, on_wake):
                yield from _in_order(submit, numbers, len(first), _BATCH_SECONDS, on_news, on_wake)
        else:
            with _lent(workshop, executor) as submit:
                jobs = max(jobs, _LEAST_LENT_JOBS)
                yield from _in_order(submit, numbers, jobs, _LENT_BATCH_SECONDS, on_news, lambda: None)
    except BrokenExecutor:
        raise SpeedmadeError("A worker process died: try --jobs 1 to see why.") from None


_Submit: TypeAlias = Callable[[list[int]], Future[_Batch]]


def _in_order(
    submit: _Submit,
    numbers: Iterator[int],
    jobs: int,
    batch_seconds: float,
    on_news: Callable[[Any], None],
    on_wake: Callable[[], None],
) -> Iterator[list[Any]]:
    """Keep a few batches under way for each job, and yield each one's results when its turn comes."""
    waiting: deque[Future[_Batch]] = deque()
    size = 1
    while True:
        while len(waiting) < _BATCHES_PER_JOB * jobs and (chunk := list(itertools.islice(numbers, size))):
            waiting.append(submit(chunk))
        if not waiting:
            return
        done = wait([waiting[0]], WAKE_SECONDS).done
        on_wake()
        if done:
            results, seconds, news = waiting.popleft().result()
            size = max(1, int(len(results) * batch_seconds / max(seconds, batch_seconds / 4)))
            for each in news:
                on_news(each)
            yield results


def _run(do: Callable[[int], Any], numbers: list[int], listener: Callable[[Any], None]) -> _Batch:
    token, began = _listener.set(listener), time.monotonic()
    try:
        return _Batch([do(number) for number in numbers], time.monotonic() - began, [])
    finally:
        _listener.reset(token)


@contextlib.contextmanager
def _lent(workshop: Workshop[Any], executor: Executor) -> Iterator[_Submit]:
    """Submit to a caller's executor, and cancel what it has not begun when we leave."""
    unfinished: set[Future[_Batch]] = set()

    def submit(numbers: list[int]) -> Future[_Batch]:
        unfinished.add(future := executor.submit(_open_and_run, workshop, numbers))
        future.add_done_callback(unfinished.discard)
        return future

    try:
        yield submit
    finally:
        for future in unfinished.copy():
            future.cancel()


def _open_and_run(workshop: Workshop[Any], numbers: list[int]) -> _Batch:
    news: list[Any] = []
    with workshop() as do:
        return _run(do, numbers, news.append)._replace(news=news)


@contextlib.contextmanager
def _pool(
    workshop: Workshop[Any], jobs: int, on_news: Callable[[Any], None]
) -> Iterator[tuple[_Submit, Callable[[], None]]]:
    """Start a pool of our own. Give a function that submits to it, and one that hands on its news."""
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
    _do: Callable[[int], Any] | Exception
    _news: Any
    _busy = _stopped = False

    @classmethod
    def start(cls, workshop: Workshop[Any], news: Any, lifeline: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, cls._stop)
        atexit.register(cls._leave)
        threading.Thread(target=cls._watch, args=[lifeline], daemon=True).start()
        cls._news = news
        try:
            cls._do = cls._opened.enter_context(workshop())
        except Exception as error:  # The pool would print it, and tell the parent only that it broke.
            cls._do = error

    @classmethod
    def run(cls, numbers: list[int]) -> _Batch:
        if isinstance(cls._do, Exception):
            raise cls._do
        cls._busy = True
        try:
            if cls._stopped:
                cls._leave()
            return _run(cls._do, numbers, cls._news.put)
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

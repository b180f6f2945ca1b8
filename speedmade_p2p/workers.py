"""Share tasks among processes, such as a league's games or the files of an audit.

`ProcessPoolExecutor` runs them. It cannot stop a task, and its workers outlive a parent that is killed. So
each worker watches a pipe from its parent, and when that closes it stops its engines and leaves.
"""

import atexit
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from functools import cache, partial
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar

from speedmade_p2p.errors import SpeedmadeError

Item = TypeVar("Item")
T = TypeVar("T")
Tell: TypeAlias = Callable[[Any], None]
Setup: TypeAlias = Callable[[Tell], AbstractContextManager[Callable[[int], T]]]
"""Entered once in each process, it gives the function that does a task. It and the results must pickle."""
_Batch: TypeAlias = tuple[list[Any], float, list[Any]]
"""The results, the seconds that they took, and any news that could not be sent at once."""
_Submit: TypeAlias = Callable[[list[int]], Future[_Batch]]

MAX_JOBS = 60 if sys.platform == "win32" else 256
"""Processes on this computer. Each takes tens of megabytes, and Windows can wait for no more than 60."""

_BATCH_SECONDS = 0.1
"""Batches grow up to about this, so messages cost little, the bar moves, and Ctrl-C loses next to nothing."""
_REMOTE_BATCH_SECONDS = 3.0
"""The same on a caller's executor, where each batch is set up anew."""
_LEAST_REMOTE_JOBS = 16
_BATCHES_PER_JOB = 4
_SENDING_SECONDS = 0.5


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_all(
    function: Callable[[Item], T],
    items: Sequence[Item],
    jobs: int,
    on_progress: Callable[[int], object] | None = None,
) -> list[T]:
    """`map` on several cores. `on_progress` is told how many items are done."""
    results: list[T] = []
    with closing(share(partial(_by_number, function, items), range(len(items)), jobs)) as batches:
        for batch in batches:
            results += batch
            if on_progress:
                on_progress(len(results))
    return results


def _by_number(function: Callable[[Item], T], items: Sequence[Item], tell: Tell) -> nullcontext[Any]:
    return nullcontext(lambda number: function(items[number]))


def share(
    setup: Setup[T],
    tasks: Iterable[int],
    jobs: int,
    executor: Executor | None = None,
    on_news: Tell = lambda news: None,
) -> Generator[list[T], None, None]:
    """Do the tasks with these numbers, which may be endless, and yield the results in order, in batches.

    What a task tells goes to `on_news`: at once, or with its batch if the executor is the caller's.
    """
    numbers = iter(tasks)
    first = list(islice(numbers, min(jobs, MAX_JOBS)))
    numbers = chain(first, numbers)
    if executor is None and len(first) <= 1:
        with setup(on_news) as do:
            yield from ([do(number)] for number in numbers)
        return
    # Only a few batches are under way, where `Executor.map` would submit all.
    waiting: deque[Future[_Batch]] = deque()
    try:
        with ExitStack() as stack:
            submit: _Submit
            if executor:
                submit, news = lambda batch: executor.submit(_set_up_and_run, setup, batch), None
                jobs, aim_seconds = max(jobs, _LEAST_REMOTE_JOBS), _REMOTE_BATCH_SECONDS
            else:
                jobs, aim_seconds = len(first), _BATCH_SECONDS
                submit, news = stack.enter_context(_own_pool(setup, jobs))
            size = 1
            while True:
                while len(waiting) < _BATCHES_PER_JOB * jobs and (batch := list(islice(numbers, size))):
                    waiting.append(submit(batch))
                if not waiting:
                    return
                done = wait([waiting[0]], _BATCH_SECONDS).done
                while news and not news.empty():
                    on_news(news.get())
                if done:
                    results, seconds, late_news = waiting.popleft().result()
                    size = max(1, int(len(results) * aim_seconds / max(seconds, aim_seconds / 4)))
                    for each in late_news:
                        on_news(each)
                    yield results
    except BrokenExecutor:
        raise SpeedmadeError("A worker process died: try --jobs 1 to see why.") from None
    finally:
        # Our own pool has stopped by now, so this concerns only a caller's executor.
        for future in waiting:
            future.cancel()


def _run(do: Callable[[int], Any], numbers: list[int], news: list[Any]) -> _Batch:
    began = time.monotonic()
    return [do(number) for number in numbers], time.monotonic() - began, news


def _set_up_and_run(setup: Setup[Any], numbers: list[int]) -> _Batch:
    news: list[Any] = []
    with setup(news.append) as do:
        return _run(do, numbers, news)


@contextmanager
def _own_pool(setup: Setup[Any], jobs: int) -> Iterator[tuple[_Submit, Any]]:
    """Give a function that submits a batch, and the queue of the workers' news."""
    # Those who need one process should not wait for these to load.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawning is what Windows and macOS do, and unlike forking it is safe beside threads.
    context = get_context("spawn")
    news, (their_end, our_end) = context.SimpleQueue(), context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, partial(_start_worker, setup, news, their_end))

    def submit(numbers: list[int]) -> Future[_Batch]:
        with ExitStack() as stack:
            if sys.platform != "win32":
                # A worker that starts now inherits the block, so Ctrl-C cannot hit it while it loads.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            return pool.submit(_run_in_worker, numbers)

    with their_end, closing(news):
        try:
            yield submit, news
        finally:
            our_end.close()
            pool.shutdown(cancel_futures=True)


# The state of a worker of our own pool.
_set_up_once: Callable[[], Callable[[int], Any]]
_sending = threading.Lock()
"""Held except in the middle of a task. The pool would wait for ever for the rest of half a result."""


def _start_worker(setup: Setup[Any], news: Any, from_parent: Any) -> None:
    global _set_up_once
    opened, leaving, terminated = ExitStack(), threading.Lock(), threading.Event()

    def tell(each: object) -> None:
        with _sending:
            news.put(each)

    def leave() -> None:
        with leaving:
            try:
                opened.close()
                sys.stdout.flush()
            finally:
                os._exit(0)

    def watch_parent() -> None:
        with suppress(OSError):
            while not (from_parent.poll(_BATCH_SECONDS) or terminated.is_set()):
                pass
        _sending.acquire(timeout=_SENDING_SECONDS)
        leave()

    # Ctrl-C reaches the whole process group, and it is the parent that decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *signalled: terminated.set())
    # The first batch sets up, since the pool would not pass on an error that is raised here.
    _set_up_once = cache(lambda: opened.enter_context(setup(tell)))
    _sending.acquire()
    atexit.register(leave)
    threading.Thread(target=watch_parent, daemon=True).start()


def _run_in_worker(numbers: list[int]) -> _Batch:
    do = _set_up_once()
    _sending.release()
    try:
        return _run(do, numbers, [])
    finally:
        _sending.acquire()

"""Share numbered tasks among processes, such as a league's games or the files of an audit."""

import contextlib
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator
from multiprocessing.connection import wait
from typing import Any, TypeAlias, TypeVar

from speedmade_p2p.engine.program import WAKE_SECONDS
from speedmade_p2p.errors import SpeedmadeError

T = TypeVar("T")
Workshop: TypeAlias = Callable[[], contextlib.AbstractContextManager[Callable[[int], T]]]
"""Opened once in each process, it gives the function that does one task. It and the results must pickle."""

_BATCH_SECONDS = 0.1
"""Batches grow up to about this, so messages cost little, the bar moves, and Ctrl-C loses next to nothing."""

_WINDOWS_MAX_WAITS = 60


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    else:  # noqa: RET505 - mypy follows a platform only through an unbroken chain
        return os.cpu_count() or 1


def share(workshop: Workshop[T], tasks: int, jobs: int) -> Generator[list[T], None, None]:
    """Do tasks 0 to `tasks` - 1, and yield results in batches as they end. One job needs no other process."""
    jobs = min(jobs, tasks, _WINDOWS_MAX_WAITS if sys.platform == "win32" else jobs)
    if jobs <= 1:
        with workshop() as do:
            yield from ([do(number)] for number in range(tasks))
        return
    # Spawning is what Windows and macOS do, and unlike forking it is safe beside threads.
    context = multiprocessing.get_context("spawn")
    workers, busy = [], []
    try:
        for number in range(jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(workshop, theirs), daemon=True)
            with theirs, _interrupts_held():
                worker.start()
                workers.append((worker, ours))
            _give(ours, range(number, number + 1))
            busy.append(ours)
        given = jobs
        while busy:
            ready = wait(busy, WAKE_SECONDS)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                batch, seconds = _receive(pipe)
                size = min(len(batch) * (2 if seconds < _BATCH_SECONDS / 2 else 1), tasks - given)
                _give(pipe, range(given, given + size))
                given += size
                if not size:
                    busy.remove(pipe)
                yield batch
    finally:
        for worker, pipe in workers:
            if pipe in busy:
                worker.terminate()
            pipe.close()
        for worker, _ in workers:
            worker.join()


def _give(pipe: Any, numbers: range) -> None:
    with contextlib.suppress(OSError):  # A dead worker shows at the next receive.
        pipe.send(numbers)


def _receive(pipe: Any) -> tuple[list[Any], float]:
    try:
        reply: tuple[list[Any], float] | SpeedmadeError = pipe.recv()
    except (EOFError, OSError):
        raise SpeedmadeError("A worker process died: try --jobs 1 to see why.") from None
    if isinstance(reply, SpeedmadeError):
        raise reply
    return reply


def _work(workshop: Workshop[T], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            with workshop() as do:
                while numbers := pipe.recv():
                    began = time.monotonic()
                    pipe.send(([do(number) for number in numbers], time.monotonic() - began))
        except SpeedmadeError as error:
            pipe.send(error)


def _leave(*signalled: object) -> None:
    """Leave by an exception, which stops the engines on its way out, undisturbed by a second signal."""
    signal.signal(signal.SIGTERM, lambda *again: None)
    sys.exit()


@contextlib.contextmanager
def _interrupts_held() -> Generator[None, None, None]:
    """Put off Ctrl-C. A process that starts meanwhile inherits that, so it cannot be hit while it loads."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Its first start would lift the hold.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

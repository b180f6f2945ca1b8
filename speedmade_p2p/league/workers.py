"""Share a league's games among processes."""

import contextlib
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Generator
from multiprocessing.connection import wait
from typing import Any

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.games import Game, Terms, game_player

_BATCH_SECONDS = 0.1
"""Batches grow up to about this, so messages cost little, the bar moves, and Ctrl-C loses next to nothing."""

_WINDOWS_MAX_WAITS = 60


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    else:  # noqa: RET505 - mypy follows a platform only through an unbroken chain
        return os.cpu_count() or 1


def play_games(terms: Terms, games: int, jobs: int) -> Generator[list[Game], None, None]:
    """Play games 0 to `games` - 1, and yield them in batches as they end. One job needs no other process."""
    jobs = min(jobs, games, _WINDOWS_MAX_WAITS if sys.platform == "win32" else jobs)
    if jobs == 1:
        with game_player(terms) as play:
            yield from ([play(number)] for number in range(games))
        return
    # Spawning is what Windows and macOS do, and unlike forking it is safe beside threads.
    context = multiprocessing.get_context("spawn")
    workers, busy = [], []
    try:
        for number in range(jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(terms, theirs), daemon=True)
            with theirs, _interrupts_held():
                worker.start()
                workers.append((worker, ours))
            ours.send(range(number, number + 1))
            busy.append(ours)
        given = jobs
        while busy:
            ready = wait(busy)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                batch, seconds = _receive(pipe)
                size = min(len(batch) * (2 if seconds < _BATCH_SECONDS / 2 else 1), games - given)
                with contextlib.suppress(OSError):  # A dead worker shows at the next receive.
                    pipe.send(range(given, given + size))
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


def _receive(pipe: Any) -> tuple[list[Game], float]:
    try:
        reply: tuple[list[Game], float] | SpeedmadeError = pipe.recv()
    except (EOFError, OSError):
        raise SpeedmadeError("A process of the league died: try --jobs 1 to see why.") from None
    if isinstance(reply, SpeedmadeError):
        raise reply
    return reply


def _work(terms: Terms, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Leave by an exception, which stops the engines on its way out.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            with game_player(terms) as play:
                while numbers := pipe.recv():
                    began = time.monotonic()
                    pipe.send(([play(number) for number in numbers], time.monotonic() - began))
        except SpeedmadeError as error:
            pipe.send(error)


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

"""A clock for the event loops of this process, which skips every wait for a timer.

It jumps to the next timer whenever no thread of the process has work. So a minute's time-out takes a moment,
and a slow machine sees the same order of events as a fast one. It cannot see other processes, so a test that
has any must not use it. Only Linux says which threads have work: elsewhere the clock runs as usual.
"""

import math
import os
import selectors
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_LOOK_SECONDS = 0.0005
_real_monotonic = time.monotonic


class Clock:
    def __init__(self):
        self._skipped_seconds = 0.0
        self._due = {}
        """For each loop that waits, the time of its next timer."""

    def install(self, monkeypatch):
        clock = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout=None):
                return clock._wait(super().select, timeout)

        if sys.platform == "linux":
            # asyncio and zeroconf both look these up at each use.
            monkeypatch.setattr(time, "monotonic", self.now)
            monkeypatch.setattr(selectors, "DefaultSelector", Selector)
        return self

    def now(self):
        return _real_monotonic() + self._skipped_seconds

    def _wait(self, select, timeout):
        if timeout == 0:
            return select(0)
        due = self._due[select] = math.inf if timeout is None else self.now() + timeout
        was_idle = False
        try:
            while not (ready := select(_LOOK_SECONDS)) and self.now() < due:
                is_idle = math.inf > due <= min(self._due.copy().values()) and not _others_have_work()
                # Twice in a row, since a thread that waits for Python's lock looks idle.
                if is_idle and was_idle:
                    self._skipped_seconds += max(0, due - self.now())
                    break
                was_idle = is_idle
            return ready
        finally:
            del self._due[select]


def _others_have_work():
    for thread in set(os.listdir("/proc/self/task")) - {str(threading.get_native_id())}:
        with suppress(OSError):
            if Path(f"/proc/self/task/{thread}/stat").read_bytes().rpartition(b") ")[2][:1] in b"RD":
                return True
    return False

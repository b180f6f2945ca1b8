"""An outside program that answers lines. Whatever it does, it cannot block us or fill our memory."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from queue import Empty, Queue
from typing import IO, cast

from speedmade_protocol.limits import ENGINE_EXIT_SECONDS, MAX_ANSWER_BYTES, MAX_LAST_WORDS_BYTES

WAKE_SECONDS = 0.2
"""Long waits are cut into these. Python misses a signal that comes just before a wait, and on Windows any."""

MAX_SKIPPED_LINES = 1000
"""Before one answer. It is room for a banner or a search's progress, and ends an endless print at once."""


class Program:
    """A running process. Threads serve its pipes, since Windows cannot wait for a pipe with a time-out."""

    def __init__(
        self, words: Sequence[str], on_other_line: Callable[[str, bytes], None] | None = None
    ) -> None:
        """`on_other_line` gets each line that is no answer, marked ? for standard output and ! for error."""
        self.skipped_lines, self.last_skipped = 0, b""
        """How many lines since the last request were no JSON object, and the last of them."""
        self._on_other_line = on_other_line
        self._process, self._kill_family = _start(words)
        self._questions: Queue[bytes | None] = Queue()
        self._answers: Queue[bytes | None] = Queue()
        self._last_words = b""
        self._talker = threading.Thread(target=self._talk, name="engine", daemon=True)
        self._drainer = threading.Thread(target=self._drain, name="engine-stderr", daemon=True)
        self._talker.start()
        self._drainer.start()

    def ask(self, line: bytes, timeout_seconds: float) -> bytes | None:
        """Send a line, and return the next that is a JSON object: empty if output has ended, else None."""
        self._questions.put(line)
        deadline = time.monotonic() + timeout_seconds
        while (left_seconds := deadline - time.monotonic()) > 0:
            with contextlib.suppress(Empty):
                return self._answers.get(timeout=min(left_seconds, WAKE_SECONDS))
        return None if self._answers.empty() else self._answers.get()

    def stop(self, patience_seconds: float = 0) -> int:
        """End the program's input, then kill it and all that it started. Return its exit code."""
        self._questions.put(None)
        try:
            self._talker.join(patience_seconds)
        finally:
            # Before the wait, which frees the process id for someone else.
            self._kill_family()
            self._process.kill()
            self._answers.put(b"")
        if self._on_other_line:
            self._drainer.join(ENGINE_EXIT_SECONDS)
        return self._process.wait()

    def last_words(self) -> str:
        """The last line that a stopped program wrote to standard error."""
        self._drainer.join(ENGINE_EXIT_SECONDS)
        return self._last_words.decode(errors="replace").strip().rpartition("\n")[2].strip()

    def _talk(self) -> None:
        stdin, stdout = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        with stdout:
            while (line := self._questions.get()) is not None:
                # A program that has stopped reading may still have answered, or will be seen to have ended.
                with contextlib.suppress(OSError):
                    stdin.write(line)
                    stdin.flush()
                self._answers.put(self._read_answer(stdout))
            with contextlib.suppress(OSError):
                stdin.close()
            # Its output ends when it exits, so this is what `stop` waits for.
            stdout.read(MAX_ANSWER_BYTES)

    def _read_answer(self, stdout: IO[bytes]) -> bytes | None:
        self.skipped_lines, self.last_skipped = 0, b""
        while self.skipped_lines < MAX_SKIPPED_LINES:
            line = stdout.readline(MAX_ANSWER_BYTES)
            with contextlib.suppress(ValueError, RecursionError):
                if not line or isinstance(json.loads(line), dict):
                    return line
            self.skipped_lines, self.last_skipped = self.skipped_lines + 1, line.strip() or self.last_skipped
            self._tell("?", line)
        return None

    def _tell(self, mark: str, line: bytes) -> None:
        if self._on_other_line:
            # A trace that cannot be written is reported by the next request.
            with contextlib.suppress(OSError):
                self._on_other_line(mark, line)

    def _drain(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stderr:
            while line := stderr.readline(MAX_ANSWER_BYTES):
                self._last_words = (self._last_words + line)[-MAX_LAST_WORDS_BYTES:]
                self._tell("!", line)


_PIPE = subprocess.PIPE

# Either way the program gets a group of its own: Ctrl-C reaches only us, and its children can be found.
if sys.platform == "win32":
    import ctypes
    import struct

    _SET_QUOTA_AND_TERMINATE = 0x0101
    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = struct.pack("qqINNINII6Q4N", 0, 0, 0x2000, *[0] * 16)

    def _start(words: Sequence[str]) -> tuple[subprocess.Popen[bytes], Callable[[], None]]:
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(words, stdin=_PIPE, stdout=_PIPE, stderr=_PIPE, creationflags=flags)
        kernel = ctypes.windll.kernel32
        job = kernel.CreateJobObjectW(None, None)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, len(_KILL_ON_JOB_CLOSE))
        handle = kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid)
        kernel.AssignProcessToJobObject(job, handle)
        kernel.CloseHandle(handle)
        return process, lambda: kernel.CloseHandle(job)

else:

    def _start(words: Sequence[str]) -> tuple[subprocess.Popen[bytes], Callable[[], None]]:
        process = subprocess.Popen(words, stdin=_PIPE, stdout=_PIPE, stderr=_PIPE, start_new_session=True)

        def kill_family() -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

        return process, kill_family

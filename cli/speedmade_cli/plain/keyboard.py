"""Lines from standard input, read so that the game goes on while a person thinks."""

import queue
import signal
import sys
import threading

# Far longer than any answer. The rest of a longer line is dropped, so no input can fill the memory.
_LINE_BYTES = 256

END = "\n"
"""Stands for the end of input, since no line holds it."""


def read_line() -> str:
    """Wait for one line, and return it trimmed, or `END`."""
    if sys.stdin is None:
        return END
    # Unbuffered, so that no later line is taken early and a waiting thread holds no lock at exit.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    try:
        line = rest = stream.readline(_LINE_BYTES)
        while len(rest) == _LINE_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(_LINE_BYTES)
    except (OSError, ValueError):
        return END
    return line.decode(sys.stdin.encoding, "replace").lstrip("\ufeff").strip() if line else END


class Keyboard:
    """Holds the next line until it is wanted, so answers that are typed ahead keep their order."""

    def __init__(self) -> None:
        self.live = sys.stdin is not None and sys.stdin.isatty()
        """A person types as things happen."""
        self._lines: queue.Queue[str] = queue.Queue(1)
        self._next: str | None = None
        self._reader = threading.Thread(target=self._read, name="keyboard", daemon=True)

    def peek(self) -> str | None:
        """The next line, `END`, or None if nothing has been typed."""
        if self._reader.ident is None:
            self._reader.start()
        if self._next is None and not self._lines.empty():
            self._next = self._lines.get()
        return self._next

    def drop(self) -> None:
        """The line has been dealt with."""
        self._next = None

    def _read(self) -> None:
        if sys.platform != "win32":
            # A job in the background then finds its input ended, where it would be stopped for reading.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTTIN})
        while (line := read_line()) != END:
            self._lines.put(line)
        self._lines.put(END)

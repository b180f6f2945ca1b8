"""Tells whether a journal is the very file that its seat last wrote, and not a copy that was put back.

No program that copies files can choose a file's inode or its time of last change, so those are noted after
each write. Windows has only a time of creation, so there a file that is overwritten in place passes.
"""

import os
import sys
from pathlib import Path

from speedmade_p2p.disk import writing

_NOTE_BYTES = 128


class LastWrite:
    """The note at `path`. `secrets` is a file beside it that is never written again."""

    def __init__(self, path: Path, secrets: Path) -> None:
        self._path = path
        with writing(path):
            self._secrets_changed_ns = _changed_ns(os.stat(secrets))
            self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def was_to(self, journal: Path) -> bool:
        """A journal with no note is new, or from a version that kept none, and is trusted."""
        with writing(self._path):
            noted, status = os.read(self._descriptor, _NOTE_BYTES).split(), os.stat(journal)
        found = self._describe(status).split()
        # The note is never waited for, so after a crash it can be older than the journal.
        has_grown = len(noted) == len(found) and noted[2].isdigit() and int(noted[2]) < status.st_size
        return not noted or noted == found or (has_grown and noted[:2] == found[:2])

    def note(self, journal: os.stat_result) -> None:
        with writing(self._path):
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            os.write(self._descriptor, self._describe(journal).ljust(_NOTE_BYTES))

    def close(self) -> None:
        os.close(self._descriptor)

    def _describe(self, journal: os.stat_result) -> bytes:
        return b"%d %d %d %d" % (
            self._secrets_changed_ns,
            journal.st_ino,
            journal.st_size,
            _changed_ns(journal),
        )


def _changed_ns(status: os.stat_result) -> int:
    if sys.platform == "win32" and sys.version_info >= (3, 12):
        # There `st_ctime_ns` is one time for a path and another for an open file.
        return status.st_birthtime_ns
    return status.st_ctime_ns

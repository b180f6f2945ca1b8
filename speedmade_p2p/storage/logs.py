"""One node's copy of a game's log, and the game's proofs."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.storage import catalogue
from speedmade_p2p.storage.disk import Appender, read_start, write_file, writing
from speedmade_p2p.storage.documents import newer_format
from speedmade_p2p.storage.layout import LOG_SUFFIX, PROOF_SUFFIX, GameFolders, unused
from speedmade_p2p.storage.reader import load
from speedmade_protocol import files
from speedmade_protocol.faults import Fault, NewerVersion
from speedmade_protocol.limits import MAX_FILE_BYTES, MAX_SET_ASIDE_LOGS


def read_records(path: Path, kind: files.Kind) -> tuple[bytes, files.Contents | None]:
    """One of our own files, and its contents unless it is missing or its first line is wrong."""
    data = read_start(path, MAX_FILE_BYTES) if os.path.exists(path) else b""
    try:
        contents = files.parse(data)
    except NewerVersion as fault:
        raise newer_format(path, fault.theirs, fault.ours) from fault
    except Fault:
        return data, None
    return data, contents if contents.kind == kind else None


class LogStore:
    """The caller holds the lock that makes this its only writer, and hands it over in `held`.

    The file appears with its first entry. Opening it keeps its good beginning, which peers then refill.
    """

    def __init__(self, folders: GameFolders, name: str, held: ExitStack) -> None:
        self.log_path = folders.shared / f"{name}{LOG_SUFFIX}"
        self.notices: list[Notice] = []
        """What opening had to mend."""
        self._folders = folders
        self._log: Appender | None = None
        self.entries = self._mend_log()
        """What the log held when it was opened."""
        self._held = held.pop_all()

    def append_log(self, entries: Sequence[bytes]) -> None:
        if self._log is None:
            self._write_log(entries)
        else:
            self._log.append(files.frame(entries))

    def replace_log(self, entries: Sequence[bytes]) -> None:
        """Atomic. What the log held is kept beside it."""
        if self._log is not None:
            stem = f"{self.log_path.stem}-set-aside"
            last = self._folders.shared / f"{stem}-{MAX_SET_ASIDE_LOGS}{LOG_SUFFIX}"
            aside = last if os.path.exists(last) else unused(self._folders.shared, stem, LOG_SUFFIX)
            write_file(aside, read_start(self.log_path, MAX_FILE_BYTES), shareable=True)
        self._write_log(entries)

    def proof_path(self, name: str) -> Path:
        return self._folders.shared / f"{name}{PROOF_SUFFIX}"

    def save_proof(self, name: str, data: bytes) -> None:
        path = self.proof_path(name)
        # The seats of one computer share their proofs, and Windows cannot replace a file that one reads.
        if not os.path.exists(path) or read_start(path, MAX_FILE_BYTES) != data:
            write_file(path, data, shareable=True)

    def proofs(self) -> list[bytes]:
        """The proof files of this game. Peers pass on again any that cannot be read."""
        found = []
        for path in self._folders.files(PROOF_SUFFIX):
            with suppress(Fault, SpeedmadeError):
                found.append(load(path))
        return found

    def close(self) -> None:
        with self._held:
            if self._close_log():
                # Summed up now, one at a time, hundreds of games can be listed at once.
                with suppress(SpeedmadeError):
                    catalogue.describe(self._folders)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _close_log(self) -> bool:
        log, self._log = self._log, None
        if log is not None:
            log.close()
        return log is not None

    def _write_log(self, entries: Sequence[bytes]) -> None:
        # Windows cannot replace an open file.
        self._close_log()
        try:
            write_file(self.log_path, files.header("log") + files.frame(entries), shareable=True)
        finally:
            if os.path.exists(self.log_path):
                self._log = Appender(self.log_path)

    def _mend_log(self) -> list[bytes]:
        data, contents = read_records(self.log_path, "log")
        entries = contents.records if contents else []
        if contents and entries and contents.tail is files.Tail.NOTHING:
            self._log = Appender(self.log_path)
            return entries
        if data:
            self._keep_damaged(data, len(entries))
        if entries:
            self._write_log(entries)
        elif os.path.exists(self.log_path):
            with writing(self.log_path):
                self.log_path.unlink()
        return entries

    def _keep_damaged(self, data: bytes, good_entries: int) -> None:
        # Among the private files, since a damaged file can hold any bytes that were ever on the disk.
        original = unused(self._folders.private, f"{self.log_path.stem}-damaged", LOG_SUFFIX)
        write_file(original, data)
        self.notices.append(
            Notice(
                "The log was cut off or damaged at entry {entry}. The rest will come from the other players, "
                "and the original is kept as {path}",
                {"entry": good_entries, "path": original},
            )
        )

"""One node's copy of a game's log, and the game's proofs."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from speedmade_p2p.disk import Appender, read_start, remove_file, write_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.storage import catalogue, history
from speedmade_p2p.storage.documents import newer_format
from speedmade_p2p.storage.layout import LOG_SUFFIX, PROOF_SUFFIX, GameFolders, unused
from speedmade_protocol import files
from speedmade_protocol.faults import Fault, NewerVersion
from speedmade_protocol.limits import MAX_FILE_BYTES, MAX_SET_ASIDE_LOGS


def read_records(path: Path, kind: files.Kind) -> tuple[bytes, files.Contents | None]:
    """Read one of our own files: its bytes, and its records unless it is missing or of another kind."""
    data = read_start(path, MAX_FILE_BYTES) if os.path.exists(path) else b""
    try:
        contents = files.parse(data)
    except NewerVersion as fault:
        raise newer_format(path, fault.theirs, fault.ours) from fault
    except Fault:
        return data, None
    return data, contents if contents.kind == kind else None


class LogStore:
    """One log file, open for appending. `held` has the lock that makes this its only writer.

    The file appears with its first entry. Opening a damaged one keeps its good beginning, and peers send the
    rest again. One that is deleted while it is open is written again.
    """

    def __init__(self, folders: GameFolders, name: str, held: ExitStack) -> None:
        self.log_path = Path(folders.shared, name + LOG_SUFFIX)
        self.notices: list[Notice] = []
        """What opening had to mend."""
        self.is_played = True
        """False for a log that is only open to be handed to others, which leaves the order of play alone."""
        self._folders = folders
        self._log: Appender | None = None
        self._played = False
        self.entries = self._mend_log()
        """What the log held when it was opened."""
        self._held = held.pop_all()

    def append_log(self, entries: Sequence[bytes], *, journalled: bool = False) -> None:
        """Entries that a journal holds already are not synced, since a crash cannot lose them."""
        if self._log is None:
            self._write_log(entries)
        else:
            self._log.append(files.frame(entries), sync=not journalled)
            self._restore_log()
        self._note_play()

    def replace_log(self, entries: Sequence[bytes]) -> None:
        """Replace the log in one step, and keep what it held beside it."""
        if self._log is not None:
            stem = f"{self.log_path.stem}-set-aside"
            last = Path(self._folders.shared, f"{stem}-{MAX_SET_ASIDE_LOGS}{LOG_SUFFIX}")
            aside = last if os.path.exists(last) else unused(self._folders.shared, stem, LOG_SUFFIX)
            write_file(aside, self._log.contents(), shareable=True)
        self._write_log(entries)
        self._note_play()

    def proof_path(self, name: str) -> Path:
        return Path(self._folders.shared, name + PROOF_SUFFIX)

    def save_proof(self, name: str, data: bytes) -> None:
        path = self.proof_path(name)
        # The seats of one computer share their proofs, and Windows cannot replace a file that one reads.
        if not os.path.exists(path) or read_start(path, MAX_FILE_BYTES) != data:
            write_file(path, data, shareable=True)

    def proofs(self) -> list[bytes]:
        """The proof files of this game. Peers pass on again any that cannot be read."""
        found = []
        for path in self._folders.files(PROOF_SUFFIX):
            with suppress(SpeedmadeError):
                data, contents = read_records(Path(path), "proof")
                found += [data] if contents else []
        return found

    def close(self) -> None:
        with self._held:
            if self._log is None:
                return
            try:
                self._restore_log()
            finally:
                self._close_log()
            if self._played:
                history.note(self._folders)
            game = None
            # Each game is summed up as it closes, so that listing thousands reads no log.
            with suppress(SpeedmadeError):
                game = catalogue.describe(self._folders)
            if game and not game.finished:
                self._check_resumable()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_resumable(self) -> None:
        """Raise if an unfinished game cannot be taken up again. A spectator's always can."""

    def _note_play(self) -> None:
        """Note the game at its first write too, since a node that is killed never closes it."""
        if self.is_played and not self._played:
            self._played = True
            history.note(self._folders)

    def _close_log(self) -> None:
        log, self._log = self._log, None
        if log is not None:
            log.close()

    def _restore_log(self) -> None:
        if self._log is not None and not os.path.exists(self.log_path):
            self._put_log(self._log.contents())

    def _write_log(self, entries: Sequence[bytes]) -> None:
        self._put_log(files.header("log") + files.frame(entries))

    def _put_log(self, data: bytes) -> None:
        # Windows cannot replace an open file.
        self._close_log()
        try:
            write_file(self.log_path, data, shareable=True)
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
        else:
            remove_file(self.log_path)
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

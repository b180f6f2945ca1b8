"""A seat's private files: its secrets, its settings, and the journal of what it has signed."""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from speedmade_p2p.disk import Appender, remove_file, try_lock, write_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import settings as settings_file
from speedmade_p2p.storage.documents import SeatSecrets, read_secrets, write_secrets
from speedmade_p2p.storage.last_write import LastWrite
from speedmade_p2p.storage.layout import SEAT_FILE, GameFolders
from speedmade_p2p.storage.logs import LogStore, read_records
from speedmade_p2p.storage.settings import Settings
from speedmade_protocol import files
from speedmade_protocol.table import RowNumber

_JOURNAL = "journal"
_SECTOR_BYTES = 512
_FRAMING_BYTES = len(files.frame([b""]))


class SeatInUse(SpeedmadeError):
    """Another node on this computer holds the seat."""


class SeatStore(LogStore):
    """The protocol's `Store` for one seat, which is locked until `close`."""

    def __init__(self, folders: GameFolders, game: bytes, row: RowNumber, held: ExitStack) -> None:
        self.game, self.row = game, row
        self._folder = folders.seat(row)
        secrets = read_secrets(self._folder / SEAT_FILE, SeatSecrets)
        if secrets is None or sha256(secrets.table_body).digest() != game or secrets.seat != bytes([row]):
            raise _cannot_go_on(self._folder / SEAT_FILE)
        self.signing_secret, self.seed, self.table_body, _ = secrets
        self.settings = settings_file.load(self._folder, Settings)
        self.journal, whole = _read_journal(self._folder / _JOURNAL)
        """What the journal held when it was opened."""
        self._last_write = LastWrite(self._folder / "journal.last-write", self._folder / SEAT_FILE)
        held.callback(self._last_write.close)
        self.restored = not self._last_write.was_to(self._folder / _JOURNAL)
        """The journal is a copy, and may lack what was signed later. Its next record must say so."""
        super().__init__(folders, self._folder.name, held)
        try:
            if not whole:
                write_file(self._folder / _JOURNAL, files.header("journal") + files.frame(self.journal))
            self._journal = Appender(self._folder / _JOURNAL)
            self._held.callback(self._journal.close)
            if not self.restored:
                self._last_write.note(self._journal.status())
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls, folders: GameFolders, game: bytes, row: RowNumber, secrets: SeatSecrets, settings: Settings
    ) -> "SeatStore":
        folder = folders.seat(row)
        with lock_seat(folder) as held:
            if os.path.exists(folder / SEAT_FILE):
                raise SpeedmadeError("This seat has been taken before. Go on with `speedmade resume`.")
            # The secrets come last, so a seat that has them and no journal has lost it.
            write_file(folder / _JOURNAL, files.header("journal"))
            settings_file.save(folder, settings)
            write_secrets(folder / SEAT_FILE, secrets)
            return cls(folders, game, row, held)

    def append_journal(self, records: Sequence[bytes]) -> None:
        try:
            self._journal.append(files.frame(records))
            self.restored = False
        finally:
            # Even a write that failed and was undone has changed the file's time.
            if not self.restored:
                self._last_write.note(self._journal.status())
        self._note_play()

    def save_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            settings_file.save(self._folder, settings)
            self.settings = settings

    def discard(self) -> None:
        """Close the seat, and delete its files unless it has a log, which means that its game began."""
        started = os.path.exists(self.log_path)
        if not started:
            remove_file(self._folder / SEAT_FILE)
        self.close()
        if not started:
            shutil.rmtree(self._folder, ignore_errors=True)
            with suppress(OSError):
                self._folder.parent.rmdir()

    def _check_resumable(self) -> None:
        # The secrets are not written again: if the folder was only moved, two copies of the seat would exist.
        if not os.path.exists(self._folder / SEAT_FILE):
            raise SpeedmadeError(
                "{folder} was deleted or moved during the game, so this seat cannot be resumed from there. "
                "The log has been written again: {path}",
                folder=self._folder,
                path=self.log_path,
            )


def lock_seat(folder: Path) -> ExitStack:
    lock = try_lock(folder / "journal.lock")
    if lock is None:
        raise SeatInUse("This seat is being played in another window. Close that one first.")
    return lock


def _read_journal(path: Path) -> tuple[list[bytes], bool]:
    """Read a journal's records, and say whether the file ends cleanly after them."""
    data, contents = read_records(path, "journal")
    if contents is None or (contents.tail is files.Tail.DAMAGED and not _is_torn(data, contents.good_bytes)):
        raise _cannot_go_on(path)
    return contents.records, contents.tail is files.Tail.NOTHING


def _is_torn(data: bytes, offset: int) -> bool:
    """Whether the bytes from `offset` are an append that never returned, so that nothing in it was sent."""
    if any(isinstance(files.record_at(data, later), bytes) for later in range(offset + 1, len(data))):
        return False
    rest = data[offset:]
    last_sector = data[-(len(data) % _SECTOR_BYTES or _SECTOR_BYTES) :]
    if bytes(4) in rest or not any(last_sector):
        return True
    # With no gap of zeros, a record that has all its bytes was written whole and changed later.
    start = files.frame([rest[_FRAMING_BYTES:]])
    return rest[:4] != start[:4] and rest[4:8] != start[4:8]


def _cannot_go_on(path: Path) -> SpeedmadeError:
    return SpeedmadeError(
        "{path} is missing or damaged, so this seat might contradict what it has signed, and stays out. "
        "The others can vote to go on without it.",
        path=path,
    )

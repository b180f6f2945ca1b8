"""Durable writes, bounded reads and locks, on Linux, macOS and Windows.

Unless it is told not to sync, a call that writes returns when the bytes have reached the disk. A call that
fails leaves the file as it was.
"""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TypeVar

from speedmade_p2p.errors import SpeedmadeError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_T = TypeVar("_T")

# Windows refuses a file that another program has open, as a virus scanner does for about 50 ms.
_PATIENCE_SECONDS = 5.0 if sys.platform == "win32" else 0.0
_RETRY_SECONDS = 0.02
# There 0o700 would give a folder that an elevated run makes to the administrators, and lock its user out.
_FOLDER_MODE = 0o777 if sys.platform == "win32" else 0o700

if sys.platform == "darwin":
    import fcntl

    def _sync(descriptor: int) -> None:
        # Apple's fsync stops at the drive's cache. Network and FAT volumes offer nothing better.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise
            os.fsync(descriptor)

else:
    _sync = getattr(os, "fdatasync", os.fsync)


def _patiently(call: Callable[[], _T]) -> _T:
    """Make a call on a file, and repeat it for a while if another program may be in the way."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return call()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def _write_error(path: Path, error: OSError) -> SpeedmadeError:
    if error.errno in _NO_ROOM:
        return SpeedmadeError(
            "The disk is full, so {path} cannot be saved. Free some space; `speedmade resume` then goes on "
            "with an unfinished game.",
            path=path,
        )
    return SpeedmadeError(
        "Cannot write to {path} ({cause}). Make it writable, or name another data folder with --data-dir.",
        path=path,
        cause=error.strerror,
    )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into advice."""
    try:
        yield
    except OSError as error:
        raise _write_error(path, error) from error


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Turn the system's refusal to read `path` into advice."""
    try:
        yield
    except OSError as error:
        raise SpeedmadeError(
            "Cannot read {path} ({cause}). Check that it is there and that you may read it.",
            path=path,
            cause=error.strerror,
        ) from error


@contextmanager
def open_to_read(path: str | Path) -> Iterator[BufferedReader]:
    """Open an ordinary file. A pipe or a device is refused without waiting for it."""
    with reading(path):
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise SpeedmadeError("{path} is not an ordinary file. Name the file itself.", path=path)
        with _patiently(lambda: open(path, "rb")) as file:
            yield file


def open_at_once(path: str, flags: int) -> int:
    """An opener that does not wait for the other end of a named pipe. A file that it makes is private."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0), 0o600)


def read_start(path: Path, limit_bytes: int) -> bytes:
    """Read at most `limit_bytes` of an ordinary file."""
    with open_to_read(path) as file:
        return file.read(min(limit_bytes, os.fstat(file.fileno()).st_size))


def read_whole(path: str | Path, limit_bytes: int) -> bytes:
    """All of an ordinary file, or of a pipe that is being written to. More than `limit_bytes` is refused."""
    with reading(path):
        if sys.platform != "win32" and Path(path).is_fifo():
            with open(path, "rb", opener=open_at_once) as pipe:
                os.set_blocking(pipe.fileno(), True)
                if not (data := pipe.read(limit_bytes + 1)):
                    raise SpeedmadeError("{path} is a pipe that nothing writes to. Name a file.", path=path)
        else:
            data = read_start(Path(path), limit_bytes + 1)
    if len(data) > limit_bytes:
        raise SpeedmadeError(
            "{path} is over {kib} KiB, the most for a file of this kind. Check its name.",
            path=path,
            kib=limit_bytes // 1024,
        )
    return data


def _sync_folder(folder: Path) -> None:
    """Make the names in a folder last. Windows cannot open a folder, and NTFS journals its names."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            # Some network file systems cannot sync a folder.
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Make a folder, and the missing ones above it, for the owner alone."""
    with writing(folder):
        for missing in reversed([each for each in (folder, *folder.parents) if not each.is_dir()]):
            missing.mkdir(mode=_FOLDER_MODE, exist_ok=True)
            _sync_folder(missing.parent)


def write_file(path: Path, data: bytes, *, shareable: bool = False) -> None:
    """Put a whole file in place in one step. Only its owner can read it, unless it is `shareable`."""
    make_folder(path.parent)
    with writing(path):
        _replace(path, data, 0o644 if shareable else 0o600, sync=True)
        _sync_folder(path.parent)


def save_as(path: Path, data: bytes, *, sync: bool = True) -> None:
    """Write a file that the user named, whole or not at all. A link is followed, and a device written to."""
    try:
        if not path.exists():
            _replace(path.resolve(), data, 0o666, sync=sync)
        elif path.is_file():
            # Replacing a file would get round its write protection, so ask for the right to write first.
            path.open("ab").close()
            _replace(path.resolve(), data, stat.S_IMODE(path.stat().st_mode), sync=sync)
        else:
            path.write_bytes(data)
    except OSError as error:
        raise SpeedmadeError(
            "Cannot save {path} ({cause}). Mend that, or choose another place.",
            path=path,
            cause=error.strerror,
        ) from error


def _replace(path: Path, data: bytes, mode: int, *, sync: bool) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            file.flush()
            if sync:
                _sync(file.fileno())
        _patiently(lambda: os.replace(draft, path))
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def remove_file(path: Path) -> None:
    with writing(path):
        _patiently(lambda: path.unlink(missing_ok=True))


class Appender:
    """An existing file that stays open, so that an append costs one write and one sync."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with writing(path):
            self._file = _patiently(lambda: path.open("r+b", buffering=0))
            self._size_bytes = self._file.seek(0, os.SEEK_END)
            # A process that was killed between its write and its sync left bytes that we now rely on.
            _sync(self._file.fileno())

    def append(self, data: bytes, *, sync: bool = True) -> None:
        """Without `sync`, the bytes outlast this process, but a power cut only after the next sync."""
        try:
            written_bytes = self._file.write(data)
            while written_bytes < len(data):
                written_bytes += self._file.write(data[written_bytes:])
            if sync:
                _sync(self._file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._file.seek(self._size_bytes)
                self._file.truncate()
            raise _write_error(self._path, error) from error
        self._size_bytes += len(data)

    def status(self) -> os.stat_result:
        with reading(self._path):
            return os.fstat(self._file.fileno())

    def contents(self) -> bytes:
        """All that the file holds, even if it has been deleted."""
        with reading(self._path):
            self._file.seek(0)
            return self._file.readall()

    def close(self) -> None:
        self._file.close()


def try_lock(path: Path, wait_seconds: float = 0) -> ExitStack | None:
    """Take an exclusive lock until the stack closes or this process dies. None if another keeps it."""
    # filelock brings asyncio with it, which those who only read should not wait for.
    from filelock import FileLock, Timeout

    make_folder(path.parent)
    # A seat is opened in one thread and closed in another.
    lock = FileLock(path, mode=0o600, thread_local=False)
    with writing(path):
        try:
            lock.acquire(wait_seconds)
        except Timeout:
            return None
    held = ExitStack()
    held.callback(lock.release)
    return held


def lock_first_free(folder: Path, stem: str) -> tuple[str, ExitStack]:
    """Lock the first of the names `stem`-1, `stem`-2, ... that nobody holds."""
    number = 1
    while (lock := try_lock(folder / f"{stem}-{number}.lock")) is None:
        number += 1
    return f"{stem}-{number}", lock

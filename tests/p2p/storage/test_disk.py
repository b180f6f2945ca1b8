"""Durable writes, and what is left when they fail."""

import errno
import os
import subprocess
import sys
import threading

import pytest

from speedmade_p2p import disk
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import Settings
from tests.p2p.storage.samples import (
    FORGE,
    only,
    posix,
    reopen,
    snapshot,
)


def test_an_append_is_written_and_then_synced_once(stored, monkeypatch):
    with reopen() as store:
        sizes = []
        monkeypatch.setattr(disk, "_sync", lambda descriptor: sizes.append(os.fstat(descriptor).st_size))
        store.append_journal([b"more"])
        store.append_log([b"one", b"two"])
        assert sizes == [only(stored, "journal").stat().st_size, store.log_path.stat().st_size]


@posix
def test_a_write_that_the_system_cuts_short_leaves_the_file_whole(stored):
    limit = only(stored, "journal").stat().st_size + 5
    script = f"""if True:
        import resource
        from speedmade_p2p.storage import DataFolder
        store = DataFolder().open_seat({FORGE.game!r}, 0)
        resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
        store.append_journal([bytes(100)])"""
    before = snapshot(stored)
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "SpeedmadeError: The disk is full" in result.stderr
    assert snapshot(stored) == before


def test_a_failed_sync_leaves_every_file_as_it_was(stored, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with reopen() as store:
        before = snapshot(stored)
        monkeypatch.setattr(disk, "_sync", full)
        for write in (store.append_log, store.append_journal, store.replace_log):
            with pytest.raises(SpeedmadeError, match="The disk is full"):
                write([b"more"])
        with pytest.raises(SpeedmadeError, match="The disk is full"):
            store.save_settings(Settings())
    assert snapshot(stored) == before


def test_a_file_that_another_program_has_open_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    """Windows refuses by itself. Elsewhere the refusal is imitated."""
    path, refused, real_replace = tmp_path / "file", threading.Event(), os.replace
    path.write_bytes(b"old")

    def replace_as_on_windows(*paths):
        try:
            if sys.platform != "win32" and not scanner.closed:
                raise PermissionError(errno.EACCES, "Access is denied")
            real_replace(*paths)
        except PermissionError:
            refused.set()
            raise

    monkeypatch.setattr(os, "replace", replace_as_on_windows)
    with path.open("rb") as scanner:
        monkeypatch.setattr(disk, "_PATIENCE_SECONDS", 0)
        with pytest.raises(SpeedmadeError, match="Cannot write"):
            disk.write_file(path, b"new")
        refused.clear()
        monkeypatch.setattr(disk, "_PATIENCE_SECONDS", 600)
        threading.Thread(target=lambda: refused.wait() and scanner.close(), daemon=True).start()
        disk.write_file(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]

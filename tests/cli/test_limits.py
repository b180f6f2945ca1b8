"""Files and numbers beyond their limits are refused at once, and a failed write destroys nothing."""

import os
import subprocess
import sys
import tracemalloc

import pytest

from speedmade_p2p.disk import save_as
from speedmade_p2p.roster import load_roster
from speedmade_p2p.storage import DataFolder
from tests.cli.test_audit_command import FINISHED, run, store
from tests.cli.test_bad_input import refusal
from tests.cli.test_standings import KEYS, won_by
from tests.processes import SPEEDMADE

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes, devices and file limits")

READERS = {
    "standings --roster": "256 KiB",
    "league --entrants": "256 KiB",
    "board": "64 KiB",
    "replay": "16384 KiB",
}


def make_huge(path, start=b""):
    path.write_bytes(start)
    os.truncate(path, 500 * 10**6)


def peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("command", READERS)
def test_a_huge_file_is_refused_unread(tmp_path, command):
    make_huge(path := tmp_path / "huge", b'{"event": "start"')
    line, peak = peak_bytes(lambda: refusal(*command.split(), path))
    assert f"{path} is over {READERS[command]}" in line and peak < 50 * 10**6


@posix
@pytest.mark.parametrize("command", READERS)
def test_a_device_or_a_pipe_without_a_writer_is_refused(tmp_path, command):
    os.mkfifo(pipe := tmp_path / "fifo")
    assert "not an ordinary file" in refusal(*command.split(), "/dev/zero")
    assert ("ordinary file" if command == "replay" else "nothing writes") in refusal(*command.split(), pipe)


@posix
def test_a_pipe_with_a_writer_is_read():
    with subprocess.Popen(["echo", f"{KEYS[0]} Ann"], stdout=subprocess.PIPE) as echo:
        assert load_roster(f"/dev/fd/{echo.stdout.fileno()}").names == {KEYS[0]: "Ann"}


@posix
@pytest.mark.parametrize("spoil", [make_huge, getattr(os, "mkfifo", None)])
def test_a_spoilt_list_of_played_games_holds_up_nothing(data_dir, spoil):
    store(won_by(0, 1))
    for path in data_dir / "private/played.txt", *data_dir.rglob("summary.json"):
        path.unlink()
        spoil(path)
    store(latest := won_by(0, 2))
    games, peak = peak_bytes(DataFolder().games)
    assert (len(games), games[0].game) == (2, latest.table.game.hex()) and peak < 50 * 10**6


@pytest.mark.parametrize(
    "typed",
    [
        "league easy easy --games",
        "league easy easy --jobs",
        "league easy easy --seed",
        "league easy easy --seed 1 --only",
        "audit game.smlog --jobs",
        "standings --jobs",
        "board garden --games",
        "host --games",
    ],
)
def test_every_number_has_a_range(typed):
    assert "not in the range" in refusal(*typed.split(), 10**26, code=2)


@posix
def test_a_full_disk_leaves_the_page_that_was_there(tmp_path):
    import resource

    (folder := tmp_path / "pages").mkdir()
    run("replay", FINISHED, "--html", page := folder / "keep.html")
    before = page.read_bytes()
    result = subprocess.run(
        [*SPEEDMADE, "replay", FINISHED, "--html", page],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.startswith(f"Cannot save {page} (")
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


@posix
def test_saving_follows_a_link_and_keeps_a_file_private(tmp_path):
    (real := tmp_path / "real.html").touch(0o600)
    (link := tmp_path / "link.html").symlink_to(real)
    save_as(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)

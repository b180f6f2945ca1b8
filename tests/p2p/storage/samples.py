"""A sample game, and ways to store it and look at its files."""

import sys

import pytest

from speedmade_p2p.storage import DataFolder, Settings
from tests.vectors.forge import Forge, fixed, records

FORGE = Forge()
LINK = FORGE.play(4)
ENTRIES = records(LINK)
JOURNAL = [b"first record", b"second record", b"third and last record"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and limits")


def create(seat=0, forge=FORGE, entries=()):
    store = DataFolder().create_seat(
        forge.game,
        seat,
        signing_secret=fixed("key", seat),
        seed=fixed("seed", seat),
        table_body=forge.table.payload,
        settings=Settings(level="easy", code="maple otter river"),
    )
    if entries:
        store.replace_log(entries)
    return store


def reopen(seat=0):
    return DataFolder().open_seat(FORGE.game, seat)


def only(folder, pattern):
    (path,) = folder.rglob(pattern)
    return path


def names(game):
    return [game.players[seat].name for seat in game.local]


def snapshot(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in (".lock", ".last-write")
    }

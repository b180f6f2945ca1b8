"""Logs that are harmed, replaced, deleted or written by spectators."""

import shutil

import pytest

from speedmade_p2p.audit import audit
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder
from speedmade_protocol import files
from tests.p2p.storage.samples import ENTRIES, FORGE, LINK, names, only, posix, reopen
from tests.vectors.forge import ANN, BEN, flip, log_file, records


@pytest.mark.parametrize(
    ("harm", "kept"),
    [
        (lambda data: data[:-9], 4),
        (lambda data: data[:-100] + bytes(4096), 4),
        (lambda data: data + bytes(512), 5),
        (lambda data: flip(data, 8 * (len(log_file(LINK.ancestor(1))) + 50)), 2),
        (lambda data: data[:50], 0),
        (lambda data: bytes(len(data)), 0),
        (lambda data: b"", 0),
        (lambda data: None, 0),
    ],
    ids=["torn", "zero-filled", "zeros-after", "damaged", "torn-table", "all-zeros", "empty", "missing"],
)
def test_a_harmed_log_keeps_its_good_beginning_and_can_be_refilled(stored, harm, kept):
    path = only(stored, "*.smlog")
    harmed = harm(path.read_bytes())
    path.unlink() if harmed is None else path.write_bytes(harmed)
    (game,) = DataFolder().games()
    assert (game.entries, names(game), len(game.players)) == (kept, ["Ann"], 3)
    with reopen() as store:
        assert store.entries == ENTRIES[:kept]
        assert [notice.values["path"].read_bytes() for notice in store.notices] == (
            [harmed] if harmed else []
        )
        store.append_log(ENTRIES[kept:])
    assert [(report.file, report.entries) for report in audit([stored])] == [(path, 5)]


def test_a_replaced_log_is_kept_beside_the_new_one(stored):
    rival = FORGE.vote(LINK.parent, [ANN, BEN])
    with reopen() as store:
        store.replace_log(records(rival))
        store.append_log(records(later := FORGE.play(1, rival))[-1:])
    assert store.log_path.read_bytes() == log_file(later)
    assert only(stored, "*set-aside*").read_bytes() == log_file(LINK)


def test_only_the_first_and_the_latest_set_aside_logs_are_kept(stored):
    with reopen() as store:
        for number in range(12):
            store.replace_log([bytes([number])])
    kept = [files.parse(path.read_bytes()).records for path in sorted(stored.rglob("*set-aside*"))]
    assert kept == [ENTRIES, *([bytes([number])] for number in (0, 1, 2, 3, 4, 5, 10))]


@posix
@pytest.mark.parametrize("last", ["append", "replace", "close"])
def test_a_deleted_log_is_written_again_and_a_lost_seat_is_told(stored, last):
    store, later = reopen(), FORGE.play(1, LINK)
    shutil.rmtree(stored)
    if last != "close":
        store.append_log(records(later)[-1:]) if last == "append" else store.replace_log(records(later))
        assert store.log_path.read_bytes() == log_file(later)
    with pytest.raises(SpeedmadeError, match="deleted or moved during the game"):
        store.close()
    assert store.log_path.read_bytes() == log_file(LINK if last == "close" else later)
    assert not list(stored.rglob("seat.json"))


def test_spectators_at_once_have_logs_of_their_own_and_a_later_one_goes_on():
    with DataFolder().spectator_log(FORGE.game) as one, DataFolder().spectator_log(FORGE.game) as other:
        one.append_log(ENTRIES)
        assert one.log_path != other.log_path
    with DataFolder().spectator_log(FORGE.game) as later:
        assert later.entries == ENTRIES
    assert DataFolder().games()[0].local == ()

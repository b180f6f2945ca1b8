"""A seat's secrets, settings, journal and lock."""

import json
import os
import shutil
from contextlib import ExitStack
from dataclasses import replace

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder, SeatInUse, Settings
from speedmade_protocol import files
from tests.p2p.storage.samples import (
    ENTRIES,
    FORGE,
    JOURNAL,
    LINK,
    create,
    names,
    only,
    posix,
    reopen,
    snapshot,
)
from tests.vectors.forge import BEN, Forge, fixed, flip, log_file, proof_file


def test_a_seat_comes_back_as_it_was(stored):
    with reopen() as store:
        settings = replace(store.settings, pace_seconds=0.5, mesh_port=4000, addresses={2: ("[::1]:1",)})
        store.save_settings(settings)
        store.save_proof("C4-seat1", proof := proof_file("C4", [FORGE.share(LINK, BEN)], LINK))
    with reopen() as store:
        assert (store.signing_secret, store.seed) == (fixed("key", 0), fixed("seed", 0))
        assert (store.table_body, store.entries, store.journal) == (FORGE.table.payload, ENTRIES, JOURNAL)
        assert (store.settings, store.settings.level) == (settings, "easy")
        assert (store.proofs(), store.notices) == ([proof], [])
        assert store.log_path.read_bytes() == log_file(LINK)


def is_restored():
    with reopen() as store:
        return store.restored


def copy_over(old, new, copy):
    shutil.copytree(old, new, dirs_exist_ok=True, copy_function=copy)


@posix
@pytest.mark.parametrize(
    "put_back",
    [
        lambda old, new: (shutil.rmtree(new), shutil.copytree(old, new)),
        lambda old, new: (shutil.rmtree(new), old.rename(new)),
        lambda old, new: copy_over(old, new, shutil.copy2),
        lambda old, new: copy_over(old, new, shutil.copyfile),
        lambda old, new: [
            shutil.copy2(only(old, name), only(new, name)) for name in ("journal", "*.last-write")
        ],
        lambda old, new: shutil.copyfile(only(old, "journal"), only(new, "journal")),
    ],
    ids=[
        "copied",
        "moved",
        "overwritten",
        "overwritten with new times",
        "only what differs",
        "the journal alone",
    ],
)
def test_a_journal_that_was_put_back_is_noticed_until_it_is_written_to(stored, tmp_path, put_back):
    shutil.copytree(stored, tmp_path / "backup")
    with reopen() as store:
        store.append_journal([b"later"])
        # A file's times move on only every few milliseconds.
        (probe := tmp_path / "probe").touch()
        written = probe.stat().st_ctime_ns
        while probe.stat().st_ctime_ns == written:
            probe.touch()
    put_back(tmp_path / "backup", stored)
    assert is_restored() and is_restored()
    with reopen() as store:
        store.append_journal([b"in doubt"])
    assert not is_restored()


def test_a_crash_a_move_and_an_upgrade_are_not_taken_for_a_restored_journal(stored, tmp_path):
    note = only(stored, "*.last-write")
    earlier = note.read_bytes()
    with reopen() as store:
        store.append_journal([b"its note is lost in a power cut"])
    note.write_bytes(earlier)
    assert not is_restored()
    with only(stored, "journal").open("ab") as journal:
        journal.write(b"torn")
    assert not is_restored() and not is_restored()
    os.rename(stored, tmp_path / "elsewhere")
    with DataFolder(tmp_path / "elsewhere").open_seat(FORGE.game, 0) as store:
        assert not store.restored
    shutil.copytree(tmp_path / "elsewhere", stored, ignore=shutil.ignore_patterns("*.last-write"))
    assert not is_restored()


def test_an_edited_setting_that_does_not_fit_falls_back_alone(stored):
    path = only(stored, "settings.json")
    odd = {
        "bot": 1,
        "pace_seconds": float("nan"),
        "mesh_port": "x",
        "addresses": {"1": [2]},
        "grace_seconds": 9,
    }
    path.write_text(json.dumps(json.loads(path.read_text()) | odd))
    with reopen() as store:
        assert store.settings == Settings(level="easy", code="maple otter river", grace_seconds=9)


@pytest.mark.parametrize(
    "odd",
    [
        {"level": "hard"},
        {"pace_seconds": 1e999},
        {"pace_seconds": 10**400},
        {"think_seconds": 1e300},
        {"door_port": 70000},
        {"table_seats": 99},
        {"who": "a\nb"},
        # Windows can spell half of a character in a path.
        *([] if os.name == "nt" else [{"engine": "\ud800"}]),
    ],
    ids=lambda odd: next(iter(odd)),
)
def test_a_setting_of_the_right_type_that_makes_no_sense_is_the_default(stored, odd):
    only(stored, "settings.json").write_text(json.dumps({"format": 1, "bot": True} | odd))
    with reopen() as store:
        assert store.settings == Settings(bot=True)


def test_a_seat_has_one_holder_and_one_seed(stored):
    with reopen(), pytest.raises(SeatInUse):
        reopen()
    with pytest.raises(SpeedmadeError, match="taken before"):
        create()
    with pytest.raises(SpeedmadeError, match="no such seat"):
        reopen(1)
    reopen().close()


@pytest.mark.parametrize(("code", "taken"), [(None, None), ("maple otter river", [0, 2])])
def test_only_a_networked_game_shares_its_seats_with_another_node(code, taken):
    for row in range(3):
        with create(row, entries=ENTRIES) as store:
            store.save_settings(Settings(code=code))
    (game,) = DataFolder().games()
    with reopen(1), ExitStack() as held:
        if taken:
            assert [store.row for store in DataFolder().open_seats(game, held)[0]] == taken
        with pytest.raises(SeatInUse):
            DataFolder().open_seats(game, held)
    with ExitStack() as held:
        assert len(DataFolder().open_seats(game, held)[0]) == 3


def test_only_a_seat_that_never_started_can_be_discarded(stored):
    create(forge=Forge(label="never")).discard()
    reopen().discard()
    assert [(game.game, names(game)) for game in DataFolder().games()] == [(FORGE.game.hex(), ["Ann"])]
    assert len(list(stored.rglob("seat.json"))) == 1


def test_every_torn_tail_of_a_journal_is_dropped(stored):
    path = only(stored, "journal")
    whole, last = path.read_bytes(), len(files.frame(JOURNAL[-1:]))
    cuts = [whole[:-lost] for lost in range(1, last, 3)]
    zeros = [whole[:-lost] + bytes(lost) for lost in range(4, last + 1, 3)]
    for torn in (*cuts, *zeros, whole[:-last] + b"stale bytes of another file"):
        path.write_bytes(torn)
        with reopen() as store:
            assert store.journal == JOURNAL[:-1]
            store.append_journal(JOURNAL[-1:])
        assert path.read_bytes() == whole


def test_any_other_harm_to_a_journal_stops_the_seat_and_changes_nothing(stored):
    path = only(stored, "journal")
    whole, start = path.read_bytes(), len(files.header("journal"))
    flips = [flip(whole, 8 * byte + byte % 8) for byte in range(start, len(whole))]
    for harmed in (*flips, whole[:start] + bytes(20) + whole[start + 20 :], bytes(len(whole)), b""):
        path.write_bytes(harmed)
        with pytest.raises(SpeedmadeError, match="journal is missing or damaged"):
            reopen()
        assert path.read_bytes() == harmed
    path.unlink()
    with pytest.raises(SpeedmadeError, match="journal is missing or damaged"):
        reopen()


def test_a_changed_seed_stops_the_seat(stored):
    path = only(stored, "seat.json")
    path.write_text(path.read_text().replace(fixed("seed", 0).hex(), fixed("other").hex()))
    with pytest.raises(SpeedmadeError, match=r"seat\.json is missing or damaged"):
        reopen()


@pytest.mark.parametrize("pattern", ["*.smlog", "journal", "seat.json", "settings.json"])
def test_a_newer_format_is_refused_untouched(stored, pattern):
    for torn in (only(stored, "journal"), only(stored, "*.smlog")):
        torn.write_bytes(torn.read_bytes()[:-1])
    path = only(stored, pattern)
    path.write_bytes(path.read_bytes().replace(b" 1", b" 2", 1))
    before = snapshot(stored)
    with pytest.raises(SpeedmadeError, match=r"has format 2, and this speedmade reads format 1\. Update"):
        reopen()
    assert snapshot(stored) == before

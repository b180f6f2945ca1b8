import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import ClassVar

import pytest

from speedmade_p2p.audit import audit
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder, Profile, SeatInUse, Settings, catalogue, disk
from speedmade_protocol import files
from tests.processes import Nodes
from tests.vectors.forge import ANN, BEN, CEM, Forge, fixed, flip, log_file, proof_file, records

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
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }


@pytest.fixture
def stored(data_dir):
    """The data folder, with one closed seat in mid-game."""
    with create(entries=ENTRIES[:1]) as store:
        store.append_log(ENTRIES[1:])
        for record in JOURNAL:
            store.append_journal([record])
    return data_dir


def test_the_argument_goes_before_the_variable_and_that_before_the_platform(tmp_path, data_dir, monkeypatch):
    assert DataFolder(tmp_path / "other").path == tmp_path / "other"
    assert DataFolder().path == data_dir
    assert DataFolder().games() == [] and DataFolder().profile() == Profile() and not data_dir.exists()
    monkeypatch.delenv("SPEEDMADE_DATA_DIR")
    assert DataFolder().path.name == "speedmade"


def test_a_person_keeps_a_key_that_no_bot_and_no_other_name_takes():
    def secret(name, **kind):
        with DataFolder().claim_identity(name, **kind) as identity:
            return identity.secret

    bot, ben, ann = secret("Ann", bot=True), secret("../Ben"), secret("Ann")
    assert len({bot, ben, ann}) == 3 and len(ann) == 32
    assert (secret("ann"), secret("../Ben"), secret("Ann", bot=True)) == (ann, ben, bot)


def test_processes_that_start_together_get_keys_of_their_own_and_a_killed_one_frees_its_key():
    script = "from speedmade_p2p.storage import *; held = DataFolder().claim_identity('Sam'); "
    script += "print('key', held.secret.hex(), flush=True); input()"
    with Nodes() as nodes:
        running = [nodes.start("-c", script, program=[sys.executable]) for _ in range(3)]
        keys = {node.line("key").split()[1] for node in running}
        for node in running:
            node.kill()
    again = [DataFolder().claim_identity("Sam") for _ in range(3)]
    assert len(keys) == 3 and {identity.secret.hex() for identity in again} == keys


def test_a_damaged_key_is_reported_and_not_replaced(data_dir):
    with DataFolder().claim_identity("Ann") as identity:
        path = only(data_dir, "*.key")
    path.write_text(path.read_text().replace(identity.secret.hex(), "00" * 32))
    before = snapshot(data_dir)
    with pytest.raises(SpeedmadeError, match="damaged"):
        DataFolder().claim_identity("Ann")
    assert snapshot(data_dir) == before


def test_a_name_and_a_colour_are_remembered_separately():
    DataFolder().remember(name="Zoë", colour="red")
    DataFolder().remember(colour="blue")
    assert DataFolder().profile() == Profile("Zoë", "blue")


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


def test_a_seat_has_one_holder_and_one_seed(stored):
    with reopen(), pytest.raises(SeatInUse):
        reopen()
    with pytest.raises(SpeedmadeError, match="taken before"):
        create()
    with pytest.raises(SpeedmadeError, match="no such seat"):
        reopen(1)
    reopen().close()


@posix
def test_secrets_are_the_owners_alone_and_none_lies_among_the_games(stored):
    DataFolder().claim_identity("Ann").close()
    private = [stored / "private", *(stored / "private").rglob("*")]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in private)
    assert list(snapshot(stored / "games").values()) == [log_file(LINK)]
    assert [report.verdict for report in audit([stored, stored / "games"])] == ["unfinished"] * 2


def test_only_a_seat_that_never_started_can_be_discarded(stored):
    create(forge=Forge(label="never")).discard()
    reopen().discard()
    assert [(game.game, names(game)) for game in DataFolder().games()] == [(FORGE.game.hex(), ["Ann"])]
    assert len(list(stored.rglob("seat.json"))) == 1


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


def test_a_data_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SpeedmadeError, match=r"Cannot write to .*--data-dir"):
        DataFolder(tmp_path / "file" / "data").claim_identity("Ann")


def test_spectators_at_once_have_logs_of_their_own_and_a_later_one_goes_on():
    with DataFolder().spectator_log(FORGE.game) as one, DataFolder().spectator_log(FORGE.game) as other:
        one.append_log(ENTRIES)
        assert one.log_path != other.log_path
    with DataFolder().spectator_log(FORGE.game) as later:
        assert later.entries == ENTRIES
    assert DataFolder().games()[0].local == ()


def test_the_copies_of_a_game_are_one_game_whose_log_is_the_highest_ranked():
    voted = FORGE.vote(LINK.ancestor(3), [BEN, CEM])
    longer = FORGE.add(LINK.ancestor(3), LINK.entry)
    for seat, link in enumerate([longer, voted, LINK.ancestor(2)]):
        create(seat, entries=records(link)).close()
    (game,) = DataFolder().games()
    assert (game.log.name, len(game.copies), game.local, game.finished) == (
        "seat-1.smlog",
        3,
        (0, 1, 2),
        False,
    )
    assert DataFolder().find_log(FORGE.game.hex()[:5].upper()) == game.log


def test_a_copy_with_a_forged_vote_ranks_below_the_true_one():
    won = FORGE.play(link=LINK)
    create(0, entries=records(FORGE.vote(LINK, [BEN, CEM]))).close()
    create(1, entries=records(won)).close()
    (game,) = DataFolder().games()
    assert (game.log.name, game.finished) == ("seat-1.smlog", True)
    assert [game.players[seat].name for seat in game.places] == [
        won.table.rows[row].name for row in won.standing.places
    ]


def test_games_are_read_again_only_once_changed(stored, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(catalogue, "read_file", None)
        (game,) = DataFolder().games()
    game.log.write_bytes(log_file(FORGE.play(5)))
    assert (game.entries, DataFolder().find_game(game.game).entries) == (5, 6)


def test_the_clock_orders_only_games_that_the_history_lacks(stored):
    def entries():
        return [game.entries for game in DataFolder().games()]

    other = Forge(label="other")
    create(forge=other, entries=records(other.play(2))).close()
    for path in stored.glob(f"**/{other.game.hex()[:16]}/**/*"):
        os.utime(path, (0, 1e9))
    assert entries() == [3, 5]
    reopen().close()
    assert entries() == [3, 5]
    with reopen() as store:
        store.append_journal([b"start"])
        assert entries() == [5, 3]
        with DataFolder().open_seat(other.game, 0) as meanwhile:
            meanwhile.append_journal([b"start"])
        assert entries() == [3, 5]
    assert entries() == [5, 3]
    (stored / "private/played.txt").unlink()
    assert entries() == [5, 3]


def test_only_unfinished_games_and_the_last_finished_one_are_resumable(stored, monkeypatch):
    early, late, watched = (Forge(2, label).play() for label in "abc")
    for label, link in zip("ab", (early, late), strict=True):
        create(forge=Forge(2, label), entries=records(link)).close()
    with DataFolder().spectator_log(watched.table.game) as log:
        log.append_log(records(watched))
    assert [game.game for game in DataFolder().resumable()] == [late.table.game.hex(), FORGE.game.hex()]
    DataFolder().find_game(early.table.game.hex()).log.write_bytes(log_file(early.parent))
    assert [game.finished for game in DataFolder().resumable()] == [True, False, False]


def test_a_stored_game_counts_every_seat_in_turn_order():
    left = FORGE.vote(LINK, [ANN, BEN], resigns=[FORGE.resign(LINK, CEM)])
    create(CEM, entries=records(left)).close()
    (game,) = DataFolder().games()
    assert LINK.order.index(CEM) != CEM and game.local == game.resigned == (LINK.order.index(CEM),)
    assert (game.voted_out, game.racing, game.behind) == ((), False, False)
    create(BEN, entries=ENTRIES).close()
    (game,) = DataFolder().games()
    assert (sorted(names(game)), game.racing, game.behind) == (["Ben", "Cem"], True, True)


def test_a_forgotten_game_is_in_no_list_and_its_seat_can_never_be_taken_anew(stored):
    with reopen(), pytest.raises(SeatInUse):
        DataFolder().forget(FORGE.game.hex())
    assert len(DataFolder().games()) == 1
    before = snapshot(stored)
    DataFolder().forget(FORGE.game.hex()[:4])
    assert DataFolder().games() == DataFolder().resumable() == []
    assert before.items() <= snapshot(stored).items()
    with pytest.raises(SpeedmadeError, match="No stored game"):
        DataFolder().find_game(FORGE.game.hex())
    with pytest.raises(SpeedmadeError, match="taken before"):
        create()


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


@dataclass(frozen=True)
class Device:
    token: str
    people: tuple[str, ...] = ()


@dataclass(frozen=True)
class Devices:
    FILE: ClassVar[str] = "devices.json"
    port: int = 0
    known: dict[str, Device] = field(default_factory=dict)


def test_any_dataclass_can_be_remembered_and_fields_come_and_go(data_dir):
    assert DataFolder().load(Devices) == Devices()
    DataFolder().save(saved := Devices(80, {"phone": Device("x", ("Ann",))}))
    assert DataFolder().load(Devices) == saved
    only(data_dir, "devices.json").write_text('{"format": 1, "port": 9, "known": {"a": {}}, "new": 1}')
    assert DataFolder().load(Devices) == Devices(9)


def test_an_id_must_fit_exactly_one_game():
    forges = [Forge(2, label) for label in range(17)]
    starts = [forge.game.hex()[0] for forge in forges]
    shared = max(starts, key=starts.count)
    for forge in forges:
        if forge.game.hex().startswith(shared):
            create(forge=forge).close()
    with pytest.raises(SpeedmadeError, match="Give more of it"):
        DataFolder().find_log(shared)
    game = forges[starts.index(shared)].game.hex()
    with pytest.raises(SpeedmadeError, match="No readable log"):
        DataFolder().find_log(game)
    for wrong in (game[:16] + "x", "", "nothing.smlog"):
        with pytest.raises(SpeedmadeError, match="neither a file nor"):
            DataFolder().find_log(wrong)


def test_only_the_first_and_the_latest_set_aside_logs_are_kept(stored):
    with reopen() as store:
        for number in range(12):
            store.replace_log([bytes([number])])
    kept = [files.parse(path.read_bytes()).records for path in sorted(stored.rglob("*set-aside*"))]
    assert kept == [ENTRIES, *([bytes([number])] for number in (0, 1, 2, 3, 4, 5, 10))]

import base64
import io
import os
import random
import sys
from dataclasses import replace

import pytest

from speedmade_p2p.audit import audit, audit_file, audit_stored, find_files
from speedmade_p2p.audit.reasons import explanation
from speedmade_p2p.audit.report import report_on
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Ended, Moved, Removed, Started
from speedmade_p2p.log.reader import read
from speedmade_p2p.replay import load_replay
from speedmade_protocol import files
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.faults import Fault, NewerVersion, Reason
from speedmade_protocol.limits import MAX_FILE_BYTES
from tests.fuzz.page import OPENING
from tests.vectors.forge import BEN, CEM, Forge, flip, log_file, proof_file
from tests.vectors.make import FOLDER

THREE_TURNS = (FOLDER / "logs/three-turns.smlog").read_bytes()
WHOLE = (FOLDER / "logs/voted-out.smlog").read_bytes()


class Remembering(Verifier):
    """Real checks, each made once for all the altered copies of a log."""

    def __init__(self):
        super().__init__()
        self._results = {}

    def check(self, *signed):
        if signed not in self._results:
            self._results[signed] = super().check(*signed)
        return self._results[signed]


VERIFIER = Remembering()


def verdict_on(data):
    return report_on(FOLDER, read(io.BytesIO(data), VERIFIER), 0)


def ends_of(data):
    """Where the first line ends, and then each record."""
    records = files.parse(data).records
    return [len(files.header("log") + files.frame(records[:count])) for count in range(len(records) + 1)]


def check_flips_and_cuts(data, offsets):
    records, ends = files.parse(data).records, ends_of(data)
    for offset in offsets:
        entry = sum(end <= offset for end in ends) - 1
        bit = 8 * offset + offset % 8

        flipped = verdict_on(flip(data, bit))
        assert (flipped.verdict, flipped.fault.entry) == ("invalid", None if entry < 0 else entry), offset

        cut = verdict_on(data[:offset])
        assert (cut.verdict, cut.entries) == (("unfinished", entry) if entry > 0 else ("invalid", 0)), offset

        if entry >= 0 and 0 <= (inside := bit - 8 * (ends[entry] + 8)) < 8 * len(records[entry]):
            altered = [*records[:entry], flip(records[entry], inside), *records[entry + 1 :]]
            mended = verdict_on(files.header("log") + files.frame(altered))
            assert (mended.verdict, mended.fault.entry) == ("invalid", entry), offset
            assert mended.fault.reason != "damaged"


@pytest.mark.parametrize("step", [17, pytest.param(1, marks=pytest.mark.slow)])
def test_no_flip_or_cut_at_any_byte_of_three_turns_holds_or_blames(step):
    assert verdict_on(THREE_TURNS).entries == 5
    check_flips_and_cuts(THREE_TURNS, range(0, len(THREE_TURNS), step))


@pytest.mark.slow
def test_no_flip_or_cut_in_a_sample_of_a_whole_game_holds_or_blames():
    assert verdict_on(WHOLE).verdict == "finished"
    ends, draw = ends_of(WHOLE), random.Random(1).sample
    in_vote, in_last = range(ends[5], ends[6]), range(ends[-2], ends[-1])
    check_flips_and_cuts(
        WHOLE, [*draw(range(len(WHOLE)), 150), *in_vote, *draw(in_last, 30), ends[-2], ends[-1] - 1]
    )


def test_no_flip_in_a_proof_convicts_anyone():
    records = files.parse((FOLDER / "proofs/C3--turn.smproof").read_bytes()).records
    for byte in range(len(records[-1])):
        altered = files.frame([*records[:-1], flip(records[-1], 8 * byte + byte % 8)])
        assert verdict_on(files.header("proof") + altered).verdict == "invalid", byte


def test_the_report_counts_every_signature_and_says_who_put_out_whom():
    report = audit_file(FOLDER / "logs/voted-out.smlog")
    (removal,) = report.removals
    assert (removal.entry, len(removal.seats), removal.resigned, len(removal.by)) == (5, 1, (), 2)
    assert report.signatures == 3 + 4 * 4 + 2 + 3 * (report.entries - 6)


@pytest.mark.slow
def test_checking_signatures_in_batches_changes_no_report(monkeypatch):
    monkeypatch.setattr("speedmade_p2p.audit.report._Batching.check", staticmethod(VERIFIER.check))
    # The vectors' own test has the usual size.
    monkeypatch.setattr("speedmade_p2p.audit.report._BATCH_SIGNATURES", 7)
    for path in [*FOLDER.glob("invalid/*"), *FOLDER.glob("cheats/*"), *FOLDER.glob("proofs/*")]:
        one_by_one = report_on(path, read(io.BytesIO(path.read_bytes()), VERIFIER), 0)
        assert replace(audit_file(path), signatures=0) == one_by_one


def test_every_reason_has_words():
    for reason in Reason:
        newer = reason in (Reason.NEWER_FORMAT, Reason.NEWER_RULES)
        words = str(explanation(NewerVersion(reason, 7, 1) if newer else Fault(reason, "")))
        assert words.endswith(".") and ("7" in words) == newer


@pytest.mark.skipif(sys.platform == "win32", reason="needs FIFOs and sparse files")
def test_what_is_no_log_is_refused_without_being_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, start in (("huge", THREE_TURNS), ("film", b"RIFF")):
        (tmp_path / name).write_bytes(start)
        os.truncate(tmp_path / name, 1000 * MAX_FILE_BYTES)
    reasons = {
        name: audit_file(tmp_path / name).fault.reason for name in ("pipe", "", "gone", "huge", "film")
    }
    assert list(reasons.values()) == ["unreadable"] * 3 + ["too-large", "not-a-log"]


def test_a_folder_means_its_logs_and_proofs_at_any_depth(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    with pytest.raises(SpeedmadeError, match="holds no log"):
        find_files([tmp_path])
    contents = {"ruined.smlog": b"", "a/b/renamed": WHOLE, "notes.txt": b"hi", ".draft": WHOLE}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    if sys.platform != "win32":
        (tmp_path / "a/loop").symlink_to(tmp_path)
        os.mkfifo(tmp_path / "a/pipe")
    assert find_files([tmp_path]) == [tmp_path / "ruined.smlog", tmp_path / "a/b/renamed"]


def page_of(log):
    return b"<!doctype html>\n<p>Mal won</p>" + OPENING + base64.encodebytes(log) + b"</script>"


@pytest.mark.parametrize(
    ("page", "outcome"),
    [
        (page_of(WHOLE), "finished"),
        (page_of(WHOLE).decode().replace("\n", "\r\n").encode("utf-16"), "finished"),
        (page_of(WHOLE)[:-999], "unfinished"),
        (page_of(flip(WHOLE, 9999)), "damaged"),
        (page_of(WHOLE).replace(b"A", b"!", 1), "damaged"),
        (b"<!--" + page_of(THREE_TURNS) + b"-->" + page_of(WHOLE), "damaged"),
        (page_of(page_of(WHOLE)), "not-a-log"),
        (b"<p>Fair game</p>", "not-a-log"),
    ],
    ids=["whole", "utf-16", "cut", "changed", "no-base64", "two-logs", "nested", "no-log"],
)
def test_a_page_is_judged_by_the_one_log_inside_it(tmp_path, page, outcome):
    (path := tmp_path / "game.html").write_bytes(page)
    report = audit_file(path)
    assert (report.fault.reason if report.fault else report.verdict) == outcome
    if outcome == "finished":
        assert audit(tmp_path) == [report] and load_replay(path).log == WHOLE


def test_every_call_takes_a_string_or_a_single_path():
    path = FOLDER / "proofs/C2.smproof"
    assert audit(str(path)) == audit(path) == audit([path]) == [audit_file(str(path))]
    assert find_files(str(path)) == find_files(iter([path])) == [path]
    assert audit_stored(str(path)).file == path


def test_several_processes_give_the_same_reports_in_the_same_order():
    told, paths = [], [*FOLDER.glob("pairs/honest--late-turn*"), *sorted(FOLDER.glob("cheats/*"))[:8]]
    reports = audit(paths, jobs=2, on_progress=told.append)
    assert reports == audit(paths)
    assert told == sorted(told) and told[-1] == len(reports) == 10


def audit_all(folder, **contents):
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return audit([folder / name for name in contents])


def test_a_forged_vote_convicts_its_voters_in_each_copy_but_not_in_a_shared_beginning(tmp_path):
    forge = Forge()
    link = forge.play(3)
    true, forged = log_file(forge.play(link=link)), log_file(forge.vote(link, [BEN, CEM]))
    reports = audit_all(tmp_path, forged=forged, true=true, copy=true, early=log_file(link))
    assert [report.verdict for report in reports] == ["cheated", "cheated", "cheated", "unfinished"]
    assert [report.outranked_by and report.outranked_by.name for report in reports] == [
        "true",
        None,
        None,
        "true",
    ]
    assert {conviction.other.name for conviction in reports[2].convictions} == {"forged"}


def test_an_honest_vote_outranks_a_late_turn_and_blames_nobody():
    late, voted = audit(sorted(FOLDER.glob("pairs/honest--late-turn*")))
    assert (late.outranked_by, voted.outranked_by) == (voted.file, None)


def test_a_losers_proof_against_itself_does_not_void_the_game(tmp_path):
    forge = Forge()
    link = forge.play(2)
    proof = proof_file("C4", [forge.share(link, CEM, secret=bytes(32))], link)
    reports = audit_all(tmp_path, log=log_file(forge.play(link=link)), proof=proof)
    assert [report.verdict for report in reports] == ["finished", "cheated"]


def test_a_replay_runs_from_the_start_to_the_end():
    replay = load_replay(FOLDER / "logs/voted-out.smlog")
    first, *steps, last = replay.events
    assert (type(first), type(last), last.places) == (Started, Ended, replay.report.places)
    assert [step.entry for step in steps] == list(range(2, replay.report.entries))
    assert [type(step) for step in steps[2:5]] == [Moved, Removed, Moved] and steps[-1].after.over
    assert list(map(type, load_replay(FOLDER / "logs/table-only.smlog").events)) == [Started, Ended]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("invalid/damaged--record.smlog", "goes wrong at entry 2"),
        ("invalid/newer-format--first-line.smlog", "format 2, and this speedmade reads format 1"),
        ("invalid/newer-rules.smlog", r"cannot be replayed\. It has rules of version 3"),
        ("cheats/false-reveal.smlog", "shows a cheat"),
        ("proofs/C2.smproof", "shows a cheat"),
        ("index.json", "not a log"),
    ],
)
def test_only_a_sound_log_is_replayed(name, words):
    with pytest.raises(SpeedmadeError, match=words):
        load_replay(FOLDER / name)

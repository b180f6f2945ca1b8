import json
import re

import pytest

from speedmade_p2p.audit import audit
from speedmade_p2p.events import Moved
from speedmade_p2p.replay import load_replay
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.faults import Reason
from tests.vectors.make import FOLDER, build

INDEX = json.loads((FOLDER / "index.json").read_text(encoding="utf-8"))


def names(record, seats):
    return [record["seats"][seat]["name"] for seat in seats]


@pytest.mark.parametrize("vector", INDEX, ids=lambda vector: vector["files"][0])
def test_the_audit_gives_the_stated_outcome(vector):
    files, proofs = vector["files"], vector.get("proofs", [])
    reports = audit([FOLDER / name for name in files + proofs])
    assert len(reports) == len(files + proofs)
    assert all(report.verdict == "cheated" for report in reports[len(files) :])
    for record in (report.to_json() for report in reports[: len(files)]):
        assert record["verdict"] == vector["verdict"]
        assert (record.get("entry"), record.get("reason")) == (vector["entry"], vector["reason"])
        assert sorted(names(record, record.get("culprits", []))) == vector["culprits"]
        assert record.get("culprit") in record.get("culprits", [None])
        if "head" in vector:
            assert all(record[key] == vector[key] for key in ("game", "head", "entries"))
            assert names(record, record["places"]) == vector["places"]
            assert vector["order"] in (None, [seat["name"] for seat in record["seats"]])
            events = load_replay(record["file"]).events
            assert "".join(str(event.die) for event in events if isinstance(event, Moved)) == vector["dice"]


def test_each_log_of_a_pair_holds_by_itself():
    paired = [name for vector in INDEX if len(vector["files"]) == 2 for name in vector["files"]]
    assert {audit([FOLDER / name])[0].verdict for name in paired} == {"finished", "unfinished"}


def test_every_reason_and_cheat_has_a_vector_and_stands_in_the_spec():
    codes = {code.value for code in (*Reason, *Cheat)}
    assert {vector["reason"] for vector in INDEX} == codes | {None}
    spec = (FOLDER.parent / "SPEC.md").read_text(encoding="utf-8")
    assert codes <= set(re.findall(r"[\w-]+", spec))


@pytest.mark.slow
def test_the_stored_vectors_are_what_the_maker_makes():
    stored = [path for path in FOLDER.rglob("*.*") if not path.name.startswith(".")]
    made = build()
    assert {path.relative_to(FOLDER).as_posix() for path in stored} == made.keys()
    assert [name for name, data in made.items() if (FOLDER / name).read_bytes() != data] == []

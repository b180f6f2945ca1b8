"""Where the data folder is, and the keys and documents that it remembers."""

import stat
import sys
from dataclasses import dataclass, field
from typing import ClassVar

import pytest

from speedmade_p2p.audit import audit
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.settings import Profile
from tests.p2p.storage.samples import LINK, only, posix, snapshot
from tests.processes import Nodes
from tests.vectors.forge import log_file


def test_the_argument_goes_before_the_variable_and_that_before_the_platform(tmp_path, data_dir, monkeypatch):
    assert DataFolder(tmp_path / "other").path == tmp_path / "other"
    assert DataFolder().path == data_dir
    assert DataFolder().games() == [] and DataFolder().profile() == Profile() and not data_dir.exists()
    monkeypatch.delenv("SPEEDMADE_DATA_DIR")
    assert DataFolder().path.name == "speedmade"


def test_a_data_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SpeedmadeError, match=r"Cannot write to .*--data-dir"):
        DataFolder(tmp_path / "file" / "data").claim_identity("Ann")


def test_a_person_keeps_a_key_that_no_bot_and_no_other_name_takes():
    def secret(name, **kind):
        with DataFolder().claim_identity(name, **kind) as identity:
            return identity.secret

    bot, ben, ann = secret("Ann", bot=True), secret("../Ben"), secret("Ann")
    assert len({bot, ben, ann}) == 3 and len(ann) == 32
    assert (secret("ann"), secret("../Ben"), secret("Ann", bot=True)) == (ann, ben, bot)


def test_processes_that_start_together_get_keys_of_their_own_and_a_killed_one_frees_its_key():
    script = "from speedmade_p2p.storage import DataFolder; held = DataFolder().claim_identity('Sam'); "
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


@posix
def test_secrets_are_the_owners_alone_and_none_lies_among_the_games(stored):
    DataFolder().claim_identity("Ann").close()
    private = [stored / "private", *(stored / "private").rglob("*")]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in private)
    assert list(snapshot(stored / "games").values()) == [log_file(LINK)]
    assert [report.verdict for report in audit([stored, stored / "games"])] == ["unfinished"] * 2

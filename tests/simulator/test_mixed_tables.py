"""Honest storms in which some seats run the protocol package of the first release."""

import sys
from dataclasses import replace
from importlib import import_module
from random import Random
from unittest import mock

import pytest

from tests.released.release import released_environment
from tests.simulator import calm, node
from tests.simulator.runs import run


def import_released(folder, *names):
    released_environment(folder)
    with mock.patch.dict(sys.modules), mock.patch.object(sys, "path", [str(folder / "protocol"), *sys.path]):
        for name in [name for name in sys.modules if name.startswith("speedmade_protocol")]:
            del sys.modules[name]
        return [import_module(f"speedmade_protocol.{name}") for name in names]


@pytest.mark.slow
def test_every_guarantee_holds_beside_released_seats(tmp_path, monkeypatch):
    driver, dice, table, codec = import_released(tmp_path, "driver", "dice", "table", "codec")
    ours = node.Driver
    assert driver.Driver is not ours

    def either(stored, referee, process, *rest):
        seats, chance = process.world.seats, Random(stored.table.game)
        if stored.seat not in chance.sample(seats, chance.randrange(1, len(seats))):
            return ours(stored, referee, process, *rest)
        theirs = table.Table.read(codec.unpack(stored.table.payload))
        seed = dice.Seed(process.world.seeds[stored.seat])
        return driver.Driver(replace(stored, table=theirs, seed=seed), referee, process, *rest)

    monkeypatch.setattr(node, "Driver", either)
    monkeypatch.setattr(calm, "Patience", lambda players: None)
    counts = run(seed for seed in range(300) if seed % 10 < 6)
    assert counts["finished with seats dead"] and counts["Regroups with nobody out"] and counts["Resigns"]

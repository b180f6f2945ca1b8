"""Ann and Ben are real processes on loopback. Mal is a mock seat that follows a script of the simulator."""

import random
import re
import time
from contextlib import ExitStack
from functools import partial

import pytest

from speedmade_p2p.log.referee import referee
from speedmade_p2p.net.mesh.network import Network
from speedmade_p2p.storage import DataFolder
from speedmade_protocol import codec, limits
from speedmade_protocol.crypto import SigningKey
from speedmade_protocol.dice import Seed
from speedmade_protocol.driver import Driver, Stored
from speedmade_protocol.table import Table
from tests.loops import Loop
from tests.processes import PATIENCE_SECONDS, Nodes, audited
from tests.simulator import scripts
from tests.simulator.spoiler import Spoiler
from tests.tables import MemoryStore

BY_THE_CLOCK = "--clock", 5, "--grace", 3600
BY_ABSENCE = "--grace", 8


def spoil(stack, folder, game, script, is_over):
    """Take over the seat in this folder, and return the Spoiler once `is_over`."""
    [store], _ = folder.open_seats(*folder.games(game), stack)
    table = Table.read(codec.unpack(store.table_body))
    key, seed = SigningKey(store.signing_secret), Seed(store.seed)
    loop = stack.enter_context(Loop())
    network = stack.enter_context(loop.call(Network, "127.0.0.1"))
    endpoint = network.listen(seed.link_secret(), store.settings.mesh_port)
    endpoint.admit(store.row, {number: row.link for number, row in enumerate(table.rows)})
    for row, addresses in store.settings.addresses.items():
        endpoint.dial(row, addresses)
    stored = Stored(table, store.row, key, seed, store.entries, store.journal)
    driver = Driver(stored, referee, MemoryStore(), lambda peer, data: mal.send(peer, data))
    mal = Spoiler(driver.seat, key, endpoint.send, random.Random(0))
    mal.plays, began = False, time.monotonic()

    def once_linked():
        yield from mal.until(lambda: len(mal.seat.presence.neighbours()) == 2)
        yield from script(mal)

    steps, pause_seconds = once_linked(), 0.001
    while not is_over():
        assert mal.now < PATIENCE_SECONDS
        received = loop.call(network.wait, pause_seconds)
        driver.tick(time.monotonic() - began)
        for _, peer, data in received:
            driver.receive(peer, data)
        driver.flush()
        if next(steps, "ended"):
            pause_seconds = 0.1
    return mal


def row(script, patience, *, yeses=0, regroups=0, **arguments):
    """Mal must have signed at least so many `yeses`, and opened so many `regroups`."""
    values = partial(script, **arguments), patience, yeses, regroups
    return pytest.param(*values, id=script.__name__)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "patience", "yeses", "regroups"),
    [
        row(scripts.frames_another_seat, BY_THE_CLOCK, yeses=1),
        row(scripts.drops_out_now_and_then, BY_THE_CLOCK),
        row(scripts.stalls_between_regroups, BY_THE_CLOCK, yeses=1, regroups=1),
        row(scripts.stalls, BY_THE_CLOCK),
        row(scripts.drives_up_one_count, BY_ABSENCE, yeses=3, step=limits.MAX_COUNT_STEP - 1),
        row(scripts.opens_endless_attempts, BY_ABSENCE, yeses=10_000, attempts=10_000),
        row(scripts.makes_endless_regroups, BY_ABSENCE, yeses=10, regroups=10),
        row(scripts.floods, BY_ABSENCE, seconds=6, at_once=8),
    ],
)
def test_the_honest_seats_finish_and_only_the_spoiler_is_out(tmp_path, script, patience, yeses, regroups):
    with ExitStack() as stack, Nodes(forks=True) as nodes:
        ann, address = nodes.host(
            "--seats", 3, "--board", "sprint", "--autopilot", "--name", "Ann", *patience
        )
        ben = nodes.bot(address, "--name", "Ben", *patience)
        # This process only signs the Table for Mal, and never rolls.
        stand_in = nodes.bot(address, "--name", "Mal", "--data-dir", tmp_path / "mal", "--pace", 3600)
        start = stand_in.event("start")
        stand_in.kill()

        def is_over():
            return ann.process.poll() is not None or any('"event": "end"' in line for line in ann.out[-1:])

        mal = spoil(stack, DataFolder(tmp_path / "mal"), start["game"], script, is_over)
        end = ann.finish()
        assert ben.finish()["head"] == end["head"]

    assert mal.seat.journal.yes_counts.total() >= yeses
    assert regroups <= mal.link.openers.count(mal.row) <= limits.MAX_OPENED_REGROUPS
    seat = [seat["name"] for seat in start["seats"]].index("Mal")
    for node in ann, ben:
        assert [event["seats"] for event in node.events("removal")] == [[seat]]
        assert set(re.findall(r"(\w+) \((?:away|has not played) for", "\n".join(node.err))) == {"Mal"}
    assert [report["verdict"] for report in audited(end["log"])] == ["finished"]

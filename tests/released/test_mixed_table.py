"""The release and this version at one table."""

import sys

import pytest

from speedmade_p2p import node
from speedmade_p2p.events import Started
from speedmade_p2p.node import Options
from tests.p2p.node.parties import AUTOPILOT, Party
from tests.processes import CODE, Nodes
from tests.released.release import released_environment

FAST = "--autopilot", "--pace", 0


@pytest.fixture
def released(tmp_path):
    """The settings with which `Nodes` starts the release, in a data folder of its own."""
    env = released_environment(tmp_path) | {"SPEEDMADE_DATA_DIR": str(tmp_path / "theirs")}
    return {"program": (sys.executable, "-P", "-m", "speedmade_cli"), "env": env}


def test_two_people_on_one_node_play_at_a_released_host(released):
    with Nodes() as nodes, Party() as party:
        host, address = nodes.host("--seats", 3, "--board", "sprint", *FAST, **released)
        guest = party.start(node.join(Options(autopilot=True), CODE, address=address, players=["Ann", "Ben"]))
        ended = guest.finish()
        assert len(guest.all(Started)[0].people) == 2 and host.finish()["head"] == ended.head
        assert "rules" not in host.event("start")


def test_a_released_guest_plays_at_our_table_and_audits_our_log(released):
    with Nodes() as nodes, Party() as party:
        host = party.host(AUTOPILOT, seats=3, code=CODE, players=["Ann", "Ben"])
        guest = nodes.bot(party.address, **released)
        ended = host.finish()
        assert guest.finish()["head"] == ended.head
        assert nodes.run("audit", "--json", ended.log, **released).events()[0]["verdict"] == "finished"

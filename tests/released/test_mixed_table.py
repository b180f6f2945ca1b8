"""The release and this version at one table."""

import sys

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import SetRules
from speedmade_p2p.events import Started
from speedmade_p2p.node import Options
from speedmade_p2p.roster import roster_line
from tests.p2p.node.parties import AUTOPILOT, SCOTLAND, Party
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
        guest = party.start(
            node.join(Options(autopilot=True), CODE, address=address, players=["Ann", f"Ben {SCOTLAND}"])
        )
        ended = guest.finish()
        assert len(guest.all(Started)[0].people) == 2 and host.finish()["head"] == ended.head
        assert "rules" not in host.event("start") and not any("version" in line for line in host.err)


def test_a_released_guest_plays_at_our_table_and_audits_our_log(released):
    with Nodes() as nodes, Party() as party:
        host = party.host(AUTOPILOT, seats=3, code=CODE, players=["Ann", f"Ben {SCOTLAND}"])
        guest = nodes.bot(party.address, **released)
        ended = host.finish()
        assert guest.finish()["head"] == ended.head
        assert f"Ben {SCOTLAND[0]}" in [seat["name"] for seat in guest.event("start")["seats"]]
        assert nodes.run("audit", "--json", ended.log, **released).events()[0]["verdict"] == "finished"


def test_a_house_rule_sends_a_released_guest_away_and_both_learn_who_must_update(released):
    with Nodes() as nodes, Party() as party:
        host = party.host(code=CODE)
        old = nodes.bot(party.address, "--name", "Old", **released)
        host.lobby("Ann", "Old")
        party.join("New")
        host.lobby("Ann", "Old", "New")
        host.do(SetRules(("stop-short",)))
        host.notice("Old must update")
        host.lobby("Ann", "New")
        assert old.wait() == 1 and "Update speedmade on this computer" in old.err[-1]


def test_a_released_guest_that_is_not_on_the_roster_gets_a_refusal_that_it_knows(released, tmp_path):
    (tmp_path / "roster").write_text(roster_line("Ann"), encoding="utf-8")
    with Nodes() as nodes, Party() as party:
        party.host(code=CODE, roster=tmp_path / "roster")
        old = nodes.bot(party.address, **released)
        assert old.wait() == 1 and "turned you away" in old.err[-1]

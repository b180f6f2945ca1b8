"""A game by house rules between real processes."""

import pytest

from tests.processes import Nodes, audited
from tests.second_auditor.test_vectors_in_node import AUDITOR, json_lines, pytestmark  # noqa: F401

CHOICES = "--board", "sprint", "--rule", "stop-short", "--rule", "one-spare", "--head-start", "Kid=10"


@pytest.mark.slow
def test_both_rules_and_a_head_start_outlive_a_kill_and_satisfy_both_auditors(tmp_path):
    kids = "--data-dir", tmp_path / "kid"
    with Nodes(forks=True) as nodes:
        host, address = nodes.host("--seats", 2, "--autopilot", "--pace", 0.05, *CHOICES)
        kid = nodes.bot(address, "--name", "Kid", *kids)
        kid.event("turn", 4)
        for each in host, kid:
            each.kill()
        resumed = [nodes.start("resume", "--json", "--pace", 0, *folder) for folder in ((), kids)]
        ends = [each.finish() for each in resumed]
    start = kid.event("start")
    cones = {seat["name"]: cones for seat, cones in zip(start["seats"], start["cones"], strict=True)}
    assert start["rules"] == ["one-spare", "stop-short"] and cones.pop("Kid") == [10] * 3
    assert list(cones.values()) == [["home"] * 3] and resumed[0].event("start") == start
    for end in ends:
        for (report,) in audited(end["log"]), json_lines("node", AUDITOR, end["log"])[0]["outcomes"]:
            assert (report["verdict"], report["head"]) == ("finished", ends[0]["head"])

"""The release and this version vote together."""

import sys

import pytest

from tests.processes import Nodes
from tests.released.release import released_environment


@pytest.mark.slow
@pytest.mark.parametrize("last_to_wish", ["ours", "theirs"])
def test_either_opens_a_vote_that_the_other_answers(tmp_path, last_to_wish):
    env = released_environment(tmp_path) | {"SPEEDMADE_DATA_DIR": str(tmp_path / "theirs")}
    released = {"program": (sys.executable, "-P", "-m", "speedmade_cli"), "env": env}
    our_grace, their_grace = (9, 6) if last_to_wish == "ours" else (6, 9)
    with Nodes() as nodes:
        ann, address = nodes.host("--seats", 3, "--board", "sprint", "--autopilot", "--grace", our_grace)
        ben = nodes.bot(address, "--name", "Ben", "--grace", their_grace, **released)
        mal = nodes.bot(address, "--name", "Mal", "--pace", 3600)
        names = [seat["name"] for seat in ben.event("start")["seats"]]
        mal.kill()
        assert ann.finish()["head"] == ben.finish()["head"]
        assert [removal["seats"] for removal in ann.events("removal")] == [[names.index("Mal")]]

"""A link that is cut at the very last move, and the soak."""

import pytest

from speedmade_p2p.rules import load_board
from tests.processes import CODE
from tests.waits.altered import altered
from tests.waits.people import has_nothing_to_resume, posix
from tests.waits.soak import soak

pytestmark = posix


def win_while_ben_is_cut_off(lan, *options):
    """Ann's cones begin just before the finish, and Ben's link is cut before each of her moves."""
    anns, bens = lan.computer("Ann"), lan.computer("Ben")
    table = ("host", "--json", "--code", CODE, "--seats", 2, "--board", "sprint", "--name", "Ann")
    start = f"Ann={load_board('sprint').head_start_points[-1]}"
    ann = anns.start(*table, "--head-start", start, *options, program=altered(LINGER_SECONDS=1))
    ben = bens.start("bot", CODE, "--json", "--name", "Ben")
    seat = [each["name"] for each in ann.event("start")["seats"]].index("Ann")
    for move in 1, 2, 3:
        ann.type("")
        ann.line("you rolled a", move)
        bens.cut_off()
        ann.type("1")
        turns = ann.until(lambda n=move: [it for it in ann.events("turn") if it["seat"] == seat][n - 1 :])
        if set(turns[0]["cones"][seat]) == {"parked"}:
            break
        bens.reconnect()
    ann.line("The end of this game may not have reached Ben")
    ben.line("Waiting for Ann")
    # Or Ann's system would send the last move again on the old connection, with no help from her node.
    bens.set_address("192.168.7.99")
    assert not ben.events("end")
    return anns, ann, bens, ben


@pytest.mark.slow
@pytest.mark.namespace
def test_a_node_that_has_gone_on_to_its_next_game_serves_the_end(lan):
    _, ann, bens, ben = win_while_ben_is_cut_off(lan, "--games", 2)
    ann.line("Waiting for 1 more player", 2)
    bens.reconnect()
    assert ben.finish()["head"] == ann.event("end")["head"]
    ann.line("has now reached Ben")


@pytest.mark.slow
@pytest.mark.namespace
def test_the_winners_bare_resume_waits_for_the_last_racer_and_then_finds_no_more(lan):
    anns, ann, bens, ben = win_while_ben_is_cut_off(lan)
    end = ann.finish()
    again = anns.start("resume", "--json")
    again.line("Waiting 30 seconds for Ben")
    bens.reconnect()
    assert again.wait() == 0 and again.line("has now reached Ben")
    assert ben.finish()["head"] == end["head"]
    assert has_nothing_to_resume(anns.run("resume")) and has_nothing_to_resume(bens.run("resume"))


@pytest.mark.slow
@pytest.mark.namespace
def test_a_short_soak(lan, tmp_path):
    tally, failures = soak(tmp_path, faults=20, tables=2, seed=1)
    assert not failures and tally.faults >= 20 and tally["games"] >= 2

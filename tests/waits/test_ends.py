"""A seat that is away when the game ends gets that end, and a finished game keeps nobody waiting."""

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


@pytest.mark.namespace
def test_a_node_that_has_gone_on_to_its_next_game_serves_the_end(lan):
    _, ann, bens, ben = win_while_ben_is_cut_off(lan, "--games", 2)
    ann.line("Waiting for 1 more player", 2)
    bens.reconnect()
    assert ben.finish()["head"] == ann.event("end")["head"]
    ann.line("has now reached Ben")


@pytest.mark.slow
@pytest.mark.namespace
@pytest.mark.parametrize("in_vain", [False, True], ids=["at once", "after a wait in vain"])
def test_the_winners_bare_resume_finds_the_game_and_then_no_more(lan, in_vain):
    anns, ann, bens, ben = win_while_ben_is_cut_off(lan)
    end = ann.finish()
    if in_vain:
        first = anns.run("resume", "--json", program=altered(RETURN_SECONDS=2))
        assert first.finish() == end and first.line("Nothing was heard of Ben")
        assert has_nothing_to_resume(anns.run("resume", "--json"))
    bens.reconnect()
    again = anns.run("resume", "--json")
    assert again.code == 0 and again.line("has now reached Ben")
    assert ben.finish()["head"] == end["head"]
    assert has_nothing_to_resume(anns.run("resume")) and has_nothing_to_resume(bens.run("resume"))


def test_resuming_a_finished_game_says_whom_it_waits_for_and_ends(nodes, tmp_path):
    ann, address = nodes.host("--seats", 3, "--autopilot", "--name", "Ann", "--board", "sprint")
    for bot in [nodes.bot(address, "--name", name, "--data-dir", tmp_path / name) for name in ("Ben", "Cat")]:
        bot.finish()
    end, game = ann.finish(), ann.event("start")["game"][:8]
    again = nodes.run("resume", game, "--json", program=altered(RETURN_SECONDS=2))
    assert again.finish() == end
    waiting = again.line("This game is over. Waiting 2 seconds for ")
    assert "Ben" in waiting or "Cat" in waiting
    assert f"`speedmade resume {game}` on both computers" in again.err[-1]


@pytest.mark.slow
def test_one_who_was_voted_out_learns_so_from_a_bare_resume(nodes, tmp_path):
    ann, address = nodes.host("--seats", 3, "--bots", 1, "--autopilot", "--grace", 0, "--board", "sprint")
    ben = nodes.start("join", CODE, "--json", "--address", address, "--data-dir", tmp_path / "ben")
    ben.line("press Enter to roll")
    ben.kill()
    end = ann.finish()
    ben = nodes.start("resume", "--json", "--data-dir", tmp_path / "ben")
    ben.line("No other player has been reached")
    assert nodes.run("resume").code == 0
    assert ben.finish()["head"] == end["head"] and ben.events("removal")


@pytest.mark.slow
def test_a_finisher_who_gave_up_waiting_still_gets_the_end_from_a_bare_resume(nodes, tmp_path):
    start = f"Ben={load_board('sprint').head_start_points[-1]}"
    ann, address = nodes.host("--seats", 3, "--bots", 1, "--board", "sprint", "--head-start", start)
    own = ("--data-dir", tmp_path / "ben")
    ben = nodes.start("join", CODE, "--name", "Ben", "--address", address, "--autopilot", *own)
    ann.type(*["", "1"] * 6)
    ben.line("Your race is over")
    ben.kill()
    ann.type("autopilot")
    end = ann.finish()
    in_vain = nodes.run("resume", "--json", "--grace", 0, *own, program=altered(ASK_AFTER_SECONDS=0))
    assert in_vain.event("end")["verdict"] == "unfinished"
    ann = nodes.start("resume", "--json", ann.event("start")["game"])
    ann.line("This game is over")
    assert nodes.run("resume", *own).line("has now reached Ben")
    assert ann.finish() == end and has_nothing_to_resume(nodes.run("resume", *own))


@pytest.mark.slow
@pytest.mark.namespace
def test_a_short_soak(lan, tmp_path):
    tally, failures = soak(tmp_path, faults=20, tables=2, seed=1)
    assert not failures and tally.faults >= 20 and tally["games"] >= 2

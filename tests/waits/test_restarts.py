"""A league's host and bots are killed, and the same commands are run again."""

import pytest

from speedmade_p2p.storage import DataFolder
from tests.processes import CODE, free_port
from tests.waits.altered import altered
from tests.waits.people import posix

pytestmark = posix


class League:
    def __init__(self, nodes, folder):
        self.nodes, self.folder, self.port = nodes, folder, free_port()

    def host(self, *options, **settings):
        table = ("--autopilot", "--board", "sprint", "--port", self.port, "--pace", 0.05)
        return self.nodes.start("host", "--json", *table, *options, **settings)

    def bot(self, name, code=CODE):
        own = ("--forever", "--name", name, "--data-dir", self.folder / name)
        return self.nodes.start("bot", code, "--json", "--address", f"127.0.0.1:{self.port}", *own)


@pytest.fixture
def league(nodes, tmp_path):
    return League(nodes, tmp_path)


def kill_in_game(number, host, *bots):
    """Return the id of that game."""
    starts = [node.event("start", number) for node in (host, *bots)]
    for node in host, *bots:
        node.kill()
    return starts[0]["game"]


@pytest.mark.slow
def test_bots_that_run_forever_play_with_a_fresh_host_and_raise_no_false_alarm(league):
    names = ["Ben", "Cat"]
    table = ("--seats", 1 + len(names), "--code", CODE)
    old = kill_in_game(1, league.host(*table), *map(league.bot, names))
    bots, host = list(map(league.bot, names)), league.host(*table)
    end = host.finish()
    assert host.event("start")["game"] != old and not any("dropped out" in line for line in host.err)
    for bot in bots:
        assert bot.event("end")["verdict"] == "unfinished" and bot.event("end", 2)["head"] == end["head"]


@pytest.mark.slow
def test_a_series_finishes_its_second_game_and_stops(league):
    table = ("--seats", 2, "--games", 2)
    host = league.host(*table)
    opened = host.event("table")
    second = kill_in_game(2, host, league.bot("Ben", opened["code"]))
    host = league.host(*table)
    assert host.event("table") == opened
    league.bot("Ben", opened["code"])
    host.finish()
    assert [start["game"] for start in host.events("start")] == [second]
    assert [game.finished for game in DataFolder().games()] == [True, True]
    fresh = league.host(*table)
    fresh.line("Waiting for 1 more player")
    assert not any("This series stopped" in line for line in fresh.err)


@pytest.mark.slow
def test_a_series_that_was_killed_while_signing_leaves_no_ghost(league):
    table = ("--seats", 2, "--games", 1, "--code", CODE)
    bot = league.bot("Ben")
    assert league.host(*table, program=altered(die_before_storing=True)).wait() == 9
    assert league.host(*table).finish()["head"] == bot.event("end")["head"]
    assert [game.finished for game in DataFolder(league.folder / "Ben").games()] == [True]

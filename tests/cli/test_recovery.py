"""No game is lost: real processes are killed, stopped by signals and starved of disk.

The host is a person who is typed for, so a game stands still until the test lets it go on.
"""

import signal
import sys

import pytest

from tests.processes import audited

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def open_table(nodes, *guests, **settings):
    host, address = nodes.host("--seats", 1 + len(guests), "--name", "Ann")
    table = [host, *(nodes.bot(address, *arguments, **settings) for arguments in guests)]
    for node in table:
        node.event("start")
    return table


def seat_of_ann(node):
    return [seat["name"] for seat in node.event("start")["seats"]].index("Ann")


def take_turns(host, count):
    """Let Ann roll and move. When this returns, the bots are in the middle of their rolls."""
    seat = seat_of_ann(host)

    def taken():
        return sum(turn["seat"] == seat for turn in host.events("turn"))

    goal = taken() + count
    host.type(*["", "1"] * count)
    host.until(lambda: taken() == goal)


def finish_together(table):
    table[0].type("autopilot")
    ends = [node.finish() for node in table]
    assert len({end["head"] for end in ends}) == 1
    reports = audited(*(end["log"] for end in ends))
    assert {report["verdict"] for report in reports} == {"finished"}
    return reports[0]


@pytest.mark.slow
def test_each_node_is_killed_in_turn_and_nobody_is_removed(nodes):
    table = open_table(nodes, [], [])
    for victim in range(3):
        take_turns(table[0], 2)
        table[victim].event("turn")
        table[victim].kill()
        table[victim].wait()
        seen = table[victim].events("turn")
        table[victim] = nodes.start("resume", "--json")
        table[victim].event("turn", len(seen))
        assert table[victim].events("turn")[: len(seen)] == seen
    assert finish_together(table)["removed"] == []
    assert table[0].events("turn") == table[1].events("turn") == table[2].events("turn")


@pytest.mark.slow
def test_the_host_dies_for_good_and_the_rest_finish(nodes):
    host, *guests = open_table(nodes, ["--grace", 1], ["--grace", 1])
    take_turns(host, 2)
    host.kill()
    ends = [guest.finish() for guest in guests]

    ann = seat_of_ann(host)
    assert ends[0]["head"] == ends[1]["head"] and ann not in ends[0]["places"]
    assert [(event["seats"], event["resigned"]) for event in guests[0].events("removal")] == [([ann], [])]
    assert audited(ends[0]["log"])[0]["verdict"] == "finished"


def test_a_whole_table_stops_and_goes_on(nodes, tmp_path):
    host, address = nodes.host("--seats", 3, "--name", "Ann", "--board", "sprint")
    folders = [tmp_path / "ben", tmp_path / "cem"]
    guests = [nodes.bot(address, "--data-dir", folder) for folder in folders]
    take_turns(host, 2)
    host.type("quit", "pause")
    assert host.wait() == 0
    for guest, (number, code) in zip(guests, [(signal.SIGINT, 130), (signal.SIGTERM, 143)], strict=True):
        guest.signal(number)
        assert guest.wait() == code
    stopped = [node.events()[-1] for node in (host, *guests)]
    assert {(end["event"], end["verdict"]) for end in stopped} == {("end", "unfinished")}
    assert nodes.run("audit", stopped[0]["log"]).code == 3

    guests = [nodes.start("resume", "--json", "--data-dir", folder) for folder in folders]
    again = nodes.start("resume", host.event("start")["game"][:8], "--json")
    assert finish_together([again, *guests])["removed"] == []
    assert again.events("turn")[: len(host.events("turn"))] == host.events("turn")


def test_a_full_disk_stops_a_node_and_loses_nothing(nodes):
    import resource

    def fill_disk_soon():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    # Under this limit Python would leave cut-off bytecode files behind.
    host, guest = open_table(nodes, [], preexec_fn=fill_disk_soon, env={"PYTHONDONTWRITEBYTECODE": "1"})
    host.type(*["", "1"] * 20)
    assert guest.wait() == 1
    assert "disk is full" in guest.err[-1] and "speedmade resume" in guest.err[-1]
    assert finish_together([host, nodes.start("resume", "--json")])["removed"] == []

"""Links break in the middle of a roll, and the game goes on with the same die and nothing typed."""

import signal
import time

import pytest

from tests.network.family import PATIENT, HeldRoll, finish_together, host, join
from tests.network.lan import MULTICAST
from tests.processes import PATIENCE_SECONDS

pytestmark = pytest.mark.namespace


class Game:
    """Ann hosts, Ben has rolled and is about to move, and Cat plays too."""

    def __init__(self, lan):
        self.computers = self.ann, self.ben, self.cat = [lan.computer(each) for each in ["Ann", "Ben", "Cat"]]
        table, self.roll = host(self.ann), HeldRoll(self.ben)
        self.nodes = [table, self.roll.node, join(self.cat)]
        self.roll.reach()

    def finish(self):
        finish_together(*self.nodes)
        assert {self.roll.turn_in(node)["die"] for node in self.nodes} == {self.roll.request["die"]}


@pytest.fixture
def game(lan):
    return Game(lan)


@pytest.mark.slow
def test_every_connection_is_reset(game):
    game.ben.filter("inet", "input", "meta l4proto tcp tcp flags != rst reject with tcp reset")
    game.roll.release()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(game.ben.address in other.shell("ss -Htn state established") for other in (game.ann, game.cat)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    game.ben.filter("inet", "input")
    game.finish()


@pytest.mark.slow
def test_a_link_is_cut_for_twenty_seconds(game):
    game.ben.cut_off()
    game.roll.release()
    time.sleep(20)
    assert not any(node.events("end") for node in game.nodes)
    game.ben.reconnect()
    game.finish()


@pytest.mark.slow
@pytest.mark.parametrize("sleeper", [0, 2], ids=["host", "guest"])
def test_a_laptop_sleeps_and_wakes_with_another_address(game, sleeper):
    computer, node = game.computers[sleeper], game.nodes[sleeper]
    node.signal(signal.SIGSTOP)
    computer.cut_off()
    game.roll.release()
    game.roll.node.line(f"Waiting for {computer.name}")
    computer.set_address("192.168.7.99")
    computer.reconnect()
    node.signal(signal.SIGCONT)
    game.finish()


@pytest.mark.slow
def test_every_address_changes_during_the_game(game):
    for number, computer in enumerate(game.computers, 1):
        computer.set_address(f"10.0.0.{number}")
    game.roll.release()
    game.finish()


@pytest.mark.slow
@pytest.mark.parametrize("multicast", [True, False], ids=["found", "by address"])
def test_the_table_resumes_on_another_network(lan, game, multicast):
    for node in game.nodes:
        node.kill()
    game.roll.release()
    for number, computer in enumerate(game.computers, 1):
        computer.set_address(f"10.0.0.{number}")
    if not multicast:
        lan.drop(MULTICAST)
    hint = () if multicast else ("--address", game.ann.address)
    game.nodes = [game.ann.start("resume", "--json", *PATIENT)]
    game.nodes += [guest.start("resume", "--json", *PATIENT, *hint) for guest in (game.ben, game.cat)]
    game.finish()

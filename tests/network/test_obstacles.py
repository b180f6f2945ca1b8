"""Firewalls and Wi-Fi that are in the way: the game goes round them, or says what is wrong."""

import pytest

from tests.network.family import HeldRoll, doctor, finish_together, host, join
from tests.network.lan import MULTICAST
from tests.processes import CODE

pytestmark = pytest.mark.namespace


@pytest.mark.slow
def test_without_multicast_a_guest_is_told_why_and_joins_by_address_or_name(lan):
    ann, ben, cat = map(lan.computer, ["Ann", "Ben", "Cat"])
    lan.drop(MULTICAST)
    table, lost = host(ann), join(ben)
    report = doctor(cat, "--address", ann.address)
    assert report["multicast"] == "unconfirmed"
    assert [(each["announced"], each["reachable"]) for each in report["tables"]] == [(False, True)]
    lost.line("--address")
    lost.kill()
    cat.set_hosts_file(f"{ann.address} anns-laptop\n")
    finish_together(table, join(ben, "--address", ann.address), join(cat, "--address", "anns-laptop"))


@pytest.mark.slow
@pytest.mark.parametrize("dropped", ["", "meta l4proto tcp"], ids=["everything", "all but discovery"])
def test_guest_wifi_is_named_as_a_likely_cause(lan, dropped):
    ann, ben = map(lan.computer, ["Ann", "Ben"])
    lan.drop(dropped)
    host(ann)
    by_code, by_address = join(ben), join(ben, "--address", ann.address)
    assert "guest Wi-Fi" in doctor(ben)["advice"]
    assert by_address.wait() == 1
    assert "guest Wi-Fi" in by_address.err[-1]
    by_code.line("guest Wi-Fi")


@pytest.mark.slow
@pytest.mark.parametrize("shut", [["Ben"], ["Ben", "Cat"]], ids=["one guest", "every guest"])
def test_guests_who_block_inbound_connections_play(lan, shut):
    ann, *guests = map(lan.computer, ["Ann", "Ben", "Cat"])
    for guest in guests:
        if guest.name in shut:
            # As a desktop firewall does, this lets in answers and multicast DNS.
            allowed = ["ct state established accept", "ip daddr 224.0.0.251 udp dport 5353 accept"]
            guest.filter("inet", "input", *allowed, "meta l4proto tcp counter drop", "drop")
    finish_together(host(ann), *map(join, guests))
    assert "counter packets 0" not in guests[0].shell("nft list ruleset")


@pytest.mark.slow
def test_the_doctor_tells_this_computers_firewall_from_a_working_network(lan):
    ann, ben, cat = map(lan.computer, ["Ann", "Ben", "Cat"])
    cat.filter("inet", "input", "udp dport 5353 drop")
    host(ann)
    well, ill = doctor(ben), doctor(cat)
    assert (well["announced"], well["multicast"]) == ([ben.address], "works")
    assert well["advice"].startswith("The table of Ann can be reached")
    assert (ill["multicast"], ill["tables"]) == ("blocked", [])
    assert ill["advice"].startswith("This computer's firewall")


@pytest.mark.slow
def test_a_spectator_finds_a_running_game_which_is_listed_once(lan):
    ann, ben, cat = map(lan.computer, ["Ann", "Ben", "Cat"])
    table, roll = host(ann, seats=2), HeldRoll(ben)
    roll.reach()
    [found] = doctor(cat)["tables"]
    assert (found["name"], found["started"], found["reachable"]) == ("Ann", True, True)
    spectator = cat.start("watch", CODE, "--json")
    spectator.event("turn")
    roll.release()
    finish_together(table, roll.node, spectator)


def allow_only(computer, tcp_ports, verdict="drop"):
    allowed = ["ct state established accept", "udp dport 5353 accept", f"tcp dport {tcp_ports} accept"]
    computer.filter("inet", "input", *allowed, f"meta l4proto tcp {verdict}")


@pytest.mark.slow
def test_firewalls_that_let_in_only_the_range_carry_a_table_of_six(lan):
    ann, ben = map(lan.computer, ["Ann", "Ben"])
    for computer in ann, ben:
        allow_only(computer, "27470-27489")
    table = host(ann, "--bots", 3, "--pace", 0, seats=6)
    assert doctor(ben)["tables"][0]["blocked"] == []
    finish_together(table, join(ben), join(ben))


@pytest.mark.slow
@pytest.mark.parametrize("verdict", ["drop", "reject"])
def test_a_blocked_game_port_is_named_and_the_game_begins_once_it_is_opened(lan, verdict):
    ann, ben = map(lan.computer, ["Ann", "Ben"])
    for computer in ann, ben:
        allow_only(computer, 27470, verdict)
    table = host(ann, seats=2)
    if verdict == "drop":
        assert f"Port 27479 of {ann.address}, which the game needs, seems to" in doctor(ben)["advice"]
    guest = join(ben)
    assert "TCP ports 27470 to 27489" in guest.line(f"{ann.address} answers, but its port 27479")
    table.line("blocks port 27479 on this computer")
    report = doctor(ben)
    assert report["tables"][0]["blocked"] == [f"{ann.address}:27479"]
    assert "its port 27479, which the game needs, is blocked" in report["advice"]
    allow_only(ann, "27470-27489")
    finish_together(table, guest)

"""A guest finds the table with three words, on the networks that homes really have."""

import pytest

from tests.network.family import doctor, finish_together, host, join
from tests.processes import CODE

pytestmark = pytest.mark.namespace


def add_interface(computer, name, address):
    computer.shell(f"ip link add name {name} up type bridge", f"ip address add {address} dev {name}")


@pytest.mark.slow
def test_three_plain_hosts_play_and_a_guest_may_come_first(lan):
    ann, ben, cat = map(lan.computer, ["Ann", "Ben", "Cat"])
    early = join(ben)
    early.until(lambda: early.err)
    finish_together(host(ann), early, join(cat))


@pytest.mark.slow
def test_a_host_with_a_container_bridge_and_a_vpn_is_listed_once(lan):
    ann, ben = lan.computer("Ann", plugged_in=False), lan.computer("Ben")
    add_interface(ann, "docker0", "172.17.0.1/16")
    add_interface(ann, "tun0", "10.8.0.2/24")
    add_interface(ben, "docker0", "172.17.0.1/16")
    ann.plug_in("192.168.7.99")
    table = host(ann, "--pace", 0, seats=2, view="--plain")
    table.line("--address 192.168.7.99")
    [found] = doctor(ben)["tables"]
    assert list(found["addresses"].items()) == [
        ("192.168.7.99:27470", "open"),
        ("10.8.0.2:27470", "no-route"),
        ("172.17.0.1:27470", "refused"),
    ]
    guest = ben.start("join", "--plain", "--name", "Ben")
    guest.line("three words")
    assert [line.strip() for line in guest.out if "Ann" in line] == [
        "Ann, at 192.168.7.99:27470: open for guests."
    ]
    guest.type(CODE)
    table.line("Ben")


@pytest.mark.slow
def test_a_host_whose_name_resolves_to_loopback_gives_its_real_address(lan):
    ann, ben = map(lan.computer, ["Ann", "Ben"])
    ann.set_hosts_file("127.0.0.1 localhost\n127.0.1.1 Ann-laptop\n")
    assert ann.shell('getent ahostsv4 "$(uname -n)"').startswith("127.0.1.1")
    table = host(ann, "--pace", 0, seats=2, view="--plain")
    table.line(f"--address {ann.address}")
    assert doctor(ben)["tables"][0]["addresses"] == {f"{ann.address}:27470": "open"}
    join(ben).finish()
    assert table.wait() == 0
    assert "127.0." not in "".join(table.out)


def test_the_code_picks_one_of_several_tables_and_locks_no_other(lan):
    ann, ben, cat = map(lan.computer, ["Ann", "Ben", "Cat"])
    first, second = host(ann, seats=2), host(ben, seats=2, code="apple tiger cloud")
    finish_together(second, join(cat, code="apple tiger cloud"))
    finish_together(first, join(cat))


@pytest.mark.slow
def test_a_network_with_only_ipv6(lan):
    ann, ben, cat = (lan.computer(name, plugged_in=False) for name in ["Ann", "Ben", "Cat"])
    for number, computer in enumerate([ann, ben, cat], 1):
        computer.plug_in(f"fd00:7::{number}")
    finish_together(host(ann), join(ben), join(cat, "--address", ann.address))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kind"), [("nordlynx", "tap"), ("office", "tun")])
def test_a_vpn_is_not_shown_whatever_it_is_called(lan, name, kind):
    ann = lan.computer("Ann", plugged_in=False)
    ann.shell(f"ip tuntap add {name} mode {kind}", f"ip address add 192.168.5.2/24 dev {name}")
    table = host(ann, seats=2, view="--plain")
    table.line("Only a VPN")
    ann.plug_in("10.0.0.7")
    table.line("--address 10.0.0.7")


@pytest.mark.slow
def test_a_host_behind_a_virtual_machines_nat_says_why_it_shows_no_address(lan):
    ann = lan.computer("Ann", plugged_in=False).plug_in("10.0.2.15")
    table = host(ann, seats=2, view="--plain")
    assert "bridged" in table.line("behind NAT")
    assert "--address 10.0.2.15" not in "".join(table.out)
    assert "behind NAT" in doctor(ann)["advice"]
    add_interface(ann, "eth1", "10.0.0.7/24")
    table.line("--address 10.0.0.7")


@pytest.mark.slow
def test_a_direct_cable_with_only_link_local_addresses(lan):
    ann, ben, cat = (lan.computer(name, plugged_in=False) for name in ["Ann", "Ben", "Cat"])
    for number, computer in enumerate([ann, ben, cat], 1):
        add_interface(computer, "docker0", "172.17.0.1/16")
        computer.plug_in(f"fe80::{number}")
    table = host(ann, "--pace", 0)
    table.line("--address fe80::1")
    report = doctor(ben)
    assert (report["multicast"], report["tables"][0]["reachable"]) == ("works", True)
    assert report["advice"].startswith("No router")
    finish_together(table, join(ben), join(cat, "--address", "fe80::1"))


@pytest.mark.slow
def test_a_table_opened_before_the_network_came_is_found(lan):
    ann, ben = lan.computer("Ann", plugged_in=False), lan.computer("Ben")
    table = host(ann, seats=2)
    ann.plug_in("192.168.7.99")
    finish_together(table, join(ben))


@pytest.mark.slow
@pytest.mark.parametrize("loopback", ["up", "down"])
def test_with_no_interface_play_works_and_host_warns_and_stays_open(lan, loopback):
    ann = lan.computer("Ann", plugged_in=False)
    ann.shell("ip link set lo down", "ip address flush dev lo", f"ip link set lo {loopback}")
    ann.start("play", "--json", "--autopilot", "--board", "sprint").finish()
    table = host(ann, seats=2)
    table.until(lambda: "only this computer" in " ".join(table.err).lower())
    assert "There is no network" in doctor(ann)["advice"]
    ann.shell("ip link set lo up")
    finish_together(table, join(ann))

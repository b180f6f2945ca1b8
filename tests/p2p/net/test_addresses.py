import socket

import ifaddr
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net import addresses, interfaces
from speedmade_p2p.net.addresses import bind_address, dialable, format_address, parse_address, resolve

ALL = "0.0.0.0"


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """Stands in for the resolver, which knows one name, and lists what it was asked."""
    names = []

    def look_up(name, *_, **__):
        names.append(name)
        if name != "laptop.local":
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(0, 0, 0, "", ("192.168.1.7", 0)), (0, 0, 0, "", ("fd00::7", 0, 0, 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("192.168.1.7", "192.168.1.7", 9),
        (" 192.168.1.7:80 ", "192.168.1.7", 80),
        ("laptop.local:65535", "laptop.local", 65535),
        ("fd00::7", "fd00::7", 9),
        ("[fd00::7]", "fd00::7", 9),
        ("[fe80::1%eth0]:80", "fe80::1%eth0", 80),
    ],
)
def test_forms(text, host, port):
    assert parse_address(text, 9) == parse_address(format_address(host, port)) == (host, port)


@pytest.mark.parametrize(
    "text",
    ["", ":80", "a:", "a:0", "a:65536", "a:b", "a b", "http://a", "[::1", "a:٨٠", "[::1%a;b]:80", "\x1b"],
)
def test_nonsense_is_explained(text):
    with pytest.raises(SpeedmadeError, match="is not an address") as error:
        parse_address(text, 9)
    assert str(error.value).isprintable()


def test_a_name_stands_for_all_its_addresses():
    assert resolve("laptop.local", 9, ALL) == ["192.168.1.7:9", "[fd00::7]:9"]
    with pytest.raises(SpeedmadeError, match="No computer called lpatop"):
        resolve("lpatop", 9, ALL)


@pytest.mark.parametrize("text", ["laptop.local", "192.168.1.7", "[::ffff:192.168.1.7]"])
def test_bound_to_loopback_nothing_else_is_looked_up_or_dialled(text, looked_up):
    with pytest.raises(SpeedmadeError, match=r"bound to 127\.0\.0\.1"):
        resolve(text, 9)
    assert dialable([f"{text}:9", "127.0.0.1:9"]) == ["127.0.0.1:9"]
    assert resolve("LocalHost", 9) == ["127.0.0.1:9", "[::1]:9"]
    assert looked_up == []


def test_only_numeric_addresses_of_one_computer_are_dialable(looked_up):
    told = ["laptop.local:9", "224.0.0.251:9", "0.0.0.0:9", "10.0.0.1", "[::ffff:10.0.0.1]:9", "10.0.0.1:9"]
    assert dialable(told, ALL) == ["10.0.0.1:9"]
    assert looked_up == []


@given(st.lists(st.text("0127.:[]%;f/ ", max_size=20) | st.text()))
def test_no_text_makes_a_confined_node_dial_out(told):
    assert all(each.startswith(("127.", "[::1")) for each in dialable(told, "127.0.0.1"))


def test_bind_comes_from_the_argument_and_then_the_variable(monkeypatch):
    assert [bind_address(each) for each in (None, "localhost", "[::1]", ALL, "10.0.0.1")] == [
        "127.0.0.1", "127.0.0.1", "::1", None, "10.0.0.1",
    ]  # fmt: skip
    monkeypatch.setenv("SPEEDMADE_BIND", "eth0")
    with pytest.raises(SpeedmadeError, match="Cannot bind to 'eth0'"):
        bind_address()


def test_the_home_network_comes_first_and_loopback_last(monkeypatch):
    listed = [
        ("lo", "127.0.0.1", 8),
        ("docker0", "172.17.0.1", 16),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", 24),
        ("office", "10.8.0.2", 32),
        ("nordlynx", "10.5.0.2", 16),
        ("enp0s3", "10.0.2.15", 24),
        ("eth1", "169.254.3.4", 16),
        ("wlan0", ("fe80::1", 0, 3), 64),
        ("wlan0", ("fd00::5", 0, 0), 64),
        ("wlan0", "10.0.0.5", 24),
    ]
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, bits, name)]) for name, ip, bits in listed]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(interfaces, "_is_usable", lambda *_: True)
    best_first = [
        "10.0.0.5",
        "fd00::5",
        "169.254.3.4",
        "192.168.56.1",
        "172.17.0.1",
        "10.8.0.2",
        "10.5.0.2",
        "10.0.2.15",
    ]
    assert addresses.announced_addresses(ALL) == best_first
    assert addresses.local_addresses(ALL) == [*best_first, "127.0.0.1"]
    assert addresses.announced_addresses() == addresses.local_addresses() == ["127.0.0.1"]

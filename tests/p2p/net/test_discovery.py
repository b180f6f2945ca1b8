"""Other tests announce on loopback at the same time, so each of these looks only for its own names."""

import asyncio
import secrets
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from zeroconf import ServiceInfo

from speedmade_p2p.net.discovery import mdns as discovery_mdns
from speedmade_p2p.net.discovery.announcements import Announcement, make_tag
from speedmade_p2p.net.discovery.mdns import SERVICE, from_service, to_service
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_protocol.limits import MAX_NAME_CHARACTERS

TAG = "0123456789abcdef"


@pytest.fixture
def name():
    return f"Zoë {secrets.token_hex(4)}"


@pytest.fixture
def host(loop):
    yield (discovery := Discovery())
    loop.call(discovery.__aexit__)


@pytest.fixture
def guest(loop):
    yield (discovery := Discovery())
    loop.call(discovery.__aexit__)


async def until(discovery, condition):
    discovery.browse()
    await discovery.changes.until(condition)
    return condition()


def named(discovery, name):
    return [table for table in discovery.tables() if table.name == name]


def service(properties, hosts=("127.0.0.1",), port=9):
    return ServiceInfo(SERVICE, f"x.{SERVICE}", port, properties=properties, parsed_addresses=list(hosts))


async def test_a_table_is_found_then_starts_then_is_withdrawn(host, guest, name):
    host.announce_table(name, 1001)
    [table] = await until(guest, lambda: named(guest, name))
    assert (table.started, table.addresses) == (False, ("127.0.0.1:1001",))
    host.announce_table(name, 1001, game=name.encode())
    await until(guest, lambda: [table.started for table in named(guest, name)] == [True])
    host.withdraw(1001)
    await until(guest, lambda: not named(guest, name))


async def test_a_guest_who_looks_first_sees_the_table_come_and_go(host, guest, name):
    await until(guest, lambda: guest.heard)
    host.announce_table(name, 1001)
    await until(guest, lambda: named(guest, name))
    await host.__aexit__()
    await until(guest, lambda: not named(guest, name))


async def test_a_table_that_vanishes_without_a_goodbye_is_forgotten(host, guest, name, monkeypatch):
    monkeypatch.setattr("zeroconf.Zeroconf.generate_unregister_all_services", lambda self: None)
    host.announce_table(name, 1001)
    await until(guest, lambda: named(guest, name))
    await host.__aexit__()
    await until(guest, lambda: not named(guest, name))


async def test_the_doors_of_one_game_are_one_table_and_two_tables_of_one_name_are_two(host, guest, name):
    host.announce_table(name, 1001, game=name.encode())
    guest.announce_table("", 1002, game=name.encode())
    host.announce_table(name, 1003)
    guest.announce_table(name, 1003)
    expected = [("127.0.0.1:1003",), ("127.0.0.1:1003",), ("127.0.0.1:1001", "127.0.0.1:1002")]
    await until(guest, lambda: [table.addresses for table in named(guest, name)] == expected)


async def test_a_table_whose_goodbye_was_missed_is_not_listed_beside_its_game(host, guest, name, monkeypatch):
    async def no_goodbye(self, service):
        self.zeroconf.registry.async_remove(service)

    monkeypatch.setattr(discovery_mdns, "_LIFETIME_SECONDS", 3600)
    monkeypatch.setattr(discovery_mdns.AsyncZeroconf, "async_unregister_service", no_goodbye)
    host.announce_table(name, 1001)
    await until(guest, lambda: named(guest, name))
    host.announce_table(name, 1001, game=name.encode())
    await until(guest, lambda: [table.started for table in named(guest, name)] == [True])


async def test_a_seat_is_found_only_by_those_who_know_its_game(host, guest):
    game = secrets.token_bytes(32)
    host.announce_seat(game, 2, 1004)
    assert await until(guest, lambda: guest.seat_addresses(game, 2)) == ["127.0.0.1:1004"]
    assert guest.seat_addresses(game, 1) == guest.seat_addresses(bytes(32), 2) == []
    assert make_tag("seat", game, 2) not in game.hex()


def test_records_do_not_name_the_computer():
    records = to_service(Announcement("table", TAG, 9, "Ann"), ["10.0.0.5", "fd00::5"])
    assert records.properties == {b"kind": b"table", b"tag": TAG.encode(), b"name": b"Ann"}
    assert records.server.startswith("speedmade-")
    assert socket.gethostname() not in (records.name + records.server).split(".")
    assert from_service(records, "0.0.0.0").addresses == ("10.0.0.5:9", "[fd00::5]:9")


@pytest.mark.parametrize(
    "records",
    [
        service({}),
        service({"kind": "bomb", "tag": TAG}),
        service({"kind": "table", "tag": None}),
        service({"kind": "table", "tag": "\x1b[2J" + TAG[4:]}),
        service({"kind": "table", "tag": TAG}, port=0),
        service({"kind": "table", "tag": TAG}, hosts=["192.168.1.7", "224.0.0.251"]),
    ],
)
def test_unusable_records_and_addresses_beyond_our_bind_are_ignored(records):
    assert from_service(records, "127.0.0.1") is None


@given(st.binary(max_size=250) | st.text(max_size=60).map(str.encode))
def test_a_strangers_name_is_short_and_cannot_steer_a_terminal(name):
    found = from_service(service({"kind": "table", "tag": TAG, "name": name}), "127.0.0.1")
    assert len(found.name) <= MAX_NAME_CHARACTERS
    assert not set(found.name) & {*map(chr, range(32)), "\x7f", "\x9b", "\u202e"}


@given(st.binary(max_size=300))
def test_any_text_record_is_survived(text):
    assert from_service(service(text), "127.0.0.1") is None


@pytest.mark.parametrize("error", [OSError(98, "It broke"), KeyError("It broke")])
async def test_any_error_in_the_library_is_trouble_but_no_failure(guest, monkeypatch, error, capfd):
    def fail(*_):
        raise error

    monkeypatch.setattr(discovery_mdns, "_LoopbackZeroconf", fail)
    await until(guest, lambda: guest.heard)
    assert "It broke" in guest.heard.trouble
    assert (guest.tables(), capfd.readouterr().err) == ([], "")


async def test_a_table_is_asked_for_again_before_its_records_expire(host, guest, name, monkeypatch):
    answers = asyncio.Semaphore(0)
    note = discovery_mdns.Station.async_update_records

    def count(self, zc, now, records):
        note(self, zc, now, records)
        if any(name.encode() in getattr(update.new, "text", b"") for update in records):
            answers.release()

    monkeypatch.setattr(discovery_mdns.Station, "async_update_records", count)
    host.announce_table(name, 1001)
    guest.browse()
    # Host and guest each hear the three unasked announcements.
    for _ in range(2 * 3 + 3):
        await answers.acquire()

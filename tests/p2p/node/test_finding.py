import socket
import threading

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Leave
from speedmade_p2p.events import Closed, Notice, Started, TableOpened
from speedmade_p2p.net import ports
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.node import Options, diagnosis, router, search
from speedmade_protocol import limits
from tests.p2p.node.parties import closed_port


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(limits, "GUEST_PATIENCE_SECONDS", 1.0)


def test_the_code_finds_its_table_among_several_and_a_guest_may_come_first(party):
    party.host(Options(name="Neighbour"))
    party.code, party.address = new_code().text, None
    early = party.bot(forever=True)
    early.notice("Wrong code: no table nearby")
    party.host(code=party.code)
    early.lobby("Ann", "Bot")
    party.address = None
    party.join("Ben").lobby("Ann", "Bot", "Ben")


def test_nearby_tables_are_listed_by_their_hosts_names(party):
    party.host(Options(name="Zoë"))
    wanted = node.NearbyTable("Zoë", party.address, started=False)
    assert any(wanted in node.nearby_tables(Options(), 0.5 * tries) for tries in range(1, 20))


def test_a_wrong_code_is_named_hinted_and_shown_to_the_host(party):
    host = party.host(code="maple otter river")
    party.code = "maple oter river"
    wrong = party.join("Ben")
    assert "Wrong code" in wrong.error()
    assert [str(hint) for hint in wrong.all(Notice)] == [str(*node.parse_code(party.code).hints)]
    host.notice("127.0.0.1 tried a wrong code")


def test_a_wrong_code_ends_the_search_of_the_network_too(party, impatient):
    party.host()
    party.code, party.address = new_code().text, None
    assert "Wrong code: no table nearby" in party.join("Ben").error()


def test_an_address_may_be_a_name(party):
    party.host()
    party.address = party.address.replace("127.0.0.1", "localhost")
    party.join("Ben").lobby("Ann", "Ben")


def test_nobody_at_the_address(party, impatient):
    with closed_port() as holder:
        party.address = f"127.0.0.1:{holder.getsockname()[1]}"
        assert f"Nobody has a table open at {party.address}" in party.join("Ben").error()


def test_silence_at_the_address_names_guest_wifi(party, impatient):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        party.address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "guest Wi-Fi" in party.join("Ben").error()


def test_hearing_of_no_table_is_explained_and_the_guest_waits_on(party, monkeypatch):
    monkeypatch.setattr(search, "_EXPLAIN_AFTER_SECONDS", 0)
    monkeypatch.setattr("speedmade_p2p.net.discovery.service.Discovery.tables", lambda _: [])
    waiting = party.join("Ben")
    assert "--address" in str(waiting.notice("multicast"))
    waiting.do(Leave())
    assert waiting.until(Closed).error is None


@pytest.mark.parametrize(
    ("version", "advice"), [(4, "Update speedmade on this"), (2, "Ask its host to update")]
)
def test_another_version_says_who_must_update(party, version, advice):
    def answer():
        with listener.accept()[0] as connection:
            connection.sendall(b"SMDOOR\0" + bytes([version]))
            while connection.recv(100):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        party.address = f"127.0.0.1:{listener.getsockname()[1]}"
        error = party.join("Ben").error()
    assert f"version {version}, and this program version 3" in error and advice in error


def test_a_false_host_gets_only_so_many_guesses(party, monkeypatch):
    guesses, knocks = [], threading.Semaphore(0)

    async def greet(_):
        knocks.release()
        return bytes([len(guesses)]) * 16

    async def guess_and_hang_up(*_):
        guesses.append(1)
        raise DoorError

    monkeypatch.setattr(limits, "GUEST_TRIES_AT_ONCE", 3)
    monkeypatch.setattr(limits, "GUEST_TRY_GAP_SECONDS", 3600)
    monkeypatch.setattr(client, "greet", greet)
    monkeypatch.setattr(client, "prove", guess_and_hang_up)
    party.host()
    party.bot(forever=True)
    for _ in range(6):
        knocks.acquire()
    assert len(guesses) == 3


def test_a_late_guest_is_told_how_to_watch(party):
    party.host(seats=2, bots=1).until(Started)
    assert f"speedmade watch {party.code} --address {party.address}" in party.join("Ben").error()
    party.address = None
    assert f"`speedmade watch {party.code}`" in party.join("Ben").error()


def test_a_busy_default_port_falls_back_and_the_line_names_the_other(party, monkeypatch):
    with ports.listen("door", None) as busy:
        monkeypatch.setattr(ports, "HOST_PORT", busy.getsockname()[1])
        host = party.host(port=None)
        (opened,) = host.all(TableOpened)
        assert opened.address_line == f"speedmade join {opened.code} --address 127.0.0.1:{opened.port}"
        assert opened.port != ports.HOST_PORT and opened.addresses == ()
        assert "is in use" in party.start(node.host(Options(), port=ports.HOST_PORT)).error()


def test_a_line_to_type_survives_the_shell():
    line = diagnosis.command_line("join", "it's $a code", "[fd00::2]:4000")
    assert line == """speedmade join "it's" '$a' code --address "[fd00::2]:4000\""""


def test_the_line_to_type_follows_the_hosts_address(party, monkeypatch):
    monkeypatch.setattr(router, "OWN_ADDRESSES_SECONDS", 0.01)
    host = party.host()
    monkeypatch.setattr(router, "shown_address", lambda _: ("192.0.2.7", None))
    monkeypatch.setattr(router, "local_addresses", lambda _: ["192.0.2.7", "127.0.0.1"])
    opened = host.until(TableOpened)
    assert opened.addresses == ("192.0.2.7",) and opened.address_line.endswith(f"192.0.2.7:{opened.port}")

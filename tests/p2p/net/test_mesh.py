import asyncio
import select
import socket
import time
from contextlib import ExitStack

import pytest
import zmq

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.mesh import network as mesh
from speedmade_p2p.net.mesh import tunnel
from speedmade_p2p.net.mesh.inbox import Inbox
from speedmade_p2p.net.tasks import now
from speedmade_protocol.limits import (
    MAX_ADDRESSES,
    MAX_FRAME_BYTES,
    MAX_MESH_STRANGERS,
    MAX_MESSAGES_AT_ONCE,
    MAX_PEER_LINKS,
    MAX_QUEUED_MESSAGES,
)
from tests.p2p.net.meshes import KEYS, PULSE, SECRETS, STRANGER, Cable, Table
from tests.processes import PATIENCE_SECONDS, free_port


@pytest.fixture
def table(clock):
    with ExitStack() as stack:
        yield Table(stack)


def said(seat):
    return [(sender, data) for sender, data in seat.inbox if data != PULSE]


def test_the_key_is_the_x25519_public_key(table):
    assert table.seat(0).endpoint.key == KEYS[0]


def test_each_message_arrives_once_and_in_order_though_there_are_many_links(table):
    seats = [table.seat(number) for number in KEYS]
    cable = Cable(table.stack, seats[1].endpoint.port)
    for seat in seats:
        for other in seats:
            seat.endpoint.dial(other.number, [table.dead_address(), other.address])
    seats[0].endpoint.dial(1, [cable.address])
    table.run_until(lambda: all(len(set(seat.inbox)) == 2 for seat in seats) and len(seats[1].inbox) > 10)
    for count in range(50):
        seats[0].endpoint.send(1, b"%d" % count)
    seats[2].endpoint.send(1, b"two")
    table.run_until(lambda: len(said(seats[1])) >= 51)
    assert [data for sender, data in said(seats[1]) if sender == 0] == [b"%d" % each for each in range(50)]
    assert (2, b"two") in said(seats[1])
    assert said(seats[0]) == said(seats[2]) == []


@pytest.mark.parametrize(("dialler", "listener"), [(0, 1), (1, 0)])
@pytest.mark.parametrize("fault", [Cable.hang_up, Cable.go_silent])
def test_one_link_carries_both_ways_unreadably_and_is_mended(table, dialler, listener, fault):
    one, other = table.seat(dialler), table.seat(listener)
    cable = Cable(table.stack, other.endpoint.port)
    one.endpoint.dial(listener, [cable.address])
    table.talk(one, other)
    fault(cable)
    table.talk(one, other)
    assert b"CURVE" in cable.seen
    assert PULSE not in cable.seen


def test_a_seat_that_dials_before_it_is_admitted_gets_in_afterwards(table):
    early, late = table.seat(0), table.seat(1, admit=False)
    cable = Cable(table.stack, late.endpoint.port)
    early.endpoint.dial(1, [cable.address])
    table.run_until(lambda: b"ERROR" in cable.seen)
    assert late.inbox == []
    late.endpoint.admit(1, KEYS)
    table.talk(early, late)


def test_a_seat_is_found_again_at_a_new_address(table):
    stayer, mover = table.seat(0), table.seat(1)
    stayer.endpoint.dial(1, [mover.address])
    table.talk(stayer, mover)
    table.leave(mover)
    mover = table.seat(1)
    stayer.endpoint.dial(1, [mover.address])
    table.talk(stayer, mover)


def test_forged_addresses_neither_push_out_the_first_nor_take_many_sockets(table):
    one, other = table.seat(0), table.seat(1)
    one.endpoint.dial(1, [other.address])
    for _ in range(3):
        one.endpoint.dial(1, [table.dead_address() for _ in range(MAX_ADDRESSES + 1)])
    table.loop.call(one.network.wait, 0)
    assert len(one.endpoint._peers[1].addresses) == 1 + MAX_ADDRESSES
    table.talk(one, other)


def test_an_address_gets_its_turn_beside_one_that_stalls_and_a_stream_of_forged_ones(table):
    one, other = table.seat(0), table.seat(1)
    stalling = table.stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    one.endpoint.dial(1, [f"127.0.0.1:{stalling.getsockname()[1]}", one.address, other.address])
    assert len(one.endpoint._peers[1].addresses) == 2
    table.loop.call(one.network.wait, 0)
    table.stack.enter_context(stalling.accept()[0]).send(b"\xff")
    forged = [table.dead_address() for _ in range(3 * MAX_ADDRESSES)]

    def linked():
        forged.append(forged.pop(0))
        one.endpoint.dial(1, forged[:1])
        return one.inbox

    table.run_until(linked)


@pytest.mark.parametrize("secret", [None, STRANGER], ids=["no key", "another key"])
def test_a_stranger_is_turned_away(table, secret):
    seat = table.seat(0)
    dealer, turned_away = table.client(seat, secret)
    dealer.send(b"let me in")
    table.run_until(turned_away)
    assert seat.inbox == []


def test_a_crowd_is_kept_small_and_costs_no_link(table, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.mesh.peer.HANDSHAKE_SECONDS", 10 * PATIENCE_SECONDS)
    one, other = table.seat(0), table.seat(1)
    one.endpoint.dial(1, [other.address])
    table.talk(one, other)
    links = set(other.endpoint._peers[0].tunnels)
    address = ("127.0.0.1", other.endpoint.port)
    crowd = {table.stack.enter_context(socket.create_connection(address)) for _ in range(60)}

    def thinned():
        crowd.difference_update([each for each in select.select(crowd, [], [], 0)[0] if hung_up(each)])
        return len(crowd) <= MAX_MESH_STRANGERS

    table.run_until(thinned)
    table.talk(one, other)
    assert links <= set(other.endpoint._peers[0].tunnels)


def hung_up(connection):
    try:
        return not connection.recv(99)
    except ConnectionError:
        return True


def test_a_peer_with_many_links_keeps_few(table):
    seat = table.seat(0)
    for number in range(3 * MAX_PEER_LINKS):
        dealer, _ = table.client(seat, 1)
        dealer.send(word := b"%d" % number)
        table.run_until(lambda word=word: (1, word) in seat.inbox)
        assert len(seat.endpoint._peers[1].tunnels) <= MAX_PEER_LINKS


async def test_a_full_socket_is_read_in_turn_with_the_others(loop):
    read = asyncio.Queue()
    with zmq.Context() as context, ExitStack() as stack:
        for word, count in ("flood", 100), ("honest", 1):
            sender, reader = (stack.enter_context(context.socket(zmq.PAIR)) for _ in range(2))
            sender.bind(f"inproc://{word}")
            reader.connect(f"inproc://{word}")
            for _ in range(count):
                sender.send_string(word)
            inbox = Inbox(reader, lambda reader=reader: read.put_nowait(reader.recv_string()))
            inbox.watch(True)
            stack.callback(inbox.watch, False)
        assert [await read.get() for _ in range(101)].index("honest") == MAX_MESSAGES_AT_ONCE


def test_a_flood_is_read_within_its_allowance(table, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.mesh.peer.PEER_MESSAGES_PER_SECOND", 400)
    seat, honest = table.seat(0), table.seat(2)
    honest.endpoint.dial(0, [seat.address])
    table.talk(seat, honest)
    flooder, _ = table.client(seat, 1)
    for _ in range(500):
        flooder.send(b"flood")
    table.run_until(lambda: (1, b"flood") in seat.inbox)
    # Without a renewal, only what is left of a quarter second's allowance is read.
    seat.inbox, seat.network._tend_at = [], time.monotonic() + 10 * PATIENCE_SECONDS
    table.run_until(lambda: seat.endpoint._peers[1]._allowance_seconds <= 0)
    for _ in range(3):
        table.talk(seat, honest)
    assert seat.inbox.count((1, b"flood")) <= 101
    seat.network._tend_at = 0
    flooder.send(b"last")
    table.run_until(lambda: (1, b"last") in seat.inbox)


@pytest.mark.parametrize("frames", [2, 100])
def test_a_message_of_several_frames_costs_the_link(table, monkeypatch, frames):
    monkeypatch.setattr("speedmade_p2p.net.mesh.peer.HANDSHAKE_SECONDS", 1)
    seat = table.seat(0)
    dealer, cut_off = table.client(seat, 1)
    dealer.send(b"first")
    table.run_until(lambda: seat.inbox)
    dealer.send_multipart([bytes(10_000)] * frames)
    table.run_until(cut_off)
    assert seat.inbox == [(1, b"first")]


def test_a_seat_at_the_address_of_another_is_not_taken_for_it(table):
    one, impostor = table.seat(0), table.seat(2)
    one.endpoint.dial(1, [impostor.address])
    one.endpoint.dial(2, [impostor.address])
    one.endpoint.send(1, b"for seat 1")
    table.talk(one, impostor)
    assert {sender for sender, _ in one.inbox} == {2}
    assert (0, b"for seat 1") not in impostor.inbox


def test_the_sender_is_told_by_its_key_whatever_routing_id_it_claims(table):
    seat = table.seat(0)
    dealer, _ = table.client(seat, 2, routing_id=KEYS[1].hex().encode())
    dealer.send(b"I am seat 1")
    table.run_until(lambda: seat.inbox)
    assert seat.inbox == [(2, b"I am seat 1")]


def test_the_longest_message_arrives_and_a_longer_one_costs_the_link(table):
    seat = table.seat(0)
    dealer, cut_off = table.client(seat, 1)
    dealer.send(bytes(MAX_FRAME_BYTES))
    table.run_until(lambda: seat.inbox)
    dealer.send(bytes(MAX_FRAME_BYTES + 1))
    table.run_until(cut_off)
    assert seat.inbox == [(1, bytes(MAX_FRAME_BYTES))]


def test_a_peer_that_does_not_read_neither_blocks_us_nor_fills_our_memory(table):
    one, other = table.seat(0), table.seat(1)
    one.endpoint.dial(1, [other.address])
    table.talk(one, other)
    message = bytes(64 * 1024)
    for _ in range(20 * MAX_QUEUED_MESSAGES):
        one.endpoint.send(1, message)
    table.talk(one, other)
    assert 0 < other.inbox.count((0, message)) < 10 * MAX_QUEUED_MESSAGES


def test_what_is_sent_just_before_the_link_is_up_is_not_lost(table, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.mesh.peer.SILENT_LINK_SECONDS", PATIENCE_SECONDS)
    one, other = table.seat(0), table.seat(1)
    one.endpoint.send(1, b"first")
    one.endpoint.dial(1, [other.address])
    table.run_until(lambda: other.inbox)
    assert other.inbox[0] == (0, b"first")


@pytest.mark.parametrize("leaver_dials", [True, False])
def test_last_words_arrive_and_closing_does_not_wait_for_the_absent(table, leaver_dials):
    leaver, stayer = table.seat(0), table.seat(1)
    one, other = (leaver, stayer) if leaver_dials else (stayer, leaver)
    one.endpoint.dial(other.number, [other.address])
    leaver.endpoint.dial(2, [table.dead_address()])
    table.talk(leaver, stayer)
    leaver.endpoint.send(1, b"goodbye")
    table.leave(leaver)
    table.run_until(lambda: (0, b"goodbye") in stayer.inbox)


def test_a_flushed_message_needs_no_turn_of_the_loop(table, monkeypatch):
    monkeypatch.setattr(tunnel, "_ENCRYPTING_SECONDS", PATIENCE_SECONDS)
    seat = table.seat(0)
    peer, _ = table.client(seat, 1)
    peer.send(b"hello")
    table.run_until(lambda: said(seat))
    table.loop.call(seat.network.drain)
    seat.endpoint.send(1, b"now")
    seat.endpoint.flush()
    while peer.poll(1000 * PATIENCE_SECONDS):
        if peer.recv() == b"now":
            return
    pytest.fail("it stayed in the tunnel")


def test_a_short_wait_ends_in_time_after_a_long_one_was_cut_short(table, monkeypatch):
    monkeypatch.setattr(mesh, "TEND_SECONDS", 1000)
    network = table.network()

    async def waited_seconds():
        await network.wait(0)
        asyncio.get_running_loop().call_later(1, network.wake)
        await network.wait(500)
        began = now()
        await network.wait(1)
        return now() - began

    assert 1 <= round(table.loop.call(waited_seconds)) < 400


def test_seats_of_one_network_need_no_port(table):
    with table.network() as network:
        endpoints = [network.listen(secret, port=None) for secret in SECRETS[:2]]
        for seat, endpoint in enumerate(endpoints):
            endpoint.admit(seat, KEYS)
        endpoints[1].send(0, b"hello")
        assert table.loop.call(network.wait, PATIENCE_SECONDS) == [(endpoints[0], 1, b"hello")]
        endpoints[0].close()
        endpoints[1].send(0, b"hello")
        assert table.loop.call(network.wait, 0) == []


def test_wake_ends_a_wait_and_is_harmless_after_close(table):
    with table.network() as network:
        table.loop.get_loop().call_later(0.01, network.wake)
        assert table.loop.call(network.wait, 10**6) == []
    network.wake()


def test_a_port_is_taken_if_free_and_else_another(table):
    port = free_port()
    network = table.network()
    assert network.listen(SECRETS[0], port).port == port
    assert network.listen(SECRETS[1], port).port not in (0, port)


def test_binding_to_an_address_of_another_computer_is_explained(table):
    network = table.network("203.0.113.9")
    with pytest.raises(SpeedmadeError, match=r"listen on 203\.0\.113\.9"):
        network.listen(SECRETS[0])

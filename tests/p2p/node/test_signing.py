import asyncio
import secrets

import pytest

from speedmade_p2p.actions import TurnAway
from speedmade_p2p.events import LobbyChanged, Started, TableOpened
from speedmade_p2p.log.referee import board_value, make_table
from speedmade_p2p.net.door import messages as m
from speedmade_p2p.net.door.messages import send
from speedmade_p2p.node.lobby import host as lobby
from speedmade_p2p.node.lobby import state
from speedmade_p2p.storage import DataFolder
from speedmade_protocol.crypto import SigningKey
from speedmade_protocol.table import Row
from tests.p2p.node.parties import AUTOPILOT, CODE, TINY, be_the_door, expect, inside, sit

NONCE = b"n" * 32
HOST = SigningKey(b"h" * 32)


def offer(nonce):
    return m.Offer(nonce, secrets.token_bytes(32), secrets.token_bytes(32), 1, 1, ("no address",))


@pytest.mark.parametrize("misdeed", ["leaves", "signs falsely"])
def test_when_a_guest_drops_out_the_rest_sign_again_with_new_seeds(party, misdeed):
    host = party.host(AUTOPILOT, seats=3)
    ben = party.join("Ben", autopilot=True)
    ben.lobby("Ann", "Ben")

    async def drop_out():
        async with inside(party.address, party.code) as channel:
            sit(channel)
            nonce = (await expect(channel, m.Prepare)).nonce
            send(channel, offer(nonce))
            proposal = await expect(channel, m.Propose)
            if misdeed == "signs falsely":
                send(channel, m.Signed(nonce, bytes(64)))
                await asyncio.to_thread(host.notice, "dropped out")
            return proposal.offers

    first_offers = asyncio.run(drop_out())
    ben.lobby("Ann", "Ben")
    assert DataFolder().games() == []
    party.bot()
    ended = host.finish()
    assert ben.finish().head == ended.head
    log = ended.log.read_bytes()
    assert not any(used in log for old in first_offers for used in (old.nonce, old.link, old.commitment))


def test_a_guest_that_stalls_loses_its_chair(party, monkeypatch):
    monkeypatch.setattr(state, "SIGNING_SECONDS", 0.1)
    host = party.host(seats=2)

    async def stall():
        async with inside(party.address, party.code) as channel:
            sit(channel)
            await asyncio.to_thread(host.notice, "dropped out")

    asyncio.run(stall())
    host.lobby("Ann")


def test_a_guest_can_be_turned_away_while_it_stalls(party):
    host = party.host(seats=2)

    async def stall():
        async with inside(party.address, party.code) as channel:
            sit(channel)
            chair = (await expect(channel, m.Seated)).you
            await expect(channel, m.Prepare)
            host.do(TurnAway(chair))
            return await m.receive(channel)

    assert asyncio.run(stall()) == m.Refused(m.Why.TURNED_AWAY)
    assert host.until(TableOpened).code != party.code
    host.lobby("Ann")


async def seat_and_prepare(channel, name=None, host_key=HOST.key):
    asked = await expect(channel, m.Sit)
    chairs = (
        m.WireMember(0, "Ann", "red", False, host_key or asked.key),
        m.WireMember(1, name or asked.name, "blue", False, asked.key),
    )
    send(channel, m.Seated(CODE, 1, 2, board_value(TINY), chairs, ()))
    send(channel, m.Prepare(NONCE))
    return chairs


@pytest.mark.parametrize(
    "lie",
    [
        lambda own: (offer(NONCE), own._replace(commitment=bytes(32))),
        lambda own: (offer(NONCE), own._replace(link=bytes(32))),
        lambda own: (own, offer(NONCE)),
        lambda own: (own, own),
        lambda own: (own,),
    ],
    ids=["commitment", "link", "swapped rows", "copied row", "missing row"],
)
def test_a_guest_signs_no_table_with_a_false_row(party, lie):
    async def propose(channel):
        await seat_and_prepare(channel)
        send(channel, m.Propose(lie(await expect(channel, m.Offer))))

    assert "cannot be trusted" in be_the_door(party, propose, lambda: party.join("Ben").error())
    assert DataFolder().games() == []


@pytest.mark.parametrize("lie", [{"name": "Noodle"}, {"host_key": None}], ids=["renamed", "one key twice"])
def test_a_guest_shows_no_false_lobby(party, lie):
    def join():
        guest = party.join("Ben")
        return guest.error(), guest.all(LobbyChanged)

    error, shown = be_the_door(party, lambda channel: seat_and_prepare(channel, **lie), join)
    assert "cannot be trusted" in error and not shown


async def collect_a_signature(channel):
    chairs = await seat_and_prepare(channel)
    offers = offer(NONCE), await expect(channel, m.Offer)
    send(channel, m.Propose(offers))
    signed = await expect(channel, m.Signed)
    rows = [
        Row(*chair[1:3], chair.key, it.link, it.commitment) for chair, it in zip(chairs, offers, strict=True)
    ]
    table = make_table(TINY, NONCE, rows)
    assert [game.game for game in DataFolder().games()] == [table.game.hex()]
    return signed.signature


def test_a_guest_stores_its_seat_before_it_signs_and_keeps_it_if_the_host_vanishes(party):
    error = be_the_door(party, collect_a_signature, lambda: party.join("Ben").error())
    (game,) = DataFolder().games()
    assert f"speedmade resume {game.game[:8]}" in error and game.folders.rows() == [1]


def test_a_guest_starts_no_game_on_a_false_signature(party):
    async def forge(channel):
        send(channel, m.Start((bytes(64), await collect_a_signature(channel))))

    def join():
        guest = party.join("Ben")
        return guest.error(), guest.all(Started)

    error, started = be_the_door(party, forge, join)
    assert "cannot be trusted" in error and not started


def test_a_guest_that_missed_the_start_resumes_into_the_game(party, monkeypatch):
    def send_all_but_the_start(channel, message):
        if not isinstance(message, m.Start):
            send(channel, message)

    monkeypatch.setattr(lobby, "send", send_all_but_the_start)
    host = party.host(AUTOPILOT, seats=2)
    assert "speedmade resume" in party.bot().error()
    assert party.resume().finish().head == host.finish().head

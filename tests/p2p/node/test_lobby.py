import asyncio
import secrets
import shutil

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import AddBot, Begin, Leave, TurnAway
from speedmade_p2p.events import ActionRefused, Closed, LobbyChanged, Started, TableOpened
from speedmade_p2p.names import free_name, stems_from
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Seated, Sit, receive, send, sit_payload
from speedmade_p2p.node import Options
from speedmade_protocol.crypto import SigningKey
from tests.p2p.node.parties import expect, inside, sit


def test_equal_names_are_numbered():
    assert free_name("Sam", ["sam", "Sam  2"]) == "Sam 3"
    assert free_name("Sam", ["Ｓam\u200d"]) == "Sam 2"
    longest = "x" * 40
    assert free_name(longest, [longest]) == "x" * 38 + " 2"
    assert stems_from("Sam 3", "Sam") and not stems_from("Samuel", "Sam")


def test_guests_come_and_go_and_are_told_apart(party):
    host = party.host(Options(name="Sam", colour="green"))
    first = party.join("Sam", colour="green")
    seen = first.lobby("Sam", "Sam 2")
    assert [(each.colour, each.local) for each in seen.members] == [("green", False), ("red", True)]
    assert seen.members[0].fingerprint != seen.members[1].fingerprint
    assert not seen.hosting and seen.board == host.lobby("Sam", "Sam 2").board
    second = party.join("Ben")
    second.lobby("Sam", "Sam 2", "Ben")
    first.do(Leave())
    assert first.until(Closed).error is None
    host.lobby("Sam", "Ben")
    second.lobby("Sam", "Ben")


def test_the_host_adds_and_removes_bots_and_starts(party):
    host = party.host()
    host.do(Begin())
    assert "needs two players" in str(host.until(ActionRefused).reason)
    host.do(AddBot("random"))
    host.do(AddBot())
    ann, first, _ = host.lobby("Ann", "Zippy", "Wuzzy").members
    host.do(TurnAway(ann.id))
    host.do(TurnAway(first.id))
    host.lobby("Ann", "Wuzzy")
    host.do(Begin())
    started = host.until(Started)
    assert sorted(player.name for player in started.players) == ["Ann", "Wuzzy"]
    assert len(host.all(TableOpened)) == 1


def test_a_full_table_refuses_guests_and_bots(party):
    host = party.host(bots=5)
    assert "That table is full. Ask" in party.join("Ben").error()
    host.do(AddBot())
    assert "Every seat is taken" in str(host.until(ActionRefused).reason)


def test_turning_a_guest_away_changes_the_code_for_all_but_the_seated(party):
    host = party.host()
    ben = party.join("Ben")
    host.lobby("Ann", "Ben")
    eve, spectator = party.join("Eve"), party.watch()
    spectator.notice("has not begun")
    host.do(TurnAway(host.lobby("Ann", "Ben", "Eve").members[2].id))
    new_code = host.until(TableOpened).code
    assert new_code != party.code
    assert "turned you away" in eve.error()
    assert "Wrong code" in spectator.error()
    assert "Wrong code" in party.join("Eve").error()
    host.do(Begin())
    ben.until(Started)
    host.do(Leave())
    host.until(Closed)
    # Only Ben's door is left, and it opens to the new code.
    party.start(node.watch(Options(), new_code)).until(Started)


def test_a_copied_data_folder_takes_another_key(party, data_dir, tmp_path):
    host = party.host()
    party.join("Ben").lobby("Ann", "Ben")
    shutil.copytree(data_dir, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock"))
    party.join("Ben", data_dir=tmp_path / "copy").lobby("Ann", "Ben", "Ben 2")
    party.join("Ann", data_dir=tmp_path / "copy")
    seated = host.lobby("Ann", "Ben", "Ben 2", "Ann 2").members
    assert len({member.fingerprint for member in seated}) == 4


def test_a_guest_that_comes_back_gets_the_chair_of_its_dead_connection(party, monkeypatch):
    monkeypatch.setattr("speedmade_protocol.limits.DOOR_PING_SECONDS", 3600)
    party.host()

    async def come_twice():
        async with inside(party.address, party.code) as old, inside(party.address, party.code) as new:
            signer = sit(old)
            await expect(old, Seated)
            sit(new, signer=signer)
            await expect(new, Hold)
            old.close()
            return await expect(new, Seated)

    assert [member.name for member in asyncio.run(come_twice()).members] == ["Ann", "Eve"]


def test_a_key_is_seated_only_with_a_signature_of_this_connection(party):
    host = party.host()
    signer = SigningKey(secrets.token_bytes(32))

    async def replay_a_signature():
        async with inside(party.address, party.code) as channel:
            send(channel, Sit("Eve", "", False, False, signer.key, signer.sign(sit_payload(bytes(32)))))
            await receive(channel)

    with pytest.raises(DoorError, match="lost"):
        asyncio.run(replay_a_signature())
    party.join("Ben")
    host.until(LobbyChanged, lambda lobby: len(lobby.members) == 2)
    assert host.events[-1].members[1].name == "Ben"


def test_those_who_wait_are_told_when_the_host_leaves(party):
    host = party.host()
    guest, spectator = party.join("Ben"), party.watch()
    guest.until(LobbyChanged)
    spectator.notice("has not begun")
    host.do(Leave())
    assert host.until(Closed).error is None
    assert "closed the table" in guest.error() and "closed the table" in spectator.error()

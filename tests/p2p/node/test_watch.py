import asyncio
from dataclasses import replace

from speedmade_p2p.actions import Leave, SetAutopilot
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import CheatProved, Ended, Moved, RollWanted, Started
from speedmade_p2p.net.door import messages as m
from speedmade_p2p.net.door.messages import send
from speedmade_p2p.node import spectators
from speedmade_p2p.node.spectators import SpectatorServer
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.witness import Proof
from tests.p2p.node.parties import AUTOPILOT, be_the_door, expect, inside
from tests.tables import MemoryTable


def moves(seen):
    return [(moved.entry, moved.die, moved.move) for moved in seen.all(Moved)]


def test_a_spectator_from_the_lobby_on_sees_and_keeps_the_whole_game(party):
    host = party.host(AUTOPILOT, seats=2)
    spectator = party.watch()
    spectator.notice("has not begun")
    party.bot()
    played, watched = host.finish(), spectator.finish()
    assert moves(spectator) == moves(host) and spectator.all(Started)[0].local == ()
    assert watched.log != played.log and audit_file(watched.log).head == played.head


def test_a_spectator_moves_to_another_door_when_its_own_goes(party, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.discovery.service.Discovery.tables", lambda _: [])
    host = party.host(AUTOPILOT, seats=3)
    ben, _ = party.join("Ben", grace_seconds=0), party.bot(grace_seconds=0)
    ben.until(RollWanted)
    spectator = party.watch()
    spectator.until(Started)
    host.do(Leave())
    spectator.notice("another way in")
    ben.do(SetAutopilot(True))
    assert spectator.finish().head == ben.until(Ended).head
    assert moves(spectator) == moves(ben)


def test_a_spectator_whose_table_has_gone_keeps_what_it_saw(party):
    host = party.host(seats=2, bots=1)
    spectator = party.watch(grace_seconds=0.2)
    spectator.until(Started)
    host.do(Leave())
    assert "no longer be reached" in spectator.error()
    assert audit_file(spectator.all(Ended)[0].log).verdict == "unfinished"


def test_a_spectator_that_never_reads_holds_up_no_game_but_takes_a_place(party, monkeypatch):
    monkeypatch.setattr(spectators, "MAX_SPECTATORS", 1)
    host = party.host(seats=2, bots=1)
    host.until(Started)

    async def sit_still():
        async with inside(party.address, party.code) as first, inside(party.address, party.code) as second:
            send(first, m.Watch(b""))
            await expect(first, m.Doors)
            send(second, m.Watch(b""))
            assert await m.receive(second) == m.Refused(m.Why.BUSY)
            host.do(SetAutopilot(True))
            assert host.until(Ended).verdict == "finished"

    asyncio.run(sit_still())


def test_a_spectator_keeps_nothing_from_a_forged_entry_on(party):
    *true, last = (link.entry for link in MemoryTable(2).play(3).head.since())
    forged = replace(last, turn=replace(last.turn, signature=bytes(64)))

    async def lie(channel):
        send(channel, m.Entries((*true, forged)))

    def watch():
        spectator = party.watch()
        spectator.notice("does not hold")
        spectator.do(Leave())
        return spectator.finish()

    ended = be_the_door(party, lie, watch)
    assert audit_file(ended.log).head == ended.head == true[-1].made.hash.hex()


def test_a_spectator_checks_and_keeps_a_proof(party):
    table = MemoryTable(2).play()
    link = table.head.ancestor(3)
    share = link.statements[0]
    twin = replace(share, commitment=bytes(32))
    twin = replace(twin, signature=table.keys[share.seat].sign(twin.payload))
    proof = Proof(Cheat("C1"), (share, twin))

    async def show(channel):
        await expect(channel, m.Watch)
        shown = SpectatorServer(table.table.game, ())
        shown.feed(table.head, ((proof, (link,)),))
        shown.close()
        await shown.serve(channel)

    def watch():
        spectator = party.watch()
        return spectator.finish(), spectator.all(CheatProved)

    ended, (proved,) = be_the_door(party, show, watch)
    assert ended.verdict == "finished" and proved.name == table.table.rows[share.seat].name
    assert audit_file(proved.proof).verdict == "cheated"

import secrets
from contextlib import ExitStack
from dataclasses import replace
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import Leave, Resign
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import AutopilotChanged, CheatProved, Ended, Removed, RollWanted, Started
from speedmade_p2p.log.referee import standing_of
from speedmade_p2p.node import Options
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.node.race.local_seat import LocalSeat, Seats
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.storage import DataFolder, Settings
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.messages import News, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Share
from tests.loops import Loop
from tests.p2p.node.parties import ANN, TINY
from tests.tables import MemoryTable


@pytest.fixture
def two_bots_and_cem():
    """A race for the first two seats of a table, and a way to send them anything as the third."""
    table, told = MemoryTable(3, TINY), SimpleQueue()
    with ExitStack() as stack:
        loop = stack.enter_context(Loop())
        seats = stack.enter_context(loop.call(Seats, None))
        network = seats.network
        for row in (0, 1):
            store = DataFolder(None).create_seat(
                table.table.game,
                row,
                signing_secret=table.secrets[row],
                seed=table.seed_bytes[row],
                table_body=table.table.payload,
                settings=Settings(bot=True),
            )
            seats.stores[network.listen(table.seeds[row].link_secret(), None)] = store
        race = loop.call(Race, seats, told.put, Engines(told.put), entry=table.entry)
        cem = network.listen(table.seeds[2].link_secret(), None)
        cem.admit(2, {number: row.link for number, row in enumerate(table.table.rows)})

        def run_after(statement):
            cem.send(0, encode_message(table.table.game, News(statements=(statement,))))
            cem.close()
            loop.call(race.run)
            return [told.get() for _ in range(told.qsize())]

        yield table, run_after


def false_share(table, row):
    share = Share(table.table.game, row, table.entry.made, secrets.token_bytes(32), bytes(32))
    return share.signed(table.keys[row])


def test_a_cheat_is_told_stored_and_put_out_and_the_rest_finish(two_bots_and_cem):
    table, run_after = two_bots_and_cem
    events = run_after(false_share(table, 2))
    (proved,) = (event for event in events if isinstance(event, CheatProved))
    (removed,) = (event for event in events if isinstance(event, Removed))
    proof, log = audit_file(proved.proof), audit_file(events[-1].log)
    assert (proved.name, proved.cheat) == ("Cem", "C4")
    assert (proof.verdict, proof.players[proof.convictions[0].culprit].name) == ("cheated", "Cem")
    assert (log.verdict, [log.players[seat].name for seat in removed.seats]) == ("finished", ["Cem"])


def test_a_race_that_begins_on_autopilot_says_so(party):
    game = party.start(node.play(replace(ANN, autopilot=True), board=TINY))
    game.finish()
    assert game.all(AutopilotChanged) == [AutopilotChanged(True, ("Ann",))]


def test_resume_prefers_a_paused_game_to_a_later_one_that_was_resigned(party, tmp_path):
    paused = party.start(node.play(ANN, board=TINY))
    paused.until(RollWanted)
    paused.do(Leave())
    assert paused.finish().resumable

    party.host(Options(name="Ben", data_dir=tmp_path / "ben"), seats=3, bots=1)
    guest = party.join("Ann")
    guest.until(Started)
    guest.do(Resign())
    guest.do(Leave())
    assert not guest.finish().resumable
    assert guest.all(Removed)

    assert party.resume(autopilot=True).finish().game == paused.all(Ended)[0].game


@pytest.mark.parametrize("completed", [True, False])
def test_a_move_outlasts_a_vote_in_which_nobody_goes(completed):
    table = MemoryTable(3, TINY).play(1)
    row, link = table.head.roller, table.head
    with ExitStack() as stack:
        store = DataFolder(None).create_seat(
            table.table.game,
            row,
            signing_secret=table.secrets[row],
            seed=table.seed_bytes[row],
            table_body=table.table.payload,
            settings=Settings(),
        )
        endpoint = SimpleNamespace(send=None, flush=lambda: None)
        local = LocalSeat(stack.enter_context(store), endpoint, Verifier(), Engines(print), print)
        local.driver = table.drivers[row]
        move = standing_of(link).position.moves(table.roll())[0]
        local.advance(table.now)

        opener, third = (other for other in range(3) if other != row)
        if not completed:
            table.stop(third)
        table[opener]._say_yes(Attempt(AttemptNumber(1, opener), (0, 1, 2), (), ()))
        table.settle()
        assert local.is_rolling(link.number + 1)
        assert not local.play((99,))
        assert local.play(move)
        if not completed:
            table.start(third)
        table.wait()
        local.advance(table.now)
    regroup, turn = table.head.since(link.number)
    assert (regroup.openers, turn.entry.turn.move) == ((opener,), tuple(move))
    assert not local.is_rolling(link.number + 1)

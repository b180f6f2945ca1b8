"""Short scenarios with honest seats. The simulator covers their interleavings, and the dishonest."""

import pytest

from speedmade_p2p.log.referee import standing_of
from speedmade_protocol.limits import ABSENT_SECONDS
from tests.tables import MemoryTable


def one_log(table):
    return len({tuple(table.stores[number].log) for number in table.drivers}) == 1


def bystander(table):
    return next(seat for seat in table.head.racing if seat != table.head.roller)


@pytest.mark.parametrize("seats", [2, 3, pytest.param(6, marks=pytest.mark.slow)])
def test_a_game_ends_with_one_log(seats):
    table = MemoryTable(seats).play()
    assert len(table.head.standing.places) == min(seats, 3)
    assert one_log(table)


def test_nobody_knows_the_die_until_the_roller_reveals():
    table = MemoryTable(3).play(2)
    table.wait()
    assert [table[seat].die for seat in range(3)] == [None] * 3
    die = table.roll()
    assert die in range(1, 7)
    assert [table[seat].die for seat in range(3)] == [die] * 3


def test_every_seat_gets_a_share_as_soon_as_the_roller_does():
    """A secret that the roller alone held would let it choose whether the roll stands if that seat left."""
    table = MemoryTable(4).play(2)
    table.wait()
    die, mover = table.roll(), table.head.roller
    table[mover].play(standing_of(table.head).position.moves(die)[0])
    table.settle()
    others = {0, 1, 2, 3} - {table.head.roller}
    assert [set(table[seat].pool.shares_on(table[seat].held)) for seat in range(4)] == [others] * 4


def test_the_roller_reveals_only_after_all_others():
    table = MemoryTable(4).play(2)
    die, mover = table.roll(), table.head.roller
    move = standing_of(table.head).position.moves(die)[0]
    roller = table.head.standing.after(die, move).roller
    late = next(seat for seat in range(4) if seat not in (mover, roller))
    table.stop(late)
    table[mover].play(move)
    table.settle()
    assert table.roll() is None
    assert set(table[roller].pool.shares_on(table[roller].held)) == {0, 1, 2, 3} - {late, roller}
    table.start(late)
    table.wait()
    assert table[roller].die is not None


def test_the_log_holds_no_secret_that_is_still_unrevealed():
    table = MemoryTable(3).play(5)
    for seat in range(3):
        secret = table[seat].journal.secret_for(table.head.commitments[seat])
        private = secret, table.secrets[seat], table.seed_bytes[seat]
        assert not any(item in store.log_file() for item in private for store in table.stores)


def test_an_illegal_move_is_never_signed():
    table = MemoryTable(2)
    table.roll()
    roller = table.head.roller
    journal = table.stores[roller].journal[:]
    with pytest.raises(ValueError, match="not a legal move"):
        table[roller].play((7,))
    table.settle()
    assert table.stores[roller].journal == journal


def test_the_die_outlasts_a_restart_of_everyone_with_every_log_lost():
    table = MemoryTable(3).play(6)
    die, head = table.roll(), table.head.head
    for seat in range(3):
        del table.stores[seat].log[1 if seat == 0 else 0 :]
        table.start(seat)
    table.wait(10)
    assert [(table[seat].held.head, table[seat].die) for seat in range(3)] == [(head, die)] * 3
    assert one_log(table.play())


def test_a_line_of_seats_plays_on():
    table = MemoryTable(4)
    table.cut = {frozenset(pair) for pair in [(0, 2), (0, 3), (1, 3)]}
    table.wait(ABSENT_SECONDS + 1)
    assert table[0].presence.is_present(3)
    assert table.play().head.over
    assert one_log(table)


def test_resigning_does_not_cancel_a_die_that_was_seen():
    table = MemoryTable(3).play(4)
    die, leaver = table.roll(), bystander(table)
    table[leaver].resign()
    table.wait()
    assert leaver not in table.head.racing
    assert table[table.head.roller].die == die


def test_a_vote_needs_every_seat_that_stays():
    table = MemoryTable(3).play(4)
    table.stop(2)
    table[0].wish([2])
    table.wait(10)
    assert table.head.racing == (0, 1, 2)
    table[1].wish([2])
    table.wait()
    assert table.head.racing == (0, 1)
    table.play().start(2)
    table.wait()
    assert one_log(table)


def test_half_the_table_cannot_vote_out_the_rest():
    table = MemoryTable(4).play(4)
    table.stop(2)
    table.stop(3)
    table[0].wish([2, 3])
    table[1].wish([2, 3])
    table.wait(20)
    assert table.head.racing == (0, 1, 2, 3)
    assert not table[0].journal.yes_counts


def test_ancestors_are_found_at_every_distance():
    head = MemoryTable(2, "garden").play().head
    links = head.since()
    assert [link.number for link in links] == list(range(head.number + 1))
    assert all(late.ancestor(early.number) is early for late in links for early in links[: late.number + 1])

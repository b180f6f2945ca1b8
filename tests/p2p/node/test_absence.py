"""Who is awaited and who is wished out, with real seats and a simulated clock."""

from types import SimpleNamespace

import pytest

from speedmade_p2p.events import VoteWanted, Waiting
from speedmade_p2p.node.race.absence import Absences
from speedmade_protocol.limits import ABSENT_SECONDS, IDLE_SECONDS
from speedmade_protocol.messages import News, encode_message
from tests.tables import NAMES, MemoryTable

GRACE_SECONDS = 20


class Watchers:
    """The nodes of some seats of a table, each with one person or one bot."""

    def __init__(self, table, rows, *, person, patient=False, clock=None):
        self.table, self.events, self.nodes = table, [], {}
        for row in rows:
            local = SimpleNamespace(
                row=row,
                seat=table[row],
                who=NAMES[row] if person else None,
                automatic=not person,
                grace_seconds=GRACE_SECONDS,
                clock_seconds=clock,
            )
            self.nodes[row] = Absences([local], self.events.append, patient)

    def wait(self, seconds):
        for _ in range(int(seconds)):
            self.table.wait(1)
            for row, node in self.nodes.items():
                node.update(self.table[row], self.table.now)

    def vote_out(self, row):
        for voter, node in self.nodes.items():
            node.vote_out([SimpleNamespace(row=voter)], [row])

    def questions(self):
        asked = (event for event in self.events if isinstance(event, VoteWanted))
        return [(seat.name, seat.idle) for event in asked for seat in event.absent]


def others(table, row):
    return [other for other in table.head.racing if other != row]


def test_bots_put_out_an_absent_seat_after_their_grace_and_not_before():
    table = MemoryTable(3).play(4)
    bots = Watchers(table, [0, 1], person=False)
    bots.wait(1)
    table.stop(2)
    bots.wait(GRACE_SECONDS - 2)
    assert table.head.racing == (0, 1, 2)
    bots.wait(ABSENT_SECONDS + 2)
    assert table.head.racing == (0, 1)


def test_people_are_asked_once_and_a_return_takes_their_vote_back():
    table = MemoryTable(3).play(4)
    people = Watchers(table, [0, 1], person=True)
    table.stop(2)
    people.wait(3 * GRACE_SECONDS)
    assert people.questions() == [("Cem", False)] * 2
    people.nodes[0].vote_out([SimpleNamespace(row=0)], [2])
    people.wait(1)
    assert table[0].wishes == (2,)
    table.start(2)
    people.wait(2)
    assert (table[0].wishes, table.head.racing) == ((), (0, 1, 2))
    assert people.events[-1] == Waiting((), False, ())


def test_bots_never_put_out_a_seat_that_is_only_slow():
    table = MemoryTable(3).play(4)
    bots = Watchers(table, others(table, table.head.roller), person=False)
    bots.wait(IDLE_SECONDS + 2 * GRACE_SECONDS)
    assert (table.head.racing, bots.events) == ((0, 1, 2), [])


def test_people_can_put_out_a_seat_that_is_there_but_never_rolls():
    table = MemoryTable(3).play(4)
    sulker = table.head.roller
    people = Watchers(table, others(table, sulker), person=True)
    people.wait(IDLE_SECONDS - 2)
    assert people.events == []
    people.wait(5)
    assert people.questions() == [(NAMES[sulker], True)] * 2
    people.vote_out(sulker)
    people.wait(2)
    assert list(table.head.racing) == list(people.nodes)


def test_a_replayed_pulse_does_not_start_the_grace_of_a_seat_that_has_not_resumed():
    table = MemoryTable(3).play(4)
    table.wait()
    yesterdays = table[1].presence.pulses[2]
    table.stop(2)
    table.start(0)
    bot = Watchers(table, [0], person=False, patient=True)
    table.send(1, 0, encode_message(table.table.game, News(statements=(yesterdays,))))
    bot.wait(1)
    assert table[0].presence.is_present(2)
    bot.wait(2 * GRACE_SECONDS)
    assert table[0].wishes == ()


def share_a_node(table, people, bots=()):
    """One node with these people and bots, and the seats of the people by row."""
    watchers = Watchers(table, [], person=True)
    seats = {
        row: SimpleNamespace(
            row=row,
            seat=table[row],
            who=None if row in bots else NAMES[row],
            automatic=row in bots,
            clock_seconds=None,
        )
        for row in (*people, *bots)
    }
    watchers.nodes[people[0]] = node = Absences(list(seats.values()), watchers.events.append, False)
    return watchers, node, seats


def test_each_person_of_a_node_votes_alone_and_its_bots_follow_them_all():
    table = MemoryTable(4).play(4)
    here, node, seats = share_a_node(table, [0, 1], bots=[2])
    table.stop(3)
    here.wait(GRACE_SECONDS + 5)
    node.vote_out([seats[0]], [3])
    here.wait(2)
    assert [table[row].wishes for row in range(3)] == [(3,), (), ()]
    assert [event.who for event in here.events if isinstance(event, VoteWanted)] == [("Ann", "Ben"), ("Ben",)]
    node.vote_out([seats[1]], [3])
    here.wait(2)
    assert table.head.racing == (0, 1, 2)


def test_a_person_who_holds_up_her_own_node_is_named_to_the_others_there():
    table = MemoryTable(3).play(4)
    sulker = table.head.roller
    rest = others(table, sulker)
    here, node, seats = share_a_node(table, [*rest, sulker])
    here.wait(IDLE_SECONDS + 3)
    assert here.questions() == [(NAMES[sulker], True)]
    assert here.events[-1].who == tuple(NAMES[row] for row in rest)
    node.vote_out(seats.values(), [sulker])
    here.wait(2)
    assert list(table.head.racing) == rest


@pytest.mark.parametrize("person", [True, False])
def test_a_clock_puts_out_a_seat_that_is_there_or_has_people_asked(person):
    table = MemoryTable(3).play(4)
    sulker = table.head.roller
    rest = Watchers(table, others(table, sulker), person=person, clock=10)
    rest.wait(9)
    assert (table.head.racing, rest.events) == ((0, 1, 2), [])
    rest.wait(4)
    assert rest.questions() == [(NAMES[sulker], True)] * 2 * person
    assert (sulker in table.head.racing) == person


def test_a_seat_that_cannot_be_reached_has_its_grace_however_short_the_clock():
    table = MemoryTable(3).play(4)
    sleeper = table.head.roller
    bots = Watchers(table, others(table, sleeper), person=False, clock=1)
    bots.wait(1)
    table.stop(sleeper)
    bots.wait(GRACE_SECONDS - 2)
    table.start(sleeper)
    bots.wait(1)
    assert not any(table[row].wishes for row in bots.nodes)

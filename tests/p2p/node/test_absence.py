"""Who is awaited and who is wished out, with real seats and a simulated clock."""

from types import SimpleNamespace

import pytest

from speedmade_p2p.events import Away, TimeLeft, VoteWanted, Waiting
from speedmade_p2p.node.race.absence import Absences
from speedmade_p2p.storage import Settings
from speedmade_protocol.limits import ABSENT_SECONDS, CLOCK_SECONDS
from speedmade_protocol.messages import News, encode_message
from tests.tables import NAMES, MemoryTable

GRACE_SECONDS = 20


@pytest.fixture
def short_clock(monkeypatch):
    """Where the length of the usual clock does not matter."""
    monkeypatch.setattr("speedmade_protocol.clocks.CLOCK_SECONDS", 10)
    return 10


def local_seat(table, row, *, person, clock=None, grace=GRACE_SECONDS):
    store = SimpleNamespace(settings=Settings(clock_seconds=clock, grace_seconds=grace))
    who = NAMES[row] if person else None
    return SimpleNamespace(row=row, seat=table[row], who=who, automatic=not person, store=store)


class Watchers:
    """The nodes of some seats of a table, each with one person or one bot."""

    def __init__(self, table, rows, *, person, return_seconds=0, **settings):
        self.table, self.events, self.nodes = table, [], {}
        self.add(rows, person=person, return_seconds=return_seconds, **settings)

    def add(self, rows, *, return_seconds=0, **settings):
        for row in rows:
            seats = [local_seat(self.table, row, **settings)]
            self.nodes[row] = Absences(seats, self.events.append, return_seconds)

    def last(self, kind):
        return [event for event in self.events if isinstance(event, kind)][-1]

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


@pytest.mark.parametrize("way", ["stalls", "leaves", "stalls and then leaves"])
def test_with_no_option_bots_put_out_a_seat_that_has_stopped_within_seven_minutes(way):
    table = MemoryTable(3).play(4)
    stopped = table.head.roller
    bots = Watchers(table, others(table, stopped), person=False, grace=None)
    bots.wait(1 if way == "leaves" else 200)
    if way != "stalls":
        table.stop(stopped)
    bots.wait(CLOCK_SECONDS - 10 - table.now)
    assert stopped in table.head.racing
    bots.wait(20)
    assert stopped not in table.head.racing and table.now < 7 * 60


@pytest.mark.slow
def test_with_no_option_bots_wait_for_a_minute_at_every_move_and_five_minutes_once():
    table = MemoryTable(3).play(4)
    slow = table.head.roller
    bots = Watchers(table, others(table, slow), person=False, grace=None)
    for seconds in 60, 60, 300, 60, 60, 60, 60:
        bots.wait(seconds)
        table.turn()
        while table.head.roller != slow:
            bots.wait(1)
            table.turn()
    assert (table.head.racing, bots.events) == ((0, 1, 2), [])


def test_absences_add_up_within_a_roll():
    table = MemoryTable(3).play(4)
    flaky = table.head.roller
    bots = Watchers(table, others(table, flaky), person=False, clock=300)
    for _ in range(2):
        bots.wait(2)
        table.stop(flaky)
        bots.wait(GRACE_SECONDS - 2)
        table.start(flaky)
    assert flaky not in table.head.racing


def test_the_clocks_stand_still_while_no_majority_is_in_reach():
    """Or after a long failure of the network, the first two to meet would put out the third."""
    table = MemoryTable(3).play(4)
    bots = Watchers(table, [0, 1, 2], person=False)
    bots.wait(1)
    table.cut = {frozenset(pair) for pair in [(0, 1), (0, 2), (1, 2)]}
    bots.wait(3 * GRACE_SECONDS)
    table.cut.remove(frozenset((0, 1)))
    bots.wait(GRACE_SECONDS / 2)
    assert table.head.racing == (0, 1, 2)


def test_a_person_who_ignores_the_vote_is_named_sees_her_seconds_and_is_put_out_too():
    table = MemoryTable(5).play(4)
    dead = table.head.roller
    deaf, *willing = others(table, dead)
    rest = Watchers(table, willing, person=False, clock=10, grace=5)
    rest.add([deaf], person=True)
    table.stop(dead)
    rest.wait(12)
    told = {event.undecided for event in rest.events if isinstance(event, Waiting) and event.undecided}
    assert told == {(NAMES[deaf],)} and rest.last(VoteWanted).who == (NAMES[deaf],)
    assert rest.last(TimeLeft).who == NAMES[deaf] and 0 < rest.last(TimeLeft).seconds < 10
    rest.wait(12)
    assert list(table.head.racing) == willing


def test_a_bot_with_more_patience_follows_a_majority():
    table = MemoryTable(5).play(4)
    bots = Watchers(table, [0, 1, 2], person=False, grace=5)
    bots.add([3], person=False, grace=3600)
    table.stop(4)
    bots.wait(12)
    assert table.head.racing == (0, 1, 2, 3)


def test_a_person_sees_the_seconds_of_a_majority_until_she_has_played():
    table = MemoryTable(4).play(4)
    roller = table.head.roller
    strict, *rest = others(table, roller)
    nodes = Watchers(table, rest, person=False, clock=70)
    nodes.add([strict], person=False, clock=3)
    nodes.add([roller], person=True)
    nodes.wait(30)
    seconds = [event.seconds for event in nodes.events if isinstance(event, TimeLeft)]
    assert seconds == list(range(60, seconds[-1] - 1, -1)) and 39 <= seconds[-1] <= 43
    table.turn()
    nodes.wait(2)
    assert nodes.last(TimeLeft) == TimeLeft(NAMES[roller], None)


def test_other_nodes_are_told_of_a_device_that_is_away():
    table = MemoryTable(2).play(4)
    other = Watchers(table, [0], person=True)
    for away in True, False:
        table[1].presence.away = away
        other.wait(1)
        assert other.last(Away).seats == (table.head.order.index(1),) * away


def test_people_can_put_out_a_seat_that_is_there_but_never_rolls(short_clock):
    table = MemoryTable(3).play(4)
    sulker = table.head.roller
    people = Watchers(table, others(table, sulker), person=True)
    people.wait(short_clock - 2)
    assert people.events == []
    people.wait(5)
    assert people.questions() == [(NAMES[sulker], True)] * 2
    people.vote_out(sulker)
    people.wait(2)
    assert list(table.head.racing) == list(people.nodes)


def test_a_seat_that_has_not_resumed_has_longer_to_do_so_whatever_pulses_are_replayed():
    table = MemoryTable(3).play(4)
    table.wait()
    yesterdays = table[1].presence.pulses[2]
    table.stop(2)
    table.start(0)
    bot = Watchers(table, [0], person=False, return_seconds=3 * GRACE_SECONDS)
    table.send(1, 0, encode_message(table.table.game, News(statements=(yesterdays,))))
    bot.wait(1)
    assert table[0].presence.is_present(2)
    bot.wait(2 * GRACE_SECONDS)
    assert table[0].wishes == ()
    bot.wait(2 * GRACE_SECONDS)
    assert table[0].wishes == (2,)


def share_a_node(table, people, bots=()):
    """One node with these people and bots, and the seats of the people by row."""
    watchers = Watchers(table, [], person=True)
    seats = {row: local_seat(table, row, person=row not in bots) for row in (*people, *bots)}
    watchers.nodes[people[0]] = node = Absences(list(seats.values()), watchers.events.append, 0)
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


def test_a_person_who_holds_up_her_own_node_is_named_to_the_others_there(short_clock):
    table = MemoryTable(3).play(4)
    sulker = table.head.roller
    rest = others(table, sulker)
    here, node, seats = share_a_node(table, [*rest, sulker])
    here.wait(short_clock + 3)
    assert here.questions() == [(NAMES[sulker], True)]
    assert here.last(VoteWanted).who == tuple(NAMES[row] for row in rest)
    node.vote_out(seats.values(), [sulker])
    here.wait(2)
    assert list(table.head.racing) == rest


@pytest.mark.parametrize("guests", [0, 1])
def test_bots_on_a_persons_computer_never_begin_to_put_her_out(guests, short_clock):
    table = MemoryTable(4).play(4)
    person = table.head.roller
    guest, bots = others(table, person)[:guests], others(table, person)[guests:]
    here, _, _ = share_a_node(table, [person], bots=bots)
    here.add(guest, person=True)
    here.wait(short_clock + 10)
    assert not any(table[row].wishes for row in range(4))
    assert any(isinstance(event, TimeLeft) for event in here.events) == bool(guests)
    for row in guest:
        here.nodes[row].vote_out([SimpleNamespace(row=row)], [person])
        here.wait(3)
        assert person not in table.head.racing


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

"""A guest is asked again before signing a lobby that she has not seen."""

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import AddBot, Begin, ConfirmTable, SetRules
from speedmade_p2p.events import Booked, Closed, Started, TableChanged
from speedmade_p2p.log.referee import board_value, settings_value
from speedmade_p2p.net.door.messages import Seated, WireMember
from speedmade_p2p.node import Options
from speedmade_p2p.node.lobby import guest, seen
from speedmade_p2p.node.lobby.seen import SEEN_AFTER_SECONDS, Seen
from speedmade_p2p.rules import load_board
from tests.p2p.node.parties import CODE, TINY

LONG, INSTANT = SEEN_AFTER_SECONDS, SEEN_AFTER_SECONDS - 0.1


def lobby(*others, board=TINY, points=()):
    """Ann's, with us and these others. "Cem!" has the name of Cem, and another key."""
    names = "Ann", "Me", *others
    members = tuple(WireMember(0, name.strip("!"), "red", False, name.encode()) for name in names)
    return Seated(CODE, 0, 0, board_value(board), members, settings_value(board, points))


def question(*stays, last_game=None):
    """What is asked after each of these lobbies, or None for a lost link, has stood for its seconds."""
    view, now = Seen(last_game), 0
    for shown, seconds in stays:
        view.show(shown, now)
        now += seconds
    view.check(shown, [b"Me"], now)
    return " ".join(map(str, view.question))


@pytest.mark.parametrize(
    ("stays", "asked"),
    [
        ([(lobby("Cem"), 0)], ""),
        ([(lobby(), 0), (lobby("Cem"), 0), (lobby("Cem", "Dee"), 0)], ""),
        ([(lobby("Cem"), LONG), (lobby("Mal"), LONG)], ""),
        ([(lobby("Cem"), LONG), (lobby(), LONG), (lobby("Mal"), 0)], ""),
        ([(lobby("Cem"), 0), (None, LONG), (lobby("Cem"), 0)], ""),
        (
            [(lobby("Cem"), 0), (lobby("Mal"), INSTANT)],
            "Cem has left the table. A new player has sat down: Mal.",
        ),
        ([(lobby("Cem"), LONG), (lobby(), INSTANT), (lobby("Cem!"), INSTANT)], "Cem has left"),
        ([(lobby(), 0), (lobby("Cem"), LONG), (lobby(), 0)], "Cem has left"),
        ([(lobby(), LONG), (lobby(board=load_board("sprint")), INSTANT)], "It is now sprint"),
        ([(lobby(), LONG), (lobby(board=TINY.with_rules("one-spare")), 0)], "rules are now: one-spare"),
        ([(lobby(), LONG), (lobby("Mal", points=(0, 0, 9)), 0)], "Mal now begins on point 9"),
        ([(lobby(points=(0, 9)), LONG), (lobby(), 0)], "Me has no head start"),
        ([(lobby("Cem"), 0), (lobby("Mal"), 0), (None, LONG), (lobby("Mal"), 0)], "Cem has left"),
    ],
)
def test_what_counts_as_a_change(stays, asked):
    assert asked in question(*stays) and bool(question(*stays)) == bool(asked)


def test_a_rematch_asks_about_other_rules_but_not_about_other_players():
    assert not question((lobby("Dee"), 0), last_game=lobby("Cem"))
    assert "Ann now begins" in question((lobby(points=(9, 0)), 0), last_game=lobby())


def test_a_yes_covers_only_the_lobby_that_was_asked_about():
    view, asked, later = Seen(None), lobby("Mal"), lobby("Eve")
    view.show(lobby("Cem"), 0)
    view.show(asked, 0)
    view.check(asked, [], 0)
    view.show(later, 0)
    view.check(later, [], 10 * LONG)
    assert "Mal" in str(view.question[-1])
    view.accept(10 * LONG)
    view.check(later, [], 10 * LONG)
    assert "Eve" in str(view.question[-1])


@pytest.fixture
def switched(party, monkeypatch):
    """Seats guests, and has their host choose a house rule just as it starts."""
    monkeypatch.setattr(seen, "SEEN_AFTER_SECONDS", 3600)

    def start(*players, attended=True):
        host = party.host()
        guests = party.start(
            node.join(Options(attended=attended), party.code, address=party.address, players=players)
        )
        guests.lobby("Ann", *players)
        for action in AddBot(), SetRules(("one-spare",)), Begin():
            host.do(action)
        return host, guests

    return start


def test_the_game_starts_once_each_person_has_accepted(switched):
    _, guests = switched("Ben", "Cem")
    asked = guests.until(TableChanged, lambda it: len(it.who) == 2)
    assert list(map(str, asked.changes)) == ["The house rules are now: one-spare."]
    guests.do(ConfirmTable(True, who="Ben"))
    assert guests.until(TableChanged).who == ("Cem",)
    guests.do(ConfirmTable(True, who="Cem"))
    assert guests.until(TableChanged).who == ()
    assert len(guests.until(Started).people) == 2


def test_one_who_does_not_answer_stands_up_and_sits_again_on_a_yes(switched, monkeypatch):
    monkeypatch.setattr(guest, "CONFIRM_SECONDS", 0.05)
    host, ben = switched("Ben")
    ben.notice("stood up")
    # Her views ask only those who are seated or booked.
    assert ben.all(Booked)[-1].who == ("Ben",)
    host.lobby("Ann", "Zippy")
    ben.do(ConfirmTable(True))
    host.lobby("Ann", "Zippy", "Ben")
    host.do(Begin())
    ben.until(Started)
    assert [asked.who for asked in ben.all(TableChanged)] == [("Ben",), ()]


def test_a_no_leaves_with_nothing_signed(switched, data_dir):
    host, ben = switched("Ben")
    ben.until(TableChanged)
    ben.do(ConfirmTable(False))
    assert ben.until(Closed).error is None and not list(data_dir.rglob("seat.json"))
    host.lobby("Ann", "Zippy")


def test_a_caller_that_has_not_opted_in_is_not_asked(switched):
    _, ben = switched("Ben", attended=False)
    ben.until(Started)
    assert not ben.all(TableChanged)

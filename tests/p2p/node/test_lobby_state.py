"""The host's lobby as a state machine, with no socket or clock."""

import itertools
import random
from contextlib import suppress

import pytest

from speedmade_p2p.errors import Refusal
from speedmade_p2p.log.referee import referee
from speedmade_p2p.net.door import messages as m
from speedmade_p2p.node.lobby.signing import table_of
from speedmade_p2p.node.lobby.state import Awaiting, Lobby, Visitor
from speedmade_p2p.rules import COLOURS
from speedmade_protocol.crypto import SigningKey
from speedmade_protocol.limits import SIGNING_SECONDS
from speedmade_protocol.tree import Tree
from tests.p2p.node.parties import CODE, SCOTLAND, TINY

LINKS = itertools.count()
SIGNERS = {}


def key_of(name):
    signer = SigningKey(name.encode().ljust(32))
    return SIGNERS.setdefault(signer.key, signer)


def opened(seats=None):
    lobby = Lobby(TINY, seats, CODE, random.Random(1).randbytes)
    lobby.open()
    return lobby


def come(lobby, name, colour="", *, own=False, patient=False, key=None):
    sit = m.Sit(name, colour, False, patient or own, key_of(key or name).key, b"")
    lobby.knock(visitor := Visitor(sit, None if own else "192.0.2.1"))
    return visitor


def last(visitor, kind):
    return next(message for message in reversed(visitor.outbox) if isinstance(message, kind))


def offer(lobby, visitor):
    link = next(LINKS).to_bytes(32, "big")
    lobby.receive(visitor, m.Offer(last(visitor, m.Prepare).nonce, link, link, 1, 1, ()))


def sign(lobby, visitor):
    nonce = last(visitor, m.Prepare).nonce
    table = table_of(last(visitor, m.Seated), nonce, last(visitor, m.Propose).offers)
    lobby.receive(visitor, m.Signed(nonce, SIGNERS[visitor.sit.key].sign(table.payload)))


def play(lobby):
    for step in offer, sign:
        for visitor in list(lobby.members):
            step(lobby, visitor)
    lobby.start(entry := lobby.entry)
    return entry


def colours(lobby):
    return {member.name: member.colour for member in lobby.members.values()}


def test_a_chosen_colour_beats_a_given_one_but_not_an_earlier_choice():
    lobby = opened()
    for name, wish in zip("ABCD", ["", "red", "red", "white"], strict=True):
        come(lobby, name, wish)
    assert colours(lobby) == {"A": "blue", "B": "red", "C": "green", "D": "white"}


def test_nobody_is_sent_the_start_before_the_host_has_stored_the_table():
    lobby = opened(2)
    ann, ben = come(lobby, "Ann", own=True), come(lobby, "Ben")
    for step in offer, sign:
        step(lobby, ben)
        step(lobby, ann)
    assert lobby.awaiting is Awaiting.STORING and isinstance(ben.outbox[-1], m.Propose)
    entry = lobby.entry
    Tree(entry, referee)
    lobby.start(entry)
    assert ben.outbox[-1] == m.Start(entry.signatures) and ben.gone
    assert last(come(lobby, "Cem"), m.Refused).why is m.Why.BEGUN
    assert list(come(lobby, "Dee", patient=True).outbox) == [m.Hold()]


def test_only_the_one_who_stalls_loses_a_place_and_an_old_answer_counts_for_nothing():
    lobby = opened(3)
    ann, ben, cem = come(lobby, "Ann", own=True), come(lobby, "Ben"), come(lobby, "Cem")
    dee, first = come(lobby, "Dee"), last(ben, m.Prepare)
    offer(lobby, ann)
    offer(lobby, ben)
    lobby.tick(100)
    lobby.tick(100 + SIGNING_SECONDS - 1)
    assert not cem.gone and str(lobby.news[-1]) == "Waiting for Cem to agree to this table."
    lobby.tick(100 + SIGNING_SECONDS)
    assert list(lobby.members) == [ann, ben, dee] and last(ben, m.Prepare) != first
    lobby.receive(ben, m.Offer(first.nonce, bytes(32), bytes(32), 1, 1, ()))
    offer(lobby, ann)
    offer(lobby, dee)
    assert lobby.awaiting is Awaiting.OFFERS


def test_a_rematch_in_another_order_keeps_colours_even_against_a_newcomers_wish():
    lobby = opened()
    come(lobby, "Ann", own=True), come(lobby, "Ben"), come(lobby, "Cem")
    before = colours(lobby)
    lobby.begin()
    play(lobby)
    come(lobby, "Dee", before["Ben"], patient=True), come(lobby, "Cem", patient=True)
    come(lobby, "Ann", own=True)
    lobby.open()
    come(lobby, "Ben")
    assert colours(lobby).items() > before.items()


def test_a_table_grows_with_the_hosts_own_people_at_a_rematch():
    lobby = opened(2)
    come(lobby, "Ann", own=True), come(lobby, "Ben")
    play(lobby)
    come(lobby, "Ann", own=True), come(lobby, "Kim", own=True)
    lobby.open()
    assert (lobby.seats, lobby.awaiting) == (3, Awaiting.MEMBERS)


def test_a_host_with_no_player_keeps_a_seat_for_one_and_it_comes_first():
    lobby = opened(3)
    come(lobby, "Ben"), come(lobby, "Cem")
    assert last(come(lobby, "Dee"), m.Refused).why is m.Why.FULL
    with pytest.raises(Refusal, match="player of its own"):
        lobby.begin()
    come(lobby, "Ann", own=True)
    assert [row.name for row in play(lobby).table.rows] == ["Ann", "Ben", "Cem"]


def test_turning_a_guest_away_gives_its_place_to_nobody_who_came_with_the_old_code():
    lobby = opened(2)
    ann, eve, twin = come(lobby, "Ann", own=True), come(lobby, "Eve"), come(lobby, "Eve", key="other")
    lobby.turn_away(eve, "a new code")
    assert list(lobby.members) == [ann] and list(twin.outbox) == [m.Hold()] and twin.gone
    assert eve.outbox[-1] == m.Refused(m.Why.TURNED_AWAY) and last(eve, m.Seated).code == CODE


def stir(lobby, chance, everyone):
    """One thing that may happen to a lobby."""
    visitor, kind = chance.choice([*lobby.members] or [None]), chance.randrange(12)
    if kind < 3:
        name = chance.choice(["Sam", "sam", "Ann" + SCOTLAND])
        wishes = {"own": kind == 0, "patient": chance.random() < 0.5}
        everyone.append(
            come(lobby, name, chance.choice(["", *COLOURS]), key=chance.choice("ABCDEFGH"), **wishes)
        )
    elif kind == 3 and everyone:
        chance.choice([lobby.remove, lobby.heard])(chance.choice(everyone))
    elif kind == 4:
        rules = chance.choice([(), (), ("one-spare",)])
        lobby.choose(TINY.with_rules(rules), chance.choice([{}, {}, {"Sam 2": 3}]))
    elif kind == 5:
        lobby.begin()
    elif lobby.awaiting is Awaiting.END_OF_GAME:
        lobby.end_game()
        lobby.open()
    elif lobby.awaiting is Awaiting.OFFERS:
        offer(lobby, visitor)
    elif lobby.awaiting is Awaiting.SIGNATURES:
        sign(lobby, visitor)


def test_whatever_happens_the_lobby_keeps_its_invariants():
    games = 0
    for seed in range(60):
        chance, everyone = random.Random(seed), []
        lobby = opened(chance.choice([None, 2, 3]))
        for _ in range(150):
            with suppress(Refusal):
                stir(lobby, chance, everyone)
            if lobby.entry:
                Tree(lobby.entry, referee)
                assert next(iter(lobby.members)).address is None
                lobby.start(lobby.entry)
                games += 1
            assert len(lobby.members) <= (lobby.seats or 6)
            for column in 0, 1, 2, 4:
                assert len({member[column] for member in lobby.members.values()}) == len(lobby.members)
        for visitor in everyone:
            for shown in (message for message in visitor.outbox if isinstance(message, m.Seated)):
                assert m.decode(m.encode(shown)) == shown
    assert games > 50


def test_members_at_one_address_are_said_to_share_a_computer():
    lobby = opened()
    for name, address in zip(
        "ABCDE", [None, "192.0.2.1", "127.0.0.1", "192.0.2.2", "192.0.2.1"], strict=True
    ):
        lobby.knock(visitor := Visitor(m.Sit(name, "", False, True, key_of(name).key, b""), address))
    assert [member.computer for member in last(visitor, m.Seated).members] == [0, 1, 0, 3, 1]

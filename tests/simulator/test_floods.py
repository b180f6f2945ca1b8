"""Seated players can sign without end. An honest seat's memory must stop growing, and its game go on."""

import gc
from itertools import count, islice
from types import FunctionType, ModuleType

import pytest

from speedmade_protocol import limits
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.statements import Attempt, AttemptNumber, Head, Pulse, Resign, Share, Turn, Yes
from speedmade_protocol.witness import Proof
from tests.simulator.gang import Gang
from tests.simulator.node import Node
from tests.simulator.world import World


class Flood:
    """Each method makes the nth message of one flood. It signs behind the oracle's back, for speed."""

    def __init__(self, gang):
        self.gang, self.link, self.crook = gang, gang.link, gang.crook.number
        self.game = gang.world.table.game

    def sign(self, kind, head, *fields, seat=None):
        seat = self.crook if seat is None else seat
        return kind(self.game, seat, head, *fields).signed(self.gang.world.keys[seat])

    def yes(self, n, link, seat=None, stay=None):
        stay = stay or self.gang.seats
        fresh = b"" if stay == link.racing else n.to_bytes(32)
        return self.sign(Yes, link.head, Attempt(AttemptNumber(n, stay[0]), stay, (), ()), fresh, seat=seat)

    def heads_that_never_come(self, n):
        head = Head(n, n.to_bytes(32))
        return {"statements": [self.sign(Share, head, bytes(32), bytes(32)), self.sign(Resign, head)]}

    def shares(self, n):
        return {"statements": [self.sign(Share, self.link.head, n.to_bytes(32), bytes(32))]}

    def turns(self, n):
        return {"statements": [self.sign(Turn, self.link.head, (), (n,))]}

    def yeses(self, n):
        return {"statements": [self.yes(n, self.link)]}

    def pulses(self, n):
        return {"statements": [self.sign(Pulse, self.link.head, (n, n), (), ("x" * 256,) * 12)]}

    def proofs(self, n):
        pair = self.yes(n, self.link), self.yes(n, self.link.parent)
        return {"proofs": [Proof(Cheat.TWO_FOR_ONE_ATTEMPT, pair)]}

    def branches_of_turns(self, n):
        link = next(link for link in self.link.since(1) if link.parent.roller == self.crook)
        *shares, turn = link.statements
        shares[self.crook] = self.sign(Share, turn.head, shares[self.crook].secret, n.to_bytes(32))
        pairs = tuple((share.secret, share.commitment) for share in shares)
        signatures = tuple(share.signature for share in shares)
        return {"entries": [TurnEntry(self.sign(Turn, turn.head, pairs, turn.move), signatures)]}

    def branches_that_outrank(self, n):
        return {
            "entries": [Regroup.of([self.yes(n, self.link.ancestor(1), seat) for seat in self.gang.seats])]
        }


FLOODS = [name for name in vars(Flood) if name not in ("sign", "yes") and not name.startswith("_")]


@pytest.fixture
def gang():
    """Two of three seats are dishonest. The third is to roll, and holds their Shares."""
    gang = Gang(World(0, 3, dishonest=(0, 1), length=1000))
    gang.take_turn(gang.pause_at(gang.crook))
    gang.take_turn(gang.pause_at(gang.crook))
    gang.pause_at(gang.victim)
    gang.vanish()
    return gang


def objects_held_by(root):
    seen, waiting = set(), [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, Node | type | ModuleType | FunctionType):
            seen.add(id(item))
            waiting += gc.get_referents(item)
    return len(seen)


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_stops_growing_memory_and_files(gang, kind):
    victim, messages = gang.victim, map(getattr(Flood(gang), kind), count(1000))
    sizes = [(objects_held_by(victim.driver), len(victim.proofs), len(victim.journal))]
    for _ in range(2):
        for message in islice(messages, 2 * limits.MAX_CHECKED_SIGNATURES):
            gang.world.now += 0.05  # Within its budget.
            gang.tell(**message)
        sizes.append((objects_held_by(victim.driver), len(victim.proofs), len(victim.journal)))
    before, full, later = sizes
    assert full[0] > before[0] + 100, "the flood must get past the signature check"
    assert later[0] <= full[0] + 10
    assert later[1:] == full[1:]
    assert len(victim.proofs) <= len(gang.members) * limits.MAX_PROOFS
    assert gang.take_turn(victim)


def test_endless_attempts_cannot_fill_the_journal(gang, monkeypatch):
    monkeypatch.setattr("speedmade_protocol.voter.MAX_YESES", 20)
    flood, before = Flood(gang), len(gang.victim.journal)
    for n in range(1, 60):
        gang.world.now += 60
        gang.tell(statements=[flood.yes(n, gang.link, seat=0, stay=(0, 1, 2))])
    assert len(gang.victim.journal) == before + 20


def test_a_log_and_a_tree_take_only_so_many_regroups(gang, monkeypatch):
    monkeypatch.setattr("speedmade_protocol.judge.MAX_REGROUPS", 5)
    monkeypatch.setattr("speedmade_protocol.tree.MAX_KNOWN_REGROUPS", 8)
    flood, tree, counts = Flood(gang), gang.victim.seat.tree, count(1)

    def longest_branch():
        link = gang.link
        while True:
            n = next(counts)
            try:
                link = tree.add(Regroup.of([flood.yes(n, link, seat, (0, 1, 2)) for seat in (0, 1, 2)]))
            except Fault as fault:
                return link.number - gang.link.number, fault.reason

    assert [longest_branch(), longest_branch()] == [(5, Reason.TOO_LARGE), (3, Reason.TOO_LARGE)]

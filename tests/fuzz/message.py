"""Messages of the mesh, into an honest seat whose rivals sign whatever the fuzzer writes.

An input is one message. Its mode picks a moment in one of several games, and a copy of the seat at that
moment takes it, so no time is spent on getting there.
"""

import io
import pickle
from functools import cache, lru_cache, reduce
from itertools import product
from types import FunctionType, SimpleNamespace

from speedmade_p2p.log.referee import referee, standing_of
from speedmade_protocol.chain import Link
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.debts import debts
from speedmade_protocol.dice import Seed
from speedmade_protocol.driver import Driver, Stored
from speedmade_protocol.entries import decode_entry, encode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.judge import judge
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.messages import (
    Batch,
    News,
    Remind,
    Reminder,
    Status,
    Want,
    decode_message,
    encode_message,
)
from speedmade_protocol.statements import AttemptNumber, Head, Pulse, Statement
from speedmade_protocol.table import Table
from speedmade_protocol.witness import Proof
from tests.fuzz.inputs import join, split
from tests.tables import MemoryStore
from tests.vectors.forge import ANN, BEN, CEM, Forge, fixed

UNCHANGING = Link | Statement | Table | Head | AttemptNumber | Seed | SimpleNamespace | type | FunctionType
FORGE = Forge(label="fuzz")
TABLE = FORGE.play(0)
ANNS_KEY = SimpleNamespace(key=FORGE.keys[ANN].key, sign=lru_cache(4096)(FORGE.keys[ANN].sign))


class Accomplice(Verifier):
    def check(self, key, payload, signature):
        return key != ANNS_KEY.key or signature == ANNS_KEY.sign(payload)


def _first_move(link):
    return FORGE.turn(link) if link.order is None else FORGE.turn(link, move=FORGE.moves(link)[0])


def _roll(link):
    """What the rivals send during one roll, and the log after it."""
    entry = _first_move(link)
    shares = News(statements=tuple(FORGE.share(link, seat) for seat in link.racing if seat != ANN))
    return [shares, News(entries=(entry,))], FORGE.add(link, entry)


def _opening():
    """The messages that lead to a roll of Ben's, and the log by then."""
    opening, link = [], TABLE
    while link.number < 2 or link.roller != BEN:
        messages, link = _roll(link)
        opening += messages
    return opening, link


def _endings(link):
    """Ways in which the game goes on from there."""
    next_roll, after = _roll(link)

    def news(*statements):
        return News(statements=statements)

    def pulse(seat, *wishes):
        return FORGE.sign(Pulse(FORGE.game, seat, link.head, (1, 0), wishes, ("127.0.0.1:1",)))

    def vote(**terms):
        attempt = FORGE.attempt(link, [ANN, BEN], **terms)
        attempt = attempt._replace(number=attempt.number._replace(opener=BEN))
        return [news(FORGE.yes(link, BEN, attempt)), news(pulse(BEN, CEM))]

    resign, false = FORGE.resign(link, CEM), FORGE.share(link, CEM, secret=fixed("false"))
    rival = FORGE.vote(link, [BEN, CEM])
    everyone = FORGE.attempt(link, [ANN, BEN, CEM])._replace(number=AttemptNumber(2**16, CEM))
    return [
        [*next_roll, *_roll(after)[0]],
        [next_roll[1], Status(link.head, (ANN,), (bytes(8),)), Want(after.head, (TABLE.head,))],
        [Status(after.head, (ANN, CEM), ()), Batch(after.head, tuple(step.entry for step in after.since()))],
        vote(),
        [Remind(), News(statements=(FORGE.resign(link, ANN),)), Reminder(link.head, (pulse(ANN),))],
        [news(FORGE.yes(link, CEM, everyone)), news(FORGE.yes(link, BEN, everyone))],
        [news(pulse(BEN)), Status(link.head, (CEM,), ())],
        [news(resign), *vote(resigns=[resign], carry=True)],
        [news(pulse(BEN, CEM), pulse(CEM)), news(false), *next_roll],
        [News(proofs=(Proof(Cheat.FALSE_REVEAL, (false,)),)), Status(link.head, (), ())],
        [*next_roll, News(entries=(rival.entry, FORGE.turn(rival)))],
    ]


@lru_cache(4096)
def _decodes_back(data):
    assert encode_message(FORGE.game, decode_message(FORGE.game, data)) == data


def _send(peer, data):
    _decodes_back(data)


@lru_cache(4096)
def _judged(parent, record):
    return judge(parent, decode_entry(record), referee, Accomplice())


def _take(driver, record):
    seat = driver.seat
    driver.receive(BEN, record)
    seat.roll()
    driver.flush()
    if seat.held.roller == ANN and (die := seat.die):
        seat.play(min(standing_of(seat.held).position.moves(die), key=repr))
        driver.flush()


class Moment:
    """Ann's driver and store, of which copies can be had quickly. They share whatever never changes."""

    def __init__(self, driver, store):
        self._shared, pickled = [], io.BytesIO()
        pickler = pickle.Pickler(pickled)
        pickler.persistent_id = self._share
        pickler.dump((driver, store))
        self._pickled = pickled.getvalue()

    def _share(self, thing):
        if isinstance(thing, UNCHANGING):
            self._shared.append(thing)
            return len(self._shared) - 1
        return None

    def copy(self):
        unpickler = pickle.Unpickler(io.BytesIO(self._pickled))
        unpickler.persistent_load = self._shared.__getitem__
        return unpickler.load()


@cache
def _moments():
    """Each moment of each ending with the message that comes next, while Ann waits, votes or resigns."""
    opening, link = _opening()
    store = MemoryStore([encode_entry(TABLE.entry)])
    stored = Stored(FORGE.table, ANN, ANNS_KEY, FORGE.seeds[ANN], store.log[:])
    driver = Driver(stored, referee, store, _send, Accomplice())
    for message in opening:
        _take(driver, encode_message(FORGE.game, message))
    start, moments = Moment(driver, store), []
    for ending, mood in product(_endings(link), ["waits", "votes", "resigns"]):
        driver, store = start.copy()
        driver.seat.wish([CEM] if mood == "votes" else [])
        for message in ending:
            if message is ending[-1] and mood == "resigns":
                driver.seat.resign()
            if message is ending[-1] and mood == "votes":
                driver.tick(PULSE_SECONDS)
            moments.append((Moment(driver, store), encode_message(FORGE.game, message)))
            _take(driver, moments[-1][1])
    return moments


def seeds():
    return [join(mode, [record]) for mode, (_, record) in enumerate(_moments())]


def check(data):
    """Whatever arrives, Ann does not crash, is never convicted, and stores a log that holds.

    Returns her seat, or None for junk, which never reaches it.
    """
    mode, records = split(data)
    try:
        _decodes_back(record := records[0] if records else b"")
    except Fault:
        return None
    driver, store = _moments()[mode % len(_moments())][0].copy()
    seat, stored = driver.seat, store.log[:]
    _take(driver, record)
    assert not seat.pool.yeses or debts(seat).keys() <= set(seat.best.racing)
    # The seeds hold statements of Ann's. Those that this run has not made come as if from a copy of her key.
    assert seat.journal.in_doubt or ANN not in seat.tree.witness.culprits
    if store.log != stored:
        assert reduce(_judged, store.log, None).head == seat.held.head
    return seat

"""Messages of the mesh, into an honest seat whose rivals sign whatever the fuzzer writes.

Each input goes to a copy of one seat in the middle of a game, so no time is spent on getting there.
"""

import io
import pickle
from contextlib import suppress
from functools import cache, lru_cache
from types import SimpleNamespace

from speedmade_p2p.referee import referee, standing_of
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
from speedmade_protocol.messages import Batch, News, Status, Want, decode_message, encode_message
from speedmade_protocol.statements import AttemptNumber, Head, Pulse, Statement
from speedmade_protocol.table import Table
from speedmade_protocol.witness import Proof
from tests.fuzz.inputs import join, split
from tests.tables import MemoryStore
from tests.vectors.forge import ANN, BEN, CEM, Forge, fixed

WISHES_CEM_OUT, RESIGNS, TIME_PASSES = 1, 2, 4
MOST_MESSAGES = 4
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


@cache
def _opening():
    """The messages that lead to a roll of Ben's, and the log by then."""
    opening, link = [], TABLE
    while link.number < 2 or link.roller != BEN:
        messages, link = _roll(link)
        opening += messages
    return [encode_message(FORGE.game, message) for message in opening], link


@cache
def seeds():
    _, link = _opening()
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
    endings = [
        [*next_roll, *_roll(after)[0]],
        [next_roll[1], Status(link.head, (ANN,), (bytes(8),)), Want(after.head, (TABLE.head,))],
        [Status(after.head, (ANN, CEM), ()), Batch(after.head, tuple(step.entry for step in after.since()))],
        vote(),
        [news(FORGE.yes(link, CEM, everyone)), news(FORGE.yes(link, BEN, everyone))],
        [news(pulse(BEN)), Status(link.head, (CEM,), ())],
        [news(resign), *vote(resigns=[resign], carry=True)],
        [news(pulse(BEN, CEM), pulse(CEM)), news(false), *next_roll],
        [News(proofs=(Proof(Cheat.FALSE_REVEAL, (false,)),)), Status(link.head, (), ())],
        [*next_roll, News(entries=(rival.entry, FORGE.turn(rival)))],
    ]
    return [
        join(mode, [encode_message(FORGE.game, message) for message in ending])
        for ending in endings
        for mode in (0, WISHES_CEM_OUT | TIME_PASSES, RESIGNS)
    ]


@lru_cache(4096)
def _decodes_back(data):
    assert encode_message(FORGE.game, decode_message(FORGE.game, data)) == data


def _send(peer, data):
    _decodes_back(data)


@lru_cache(4096)
def _judged(parent, record):
    return judge(parent, decode_entry(record), referee, Accomplice())


def _take(driver, peer, record):
    seat = driver.seat
    driver.receive(peer, record)
    seat.roll()
    driver.flush()
    if seat.held.roller == ANN and (die := seat.die):
        seat.play(min(standing_of(seat.held).position.moves(die), key=repr))
        driver.flush()


@cache
def _ann():
    """Her driver and store after the opening, pickled, and what never changes, which copies share."""
    store = MemoryStore([encode_entry(TABLE.entry)])
    stored = Stored(FORGE.table, ANN, ANNS_KEY, FORGE.seeds[ANN], store.log[:])
    driver = Driver(stored, referee, store, _send, Accomplice())
    for record in _opening()[0]:
        _take(driver, BEN, record)
    shared, pickled = [], io.BytesIO()

    def share(thing):
        if isinstance(thing, Link | Statement | Table | Head | AttemptNumber | Seed | SimpleNamespace):
            shared.append(thing)
            return len(shared) - 1
        return None

    pickler = pickle.Pickler(pickled)
    pickler.persistent_id = share
    pickler.dump((driver, store))
    return pickled.getvalue(), shared


def check(data):
    """Whatever arrives, Ann does not crash, is never convicted, and stores a log that holds."""
    mode, records = split(data)
    pickled, shared = _ann()
    unpickler = pickle.Unpickler(io.BytesIO(pickled))
    unpickler.persistent_load = shared.__getitem__
    driver, store = unpickler.load()
    seat = driver.seat
    seat.wish([CEM] if mode & WISHES_CEM_OUT else [])
    for count, record in enumerate(records[:MOST_MESSAGES], 1):
        with suppress(Fault):
            _decodes_back(record)
        if mode & RESIGNS and count == len(records) - 1:
            seat.resign()
        if mode & TIME_PASSES and count == len(records):
            driver.tick(PULSE_SECONDS * 3)
        _take(driver, BEN + count % 2, record)
    assert debts(seat).keys() <= set(seat.best.racing)
    # The seeds hold statements of Ann's. Those that this run has not made come as if from a copy of her key.
    assert seat.forgotten or ANN not in seat.tree.witness.culprits
    link = None
    for record in store.log:
        link = _judged(link, record)
    assert link.head == seat.held.head
    return seat

"""Messages of the mesh, into an honest seat whose rivals sign whatever the fuzzer writes."""

from contextlib import suppress
from functools import cache

from speedmade_p2p.referee import referee, standing_of
from speedmade_p2p.storage.reader import read_bytes
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.driver import Driver, Stored
from speedmade_protocol.entries import encode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.messages import Batch, News, Status, Want, decode_message, encode_message
from speedmade_protocol.statements import Pulse
from speedmade_protocol.witness import Proof
from tests.fuzz.inputs import join, split
from tests.tables import MemoryStore
from tests.vectors.forge import ANN, BEN, CEM, Forge, fixed

WISHES_CEM_OUT, RESIGNS, TIME_PASSES = 1, 2, 4
FORGE = Forge(label="fuzz")
TABLE = FORGE.play(0)


class Accomplice(Verifier):
    def check(self, key, payload, signature):
        return key != FORGE.keys[ANN].key or super().check(key, payload, signature)


def _first_move(link):
    return FORGE.turn(link) if link.order is None else FORGE.turn(link, move=FORGE.moves(link)[0])


def _roll(link):
    """What the rivals send during one roll, and the log after it."""
    entry = _first_move(link)
    shares = News(statements=tuple(FORGE.share(link, seat) for seat in link.racing if seat != ANN))
    return [shares, News(entries=(entry,))], FORGE.add(link, entry)


@cache
def seeds():
    opening, link = [], TABLE
    while link.number < 2 or link.roller != BEN:
        messages, link = _roll(link)
        opening += messages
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
    endings = [
        [*next_roll, *_roll(after)[0]],
        [next_roll[1], Status(link.head, (ANN,), (bytes(8),)), Want(after.head, (TABLE.head,))],
        [Status(after.head, (ANN, CEM), ()), Batch(after.head, tuple(step.entry for step in after.since()))],
        vote(),
        [news(resign), *vote(resigns=[resign], carry=True)],
        [news(pulse(BEN, CEM), pulse(CEM)), news(false), *next_roll],
        [News(proofs=(Proof(Cheat.FALSE_REVEAL, (false,)),)), Status(link.head, (), ())],
        [*next_roll, News(entries=(rival.entry, FORGE.turn(rival)))],
    ]
    return [
        join(mode, [encode_message(FORGE.game, message) for message in (*opening, *ending)])
        for ending in endings
        for mode in (0, WISHES_CEM_OUT | TIME_PASSES, RESIGNS)
    ]


def check(data):
    """Whatever arrives, Ann does not crash, is never convicted, and stores a log that holds."""
    mode, records = split(data)
    store = MemoryStore([encode_entry(TABLE.entry)])
    stored = Stored(FORGE.table, ANN, FORGE.keys[ANN], FORGE.seeds[ANN], store.log[:])
    driver = Driver(stored, referee, store, lambda _, sent: decode_message(FORGE.game, sent), Accomplice())
    seat = driver.seat
    driver.flush()
    for count, record in enumerate(records, 1):
        with suppress(Fault):
            assert encode_message(FORGE.game, decode_message(FORGE.game, record)) == record
        if count == len(records) - 1:
            seat.wish([CEM] if mode & WISHES_CEM_OUT else [])
            if mode & RESIGNS:
                seat.resign()
        driver.tick(count * PULSE_SECONDS * 3 if mode & TIME_PASSES else 0)
        driver.receive(BEN + count % 2, record)
        seat.step()
        seat.roll()
        driver.flush()
        if seat.die and seat.held.roller == ANN:
            seat.play(min(standing_of(seat.held).position.moves(seat.die), key=repr))
    driver.flush()
    # The seeds hold statements of Ann's. Those that this run has not made come as if from a copy of her key.
    assert seat.forgotten or ANN not in seat.tree.witness.culprits
    found = read_bytes(store.log_file(), Accomplice())
    assert found.fault is None and found.link.head == seat.held.head
    return seat

"""The fuzzers' targets, on a few hundred seeded mutations each."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz import door, log, message
from tests.fuzz.inputs import join, mutate, split, with_each_number
from tests.vectors.forge import CEM, flip


@pytest.mark.parametrize("target", [log, message, door], ids=lambda target: target.__name__)
@settings(max_examples=250)
@given(seed=st.integers(0, 2**32), changes=st.integers(0, 3), junk=st.binary(max_size=8), flips=st.booleans())
def test_mutated_input_is_survived(target, seed, changes, junk, flips):
    random = Random(seed)
    data = random.choice(target.seeds())
    for _ in range(changes):
        data = mutate(data, random)
    if not changes:
        at = random.randrange(len(data))
        data = flip(data, 8 * at + seed % 8) if flips else data[:at] + junk + data[at + len(junk) // 2 :]
    target.check(data)


def test_the_largest_number_overflows_nothing_wherever_it_stands():
    for seed in message.seeds():
        mode, [record] = split(seed)
        for changed in with_each_number(record, 2**64 - 1):
            message.check(join(mode, [changed]))


def test_the_message_seeds_reach_turns_votes_and_proofs():
    seats = [message.check(seed) for seed in message.seeds()]
    assert all(seat.held.number >= 2 for seat in seats)
    assert sum(not seat.journal.in_doubt for seat in seats) > 0.8 * len(seats)
    assert any(CEM not in seat.held.racing for seat in seats)
    assert any(CEM in seat.tree.witness.culprits for seat in seats)
    assert any(seat.journal.resigned for seat in seats)

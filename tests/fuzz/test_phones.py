from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from speedmade_p2p.actions import AddPerson, Play
from tests.fuzz import phones
from tests.fuzz.inputs import mutate


@settings(max_examples=150)
@given(seed=st.integers(0, 2**32), changes=st.integers(0, 3), junk=st.binary(max_size=8))
def test_mutated_requests_are_survived(seed, changes, junk):
    random = Random(seed)
    data = random.choice(phones.seeds())
    for _ in range(changes):
        data = mutate(data, random)
    at = random.randrange(len(data))
    phones.check(data if changes else data[:at] + junk + data[at + len(junk) :])


def test_the_seeds_reach_a_move_a_seat_and_the_stream():
    (_, moved), (_, sat), (streamed, _), *_refused = map(phones.check, phones.seeds())
    assert (moved, sat) == ([Play(2, ("home",), who="Rosalind")], [AddPerson("Zoë", "red")])
    assert b"event: table" in streamed

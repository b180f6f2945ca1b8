import random
from collections import Counter
from itertools import pairwise, permutations

import pytest

from speedmade_protocol import dice
from speedmade_protocol.dice import Seed, commit, draw_order, roll_die
from speedmade_protocol.statements import Head

GAME = bytes(range(32))
# Chi-square values that a fair source exceeds once in a thousand runs, by degrees of freedom.
CRITICAL = {5: 20.515, 23: 49.728, 35: 66.619}


def chi_square(outcomes, kinds):
    counts = Counter(outcomes)
    assert set(counts) == set(kinds)
    expected = len(outcomes) / len(kinds)
    return sum((count - expected) ** 2 / expected for count in counts.values())


def secrets_of(seed, rolls):
    """As a seat derives them: one for each head."""
    return (seed.secret(GAME, Head(number, GAME), "speedmade share", (0, 0)) for number in range(rolls))


@pytest.mark.parametrize(
    ("fixed", "count"),
    [(False, 12_000), (True, 12_000), pytest.param(True, 600_000, marks=pytest.mark.slow)],
    ids=["all honest", "all but one fix their secrets", "enough to show a missing rejection"],
)
def test_the_dice_pass_a_chi_square_test(fixed, count):
    honest = secrets_of(Seed(b"a" * 32), count)
    if fixed:
        rolls = [roll_die(GAME, [bytes(32), secret, bytes(32), b"\xff" * 32]) for secret in honest]
    else:
        rolls = [
            roll_die(GAME, pair) for pair in zip(honest, secrets_of(Seed(b"b" * 32), count), strict=True)
        ]
    assert len(rolls) == count
    assert chi_square(rolls, range(1, 7)) < CRITICAL[5]
    pairs = list(pairwise(rolls))[::2]
    assert chi_square(pairs, [(a, b) for a in range(1, 7) for b in range(1, 7)]) < CRITICAL[35]


def test_that_chi_square_test_would_notice_a_die_without_rejection():
    source = random.Random(1)
    assert chi_square([byte % 6 + 1 for byte in source.randbytes(600_000)], range(1, 7)) > CRITICAL[5]


def test_every_turn_order_is_equally_likely():
    orders = [draw_order(GAME, [secret], 4) for secret in secrets_of(Seed(b"c" * 32), 24_000)]
    assert chi_square(orders, list(permutations(range(4)))) < CRITICAL[23]


def test_bytes_that_would_favour_low_dice_are_skipped_even_across_blocks(monkeypatch):
    blocks = [bytes([252, 253, 254, 255] * 8), bytes([255, 251] + [0] * 30)]
    monkeypatch.setattr(dice, "digest", lambda tag, game, secrets, block: blocks[block])
    assert roll_die(GAME, [GAME]) == 6


def test_a_commitment_is_bound_to_its_table_its_seat_and_its_secret():
    a, b = b"a" * 32, b"b" * 32
    assert len({commit(a, a, a), commit(b, a, a), commit(a, b, a), commit(a, a, b)}) == 4


def test_a_seed_gives_each_purpose_its_own_secret():
    seed = Seed(bytes(32))
    secrets = [seed.first_secret(), seed.link_secret(), *secrets_of(seed, 3), Seed(GAME).first_secret()]
    assert len(set(secrets)) == len(secrets)

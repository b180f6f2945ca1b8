"""The fuzzers of rosters, pages, entrants and recorded games, on a hundred seeded mutations each."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz import entrants, page, recorded, roster
from tests.fuzz.inputs import join, split

SNIPPETS = st.sampled_from([b"=", b"<", b"\n", b" ", b"\0", b"#", b"\x1b", b"\xef\xbb\xbf", page.OPENING])


@pytest.mark.parametrize("target", [roster, page, entrants, recorded], ids=lambda target: target.__name__)
@settings(max_examples=100)
@given(seed=st.integers(0, 2**32), junks=st.lists(SNIPPETS | st.binary(max_size=8), max_size=3))
def test_mutated_input_is_survived(target, seed, junks):
    random = Random(seed)
    mode, parts = split(random.choice(target.seeds()))
    for junk in junks:
        index = random.randrange(len(parts))
        part, at = parts[index], random.randint(0, len(parts[index]))
        parts[index] = random.choice(
            [part[:at] + junk + part[at + seed % 3 :], part + junk, part[:at], part * 2]
        )
    target.check(join(mode, parts))


def test_the_seeds_are_read_whole():
    assert {tuple(roster.check(seed).names.values()) for seed in roster.seeds()} == {
        ("Ann", "Zoë {0}", "Ann")
    }
    assert {page.check(seed).link.number for seed in page.seeds()} == {2}
    assert {tuple(entrants.check(seed)) for seed in entrants.seeds()} == {("ann", "Zoë {0}", "bob")}
    assert [recorded.check(seed).report.verdict for seed in recorded.seeds()] == ["finished", "unfinished"]


def test_any_odd_value_in_a_recorded_game_is_survived():
    lines = split(recorded.seeds()[1])[1]
    assert {recorded.check(join(mode, lines)) is None for mode in range(1, 256)} == {True, False}

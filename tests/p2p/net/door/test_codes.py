import itertools

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.door.codes import new_code, parse_code
from speedmade_p2p.net.door.wordlist import WORDS


def test_the_words_are_many_plain_and_far_apart():
    assert len(set(WORDS)) == len(WORDS) >= 512
    assert all(word.isascii() and word.isalpha() and word.islower() for word in WORDS)
    one_letter_unknown = [f"{word[:at]}?{word[at + 1 :]}" for word in WORDS for at in range(len(word))]
    assert len(set(one_letter_unknown)) == len(one_letter_unknown)
    assert not {pattern.replace("?", "") for pattern in one_letter_unknown} & set(WORDS)


def test_a_drawn_code_reads_back_with_no_hint():
    codes = [new_code() for _ in range(50)]
    assert all(parse_code(code.text) == code and not code.hints for code in codes)
    assert len(set(itertools.chain.from_iterable(code.text.split() for code in codes))) > 100


@pytest.mark.parametrize(
    "typed",
    [
        "maple otter river",
        "  MAPLE-Otter\triver\n",
        ["Maple", "otter-river"],
        "maple – otter, river",
        "ｍａｐｌｅ otter river",
    ],
)
def test_case_and_separators_do_not_matter(typed):
    assert parse_code(typed).text == "maple otter river"


def test_an_unknown_word_earns_a_hint_and_is_kept():
    code = parse_code("mapel otter xyzzy")
    assert code.text == "mapel otter xyzzy"
    near, far = map(str, code.hints)
    assert 'Did you mean "maple"' in near
    assert "xyzzy" in far and "Did you mean" not in far


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "has 0"),
        ("a b", "has 2"),
        ("a b c d", "has 4"),
        ("a b \x1b[2J", "printable"),
        ("a b " + "c" * 99, "60"),
    ],
)
def test_what_is_no_code_says_why(typed, cause):
    with pytest.raises(SpeedmadeError, match=cause):
        parse_code(typed)

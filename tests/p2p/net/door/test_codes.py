import itertools

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.door.codes import Code, new_code, parse_code, read_typed
from speedmade_p2p.net.door.wordlist import WORDS


@pytest.mark.parametrize("words", WORDS.values(), ids=list(WORDS))
def test_the_words_are_many_plain_and_far_apart(words):
    assert len(set(words)) == len(words) >= 545
    assert all(word.isascii() and word.isalpha() and word.islower() for word in words)
    one_letter_unknown = [f"{word[:at]}?{word[at + 1 :]}" for word in words for at in range(len(word))]
    assert len(set(one_letter_unknown)) == len(one_letter_unknown)
    assert not {pattern.replace("?", "") for pattern in one_letter_unknown} & set(words)


@pytest.mark.parametrize("language", WORDS)
def test_a_drawn_code_reads_back_with_no_hint(language):
    codes = [new_code(language) for _ in range(50)]
    assert all(set(code.text.split()) <= set(WORDS[language]) for code in codes)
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
        "maple otter river.",
        "“Maple, otter, river”!",
        "<maple> (otter) [river] .",
        "`maple_otter_river`",
        "MAPLE OTTER RİVER",
        "maple otter rıver",
    ],
)
def test_case_and_punctuation_do_not_matter(typed):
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


def test_a_hint_is_in_the_language_of_the_other_words():
    assert parse_code("apfel fogel kartofel").suggestion == "apfel vogel kartoffel"
    assert parse_code("apfel vogel elephant").suggestion == "apfel vogel elefant"
    assert parse_code("maple otter river").suggestion is parse_code("mapel otter xyzzy").suggestion is None


@pytest.mark.parametrize(
    ("typed", "code", "address"),
    [
        ("Code: maple/otter/river", "maple otter river", None),
        ("maple: otter river", "maple otter river", None),
        ("$ speedmade join maple otter river\n", "maple otter river", None),
        ('speedmade watch "it\'s" a code --address "[fd00::2]:4000"', "its a code", "[fd00::2]:4000"),
        ("Type `speedmade join a b c --address=10.0.0.2`.", "a b c", "10.0.0.2"),
        ("नमस्ते 🦦 नदी।", "नमस्ते 🦦 नदी", None),
    ],
)
def test_a_pasted_line_gives_its_code_and_address(typed, code, address):
    assert read_typed(typed) == (Code(code), address)

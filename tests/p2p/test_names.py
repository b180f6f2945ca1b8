import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedmade_p2p.names import bot_name, letters


@given(st.lists(st.text(min_size=1), max_size=24))
def test_letters_are_all_different_and_a_newcomer_changes_none(names):
    given = letters(names)
    assert len(set(given)) == len(names) and given[:-1] == letters(names[:-1])
    assert all(len(letter) == 1 and letter.isascii() and letter.isupper() for letter in given)


def test_a_letter_is_the_initial_where_that_is_free():
    assert letters(["Ben", "Bot", "Ida", "Mary Ann", "Mary Jo", "小明"]) == tuple("BTIMJA")


@pytest.mark.parametrize("people", [["Ann"], ["Zoe"], ["wim", "Ann", "Azra"]])
def test_a_tables_bots_get_names_with_initials_of_their_own(people):
    names = list(people)
    while len(names) < 6:
        names.append(bot_name(names))
    assert letters(names)[len(people) :] == tuple(name[0] for name in names[len(people) :])

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Bay, Board, BoardError, builtin_boards, load_board, parse_board
from tests.p2p.rules.boards import LARGEST

TEXT = """\
# A comment.
name = "Wiese für alle"
finish = 24
boosters = [4, 13]

[[bay]]
colour = "grün"
rejoin = 6
obstacles = [9, 12]
"""
BOARD = Board("Wiese für alle", 24, (4, 13), (Bay("grün", 6, (9, 12)),))


def refusal(data):
    with pytest.raises(BoardError) as caught:
        parse_board(data)
    assert str(caught.value).isprintable()
    return str(caught.value)


def test_builtin_boards():
    assert builtin_boards() == ("garden", "sprint")
    assert [load_board(name).finish for name in ("garden", "Sprint")] == [48, 24]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_editor_saves_the_same_board(tmp_path, encoding, newline):
    path = tmp_path / "my board.toml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_board(path) == load_board(str(path)) == BOARD


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" = ", "\xa0=\xa0"),
        (TEXT, f"```toml\n{TEXT}```\n"),
        ("colour", "color"),
        ("colour", "COLOR"),
        ("finish", "Finish"),
        ("[[bay]]", "[[Bay]]"),
        ("grün", "GRÜN"),
        ("ü", "u\u0308"),
        ("[4, 13]", "[13, 4,]"),
    ],
)
def test_other_spellings_read_the_same(old, new):
    assert parse_board(TEXT.replace(old, new).encode()) == BOARD


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("finish = 24", "finish = 19", "19 for finish: use a whole number from 20 to 200"),
        ("finish = 24", "finish = 201", "201 for finish"),
        ("finish = 24", "finish = 24.0", "24.0 for finish"),
        ("finish = 24", 'finish = "24"', "'24' for finish"),
        ("finish = 24", "finish = 0x" + "f" * 5000, "... for finish"),
        ("finish = 24", "", "lacks the key 'finish'"),
        ("finish = 24", "finish 24", "line 3"),
        ("finish = 24", "finish = 24\nfinish = 25", "line 4"),
        ("finish = 24", "finish = 24\nFinish = 25", "'finish' is given in two spellings"),
        ("finish", "finsh", "did you mean finish?"),
        ("boosters", "shortcuts", "unknown key 'shortcuts'"),
        ("[4, 13]", "[true]", "True for boosters"),
        ("[4, 13]", "4", "4 for boosters: use a list"),
        ("[4, 13]", "[24]", "24 for boosters: use a whole number from 1 to 23"),
        ("[4, 13]", "[1, 2, 3, 4, 5, 6, 7]", "keep at most 6"),
        ("[4, 13]", "[4, 4]", "Point 4 is listed twice"),
        ("[4, 13]", "[9]", "in boosters and in bay.obstacles (grün)"),
        ("[4, 13]", "[" * 5000, "endless brackets"),
        ('"Wiese für alle"', '""', "name must be"),
        ('"Wiese für alle"', '"' + "x" * 33 + '"', "name must be"),
        ('"Wiese für alle"', r'"\u001b[2J"', "name must be"),
        ('"Wiese für alle"', "“Wiese”", "Line 2 of the board has curly quotes"),
        ("[[bay]]", "[bay]", "double brackets"),
        ("grün", "a×b", "colour must be"),
        ("grün", "light/green", "colour must be"),
        ("rejoin = 6", "rejoin = 0", "0 for bay.rejoin (grün)"),
        ("rejoin = 6", "", "lacks the key 'rejoin' ([[bay]] 1)"),
        ("[9, 12]", "[]", "no obstacles"),
        ("[9, 12]", "[6, 20]", "6 and 20 are too far apart"),
        ("[9, 12]", "[19]", "19 for bay.obstacles (grün)"),
        ("[9, 12]", "[9, 12", "line 9"),
        (
            "6\nobstacles = [9, 12]",
            "20\nobstacles = [24]",
            "24 for bay.obstacles (grün): use a whole number from 1 to 23",
        ),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_error_names_the_key_or_line(old, new, said):
    assert said in refusal(TEXT.replace(old, new).encode())


SLIPS = [
    ('"Wiese für alle"', "Wiese für alle", 2, 'needs quotes around it, as in name = "Wiese für alle"'),
    ('"Wiese für alle"', "Anna's # mine", 2, "needs quotes"),
    ('"grün"', "grün", 7, 'needs quotes around it, as in colour = "grün"'),
    ('"Wiese für alle"', "'Wiese", 2, "quotes are not closed"),
    ("# A comment.", "# \x1b", 1, "Cannot read line 1"),
    ('alle"', "alle", 2, "quotes are not closed"),
    ('"grün"', 'grün"', 7, "quotes are not closed"),
    ("[4, 13]", "[4 13]", 4, "a comma between each two, as in boosters = [4, 13]"),
    ("[4, 13]", "[\n  4,\n  8 13,\n]", 6, "a comma between each two, as in boosters = [4, 8, 13]"),
    ("[4, 13]", "[4; 13]", 4, "commas in place of the semicolons"),
    ("[4, 13]", "4, 13", 4, "square brackets around it, as in boosters = [4, 13]"),
    ("[4, 13]", "[4, 13", 4, "lacks its closing bracket"),
    ("[9, 12]", "[9, 12  # two", 9, "lacks its closing bracket. Write obstacles = [9, 12]"),
    ("[4, 13]", "[04, 13]", 4, "may not begin with a zero. Write boosters = [4, 13]"),
    ("finish = 24", "finish: 24", 3, "in place of the colon, as in finish = 24"),
    ("finish = 24", "finish 24", 3, "equals sign is missing"),
    ("finish = 24", "finish =", 3, "value is missing"),
    ("finish = 24", "finish = 24 points", 3, "one whole number"),
    ("finish = 24", "finish = 24\nfinish = 25", 4, "on line 3 and again on line 4"),
    ("# A comment.", "My board", 1, "Begin a comment with #"),
    ("[[bay]]", "[bay]", 6, "double brackets"),
    ("[[bay]]", "[[bay]", 6, "double brackets"),
    ("[[bay]]", "[[bays]]", 6, "did you mean bay?"),
    ("[[bay]]\n", "", 6, "put a line that says [[bay]] above it"),
    ("[9, 12]", '[9]\n\ncolour = "teal"\nrejoin = 15\nobstacles = [18]', 11, "[[bay]] above it"),
    ("[9, 12]", "[9]\nboosters = [3]", 10, "move it above the first [[bay]]"),
    ("rejoin = 6", "rejoin = 15", 8, "too far beyond its obstacle on 9: set rejoin to a point from 1 to 10"),
    ("rejoin = 6", "rejoin = 24", 8, "24 for bay.rejoin (grün): use a whole number from 1 to 23."),
]


def faults(text):
    with pytest.raises(BoardError) as caught:
        parse_board(text)
    assert str(caught.value) == " ".join(map(str, caught.value.faults))
    return [(int(re.search(r"(?i).*line (\d+)", str(fault))[1]), str(fault)) for fault in caught.value.faults]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "new", "line", "said"), SLIPS, ids=[ascii(slip[1]) for slip in SLIPS])
def test_a_usual_slip_gets_its_own_advice_and_its_line(old, new, line, said, newline):
    ((number, text),) = faults(TEXT.replace(old, new).replace("\n", newline))
    assert number == line
    assert said in text
    assert "quotes" in said or "quotes" not in text


def test_every_slip_is_told_at_once():
    bay = "[bay]\ncolour = teal\nrejoin = 15\nobstacles = [18 19]\n"
    text = TEXT.replace("[[bay]]", "[bay]").replace("finish =", "finish:") + bay
    assert [line for line, _ in faults(text)] == [3, 6, 10, 11, 13]


def test_every_fault_of_a_readable_file_is_told_at_once_and_nothing_twice():
    text = (
        TEXT.replace("finish = 24", "").replace("4, 13", "0, 9").replace("rejoin", "rejion") + "finish = 24"
    )
    found = faults(text)
    assert [line for line, _ in found] == [4, 8, 9, 10]
    said = ["0 for boosters", "did you mean rejoin?", "Point 9 is listed twice", "move it above"]
    assert all(words in fault for words, (_, fault) in zip(said, found, strict=True))


def test_a_heap_of_faults_is_cut_short():
    assert refusal(TEXT.replace("4, 13", "0, " * 500)).endswith("there are 500 faults.")


@settings(derandomize=True, max_examples=300)
@given(st.integers(0, len(TEXT)), st.integers(0, 4), st.text("[]{}\"'=:,;.#0 a\n\\\x1b", max_size=4))
def test_any_typing_error_is_a_board_error_or_a_board(start, length, typed):
    try:
        parse_board(TEXT[:start] + typed + TEXT[start + length :])
    except BoardError as error:
        assert str(error).isprintable()


def test_a_bay_may_rejoin_one_point_after_an_obstacle_but_not_on_finish():
    assert Board("lay-by", 20, (), Bay("teal", 19, 18)).bays == (Bay("teal", 19, (18,)),)
    with pytest.raises(BoardError, match="too far beyond"):
        Bay("teal", 19, 17)
    with pytest.raises(BoardError, match=r"20 for bay\.rejoin"):
        Board("lay-by", 20, (), Bay("teal", 20, 19))


def test_a_board_error_is_a_speedmade_error_and_still_a_value_error():
    assert issubclass(BoardError, SpeedmadeError)
    assert issubclass(BoardError, ValueError)


def test_what_is_no_board_file(tmp_path):
    assert "not plain text" in refusal(b"\x89PNG\x81\x8d")
    assert "not plain text" in refusal(rb"{\rtf1\ansi name = 1}")
    assert "over 64 KiB" in refusal(b"#" * 70_000)
    with pytest.raises(BoardError, match=r"no board 'gardn'.*garden, sprint"):
        load_board("gardn")
    with pytest.raises(BoardError, match="not an ordinary file"):
        load_board(tmp_path)


def test_the_limits_hold_for_a_board_made_in_python():
    assert (len(LARGEST.boosters), len(LARGEST.bays)) == (50, 24)
    with pytest.raises(BoardError, match="keep at most 24"):
        Board("more", 200, (), (*LARGEST.bays, Bay("last", 199, (199,))))


KEYS = st.sampled_from(["name", "finish", "boosters", "bay", "colour", "rejoin", "obstacles", 1, b"name"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(KEYS, JUNK, st.booleans())
def test_a_peer_s_junk_is_refused_in_one_line_or_is_a_board(key, junk, in_bay):
    data = BOARD.to_json()
    (data["bay"][0] if in_bay else data)[key] = junk
    try:
        board = Board.from_json(data)
    except BoardError as error:
        assert str(error).isprintable()
    else:
        assert Board.from_json(board.to_json()) == board


def test_only_a_file_may_give_two_bays_one_colour():
    bays = [{"colour": "cornflower blue", "rejoin": point, "obstacles": [point]} for point in (3, 9)]
    written = "".join(
        "[[bay]]\n" + "".join(f"{key} = {value!r}\n" for key, value in bay.items()) for bay in bays
    )
    board = parse_board(f'name = "two"\nfinish = 20\n{written}')
    assert Board.from_json(board.to_json()) == board and len({bay.place for bay in board.bays}) == 2
    with pytest.raises(BoardError, match="Two bays"):
        Board("two", 20, (), (Bay("red", 3, (3,)), Bay("Red", 9, (9,))))

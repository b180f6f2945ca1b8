"""The drawing of any board, without a running application."""

from itertools import combinations, pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region, Size

from speedmade_cli.model.table import TableState
from speedmade_cli.paints import CONES, bay_colour
from speedmade_cli.screen.appearance import Appearance, to_ascii
from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.die import draw_die
from speedmade_cli.screen.art.layout import lay_out
from speedmade_cli.screen.art.letters import draw_words
from speedmade_cli.screen.art.maggots import Maggot, draw_crowd
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.art.race import Shout, draw_race
from speedmade_cli.screen.game.scene import Scene
from speedmade_p2p.rules import Bay, Board, Position
from tests.cli.script import GARDEN, asked, started
from tests.p2p.rules.boards import LARGEST, legal_boards

SIZES = st.builds(Size, st.integers(1, 220), st.integers(1, 70))
PAINTS = st.sampled_from([Paints(), Paints(outlined=True), Paints(dark=False, outlined=True, ascii=True)])
ALL_BAYS = Board("bays", 20, (), tuple(Bay(f"c{n}", max(n - 12, 1), (n,)) for n in range(1, 20)))
SIX = [Maggot(letter, colour) for letter, colour in zip("ABCDEF", CONES.values(), strict=True)]


def scene_after(*events):
    state = TableState().after(*events)
    return Scene(state, state.game)


def text_in(canvas, area):
    return ["".join(glyph for glyph, _ink in canvas.rows[y][area.x : area.right]) for y in area.line_range]


@given(legal_boards(), SIZES)
@example(LARGEST, Size(80, 16))
@example(ALL_BAYS, Size(20, 5))
def test_the_track_is_one_unbroken_road_and_nothing_overlaps(board, size):
    layout = lay_out(board, *size)
    tiles = [layout.tile(point) for point in range(board.finish + 1)]
    bends = [layout.bend(row) for row in range(layout.rows - 1)]
    areas = [*tiles, *bends, *layout.bays.values(), layout.lots]
    assert all(Region(0, 0, layout.width, layout.height).contains_region(area) and area for area in areas)
    cells = [(x, y) for area in areas for x in area.column_range for y in area.line_range]
    assert len(cells) == len(set(cells))
    assert len(layout.bays) == len(board.bays)
    for point, (here, there) in enumerate(pairwise(tiles)):
        if here.y == there.y:
            assert (there.right == here.x) if layout.leftwards(point) else (there.x == here.right)
        else:
            bend = bends[point // layout.columns]
            assert (bend.x, bend.y, bend.bottom) == (here.x, here.bottom, there.y)
            assert there.x <= bend.x < there.right
    assert layout.width == size.width or size.width < 60


@settings(max_examples=40)
@given(legal_boards(), SIZES, PAINTS)
@example(LARGEST, Size(120, 29), Paints())
@example(ALL_BAYS, Size(80, 16), Paints(outlined=True))
def test_every_point_and_bay_is_labelled(board, size, paints):
    layout = lay_out(board, *size)
    canvas = draw_race(scene_after(started([("home",) * 3] * 2, board)).moment(), layout, paints)
    obstacles = {point for bay in board.bays for point in bay.obstacles}
    for point in range(1, board.finish):
        top = text_in(canvas, layout.tile(point))[0]
        assert str(point) in top
        assert ("▲" in top) == (point in obstacles)
        assert ("»" in top or "«" in top) == (point in board.boosters)
    for bay, area in zip(board.bays, layout.bays.values(), strict=True):
        assert str(bay.rejoin) in text_in(canvas, area)[-1]
    assert "FINISH" in "".join(text_in(canvas, layout.tile(board.finish)))


@settings(max_examples=40)
@given(legal_boards(), SIZES, PAINTS, st.integers(2, 6), st.randoms(use_true_random=True))
def test_any_moment_of_any_game_keeps_its_shape(board, size, paints, seats, random):
    position = Position.start(board, seats)
    for _ in range(random.randrange(80)):
        die = random.randint(1, 6)
        after = position.play(die, random.choice(position.moves(die)))
        position = position if after.over else after
    names = ["小明さん", "[b]Bo", "Zoe\u0308", "👩‍👩‍👧", "x" * 40, "ß"]
    start = started(position.cones, board, names, seat=position.seat)
    scene = scene_after(*asked(start, random.randint(1, 6)))
    scene.shout = Shout(random.randint(1, board.finish), "おっと!", "#ffffff")
    canvas = draw_race(scene.moment(), lay_out(board, *size), paints)
    for y in range(canvas.height):
        assert sum(segment.cell_length for segment in canvas.segments(y)) == canvas.width


def test_garden_needs_no_scrolling_at_80_by_24_and_grows_with_the_window():
    layouts = [lay_out(GARDEN, *size) for size in ((80, 16), (120, 29), (160, 36))]
    assert [(layout.height, layout.tile_width, layout.tile_height) for layout in layouts] == [
        (16, 6, 2),
        (29, 9, 4),
        (36, 12, 5),
    ]


@pytest.mark.parametrize(
    ("crowd", "width", "height", "lines", "whole"),
    [
        (SIX[:1], 6, 1, ["•●●A: "], True),
        (SIX[:2], 6, 1, ["●A:●B:"], True),
        (SIX, 6, 1, ["ABCDEF"], True),
        (SIX[:3] * 3, 6, 1, ["A3B3C3"], True),
        (SIX * 3, 6, 2, ["A3B3C3", "D3E3F3"], True),
        (SIX * 3, 5, 1, ["ABCD+"], False),
    ],
)
def test_a_crowd_on_one_point_stays_readable(crowd, width, height, lines, whole):
    canvas, area = Canvas(width, height), Region(0, 0, width, height)
    assert draw_crowd(canvas, area, crowd, Paints()) == whole
    assert text_in(canvas, area) == lines


def test_all_eighteen_cones_can_be_counted_on_one_point_at_80_by_24():
    layout = lay_out(GARDEN, 80, 16)
    canvas = draw_race(scene_after(started([(5, 5, 5)] * 6)).moment(), layout, Paints())
    assert text_in(canvas, layout.tile(5)) == ["A3B3C3", "D3E3G3"]


def test_bays_with_any_names_get_colours_that_differ():
    colours = [
        bay_colour(name, n) for n, name in enumerate(["orange", "black", "lava", "transparent", "123"])
    ]
    assert all(one != other for one, other in combinations(colours, 2))


@pytest.mark.parametrize("value", range(1, 7))
def test_the_die_shows_its_pips(value):
    assert draw_die(value, "#ffffff", 5, Paints()).text().plain.count("●") == value
    assert draw_die(value, "#ffffff", 12, Paints(outlined=True)).text().plain.count("▄██▄") == value


@pytest.mark.parametrize(
    ("text", "size", "lines"),
    [
        ("maple otter river", Size(80, 8), 3),
        ("maple otter river", Size(160, 30), 5),
        ("maple otter river", Size(20, 8), 0),
        ("bär otter 7", Size(80, 8), 0),
    ],
)
def test_large_type_gives_way_where_it_cannot_be_drawn(text, size, lines):
    canvas = Canvas(*size)
    assert draw_words(canvas, size.region, text, ["#ffffff"], "#000000", Paints()) == bool(lines)
    assert sum(not line.isspace() for line in text_in(canvas, size.region)) == lines


def test_painting_over_part_of_a_wide_name_removes_all_of_it():
    canvas = Canvas(8, 1)
    canvas.write(1, 0, "小明", Ink())
    canvas.write(2, 0, "x", Ink())
    assert canvas.text().plain == "  x     "


@given(st.text(st.characters(exclude_categories=["C", "Zl", "Zp"])))
def test_ascii_keeps_the_width(text):
    assert to_ascii(text).isascii()
    assert len(to_ascii(text)) == cell_len(text)


def test_the_look_follows_the_terminal(monkeypatch):
    assert Appearance(ascii=False).paints() == Paints(dark=True, outlined=False, ascii=False)
    monkeypatch.setenv("COLORFGBG", "0;15")
    monkeypatch.setenv("LC_ALL", "C")
    assert Appearance().paints() == Paints(dark=False, outlined=True, ascii=True)
    assert Appearance(theme="dark", ascii=False).paints() == Paints()
    monkeypatch.setenv("NO_COLOR", "1")
    assert Appearance(ascii=False).paints().outlined

"""The main screens, character by character. `UPDATE_SNAPSHOTS=1 pytest tests/cli/screen` rewrites them."""

import gettext
import os
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len
from textual.color import Color

from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.menu.main import MenuScreen
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_p2p import events
from speedmade_p2p.node import Options
from speedmade_p2p.replay import load_replay
from tests.cli.screen.stage import STILL, in_loop, scripted, staged
from tests.cli.script import MIDGAME, asked, lobby, opened, signed_log, started
from tests.p2p.rules.boards import LARGEST
from tests.picture import to_svg

SNAPSHOTS = Path(__file__).with_name("snapshots")
CHOOSING = asked(started(), 6)
AWAY = (events.Absence(1, "Ben", 20),)
ODD_NAMES = ("小明さん", "[b]Bo[/]", "Zoë", "$accent", "W" * 40, "[@click=quit]")

# For each: the events, the keys, and the size of the window.
SCREENS = {
    "lobby": ([opened(), lobby("Ann", "Grandpa", "Zippy")], [], (80, 24)),
    "roll": ([started(), events.RollWanted(2, 0, "Ann")], [], (80, 24)),
    "choice": (CHOOSING, ["up"], (80, 24)),
    "choice-large": (CHOOSING, ["up"], (120, 40)),
    "choice-small": (CHOOSING, [], (60, 18)),
    "largest-board": (asked(started([(17, 7, "home"), ("bay:b1", 8, 40)], LARGEST), 4), [], (80, 24)),
    "odd-names": (asked(started(MIDGAME, names=ODD_NAMES), 6), [], (80, 24)),
    "leave": ([started(local=(0, 1))], ["q"], (80, 24)),
    "vote": (
        [started(), events.Waiting(AWAY, True, ("Cem",)), events.VoteWanted(AWAY, ("Ann",))],
        [],
        (80, 24),
    ),
    "rules": ([started()], ["?"], (80, 24)),
}


def compare(stage, name):
    assert {cell_len(line) for line in stage.lines} == {stage.app.size.width}
    text, file = "".join(f"{line.rstrip()}\n" for line in stage.lines), SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")


def segments(stage):
    return [segment for strip in stage.strips for segment in strip]


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.smlog").write_bytes(signed_log())
    return load_replay(Path("game.smlog"))


@pytest.mark.parametrize("name", SCREENS)
@in_loop
async def test_a_table(name):
    news, keys, size = SCREENS[name]
    async with scripted(*news, size=size) as stage:
        await stage.press(*keys)
        compare(stage, name)


@in_loop
async def test_the_podium(replay):
    async with scripted(*replay.events, events.RematchOffered()) as stage:
        await stage.shows("checks out")
        await stage.settle()
        compare(stage, "podium")


@in_loop
async def test_the_replay(replay):
    async with staged(lambda: ReplayScreen(replay, STILL)) as stage:
        await stage.press("down", "down", "right")
        compare(stage, "replay")


@in_loop
async def test_the_menu():
    async with staged(lambda: MenuScreen(Options(name="Ann"), STILL, Hub)) as stage:
        compare(stage, "menu")
        await stage.press("enter")
        compare(stage, "menu-play")


@in_loop
async def test_no_color_sends_no_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with scripted(*CHOOSING) as stage:
        compare(stage, "no-colour")
        for keys in ([], ["q"]):
            await stage.press(*keys)
            colours = {
                colour for _text, style, _ in segments(stage) for colour in (style.color, style.bgcolor)
            }
            assert all(colour is None or colour.is_default for colour in colours)


@in_loop
async def test_ascii_sends_nothing_else():
    async with scripted(*CHOOSING, appearance=replace(STILL, ascii=True)) as stage:
        compare(stage, "ascii")
        await stage.tell(*SCREENS["odd-names"][0], events.Notice("Grüße…", {}, warning=True))
        for keys in ([], ["?"], ["escape", "q"]):
            await stage.press(*keys)
            assert stage.text.isascii()


@in_loop
async def test_the_picture_for_the_readme_holds_the_screen_and_loads_nothing():
    async with scripted(*asked(started(names=("<Ann>", *"BCDEF")), 6)) as stage:
        svg = to_svg(stage.strips)
    picture = ElementTree.fromstring(svg)
    assert "<Ann>,yourolleda6." in "".join("".join(picture.itertext()).split())
    assert svg.count("http") == 1
    assert picture.get("viewBox") == "0 0 800 480"


@in_loop
async def test_texts_half_as_long_again_leave_every_move_and_the_way_out_in_sight(monkeypatch):
    class Wordy(gettext.NullTranslations):
        def gettext(self, message):
            return message + " " + "x" * (len(message) // 2)

    monkeypatch.setattr("speedmade_cli.wording.i18n._catalogue", lambda code: Wordy())
    async with scripted(*asked(started(names=["Wilhelmine " + name for name in "ABCDEF"]), 6)) as stage:
        assert all(route in stage.text for route in (" → 6", "7 → 13", "17 → 23"))
        assert "Space" in stage.lines[-1]
        assert " q Leave" in stage.lines[-1]


@pytest.mark.parametrize("theme", ["dark", "light"])
@in_loop
async def test_every_letter_and_digit_stands_out_from_its_ground(theme):
    async with scripted(*CHOOSING, appearance=replace(STILL, theme=theme)) as stage:
        assert stage.app.current_theme.dark == (theme == "dark")
        for text, style, _ in segments(stage):
            if any(character.isalnum() for character in text):
                ink, ground = (
                    Color.from_rich_color(each).brightness for each in (style.color, style.bgcolor)
                )
                assert abs(ink - ground) > 0.3, text

"""German is the longer language. All of it must be in sight at 80 by 24."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from textual.geometry import Size

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import Device, PhonesChanged
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.dialogs import Dialog
from speedmade_cli.screen.game.prompt import prompt
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.menu.main import MenuScreen
from speedmade_cli.screen.widgets import Drawn
from speedmade_p2p import events
from speedmade_p2p.bots import hint
from speedmade_p2p.node import Options
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import HOUSE_RULES, Position
from tests.cli.screen.stage import STILL, in_loop, scripted, staged
from tests.cli.script import GARDEN, asked, lobby, opened, signed_log, started

TABLE = [opened(), lobby("Ann", "Ben", "Grandpa", "Bot", here=2, board=GARDEN.with_rules(HOUSE_RULES))]
PHONES = PhonesChanged(
    "http://192.168.178.120:27477/#" + "x" * 22,
    "192.168.178.120:27477",
    "schmetterling krokodil regenbogen",
    (Device("1", "iPhone", ("Ben",), connected=False),),
    other_addresses=True,
)
SHARED = started(local=range(5), people=range(4))
AWAY = (events.Absence(5, "Grandpa", 20),)
SCREENS = {
    "lobby": (TABLE, ""),
    "lobby with phones": ([*TABLE, PHONES], ""),
    "house rules": (TABLE, "r"),
    "phones": ([SHARED, PHONES], "p"),
    "leave": ([SHARED], "q"),
    "vote": ([SHARED, events.Waiting(AWAY, True, ("Eve",))], "v"),
    "changed table": ([*TABLE, events.TableChanged(("Ann",), ())], ""),
    "watch": ([events.WatchOffered()], ""),
    "forget": ([events.ForgetOffered("ab")], ""),
}


@pytest.fixture(autouse=True)
def german(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")


def assert_all_in_sight(stage):
    screen = stage.app.screen
    assert not (isinstance(screen, Dialog) and "…" in stage.text), stage.text
    for widget in screen.query("*"):
        if widget.region and widget.visible:
            assert screen.region.contains_region(widget.region), stage.text
            assert not widget.show_vertical_scrollbar, stage.text
            if isinstance(widget, Drawn) and widget.id in ("help", "heading", "prompt"):
                assert widget.render().get_height({}, widget.size.width) <= widget.size.height, stage.text


@pytest.mark.parametrize("name", SCREENS)
@in_loop
async def test_a_table(name):
    news, key = SCREENS[name]
    async with scripted(*news) as stage:
        await stage.press(*key)
        assert_all_in_sight(stage)
        if name.startswith("lobby"):
            assert all(f" {key} " in "".join(stage.lines[-2:]) for key in "+l-rsnp?q")


@in_loop
async def test_the_podium(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.smlog").write_bytes(signed_log())
    async with scripted(*load_replay("game.smlog").events, events.RematchOffered()) as stage:
        assert_all_in_sight(stage)
        assert all(name in stage.text for name in ("Ann", "Ben", "Cem", "Dot", "88%"))


@in_loop
async def test_the_menu():
    async with staged(lambda: MenuScreen(Options(name="Ann"), STILL, Hub)) as stage:
        assert_all_in_sight(stage)
        for _page in range(4):
            await stage.press("enter")
            assert_all_in_sight(stage)
            assert "…" not in stage.text
            await stage.press("escape", "down")


@in_loop
async def test_a_hint_with_two_blocked_cones():
    async with scripted(*asked(started([(46, 45, "home"), (1, 2, 3)]), 5)) as stage:
        await stage.press("h")
        await stage.shows("Tipp: Zug 1.")
        await stage.settle()
        assert_all_in_sight(stage)
        assert stage.text.count(" × ") == 2


def test_every_choice_of_a_few_games_with_and_without_its_hint():
    dice, start = Random(1), started()
    for _game in range(2):
        position = Position.start(GARDEN, 6)
        while not position.over:
            die = dice.randint(1, 6)
            if position.seat == 0:
                state = TableState().after(*asked(replace(start, position=position), die))
                scene = Scene(state, state.game)
                assert prompt(scene, Size(42, 6), with_feed=True).get_height({}, 42) <= 6
                scene.choice.take(hint(position, die))
                assert prompt(scene, Size(66, 6), with_feed=True).get_height({}, 66) <= 6
            position = position.play(die, dice.choice(position.moves(die)))

"""Keys as people press them and terminals report them, in windows of any size."""

from contextlib import asynccontextmanager

import pytest
from textual._xterm_parser import XTermParser

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import PhonesChanged
from speedmade_cli.screen.menu.main import MenuScreen
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_p2p import actions, events
from speedmade_p2p.node import Options
from speedmade_p2p.replay import load_replay
from tests.cli.screen.stage import STILL, in_loop, scripted, staged
from tests.cli.script import asked, lobby, moved, opened, signed_log, started

TWO = {"local": (0, 1), "people": (0, 1)}
AT_HOME = [("home",) * 3] * 2
# Plain, with Caps Lock, and then by Kitty's protocol: with Caps Lock, with Shift, and with Shift but no text.
Q_KEYS = ["q", "Q", "\x1b[113;65;81u", "\x1b[113;2;81u", "\x1b[113;2u"]


async def send(stage, sequence):
    for event in XTermParser().feed(sequence):
        stage.app.post_message(event)
    await stage.settle()


@asynccontextmanager
async def screen(name, folder):
    (folder / "game.smlog").write_bytes(signed_log(2))
    replay = load_replay(folder / "game.smlog")
    news = {
        "lobby": [opened(), lobby("Ann", "Ben"), PhonesChanged("http://127.0.0.1/#a", "127.0.0.1", "a b c")],
        "race": asked(started(**TWO), 6),
        "podium": [*replay.events, events.RematchOffered()],
    }
    firsts = {
        "menu": lambda: MenuScreen(Options(name="Ann"), STILL, Hub),
        "replay": lambda: ReplayScreen(replay, STILL),
    }
    async with scripted(*news[name]) if name in news else staged(firsts[name]) as stage:
        yield stage


@in_loop
async def test_keys_that_come_at_once_keep_their_order_and_stay_in_their_dialog(tmp_path):
    async with scripted(lobby("Ann")) as stage:
        await stage.press("n")
        await send(stage, "Mia\x7fx\x1b[Dn\r")
        assert stage.script.done == [actions.AddPerson("Minx")]
    async with screen("menu", tmp_path) as stage:
        await stage.press("?")
        await send(stage, "\r\r")
        assert "Join a table" in stage.text


@pytest.mark.parametrize("name", ["menu", "lobby", "podium", "replay"])
@in_loop
async def test_caps_lock_changes_no_key_in_any_screen(name, tmp_path):
    async with screen(name, tmp_path) as stage:
        await send(stage, "\x1b[47;2u")
        assert "Our ruling" in stage.text
        await send(stage, "Q")
        assert "Our ruling" not in stage.text
        await send(stage, "Q")
        await stage.until(lambda: stage.app.return_code == 0)


@in_loop
async def test_keys_work_however_the_terminal_reports_them():
    async with scripted(lobby("Ann", "Ben")) as stage:
        for sequence in "\x1b[57413u", "\x1b[57413;129;43u", "\x1b[61;2u", "\x1b[57414u", "\n":
            await send(stage, sequence)
        assert stage.script.done == [actions.AddBot()] * 3 + [actions.Begin()] * 2
        await send(stage, "N")
        await send(stage, "Mia Q\r")
        assert stage.script.done[-1] == actions.AddPerson("Mia Q")
        await stage.tell(started(), events.RollWanted(2, 0, "Ann"))
        for sequence in Q_KEYS:
            await send(stage, sequence)
            assert "Leave the game?" in stage.text
            await stage.press("escape")
        await send(stage, "\x1b[32;2;32u")
        assert stage.script.done[-1] == actions.Roll(2, who="Ann")


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("menu", ["?", "enter", "down enter", "down down enter", "down down enter", "up enter"]),
        ("lobby", ["?", "n", "s down enter", "p"]),
        ("race", ["?", "q", "z", "h"]),
        ("podium", ["?"]),
        ("replay", ["?", "g", "right d"]),
    ],
)
@pytest.mark.slow
@in_loop
async def test_no_window_is_too_small(name, keys, tmp_path):
    for size in (1, 1), (3, 24), (20, 6), (200, 1):
        async with screen(name, tmp_path) as stage:
            await stage.pilot.resize_terminal(*size)
            for presses in keys:
                await stage.press(*presses.split())
                assert len(stage.lines) == size[1]
                await stage.press("escape")
            assert stage.app.return_code is None


@in_loop
async def test_a_held_space_plays_one_persons_turn_and_no_more(monkeypatch):
    for name in "REPEAT_SECONDS", "_DELAY_SECONDS":
        monkeypatch.setattr(f"speedmade_cli.model.held_key.{name}", 3600)
    start = started(**TWO)
    async with scripted(start, events.RollWanted(2, 0, "Ann")) as stage:
        await stage.press("space")
        await stage.tell(*asked(start, 2)[1:])
        await stage.press("space")
        await stage.tell(moved(start.position, 2), events.RollWanted(3, 1, "Ben"))
        assert "Ben, it is your turn!" in stage.lines[0]
        await stage.press("space", "space", "space")
        assert [action.who for action in stage.script.done] == ["Ann", "Ann"]
        await stage.press("enter")
        assert stage.script.done[-1] == actions.Roll(3, who="Ben")


@in_loop
async def test_the_only_legal_move_is_shown_and_then_made(monkeypatch):
    async with scripted(started(AT_HOME)) as stage:
        timers = []
        monkeypatch.setattr(stage.table, "set_timer", lambda seconds, then: timers.append(then))
        await stage.tell(*asked(started(), 6))
        assert timers == []
        await stage.tell(*asked(started(AT_HOME), 3))
        assert "There is only one move." in stage.lines[0] and "home → 3" in stage.text
        assert stage.script.done == []
        (make,) = timers
        make()
        make()
        assert stage.script.done == [actions.Play(2, ("home",), who="Ann")]

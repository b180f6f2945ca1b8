"""A turn by keys and by mouse."""

from dataclasses import replace

import pytest

from speedmade_cli.wording.i18n import explain
from speedmade_p2p import actions, events
from speedmade_p2p.bots import hint
from tests.cli.screen.stage import STILL, in_loop, scripted
from tests.cli.script import asked, moved, started
from tests.p2p.rules.boards import LARGEST

NEAR_FINISH = [(46, 30, 28), (9, "home", "home")]


@in_loop
async def test_space_rolls_once_and_the_bell_rings_until_it_is_turned_off():
    start = started()
    async with scripted(start) as stage:
        rings = []
        stage.app.bell = lambda: rings.append(1)
        await stage.press("space")
        await stage.tell(events.RollWanted(2, 0, "Ann"))
        assert "Ann, it is your turn!" in stage.lines[0]
        await stage.press("space", "space")
        assert stage.script.done == [actions.Roll(2, who="Ann")]
        await stage.tell(moved(start.position, 6), events.RollWanted(3, 0, "Ann"))
        assert "Ann, you may roll again!" in stage.lines[0]
        assert "1 roll verified" in stage.lines[0]
        await stage.press("b")
        await stage.tell(start, events.RollWanted(2, 0, "Ann"))
        assert rings == [1]


@in_loop
async def test_a_move_is_picked_by_arrows_by_number_or_by_mouse():
    question = asked(started(), 6)
    async with scripted(*question) as stage:
        await stage.press("up")
        assert "▼3▼" in stage.text
        assert "17 → 23" in stage.text
        assert "bumps Ben" in stage.text
        await stage.press("enter")
        await stage.tell(*question)
        await stage.press("4", "2")
        await stage.tell(*question)
        await stage.pilot.hover(offset=stage.find("(3)"))
        await stage.shows("▼3▼")
        await stage.click("(2)")
        await stage.tell(*question)
        await stage.click("17 → 23")
        await stage.tell(events.RollWanted(3, 0, "Ann"))
        await stage.pilot.click("#die", offset=(5, 2))
        await stage.settle()
        plays = [actions.Play(2, (origin,), who="Ann") for origin in (17, 7, 7, 17)]
        assert stage.script.done == [*plays, actions.Roll(3, who="Ann")]


@in_loop
async def test_spare_pips_are_a_second_choice_and_a_blocked_cone_says_why():
    question = asked(started(NEAR_FINISH), 5)
    async with scripted(*question, size=(120, 40)) as stage:
        assert "point 28 may not pass your own cone" in stage.text
        await stage.press("2")
        assert "you have 3 pips to spare" in stage.lines[0]
        assert "point 28 may not pass" in stage.text
        await stage.press("escape")
        assert "you rolled a 5" in stage.lines[0]
        await stage.press("2", "1")
        await stage.tell(*question)
        await stage.press("2", "2")
        assert stage.script.done == [actions.Play(2, (46, 30), who="Ann"), actions.Play(2, (46,), who="Ann")]


@in_loop
async def test_the_hint_marks_its_move_and_gives_its_reason():
    start = started()
    advice = hint(start.position, 6)
    async with scripted(*asked(start, 6), size=(160, 50)) as stage:
        await stage.press("h")
        await stage.shows("Hint: move")
        assert explain(advice.reason)[:20] in stage.text
        await stage.press("space")
        assert stage.script.done == [actions.Play(2, advice.move, who="Ann")]


@in_loop
async def test_autopilot_takes_the_question_away():
    async with scripted(*asked(started(), 6)) as stage:
        await stage.press("a")
        await stage.tell(events.AutopilotChanged(True, ("Ann",)))
        assert "Autopilot plays for you" in stage.text
        await stage.press("space", "a")
        assert stage.script.done == [actions.SetAutopilot(True), actions.SetAutopilot(False)]


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
@in_loop
async def test_the_news_does_not_repeat_who_is_on_autopilot(size):
    two = started(local=(0, 1), people=(0, 1))
    async with scripted(two, events.AutopilotChanged(True, ("Ben",)), size=size) as stage:
        assert stage.text.count("The autopilot plays for Ben.") == 1


@in_loop
async def test_a_key_skips_animation_but_never_answers_a_choice_that_was_not_yet_seen(monkeypatch):
    for name in ("TUMBLE_SECONDS", "STEP_SECONDS"):
        monkeypatch.setattr(f"speedmade_cli.screen.game.director.{name}", 3600)
    start = started()
    six = moved(start.position, 6)
    async with scripted(start, appearance=replace(STILL, animate=True)) as stage:
        director = stage.table.director
        stage.script.tell(six, events.RollWanted(3, 0, "Ann"))
        await stage.until(lambda: stage.table._frame and len(director._backlog) == 1)
        await stage.press("space")
        assert stage.script.done == [actions.Roll(3, who="Ann")]
        stage.script.tell(events.Rolled(3, 0, 1), events.MoveWanted(3, 0, 1, six.after, "Ann"))
        await stage.until(lambda: stage.table._frame and len(director._backlog) == 1)
        await stage.press("space")
        assert "Pick a move" in stage.lines[0]
        assert stage.script.done == [actions.Roll(3, who="Ann")]


@in_loop
async def test_a_long_board_scrolls_to_the_marked_move():
    async with scripted(*asked(started([(190, 100, 7), (3, 3, 3)], LARGEST), 2)) as stage:
        assert "▼1▼" in stage.text
        assert "FINISH" not in stage.text
        await stage.press("up")
        await stage.shows("▼3▼")
        await stage.press("pageup", "pageup", "pageup")
        await stage.shows("START")

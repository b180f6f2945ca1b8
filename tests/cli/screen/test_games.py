"""Real sessions, played through the screen by keys."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from textual.events import Key

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import OpenPhones
from speedmade_cli.screen.menu.main import MenuScreen
from speedmade_p2p import events, node
from speedmade_p2p.audit import audit_file
from speedmade_p2p.storage import DataFolder
from tests.cli.screen.stage import STILL, at_table, in_loop, staged
from tests.processes import CODE, Nodes, free_port


@asynccontextmanager
async def menu(**options):
    hubs = []

    def make_hub(session, **settings):
        hubs.append(Hub(session))
        if settings.get("phones"):
            hubs[-1].do(OpenPhones())
        return hubs[-1]

    try:
        async with staged(lambda: MenuScreen(node.Options(**options), STILL, make_hub)) as stage:
            stage.hubs = hubs
            yield stage
    finally:
        for hub in hubs:
            hub.close()


@pytest.mark.slow
@in_loop
async def test_a_networked_game_from_the_lobby_to_the_podium():
    port = free_port()
    session = node.host(node.Options(name="Ann"), code=CODE, port=port, board="sprint")
    with Nodes(forks=True) as nodes:
        # The server of forks cannot start once Textual has replaced the standard streams.
        nodes.run("--version")
        async with at_table(session, appearance=replace(STILL, animate=True)) as stage:
            await stage.shows(f"speedmade join {CODE}")
            guest = nodes.bot(f"127.0.0.1:{port}", "--name", "Robby")
            await stage.shows("Robby")
            await stage.press("m", "enter")
            await stage.until(lambda: stage.table.scene)
            moves = 0
            while scene := await stage.next_question():
                moves += bool(scene.choice)
                await stage.press("space")
            assert moves >= 5
            await stage.shows("checks out")
            game = stage.hub.state.game
            end = game.ended
            await stage.until(lambda: f"{game.players[end.places[0]].name} wins!" in stage.lines[0])
            await stage.press("q")
            await stage.until(lambda: stage.app.return_code == 0)
        assert guest.finish()["head"] == end.head == audit_file(end.log).head


@in_loop
async def test_from_the_menu_two_people_play_pause_resume_and_replay(data_dir, monkeypatch):
    monkeypatch.setattr("speedmade_cli.model.choice.ONLY_MOVE_SECONDS", 3600)
    async with menu() as stage:
        await stage.shows("What is your name?")
        await stage.press("enter", *"Ann", "down", "right", "down", "enter")
        await stage.shows("Hello, Ann!")
        profile = DataFolder(data_dir).profile()
        assert (profile.name, profile.colour) == ("Ann", "blue")

        await stage.press(
            "enter", *["up"] * 4, "right", *["up"] * 3, "left", "left", "up", *",Ben", "up", "enter"
        )
        await stage.shows("it is your turn!")
        scene = stage.app.screen.scene
        assert sorted(scene.state.people) == ["Ann", "Ben"]
        assert (len(scene.players), scene.position.board.name) == (2, "sprint")
        await stage.press("space")
        await stage.shows("only one move")
        asked = stage.lines[0]
        await stage.press("q", "down", "enter")
        await stage.shows("Hello, Ann!")

    async with menu() as stage:
        await stage.shows("► Resume")
        await stage.press("enter")
        await stage.shows("Unfinished")
        await stage.press("enter")
        await stage.shows(asked)
        await stage.press("a")
        await stage.shows("checks out")
        await stage.press("q")
        await stage.shows("Hello, Ann!")

        await stage.click("Scoreboard")
        await stage.shows("1 verified game counts.")
        await stage.press("escape")
        uses = {"Watch it again": "Replay: entry 0", "Check it": "checks out", "luck or skill": "Luck: "}
        for use, shown in uses.items():
            await stage.click("Past games")
            await stage.shows(" won.")
            await stage.press("enter")
            await stage.shows(use)
            await stage.click(use)
            await stage.shows(shown)
            await stage.press("q")
            await stage.shows("Hello, Ann!")
        assert stage.app.return_code is None
    assert [hub.state.game.ended.verdict for hub in stage.hubs] == ["finished"]


@in_loop
async def test_a_wrong_code_comes_back_to_the_form_where_it_can_be_mended(tmp_path):
    host = node.host(node.Options(name="Grandpa", data_dir=tmp_path / "host"), code=CODE, port=free_port())
    with host:
        port = next(event.port for event in host if isinstance(event, events.TableOpened))
        async with menu(name="Ann") as stage:
            await stage.click("Join a table")
            await stage.shows(f"127.0.0.1:{port}")
            await stage.click(f"127.0.0.1:{port}")
            await stage.press(*"maple", "enter")
            await stage.shows("has three words")
            await stage.press(*"-otter-rivers", "enter")
            await stage.until(lambda: stage.hubs and stage.hubs[0].state.closed)
            await stage.shows(str(stage.hubs[0].state.closed.error)[:40])
            await stage.press("end", "backspace", "enter")
            await stage.shows("Waiting for the host to start.")
            assert "Grandpa" in stage.text


@in_loop
async def test_enter_pressed_twice_in_a_hurry_opens_nothing_twice():
    async with menu(name="Ann") as stage:
        for _page in range(2):
            for _press in range(3):
                stage.app.post_message(Key("enter", None))
            await stage.settle()
        await stage.shows("Autopilot")
        pages = [type(screen).__name__ for screen in stage.app.screen_stack[1:]]
        assert (pages, len(stage.hubs)) == (["MenuScreen", "GameForm", "TableScreen"], 1)


@pytest.mark.slow
@in_loop
async def test_the_menu_sets_levels_rules_and_a_head_start_and_offers_them_next_time():
    async with menu(name="Ann") as stage:
        await stage.press("enter", "up", *"Ann=9", "down", "enter")
        await stage.shows("obstacle")
        await stage.press("up", "end", "backspace", *"10", "up", "right")
        await stage.shows("Stop short: A cone that would pass")
        await stage.press("up", "up", "up", "right", "up", "left", "up", "up", "end", *",Mia")
        await stage.click("Start the game")
        await stage.shows("Autopilot")
        game = stage.hubs[-1].state.game
        assert game.position.board.rules == ("stop-short",)
        assert game.started.position.cones[game.racing_people["Ann"]] == (10, 10, 10)
        levels = {player.name: player.level for player in game.started.players}
        assert levels == {"Ann": None, "Mia": None, "Zippy": "easy", "Wuzzy": "expert"}
        await stage.press("q", "down", "enter")
        await stage.shows("Hello, Ann!")
        await stage.click("Play here")
        await stage.shows("With 4 players, a game takes about")
        await stage.press("enter")
        await stage.until(lambda: len(stage.hubs) == 2 and stage.hubs[1].state.game)
        again = stage.hubs[1].state.game
        assert {player.name: player.level for player in again.started.players} == levels
        assert again.position.board == game.position.board
        assert again.started.position.cones[again.racing_people["Ann"]] == (10, 10, 10)


@in_loop
async def test_with_phones_nobody_needs_to_sit_at_the_keyboard():
    async with menu(name="Ann") as stage:
        await stage.press("down", "enter", "down", "ctrl+e", "ctrl+u", "up", "enter")
        await stage.until(lambda: stage.hubs and stage.hubs[0].state.lobby)
        assert stage.hubs[0].state.phones_wanted and stage.hubs[0].state.people == ()

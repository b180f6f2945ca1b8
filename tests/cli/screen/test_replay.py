from speedmade_cli.screen.replay import ReplayScreen
from speedmade_p2p import events
from speedmade_p2p.league import play_league
from speedmade_p2p.replay import load_replay
from tests.cli.screen.stage import STILL, in_loop, staged
from tests.cli.script import signed_log
from tests.tables import MemoryTable


def replay_of(log, folder):
    (folder / "game.smlog").write_bytes(log)
    replay = load_replay(folder / "game.smlog")
    turns = [event for event in replay.events if isinstance(event, events.Moved)]
    return (lambda: ReplayScreen(replay, STILL)), turns


@in_loop
async def test_every_way_to_move_shows_the_position_of_that_step(tmp_path):
    screen, turns = replay_of(signed_log(), tmp_path)
    async with staged(screen) as stage:
        for keys, step in (
            (["left", "right"], 1),
            (["down"], 11),
            (["left"], 10),
            (["g", "3", "x", "4", "enter"], 33),
            (["g", *"99999", "enter"], len(turns)),
            (["home", "end", "right"], len(turns)),
        ):
            await stage.press(*keys)
            assert f"entry {turns[step - 1].entry} of {turns[-1].entry}" in stage.lines[0]
            assert stage.app.screen.director.scene.cones == turns[step - 1].after.cones
        assert " won. Every" in stage.text
        await stage.click("━")
        await stage.shows("entry 0 of")


@in_loop
async def test_it_plays_on_to_the_end_and_stops(tmp_path, monkeypatch):
    monkeypatch.setattr("speedmade_cli.screen.replay.PLAY_SECONDS", 0.01)
    screen, turns = replay_of(signed_log(2), tmp_path)
    async with staged(screen) as stage:
        await stage.press("end", "up", "space")
        await stage.shows(f"entry {turns[-1].entry} of")
        await stage.shows("Space Play")


@in_loop
async def test_a_roll_shows_each_commitment_and_secret_in_full(tmp_path):
    screen, turns = replay_of(signed_log(), tmp_path)
    async with staged(screen, size=(80, 60)) as stage:
        await stage.press("right", "right", "d")
        assert len(turns[1].reveals) == 4
        for part in turns[1].reveals:
            assert part.commitment in stage.text
            assert part.secret in stage.text
        assert "import hashlib" in stage.text and f"--die {turns[1].entry}" in stage.text


@in_loop
async def test_a_game_without_a_roll_can_be_opened(tmp_path):
    screen, _turns = replay_of(MemoryTable(2).stores[0].log_file(), tmp_path)
    async with staged(screen) as stage:
        for key in "right", "space", "d", "end":
            await stage.press(key)
            assert "entry 0 of 0" in stage.lines[0]


@in_loop
async def test_a_recorded_game_is_not_shown_as_verified(tmp_path):
    play_league(["easy", "easy"], 1, board="sprint", record=tmp_path / "games")
    replay = load_replay(*(tmp_path / "games").iterdir())
    async with staged(lambda: ReplayScreen(replay, STILL)) as stage:
        await stage.press("end")
        assert ("Not signed" in stage.lines[0], "verified" in stage.text) == (True, False)

"""Lobby, leaving, voting and the podium."""

import pytest

from speedmade_cli.model.phones import Device, PhonesChanged
from speedmade_p2p import actions, events
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.replay import load_replay
from tests.cli.screen.stage import in_loop, scripted
from tests.cli.script import lobby, opened, signed_log, started

BEN_IS_AWAY = (events.Absence(1, "Ben", 20),)


@pytest.fixture
def whole_game(tmp_path):
    (tmp_path / "game.smlog").write_bytes(signed_log(2))
    return load_replay(tmp_path / "game.smlog").events


@in_loop
async def test_a_host_adds_a_bot_turns_a_guest_away_and_starts():
    async with scripted(opened(), lobby("Ann")) as stage:
        await stage.press("enter", "-", "+")
        await stage.tell(lobby("Ann", "Zippy", "[b]Eve"))
        await stage.press("-")
        await stage.shows("Who has to leave?")
        await stage.click("[b]Eve   ")
        await stage.tell(opened("apple tiger moon"), lobby("Ann", "Zippy"))
        assert "speedmade join apple tiger moon" in stage.text
        await stage.press("enter")
        assert stage.script.done == [actions.AddBot(), actions.TurnAway(12), actions.Begin()]


@pytest.mark.parametrize(("count", "label"), [(4, "Browser 2"), (6, "Bro… 2")])
@in_loop
async def test_beside_the_qr_code_a_device_can_be_told_from_the_next(count, label):
    names = ("Ann", "Christian", "Cem", "Dot", "Eve", "Fay")[:count]
    devices = tuple(Device(str(n), f"Browser {n}", (name,)) for n, name in enumerate(names, 1))
    phones = PhonesChanged("http://192.168.178.120:27477/#" + "x" * 22, "192.168.178.120", "a b c", devices)
    async with scripted(lobby(*names, here=count), phones) as stage:
        assert label in stage.text
        assert ("Christian" in stage.text) == (count == 4)


@in_loop
async def test_a_dialog_keeps_nothing_of_its_last_use_and_reads_no_name_as_markup():
    async with scripted(lobby("Ann", "[b]Eve")) as stage:
        await stage.press("n", *"Mia", "escape", "n", *"[i]", "enter")
        await stage.press("s", "down", "escape", "s", "space")
        assert stage.script.done == [actions.AddPerson("[i]")] and "head start?" not in stage.text
        await stage.press("s", "end", "enter")
        assert "cones of [b]Eve begin?" in stage.text and "► Back" in stage.text


@in_loop
async def test_mounting_the_dialogs_ahead_of_time_disturbs_none_that_is_open():
    async with scripted(lobby("Ann")) as stage:
        await stage.press("n", "M")
        stage.app._mount_dialogs()
        await stage.press("o", "enter", "?")
        assert stage.script.done == [actions.AddPerson("Mo")] and "Our ruling" in stage.text


@in_loop
async def test_in_a_low_window_a_question_shows_its_text_above_the_first_answer():
    async with scripted(started(local=range(4), people=range(4)), size=(80, 12)) as stage:
        await stage.press("q", "end")
        assert "A paused game" not in stage.text and "► The autopilot plays for Dot" in stage.text
        for keys in ["home"], ["down", "pageup"]:
            await stage.press(*keys)
            assert "A paused game" in stage.text and "► Stay" in stage.text


@in_loop
async def test_a_guest_has_no_controls_but_leaving():
    async with scripted(lobby("Ben", "Ann", hosting=False)) as stage:
        assert "Waiting for the host to start." in stage.text
        await stage.press("enter", "+", "-", "q")
        await stage.until(lambda: stage.app.return_code == 0)
        assert stage.script.done == [actions.Leave()]


@pytest.mark.parametrize(
    ("keys", "done"),
    [
        (["down", "enter"], [actions.Leave()]),
        (["down", "down", "enter"], [actions.Resign(), actions.Leave()]),
    ],
)
@in_loop
async def test_leaving_asks_first_and_staying_is_the_default(keys, done):
    async with scripted(started()) as stage:
        await stage.press("q")
        await stage.shows("Leave the game?")
        assert "bots" not in stage.text
        await stage.press("space", "q", *keys)
        await stage.until(lambda: stage.app.return_code == 0)
        assert stage.script.done == done


@in_loop
async def test_a_host_is_warned_about_its_bots_and_may_resign_without_stopping_them():
    async with scripted(started(local=(0, 1))) as stage:
        await stage.press("q")
        await stage.shows("your bots (Ben)")
        await stage.click("Resign for good")
        await stage.hides("your bots")
        assert stage.script.done == [actions.Resign()]


@in_loop
async def test_ctrl_c_asks_and_then_pauses():
    async with scripted(started()) as stage:
        await stage.press("ctrl+c")
        await stage.shows("Leave the game?")
        await stage.press("ctrl+c")
        assert stage.app.return_code == 130
    assert stage.script.done == [actions.Leave()]


@in_loop
async def test_waiting_is_the_default_and_the_vote_closes_when_they_are_back():
    waiting = events.Waiting(BEN_IS_AWAY, True, ())
    async with scripted(started(), waiting) as stage:
        assert "Waiting for Ben (away for 20 seconds)." in stage.lines[0]
        await stage.tell(events.VoteWanted(BEN_IS_AWAY))
        await stage.press("space", "v", "down", "enter")
        assert stage.script.done == [actions.VoteOut(()), actions.VoteOut((1,))]
        assert "You voted to go on without Ben." in stage.text
        await stage.press("v")
        await stage.tell(events.Waiting(BEN_IS_AWAY, True, ("Cem",)))
        assert "┃   Waiting for Ben (away for 20 seconds). Cem wants" in stage.text
        await stage.tell(events.Waiting((), False, ()))
        await stage.hides("Go on without Ben?")
        assert "Everyone is here again." in stage.text


@in_loop
async def test_there_is_no_vote_without_a_majority():
    async with scripted(started(), events.Waiting(BEN_IS_AWAY, False, ())) as stage:
        await stage.press("v")
        assert "Go on without Ben?" not in stage.text
        assert "Too few" in stage.text


@in_loop
async def test_a_proved_cheat_takes_the_place_of_the_verified_mark(tmp_path):
    proof = events.CheatProved(1, "Ben", "C4", tmp_path / "proof")
    async with scripted(proof, started(), started()) as stage:
        assert stage.lines[0].endswith("! Ben cheated ")


@in_loop
async def test_the_podium_audits_the_log_and_a_rematch_leads_back_to_the_lobby(whole_game):
    async with scripted(*whole_game, events.RematchOffered()) as stage:
        await stage.shows("checks out")
        await stage.press("space", "enter", "r", "r")
        assert stage.script.done == [actions.Rematch()]
        await stage.tell(lobby("Ann", "Ben", seats=4))
        assert "2 more players" in stage.text


@in_loop
async def test_the_podium_does_not_vouch_for_a_damaged_log(whole_game):
    log = whole_game[-1].log
    log.write_bytes(log.read_bytes().replace(b"Ben", b"Bob"))
    async with scripted(*whole_game) as stage:
        assert "goes wrong" in stage.text or "cannot be checked" in stage.text
        assert "checks out" not in stage.text


@pytest.mark.parametrize("linger", [True, False])
@in_loop
async def test_the_podium_outlasts_the_session_only_if_someone_is_there(whole_game, linger):
    async with scripted(*whole_game, linger=linger) as stage:
        stage.script.close()
        if linger:
            await stage.until(lambda: stage.table.state.closed)
            await stage.settle()
            assert stage.app.return_code is None
            await stage.press("q")
        await stage.until(lambda: stage.app.return_code == 0)


@in_loop
async def test_an_error_ends_the_screen_even_under_a_dialog():
    async with scripted(started()) as stage:
        await stage.press("?")
        await stage.shows("How to play")
        stage.script.tell(events.Closed(SpeedmadeError("The disk is full.")))
        await stage.until(lambda: stage.app.return_code == 0)
        assert str(stage.hub.state.closed.error) == "The disk is full."


@in_loop
async def test_the_dialog_of_the_phones_stays_and_tells_live_devices_from_dead_ones():
    def served(*devices, host="192.168.1.20", moved=False):
        return PhonesChanged(f"http://{host}:27477/#secret", f"{host}:27477", "a b c", devices, moved=moved)

    dead = Device("1", "iPad 1", ("Ann",), connected=False)
    async with scripted(started(), served(dead, moved=True), size=(120, 40)) as stage:
        await stage.shows("Turn away iPad 1 (Ann), away")
        await stage.press("down")
        await stage.tell(served(dead, Device("2", "iPhone 2")))
        assert "► Where does Ann play?" in stage.text
        await stage.shows("Turn away iPhone 2, connected")
        await stage.press("escape")
        await stage.tell(served(dead, host="192.168.7.7"))
        await stage.shows("192.168.7.7:27477")

"""What version 1.1 stored still opens. Never make these files again.

The data folder holds four games: a finished one, a forgotten one, the first of a series that was killed, and
the family's. That one was killed while Mia, who sits at a phone, chose a move. Ann and Ben share the
keyboard, and the table has a house rule and a head start.
"""

import json
import shutil
from pathlib import Path

import pytest

from speedmade_p2p import node
from speedmade_p2p.analysis import review_game
from speedmade_p2p.audit import audit, audit_file
from speedmade_p2p.events import ChoicesOffered, Ended, Moved, Started
from speedmade_p2p.league import load_entrants, play_league
from speedmade_p2p.records import to_json
from speedmade_p2p.replay import load_replay
from speedmade_p2p.roster import load_roster, roster_line
from speedmade_p2p.storage import DataFolder
from tests.cli.web.laptop import Client
from tests.processes import Nodes, free_port

STORED = Path(__file__).with_name("version-1.1")
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))
FAMILY, ROSTER = EXPECTED["family"], STORED / "roster.txt"


@pytest.fixture
def folder(data_dir):
    shutil.copytree(STORED / "data", data_dir)
    return DataFolder(data_dir)


@pytest.fixture
def nodes(folder):
    with Nodes(forks=True) as nodes:
        yield nodes


def with_keys_of(then, now):
    """`now` without the keys that later versions have added, at any depth."""
    if isinstance(then, dict):
        return {key: with_keys_of(value, now[key]) for key, value in then.items()}
    if isinstance(then, list):
        return [with_keys_of(*pair) for pair in zip(then, now, strict=True)]
    return now


def test_the_games_are_listed_in_the_order_of_play_without_the_forgotten_one(nodes, folder):
    assert with_keys_of(EXPECTED["games"], nodes.run("games", "--json").events()) == EXPECTED["games"]
    (folder.path / "private" / "forgotten" / EXPECTED["forgotten"][:16]).unlink()
    assert folder.find_game(EXPECTED["forgotten"]).log


def test_the_standings_are_as_they_were(nodes):
    (board,) = nodes.run("standings", "--json").events()
    assert with_keys_of(EXPECTED["standings"], board) == EXPECTED["standings"]


def test_the_last_choices_and_the_name_are_remembered(folder):
    assert node.last_choices(node.Options()) == ChoicesOffered(("stop-short",), {"Ben": 5})
    assert folder.profile().name == "Ann"


def test_the_familys_seats_keep_their_settings(folder):
    for row, who in enumerate(["Ann", "Ben", "Mia"]):
        with folder.open_seat(bytes.fromhex(FAMILY["game"]), row) as store:
            assert (store.settings.who, store.settings.clock_seconds) == (who, 600)


def test_a_bare_resume_finishes_the_familys_game_with_the_die_that_was_seen(folder):
    with node.resume(node.Options(autopilot=True, pace_seconds=0)) as session:
        events = list(session)
    assert events[-1].error is None
    (start,) = (event for event in events if isinstance(event, Started))
    cones = {player.name: own for player, own in zip(start.players, start.position.cones, strict=True)}
    assert cones == {"Ann": ("home",) * 3, "Ben": (5, 5, 5), "Mia": ("home",) * 3}
    assert start.position.board.rules == ("stop-short",)
    dice = {event.entry: event.die for event in events if isinstance(event, Moved)}
    assert dice[FAMILY["entry"]] == FAMILY["die"]
    (end,) = (event for event in events if isinstance(event, Ended))
    reports = audit(Path(end.log).parent)
    assert [(report.game, report.fair) for report in reports] == [(FAMILY["game"], True)] * 3


def test_a_phone_finds_its_seat_at_the_same_address(nodes):
    laptop = nodes.start("resume", FAMILY["game"], "--phones", "--json")
    assert laptop.event("phones")["url"] == FAMILY["url"]
    phone = Client(FAMILY["url"])
    phone.token, phone.secret = FAMILY["device"], ""
    assert phone.enter().race(lambda race: race["moves"])["rolled"]["die"] == FAMILY["die"]
    phone.hang_up()


def test_the_same_command_finishes_the_series(nodes):
    terms = "--name", "Ann", "--seats", 2, "--bots", 1, "--games", 2, "--board", "sprint", "--roster", ROSTER
    host = nodes.run("host", *terms, "--autopilot", "--pace", 0, "--port", free_port(), "--json")
    assert host.code == 0 and host.event("table")["code"] == EXPECTED["series"]["code"]
    first, second = audit([end["log"] for end in host.events("end")], roster=ROSTER)
    assert first.game == EXPECTED["series"]["game"] != second.game
    assert first.fair and second.fair and not first.strangers and not second.strangers


def test_the_roster_lists_the_stored_keys(folder):
    listed = [f"{key} {name}" for key, name in load_roster(ROSTER).names.items()]
    assert listed == [roster_line("Ann"), roster_line("Ben"), roster_line(bot=True)]


def test_the_replay_page_carries_its_log():
    page, then = STORED / "replay.html", EXPECTED["replay.html"]
    assert with_keys_of(then, audit_file(page).to_json()) == then
    assert load_replay(page).log == (STORED / "data/games" / then["game"][:16] / "seat-0.smlog").read_bytes()


@pytest.mark.parametrize("file", sorted(STORED.glob("season/*")), ids=lambda file: file.name)
def test_a_recorded_game_replays_and_is_analysed(file):
    start, *turns, end = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    del start["league"]
    then = [start, *turns, {"places": end["places"]}]
    assert with_keys_of(then, [to_json(event) for event in load_replay(file).events]) == then
    assert len(review_game(file).rolls) == len(turns)


def test_a_league_goes_on_from_its_folder_with_its_entrants(tmp_path):
    season = shutil.copytree(STORED / "season", tmp_path / "season")
    max(season.iterdir()).unlink()
    terms = {"board": "sprint", "rules": "stop-short", "head_starts": {"ann": 3}}
    progress = []
    standings = play_league(
        load_entrants(STORED / "entrants.toml"), 4, **terms, record=season, on_progress=progress.append
    )
    assert progress[0].games == 3
    wins = {score.name: score.wins for score in standings.bots}
    assert {"games": standings.games, "rolls": standings.rolls, "wins": wins} == EXPECTED["league"]

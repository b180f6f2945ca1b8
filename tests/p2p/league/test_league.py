import json
import sys
from collections import Counter
from dataclasses import replace

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import play_league, survey_board, win_interval
from speedmade_p2p.league.terms import seating
from speedmade_p2p.rules import Board, Position, load_board
from tests.p2p.engines import EXAMPLE, answering, assert_none_is_left, engine_command, pids

SPRINT = load_board("sprint")


def test_a_seed_gives_the_same_games_whatever_the_jobs_and_each_starts_an_engine_once(tmp_path):
    (own := tmp_path / "steady").mkdir()
    steady = "exec:" + engine_command(own, answering())
    engine = "exec:" + engine_command(
        tmp_path, answering("if request['die'] == 6 and len(request['moves'][-1]) > 1: sys.exit()")
    )

    def run(jobs):
        folder = tmp_path / str(jobs)
        standings = play_league(["easy", engine, steady], 12, board=SPRINT, seed=1, jobs=jobs, record=folder)
        return replace(standings, seconds=0), {path.name: path.read_bytes() for path in folder.iterdir()}

    standings, records = run(jobs=1)
    assert (standings.games, len(records)) == (12, 12)
    assert [score.faults > 0 for score in standings.bots] == [False, True, False]
    assert run(jobs=2) == (standings, records)
    assert len(pids(own)) <= 1 + 2
    assert_none_is_left(tmp_path)
    assert_none_is_left(own)


def test_another_seed_gives_other_games():
    assert len({play_league(["easy", "random"], 4, board=SPRINT, seed=seed).rolls for seed in (1, 2)}) == 2


def test_an_engine_starts_once_for_each_seat(tmp_path):
    engine = "exec:" + engine_command(tmp_path, answering())
    play_league([engine, engine], 3, board=SPRINT, think_seconds=100)
    assert len(pids(tmp_path)) == 2


def test_the_manual_s_engine_beats_random_play(tmp_path):
    assert len(EXAMPLE.splitlines()) == 20
    engine = "exec:" + engine_command(tmp_path, EXAMPLE)
    score = play_league([engine, "random"], 40, seed=1, think_seconds=100).bots[0]
    assert score.faults == 0
    assert score.low > 0.5


def test_records_replay_and_add_up_to_the_standings(tmp_path):
    standings = play_league(["normal", "random"], 6, board=SPRINT, record=tmp_path / "new" / "games")
    winners, rolls, starters = Counter(), 0, []
    for path in sorted((tmp_path / "new" / "games").iterdir()):
        start, *turns, end = map(json.loads, path.read_text().splitlines())
        position = Position.start(Board.from_json(start["board"]), 2)
        for entry, turn in enumerate(turns, 2):
            assert (turn["entry"], turn["seat"]) == (entry, position.seat)
            position = position.play(turn["die"], turn["move"])
            assert turn["cones"] == list(map(list, position.cones))
        assert (end["event"], end["verdict"], end["places"]) == ("end", "finished", list(position.places))
        winners[start["seats"][end["places"][0]]["name"]] += 1
        rolls += len(turns)
        starters.append(start["seats"][0]["name"])
    assert (winners, rolls) == (Counter({score.bot: score.wins for score in standings.bots}), standings.rolls)
    assert starters == ["normal", "random"] * 3


@pytest.mark.parametrize(("bots", "orders"), [(2, 2), (3, 6), (4, 24), (6, 720)])
def test_every_round_gives_each_bot_each_seat_and_every_order_comes_up(bots, orders):
    games = [seating(bots, number) for number in range(orders)]
    assert len(set(games)) == orders
    for first in range(0, orders, bots):
        assert all(
            sorted(seat) == list(range(bots)) for seat in zip(*games[first : first + bots], strict=True)
        )


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1)), (0, 0, (0, 1))],
)
def test_wilson_interval(wins, games, interval):
    assert win_interval(wins, games) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("bots", "games", "said"),
    [
        (["easy"], 1, "2 to 6 bots"),
        (["easy"] * 7, 1, "2 to 6 bots"),
        (["easy", "hard"], 1, "no bot 'hard'"),
        (["easy", "easy"], 0, "at least one game"),
        (["easy", "exec:no-such-engine"], 2, "no program"),
    ],
)
def test_a_league_that_cannot_be_played(bots, games, said):
    with pytest.raises(SpeedmadeError, match=said):
        play_league(bots, games, jobs=2)


def test_a_survey_matches_the_arithmetic_of_a_bare_track():
    survey = survey_board(Board("bare", 100), seats=2, games=150)
    # The winner needs 300 pips at 3.5 a roll, and the loser rolls about as often.
    assert survey.short_rolls < 2 * 300 / 3.5 < survey.long_rolls
    assert survey.rolls == pytest.approx(2 * 300 / 3.5, rel=0.05)


def test_a_survey_finds_the_first_seat_s_advantage_on_a_short_track():
    survey = survey_board(Board("short", 20), seats=2, games=3000)
    assert 0.5 < survey.first_seat_low < survey.first_seat_rate < survey.first_seat_high < 0.6


@pytest.mark.skipif(sys.platform == "win32", reason="needs a file that is marked as a program")
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_engine_that_cannot_start_stops_the_league_before_any_game(tmp_path, jobs, capfd):
    (path := tmp_path / "ann.py").write_text("print()", encoding="utf-8")
    path.chmod(0o700)
    with pytest.raises(SpeedmadeError, match=r"ann: Cannot start the engine .* interpreter first"):
        play_league(["easy", "easy", f"ann=exec:{path}"], 2, seats=2, jobs=jobs, record=tmp_path)
    assert (list(tmp_path.glob("*.jsonl")), capfd.readouterr().err) == ([], "")

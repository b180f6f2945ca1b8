import json

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_cli.wording.analysis import how_often
from speedmade_cli.wording.chart import race_chart
from speedmade_protocol import files
from tests.cli.script import SHORT_GAME
from tests.tables import MemoryTable
from tests.vectors.forge import YARD
from tests.vectors.make import FOLDER


@pytest.fixture(scope="module")
def table():
    return MemoryTable(3).play()


def saved(folder, name, entries):
    (folder / name).write_bytes(files.header("log") + files.frame(entries))
    return folder / name


def analyse(*arguments):
    return CliRunner().invoke(main, ["analyse", *map(str, arguments)], catch_exceptions=False)


def test_the_words_say_what_json_holds(table, tmp_path):
    log = saved(tmp_path, "game.smlog", table.stores[0].log)
    report, result = json.loads(analyse("--json", log).stdout), analyse(log)
    assert result.exit_code == 0
    assert result.stdout.isascii()
    (game,) = report["games"]
    assert (game["game"], game["finished"]) == (table.table.game.hex(), True)
    assert len(game["rolls"]) == len(table.stores[0].log) - 2
    for seat, (player, text) in enumerate(
        zip(report["players"], result.stdout.split("\n\n")[2:], strict=False)
    ):
        rolls = [roll for roll in game["rolls"] if roll["seat"] == seat]
        assert player["luck"] == pytest.approx(sum(roll["luck"] for roll in rolls), abs=0.02)
        assert player["costliest"][0] == max(rolls, key=lambda roll: roll["cost"])
        assert text.startswith(player["name"])
        luck = round(player["luck"], 1)
        assert (f"{abs(luck)} turns {'faster' if luck > 0 else 'slower'}" if luck else "as fast as") in text
        assert f"Choices: {-player['skill']:.1f} turns slower" in text
        assert f"{sum(roll['die'] == 6 for roll in rolls)} x [6]" in text
        streak = player["no_six"]
        assert f"no six: {streak['rolls']}. Such a run comes up {how_often(streak['chance'], 1)}." in text
        assert f"Entry {player['costliest'][0]['entry']}," in text
    assert "A = Ann" in result.stdout


def conclusions(*arguments):
    return analyse(*arguments).stdout.split("\n\n")[0].splitlines()


def league(folder, *arguments):
    CliRunner().invoke(main, ["league", *arguments, "--seed", "1", "--jobs", "1", "--record", str(folder)])
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_it_begins_with_what_decided_the_game_for_each_player(tmp_path):
    seen = set()
    for file in league(tmp_path, "ann=normal", "ben=random", "--board", "sprint", "--games", "6"):
        report = json.loads(analyse("--json", file).stdout)
        winner, loser = (report["players"][seat] for seat in report["games"][0]["places"])
        by_luck = winner["luck"] - loser["luck"] > winner["skill"] - loser["skill"]
        won, lost = ("luck", "bad luck") if by_luck else ("better choices", "worse choices")
        worst = loser["costliest"][0]
        move = f"the costliest move was the {worst['die']} at entry {worst['entry']}."
        said = {line.split()[0]: line for line in conclusions(file)}
        assert said[winner["name"]].startswith(f"{winner['name']} won mostly by {won}, ")
        assert said[loser["name"]] == f"{loser['name']} lost mostly by {lost}, and {move}"
        seen.add(by_luck)
    assert seen == {True, False}
    over_all = [line.partition(",")[0] for line in conclusions(tmp_path)]
    assert [" has mostly " in line for line in over_all] == [True, True]
    assert sorted("gained" in line for line in over_all) == [False, True]


def test_a_head_start_or_leaving_is_neither_luck_nor_choice(tmp_path):
    [file] = league(
        tmp_path, "ann=normal", "ben=normal", "--games", "1", "--head-start", "ann=22", "--board", "sprint"
    )
    assert "ben lost mostly to the head start, " in "".join(conclusions(file))
    left = "".join(conclusions(FOLDER / "logs" / "voted-out.smlog"))
    assert "left the race, " in left


@pytest.mark.parametrize("command", ["audit", "replay", "analyse"])
def test_without_an_argument_a_command_takes_the_last_game(command):
    def run(*words):
        return CliRunner().invoke(main, words, catch_exceptions=False)

    assert "No game has been played here yet" in run(command).stderr
    for _ in range(2):
        start = run("play", "--bots", "1", "--autopilot", "--json", *SHORT_GAME).stdout.splitlines()[0]
    assert run(command, "--json").stdout == run(command, "--json", json.loads(start)["game"]).stdout != ""


def test_copies_count_once_and_equal_names_with_other_keys_stay_apart(table, tmp_path):
    saved(tmp_path, "a-short.smlog", table.stores[0].log[:9])
    saved(tmp_path, "b.smlog", table.stores[1].log)
    saved(tmp_path, "c.smlog", table.stores[2].log)
    saved(tmp_path, "same-keys.smlog", MemoryTable(3, YARD).play(6).stores[0].log)
    saved(tmp_path, "other-keys.smlog", MemoryTable(2, seed=5).play(6).stores[0].log)
    report = json.loads(analyse("--json", tmp_path).stdout)
    assert [game["finished"] for game in report["games"]] == [True, False, False]
    assert sorted(player["games"] for player in report["players"] if player["name"] == "Ann") == [1, 2]
    text = analyse(tmp_path).stdout
    assert [text.count(f"won {wins} of 2 games (1 unfinished)") for wins in (0, 1)] == [2, 1]
    assert text.count("won 0 of 1 game (1 unfinished)") == 2
    assert text.count("The game is not finished.") == 2


def test_it_says_who_resigned_and_how_to_resume():
    vectors = FOLDER / "logs"
    resigned = analyse(vectors / "all-but-one-resign.smlog").stdout.split("\n\n")[1]
    assert all(said in resigned for said in ("Ben resigned.", "Cem resigned.", "Places: 1. Ann."))
    assert "resume" not in resigned
    paused = analyse(vectors / "three-turns.smlog", "--data-dir", "elsewhere").stdout.split("\n\n")[1]
    assert paused.endswith(f"speedmade resume {paused.split()[1]} --data-dir elsewhere")
    assert "won" not in paused


def test_a_win_in_an_unfinished_game_counts():
    logs = [FOLDER / "logs" / f"{name}.smlog" for name in ("winner-known", "nobody-goes")]
    players = json.loads(analyse("--json", *logs).stdout)["players"]
    assert sorted((player["wins"], player["games"]) for player in players) == [(0, 2), (0, 2), (1, 2)]
    assert analyse(*logs).stdout.count("won 1 of 2 games (2 unfinished)") == 1


def test_house_rules_and_head_starts_are_told_and_followed():
    log = FOLDER / "logs" / "every-house-rule.smlog"
    heading = analyse(log).stdout.split("\n\n")[1]
    told = ("At this table: ", "Ann", "point 5", "point 12")
    assert all(said in heading for said in told)
    (game,) = json.loads(analyse("--json", log).stdout)["games"]
    assert game["rules"] == ["one-spare", "stop-short"]
    needs = {seat["name"]: course[0] for seat, course in zip(game["seats"], game["race"], strict=True)}
    assert needs["Cem"] < needs["Ann"] < needs["Ben"]
    assert set(game["seats"][0]) == {"name", "colour", "key", "fingerprint"}


def test_a_bad_file_is_named_and_costs_the_others_nothing(table, tmp_path):
    (tmp_path / "junk.smlog").write_text("hello")
    saved(tmp_path, "good.smlog", table.stores[0].log[:9])
    result = analyse(tmp_path)
    assert result.exit_code == 1
    assert "7 rolls" in result.stdout
    (line,) = result.stderr.splitlines()
    assert "junk.smlog: This file cannot be checked." in line


@pytest.mark.parametrize(("entries", "told"), [(1, "No rolls yet."), (2, "No rolls yet."), (3, "1 roll.")])
def test_a_game_that_has_hardly_begun(table, tmp_path, entries, told):
    result = analyse(saved(tmp_path, "short.smlog", table.stores[0].log[:entries]))
    assert (result.exit_code, told in result.stdout) == (0, True)


def test_a_missing_log_is_one_line():
    result = analyse("nowhere.smlog")
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


@pytest.mark.parametrize(
    ("chance", "games", "words"),
    [
        (0.99, 1, "in nearly every game"),
        (0.72, 1, "in 7 games in 10"),
        (0.26, 1, "in one game in 4"),
        (1 / 1234, 1, "in one game in 1200"),
        (0.1, 5, "for one in 10 who play as many games"),
        (0.0, 1, "less than once in a million"),
    ],
)
def test_odds_in_plain_words(chance, games, words):
    assert how_often(chance, games) == words


def test_the_chart_puts_the_leader_on_top_and_ends_a_finishers_line():
    assert race_chart([[20, 19, 18.2], [20.4, 21, 21, 20, 20]], "AB") == [
        "  18 |  A",
        "  19 | A",
        "  20 |*  BB",
        "  21 | BB",
        "     +-----",
        "      0   4",
    ]


def test_the_chart_of_a_long_game_fits_the_terminal():
    lines = race_chart([range(60, 3060), [100] * 3000], "AB")
    assert len(lines) <= 17
    assert max(map(len, lines)) < 80

import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter

import psutil
import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from tests.p2p.engines import answering, assert_none_is_left, engine_command, is_gone, pids, wait_until
from tests.processes import Nodes

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def league(*args):
    return CliRunner().invoke(main, ["league", "--jobs", "1", "--board", "sprint", *args])


def test_the_table_ranks_what_json_lists_in_the_order_given(tmp_path):
    (tmp_path / "club.toml").write_text('house = "normal"\n', encoding="utf-8")
    entrants = ("random", "Easy", "--entrants", str(tmp_path / "club.toml"))
    arguments = (*entrants, "--seats", "2", "--games", "40", "--seed", "3")
    arguments += ("--head-start", "house=6", "--head-start", "easy=3")
    result = league(*arguments, "--json")
    assert result.stderr == "Playing 120 games with seed 3: 40 at each of 3 tables of 2.\n"
    report = json.loads(result.stdout)
    weak, middle, strong = report["bots"]
    assert [(each["name"], each["bot"]) for each in report["bots"]][1:] == [
        ("easy",) * 2,
        ("house", "normal"),
    ]
    assert (weak["wins"] + middle["wins"] + strong["wins"], report["decision"]) == (120, None)
    ranking, beat, summary = (part.splitlines() for part in league(*arguments).stdout.split("\n\n"))
    row = "1 {rating:.0f} {rating_low:.0f} - {rating_high:.0f} 80 {wins} {rate:.1%} {low:.1%} - {high:.1%}"
    assert ranking[1].split() == [*row.format(**strong).split(), "house"]
    assert ranking[3].endswith("random")
    assert beat[2].split() == ["1", "-", *(f"{strong['beat'][rival] * 2.5:.0f}" for rival in (1, 0)), "house"]
    assert summary[0].startswith(f"120 games on sprint with seed 3: {report['rolls']} rolls")


def test_faults_are_all_counted_the_first_few_shown_and_the_stand_in_named(tmp_path):
    result = league("ann=exec:" + engine_command(tmp_path, "print('hello')"), "easy", "--games", "1")
    assert result.exit_code == 0
    assert int(re.search(r"ann \(a stand-in made (\d+) moves\)", result.stdout)[1]) > 10
    assert result.stderr.count("exited with code 0") == 3


def test_a_fault_s_line_plays_just_that_game_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = answering("if request['die'] == 6 and len(request['moves'][-1]) > 1: sys.exit()")
    arguments = (
        "easy",
        "random",
        "it's=exec:" + engine_command(tmp_path, source),
        "--seats",
        "2",
        "--seed",
        "1",
    )
    house = ("--rule", "one-spare", "--head-start", "easy=2", "--paired", "--forfeit", "--think", "99")
    first = league(*arguments, *house, "--games", "10")
    assert "it's (forfeited " in first.stdout
    told = first.stderr.splitlines()[-3:]
    assert re.match(r"it's, game \d+, entry \d+: The engine exited", told[0])
    line = told[2].partition("speedmade")[2]
    again = subprocess.run(
        f'"{sys.executable}" -m speedmade_cli{line}', shell=True, capture_output=True, text=True
    )
    assert again.stderr.splitlines() == ["Playing 1 game with seed 1.", *told]
    (trace,) = (tmp_path / "trace").iterdir()
    assert "> " + told[1].partition("Request: ")[2] in trace.read_text(encoding="utf-8")


def test_the_line_runs_for_an_entrant_whose_name_looks_like_an_option(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entrants = "--", "-x=exec:" + engine_command(tmp_path, "pass"), "easy"
    told = league("--games", "1", "--forfeit", "--head-start", "-x=2", *entrants).stderr.splitlines()[-3:]
    line = told[2].partition("speedmade")[2]
    again = subprocess.run(
        f'"{sys.executable}" -m speedmade_cli{line}', shell=True, capture_output=True, text=True
    )
    assert (again.returncode, again.stderr.splitlines()[-1]) == (0, told[2])


def test_a_flood_on_standard_error_is_cut_off_in_each_trace(tmp_path):
    engine = engine_command(tmp_path, answering("sys.stderr.write(('x' * 999 + '\\n') * 200)"))
    league("exec:" + engine, "easy", "--games", "2", "--think", "99", "--trace", str(tmp_path / "trace"))
    first, second = (path.read_text(encoding="utf-8") for path in (tmp_path / "trace").iterdir())
    for trace in first, second:
        before, after = trace.split("# Lines with ! and ? are over 1 MiB")
        assert 2**20 - 2000 < len(before) < 2**20 + 50_000 and "\n> " in after and "\n! " not in after


def test_a_test_is_told_in_words():
    lines = league(
        "new=normal", "old=random", "--sprt", "50,60", "--paired", "--seed", "1"
    ).stdout.splitlines()
    assert lines[-3].startswith("With the luck taken out, new wins ")
    assert lines[-2] == "Settled: new wins more than 50%."


def test_an_engine_is_tried_on_a_few_positions(tmp_path):
    source = answering("if [] in request['cones']: sys.exit('no cones')")
    arguments = ["engine", engine_command(tmp_path, source), "--rule", "one-spare", "--think", "99"]
    result = CliRunner().invoke(main, [*arguments, "--json"])
    *good, bad = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, len(good), bad["move"], bad["request"]["rules"]) == (1, 5, None, ["one-spare"])
    assert all(each["move"] == each["request"]["moves"][-1] and each["seconds"] > 0 for each in good)
    marks = Counter(line[:2] for line in result.stderr.splitlines())
    assert (marks["> "], marks["< "], marks["! "]) == (1 + 6, 1 + 5, 1)
    engine_command(tmp_path, answering())
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Good answers: 6 of 6.")


def test_recorded_games_are_replayed_and_analysed_and_said_to_be_unsigned(tmp_path):
    league("ann=easy", "ben=random", "--games", "2", "--record", str(folder := tmp_path / "games"))
    first, second = sorted(folder.iterdir())
    page = tmp_path / "game.html"
    for arguments in ("replay", first), ("analyse", first), ("analyse", folder):
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert (result.exit_code, "is not signed" in result.stdout, "audit" in result.stdout) == (
            0,
            True,
            False,
        )
    assert CliRunner().invoke(main, ["replay", str(first), "--html", str(page)]).exit_code == 0
    assert "is not signed" in page.read_text(encoding="utf-8")
    assert "was signed" not in page.read_text(encoding="utf-8")
    for path in first, folder:
        result = CliRunner().invoke(main, ["audit", str(path)])
        assert (result.exit_code, "league record" in result.output) == (1, True)
    second.write_bytes(second.read_bytes().replace(b'"entry": 3', b'"entry": 2'))
    result = CliRunner().invoke(main, ["analyse", str(folder), "--json"])
    assert (result.exit_code, [game["signed"] for game in json.loads(result.stdout)["games"]]) == (1, [False])
    assert "line 3" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["easy"], 2),
        ([], 2),
        (["easy", "hard"], 2),
        (["easy", "easy", "--only", "3"], 2),
        (["easy", "easy", "--sprt", "51,50"], 2),
        (["easy", "easy", "--head-start", "mia=3"], 2),
        (["--entrants", __file__], 1),
        (["easy", "easy", "--games", "0"], 2),
        (["easy", "easy", "--record", __file__], 2),
        (["easy", "easy", "--record", os.path.join(__file__, "games")], 1),
        (["easy", "exec:no-such-engine"], 1),
    ],
)
def test_bad_input_gets_one_line(arguments, code):
    result = league(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (code, "", 1)


@pytest.mark.slow
@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_gives_the_results_so_far_and_leaves_no_engine(tmp_path, number):
    engine = "exec:" + engine_command(tmp_path, answering("if os.path.exists('hang'): time.sleep(600)"))
    records = tmp_path / "records"
    with Nodes() as nodes:
        options = ("--games", 10**6, "--jobs", 2, "--think", 500, "--record", records, "--json")
        node = nodes.start("league", engine, "easy", *options, start_new_session=True)
        wait_until(lambda: len(list(records.glob("*"))) > 10 and len(pids(tmp_path)) == 2)
        (tmp_path / "hang").touch()
        os.killpg(node.process.pid, number)
        assert node.wait() == 130
    (report,) = node.events()
    assert 0 < report["games"] == sum(score["wins"] for score in report["bots"])
    assert_none_is_left(tmp_path)


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_first_fault_is_told_before_its_game_ends_and_counts_at_ctrl_c(nodes, tmp_path, jobs):
    source = answering("if not os.path.exists('once'): open('once', 'w'); sys.exit(7)\n    time.sleep(600)")
    arguments = ["exec:" + engine_command(tmp_path, source), "easy", "--jobs", str(jobs), "--think", "500"]
    node = nodes.start("league", *arguments, "--json")
    node.line("exited with code 7")
    node.signal(signal.SIGINT)
    assert node.wait() == 130
    (report,) = node.events()
    assert report["games"] == 0 < report["bots"][0]["faults"]
    assert_none_is_left(tmp_path)


@pytest.mark.slow
def test_a_league_that_is_killed_outright_leaves_no_worker_and_ends_as_it_would_have(tmp_path):
    source = answering("n += 1\n    if n > 1000 and os.path.exists('hang'): time.sleep(600)", first="n = 0")
    engine = "exec:" + engine_command(tmp_path, source)
    arguments = (engine, "easy", "--board", "sprint", "--games", "200", "--think", "500", "--json")
    records = tmp_path / "records"
    (tmp_path / "hang").touch()
    with Nodes() as nodes:
        node = nodes.start("league", *arguments, "--record", records, "--jobs", 2)
        wait_until(lambda: len(list(records.glob("*.jsonl"))) > 2)
        family = psutil.Process(node.process.pid).children(recursive=True)
        node.process.kill()
        wait_until(lambda: all(is_gone(each.pid) for each in family))
    (tmp_path / "hang").unlink()
    result = league(*arguments, "--record", str(records))
    assert "Going on from" in result.stderr
    resumed = json.loads(result.stdout)
    assert resumed["bots"] == json.loads(league(*arguments, "--seed", str(resumed["seed"])).stdout)["bots"]


def test_a_terminal_gets_a_progress_bar(terminal):
    shown = terminal("league", "easy", "easy", "--games", 20, "--jobs", 1)
    shown.expect("Games.*20/20")
    shown.expect("20 games on garden")

import json
import os
import signal
import sys

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from tests.p2p.engines import answering, assert_none_is_left, engine_command, pids, wait_until
from tests.processes import SPEEDMADE, Nodes

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def league(*args):
    return CliRunner().invoke(main, ["league", "--jobs", "1", "--board", "sprint", *args])


def test_the_table_ranks_what_json_lists_in_the_order_given():
    arguments = ("random", "Normal", "--games", "40", "--seed", "3")
    report = json.loads(league(*arguments, "--json").stdout)
    assert set(report) == {"games", "rolls", "seconds", "seed", "bots"}
    weak, strong = report["bots"]
    assert set(weak) == {"bot", "wins", "rate", "low", "high", "faults"}
    assert (weak["bot"], weak["wins"] + strong["wins"], strong["rate"]) == ("random", 40, strong["wins"] / 40)
    _, first, second, summary = league(*arguments).stdout.splitlines()
    expected = "{wins} {rate:.1%} {low:.1%} - {high:.1%} 0 normal".format(**strong)
    assert first.split() == expected.split()
    assert second.endswith("random")
    assert summary.startswith(f"40 games on sprint with seed 3: {report['rolls']} rolls")


def test_faults_are_all_counted_and_the_first_few_shown(tmp_path):
    result = league("exec:" + engine_command(tmp_path, "print('hello')"), "easy", "--games", "1", "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["bots"][0]["faults"] > 10
    assert ["answered 'hello'" in line for line in result.stderr.splitlines()] == [True] * 3


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["easy"], 2),
        (["easy", "hard"], 2),
        (["easy", "easy", "--games", "0"], 2),
        (["easy", "easy", "--record", __file__], 2),
        (["easy", "easy", "--record", os.path.join(__file__, "games")], 1),
        (["easy", "exec:no-such-engine"], 1),
    ],
)
def test_bad_input_gets_one_line(arguments, code):
    result = league(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (code, "", 1)


@posix
@pytest.mark.parametrize(("jobs", "number"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGTERM)])
def test_ctrl_c_gives_the_results_so_far_and_leaves_no_engine(tmp_path, jobs, number):
    engine = "exec:" + engine_command(tmp_path, answering("if os.path.exists('hang'): time.sleep(600)"))
    records = tmp_path / "records"
    with Nodes() as nodes:
        options = ("--games", 10**6, "--jobs", jobs, "--think", 500, "--record", records, "--json")
        node = nodes.start("league", engine, "easy", *options, start_new_session=True)
        wait_until(lambda: len(list(records.glob("*"))) > 100 and len(pids(tmp_path)) == jobs)
        (tmp_path / "hang").touch()
        os.killpg(node.process.pid, number)
        assert node.wait() == 130
    (report,) = node.events()
    assert 0 < report["games"] == sum(score["wins"] for score in report["bots"])
    assert_none_is_left(tmp_path)


@posix
def test_a_terminal_gets_a_progress_bar():
    import pexpect

    arguments = [*SPEEDMADE[1:], "league", "easy", "easy", "--games", "20", "--jobs", "1"]
    with pexpect.spawn(SPEEDMADE[0], arguments, env={**os.environ, "TERM": "xterm"}, timeout=180) as terminal:
        terminal.expect("Games.*20/20")
        terminal.expect("20 games on garden")

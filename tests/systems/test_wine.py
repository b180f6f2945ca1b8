"""A Windows Python beside a Linux one. `.ci/windows` sets up Wine, and runs these."""

import os
import subprocess

import pytest

from tests.processes import CODE, Nodes, audited

pytestmark = pytest.mark.wine

WINDOWS = {"program": ("wine", "python", "-m", "speedmade_cli")}
SPRINT = "--board", "sprint", "--pace", 0


@pytest.fixture
def nodes():
    with Nodes() as started:
        yield started


def linux_path(windows_path):
    return subprocess.check_output(["winepath", "--unix", windows_path], text=True).strip()


def test_a_windows_host_is_found_by_a_linux_guest_and_both_logs_hold(nodes, tmp_path):
    folder = "--data-dir", tmp_path / "Zoë's games"
    table, _ = nodes.host("--seats", 3, "--bots", 1, "--autopilot", *SPRINT, *folder, **WINDOWS)
    guest = nodes.start("bot", CODE, "--json")
    there, here = table.finish(), guest.finish()
    assert there["head"] == here["head"] and "\\" in there["log"]
    assert [report["verdict"] for report in audited(linux_path(there["log"]))] == ["finished"]
    assert nodes.run("audit", here["log"], **WINDOWS).code == 0


def test_a_windows_guest_is_killed_and_resumes_at_a_linux_table(nodes, tmp_path):
    folder = "--data-dir", tmp_path / "windows"
    table, address = nodes.host("--seats", 2, "--autopilot", "--grace", 3600, *SPRINT)
    guest = nodes.start("join", CODE, "--json", "--address", address, *folder, **WINDOWS)
    guest.event("start")
    guest.kill()
    resumed = nodes.start("resume", "--json", "--autopilot", *folder, **WINDOWS)
    assert table.finish()["head"] == resumed.finish()["head"]


def test_a_hint_loads_numpy_while_standard_input_is_being_read(nodes):
    game = nodes.start("play", "--plain", "--bots", 1, "--level", "easy", "--pace", 0, **WINDOWS)
    # A hint needs numpy once there are two moves to choose from.
    for turn in range(1, 100):
        game.line("press Enter to roll", turn)
        game.type("roll")
        game.line("you rolled", turn)
        game.type("hint")
        if "only move" not in game.line("Hint:", turn):
            return
        game.type("1")
    pytest.fail("no roll left a choice")


def test_an_engine_is_found_by_the_name_of_its_batch_file(nodes, tmp_path):
    (tmp_path / "first.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    print(json.dumps({'move': json.loads(line)['moves'][0]}), flush=True)\n"
    )
    (tmp_path / "first.bat").write_text('@python "%~dp0first.py"\n')
    path = {"WINEPATH": f"{os.environ['WINEPATH']};Z:{tmp_path}"}
    league = nodes.run(
        "league", "exec:first", "easy", "--games", 1, "--json", "--board", "sprint", env=path, **WINDOWS
    )
    assert (league.code, league.err[1:]) == (0, []), league


def test_an_address_of_another_computer_is_refused_in_words(nodes):
    [line] = nodes.run("doctor", "--bind", "203.0.113.9", **WINDOWS).err
    assert "Cannot listen on 203.0.113.9" in line and "Unknown error" not in line

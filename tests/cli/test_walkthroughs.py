"""The manual's pages for an organiser and for a student, run as they stand."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress

import pytest

from tests.p2p.engines import EXAMPLE
from tests.test_manual import ROOT, blocks

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

IN_JAVASCRIPT = """
console.log("Ben's engine");
require("readline").createInterface(process.stdin).on("line", (line) =>
  console.log(JSON.stringify({ move: JSON.parse(line).moves[0] })));
"""
COLLECT, LEAGUE, LOOK, ROSTER, FINAL, AUDIT = blocks(ROOT / "docs" / "competition.md", "sh")


def paste(folder, script):
    """As into a terminal, which goes on after a failure. Returns the last exit code and the output."""
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    with (folder / "said").open("w+", encoding="utf-8") as output:
        files = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        shell = subprocess.Popen(["sh", "-c", script], cwd=folder, env=env, start_new_session=True, **files)
        try:
            code = shell.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    return code, (folder / "said").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_from_a_folder_of_engines_to_an_audited_final(tmp_path):
    (tmp_path / "engines").mkdir()
    for name, source in ("ann.py", EXAMPLE), ("ben.js", IN_JAVASCRIPT), ("cem.py", "raise SystemExit(1)"):
        (tmp_path / "engines" / name).write_text(source, encoding="utf-8")
    code, said = paste(tmp_path, COLLECT + LEAGUE + LEAGUE.replace("--games 20", "--games 2") + LOOK)
    assert code == 0 and re.findall(r"engines/(\S+) has a fault", said) == ["cem.py"], said
    assert len(list((tmp_path / "season").iterdir())) == 3 * 20 + 3 * 2
    assert "forfeited" not in said and "is not signed" in said
    code, said = paste(tmp_path, ROSTER + FINAL + AUDIT)
    assert code == 0 and re.search("(Ann|Ben) won. Every roll", said) and "stand-in" not in said, said
    assert {"Ann", "Ben"} <= set(said.partition("2 files: 2 finished")[2].split())


def test_the_final_ends_if_the_host_fails(tmp_path):
    code, said = paste(tmp_path, FINAL)
    assert code == 1 and "roster.txt" in said


@pytest.mark.slow
def test_a_policy_for_two_passes_its_trial_and_plays_a_person(tmp_path):
    page = ROOT / "docs" / "learning.md"
    [source], [commands] = blocks(page, "python"), blocks(page, "sh")
    for_two_on_sprint = "    assert len(seen['observation']) == 170\n    return"
    (tmp_path / "policy.py").write_text(source.replace("    return", for_two_on_sprint), encoding="utf-8")
    code, said = paste(tmp_path, commands.rstrip() + " --autopilot --pace 0")
    assert code == 0 and "Good answers: 5 of 5." in said, said
    assert "Every roll and move checks out" in said and "Engine" in said and "stand-in" not in said

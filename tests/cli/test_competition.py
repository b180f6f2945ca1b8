"""The manual's page for an organiser, run as it stands."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress

import pytest

from tests.p2p.engines import EXAMPLE, answering
from tests.test_manual import ROOT, blocks


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_from_a_folder_of_engines_to_an_audited_final(tmp_path):
    (tmp_path / "engines").mkdir()
    for name, source in ("ann", EXAMPLE), ("ben", answering()), ("cem", "raise SystemExit('not ready')"):
        (tmp_path / "engines" / f"{name}.py").write_text(source, encoding="utf-8")
    script = "".join(blocks(ROOT / "docs" / "competition.md", "sh"))
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    with (tmp_path / "said").open("w+", encoding="utf-8") as output:
        files = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        shell = subprocess.Popen(
            ["sh", "-ec", script], cwd=tmp_path, env=env, start_new_session=True, **files
        )
        try:
            code = shell.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    said = (tmp_path / "said").read_text(encoding="utf-8")
    assert code == 0, said
    assert re.findall(r"engines/(\w+).py has a fault", said) == ["cem"]
    assert re.search(r"^4 .* cem \(forfeited 60 games\)$", said, re.MULTILINE)
    assert len(list((tmp_path / "season").iterdir())) == 120
    assert re.search("(Ann|Ben) won. Every roll", said.partition("is not signed")[2])
    assert "2 files: 2 finished" in said
    assert {"Ann", "Ben"} <= set(said.partition("2 files: 2 finished")[2].split())

"""The code of the first release, from this repository's history."""

import os
import shutil
import subprocess
from pathlib import Path

COMMIT = "da1d0bc53898c0b2f5573e393db1050f02e72dbf"
ROOT = Path(__file__).parents[2]


def released_environment(folder):
    """Unpack it into `folder`. With these variables, `python -P -m speedmade_cli` is the release."""
    archive = folder / "release.zip"
    subprocess.run(
        ["git", "archive", "-o", archive, COMMIT, "speedmade_p2p", "cli", "protocol/speedmade_protocol"],
        cwd=ROOT,
        check=True,
    )
    shutil.unpack_archive(archive, folder)
    return {"PYTHONPATH": os.pathsep.join(str(folder / part) for part in ("", "cli", "protocol"))}

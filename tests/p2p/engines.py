"""Engines for tests, each a few lines of Python."""

import re
import sys
import time
from pathlib import Path

import psutil

from tests.processes import PATIENCE_SECONDS

MANUAL = Path(__file__).parents[2] / "docs" / "engines.md"
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]


def engine_command(folder, source):
    path = folder / "my engine.py"
    path.write_text(source, encoding="utf-8")
    return f'"{sys.executable}" -S "{path}"'


def answering(each_line="", first="", last=""):
    """The source of an engine that plays the last legal move. It adds its process id to the file `pids`."""
    return f"""\
import json, os, sys, time
os.chdir(os.path.dirname(__file__))
def note(pid):
    with open("pids", "a") as file:
        print(pid, file=file)
note(os.getpid())
{first}
for line in sys.stdin:
    request = json.loads(line)
    {each_line}
    print(json.dumps({{"move": request["moves"][-1]}}), flush=True)
{last}
"""


def pids(folder):
    return [int(pid) for pid in (folder / "pids").read_text().split()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_none_is_left(folder):
    wait_until(lambda: all(map(is_gone, pids(folder))))

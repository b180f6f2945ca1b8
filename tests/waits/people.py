"""What the tests of waits have in common."""

import contextlib
import sys

import pytest

from tests.processes import CODE, PATIENCE_SECONDS, SPEEDMADE

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")
NOTHING_LEFT = "There is no unfinished game"


def seat_two(nodes, folder):
    """Ann hosts and Ben joins, with his data in `folder`. Both are typed for, so the game stands still."""
    ann, address = nodes.host("--seats", 2, "--name", "Ann", "--board", "sprint")
    ben = nodes.start("join", CODE, "--json", "--name", "Ben", "--address", address, "--data-dir", folder)
    assert ann.event("start") == ben.event("start")
    return ann, ben, address


def pause(*people):
    for person in people:
        person.type("quit", "pause")
        assert person.wait() == 0


def has_nothing_to_resume(run):
    return run.code == 1 and NOTHING_LEFT in run.err[-1] and not run.out


@contextlib.contextmanager
def at_terminal(*args, program=SPEEDMADE):
    """A person in the plain view."""
    import pexpect

    arguments = [*program[1:], *map(str, args), "--plain", "--pace", "0"]
    person = pexpect.spawn(program[0], arguments, encoding="utf-8", timeout=PATIENCE_SECONDS)
    try:
        yield person
    finally:
        person.close(force=True)

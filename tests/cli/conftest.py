import functools
import os
from multiprocessing.connection import Connection

import pytest

from speedmade_protocol.crypto import Verifier
from tests.forked import fork
from tests.processes import PATIENCE_SECONDS, Nodes

_check = functools.cache(Verifier().check)


@pytest.fixture(autouse=True)
def each_signature_checked_once(monkeypatch):
    """Many commands read the same few logs here, and their signatures would take a third of the time."""
    monkeypatch.setattr(Verifier, "check", staticmethod(_check))


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    """What is drawn must not depend on the terminal that runs the tests."""
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("NO_COLOR", "COLORFGBG", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def nodes():
    with Nodes(forks=True) as started:
        yield started


@pytest.fixture
def terminal():
    """Starts `speedmade` on a pseudo-terminal. It gives a spawn of pexpect's, which has the `process`."""
    if not hasattr(os, "openpty"):
        pytest.skip("needs a pseudo-terminal")
    from pexpect.fdpexpect import fdspawn

    opened = []

    def start(*args):
        ours, its = os.openpty()
        person = fdspawn(ours, encoding="utf-8", timeout=PATIENCE_SECONDS)
        streams = [Connection(each) for each in (its, os.dup(its), os.dup(its))]
        person.process = fork(list(map(str, args)), dict(os.environ), streams)
        opened.append(person)
        return person

    yield start
    for person in opened:
        person.process.kill()
        person.process.join()
        person.close()

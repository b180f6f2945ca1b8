"""What the people at the computers of a Lan type."""

import json
import shlex
import socket
import sys
from pathlib import Path

from tests.processes import CODE, PATIENCE_SECONDS

# So that a loaded machine cannot make a seat vote another out.
PATIENT = ("--grace", 3600)


def host(computer, *args, seats=3, code=CODE, view="--json"):
    options = ("--seats", seats, "--code", code, "--board", "sprint", "--name", computer.name)
    node = computer.start("host", view, "--autopilot", *options, *PATIENT, *args)
    node.until(lambda: node.out)
    return node


def join(computer, *args, code=CODE):
    return computer.start("join", code, "--json", "--autopilot", "--name", computer.name, *PATIENT, *args)


def doctor(computer, *args):
    node = computer.run("doctor", "--json", *args)
    assert node.code == 0, node
    [report] = node.events()
    return {**report, "advice": " ".join(report["advice"])}


def finish_together(*nodes):
    """Expect one finished log that nobody was put out of, and return its end."""
    ends = [node.finish() for node in nodes]
    assert len({end["head"] for end in ends}) == 1
    assert not any(node.events("removal") for node in nodes)
    return ends[0]


class HeldRoll:
    """A guest who stops a game in the middle of a roll: the die is known, and the move not yet signed."""

    def __init__(self, computer, *args):
        path = str(computer.folder / "hold")
        self._stack = computer.lan.stack
        self._listener = self._stack.enter_context(socket.socket(socket.AF_UNIX))
        self._listener.bind(path)
        self._listener.listen()
        self._listener.settimeout(PATIENCE_SECONDS)
        engine = shlex.join([sys.executable, str(Path(__file__).with_name("held_engine.py")), path])
        options = ("--engine", engine, "--think", 3600, "--name", computer.name)
        self.node = computer.start("bot", CODE, "--json", *options, *PATIENT, *args)

    def reach(self):
        self._engine = self._stack.enter_context(self._listener.accept()[0])
        with self._engine.makefile() as lines:
            self.request = json.loads(lines.readline())

    def release(self):
        self._engine.close()

    def turn_in(self, node):
        """The held turn, as a node printed it."""
        return [turn for turn in node.events("turn") if turn["seat"] == self.request["seat"]][2]

"""A series of games between real processes on loopback, watched as lightly as can be."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager

from tests.processes import CODE, SPEEDMADE, free_port


@contextmanager
def series(seats, games, board="garden", level="random"):
    """Yields the host, whose JSON lines the caller reads, and the bots."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        env = os.environ | {"SPEEDMADE_BIND": "127.0.0.1", "SPEEDMADE_DATA_DIR": folder}

        def start(*args, stdout=subprocess.DEVNULL):
            command = [*SPEEDMADE, *map(str, args), "--json", "--level", level]
            process = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        table = "--seats", seats, "--games", games, "--board", board, "--code", CODE, "--port", free_port()
        host = start("host", "--autopilot", *table, stdout=subprocess.PIPE)
        address = f"127.0.0.1:{json.loads(host.stdout.readline())['port']}"
        yield host, [start("bot", CODE, "--forever", "--address", address) for _ in range(seats - 1)]


def kind_of(line):
    return line.split(b'"', 4)[3].decode()

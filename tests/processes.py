"""Real `speedmade` processes for tests: start them, wait for what they print, and always clean up.

with Nodes() as nodes:
    host, address = nodes.host("--seats", 2, "--autopilot")
    guest = nodes.bot(address)
    assert host.finish()["head"] == guest.finish()["head"]
"""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

from tests.forked import Forked

SPEEDMADE = (sys.executable, "-m", "speedmade_cli")
CODE = "maple otter river"
# Only a guard against a hang on a loaded machine: no test measures time.
PATIENCE_SECONDS = 180


class Node:
    """One running process. `out` and `err` hold the lines that it has printed so far."""

    def __init__(self, *args, program=SPEEDMADE, namespace=None, env=None, forks=False, **popen):
        args, env = list(map(str, args)), env or {}
        self.command = [*(namespace.prefix if namespace else ()), *program, *args]
        self.out, self.err = [], []
        self._changed = threading.Condition()
        self._open_streams = 2
        # Python reads some of the other variables only as it starts.
        is_plain = program is SPEEDMADE and not popen and all(name.startswith("SPEEDMADE_") for name in env)
        # Compiling every module anew would double the cost of each process.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **env}
        if forks and is_plain and sys.platform == "linux":
            self.process = Forked(args, env, beside=namespace and namespace.pid)
        else:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            self.process = subprocess.Popen(
                self.command, env=env, encoding="utf-8", errors="replace", **pipes, **popen
            )
        for stream, lines in ((self.process.stdout, self.out), (self.process.stderr, self.err)):
            threading.Thread(target=self._collect, args=(stream, lines), daemon=True).start()

    def _collect(self, stream, lines):
        with stream:
            for line in stream:
                with self._changed:
                    lines.append(line.rstrip("\n"))
                    self._changed.notify_all()
        with self._changed:
            self._open_streams -= 1
            self._changed.notify_all()

    def __str__(self):
        return "\n".join([" ".join(self.command), "out:", *self.out[-8:], "err:", *self.err[-30:]])

    def events(self, kind=None):
        """The JSON lines so far, or those of one kind."""
        records = [json.loads(line) for line in list(self.out)]
        return [record for record in records if kind in (None, record.get("event"))]

    def until(self, condition):
        """Wait until `condition()` is true, and return it. Fail at once if the process ends first."""
        with self._changed:
            self._changed.wait_for(lambda: condition() or not self._open_streams, PATIENCE_SECONDS)
            result = condition()
        assert result, f"the process never printed what was awaited: {self}"
        return result

    def event(self, kind, count=1):
        """Wait for the `count`th JSON line of a kind."""
        start = f'{{"event": "{kind}"'
        found = self.until(lambda: [line for line in self.out if line.startswith(start)][count - 1 : count])
        return json.loads(found[0])

    def line(self, text, count=1):
        """Wait for the `count`th line that holds `text`, on either stream."""
        return self.until(lambda: [line for line in self.out + self.err if text in line][count - 1 :])[0]

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def end_input(self):
        self.process.stdin.close()

    def wait(self):
        """Wait for the exit code. No process may ever show a traceback."""
        self.until(lambda: not self._open_streams)
        code = self.process.wait(PATIENCE_SECONDS)
        assert not any("Traceback" in line or "unexpected error" in line for line in self.err), self
        return code

    def finish(self):
        """Expect exit code 0, and return the last JSON line, which ends a finished game."""
        assert self.wait() == 0, self
        end = self.events()[-1]
        assert (end["event"], end["verdict"]) == ("end", "finished"), self
        return end

    def signal(self, number=signal.SIGTERM):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Nodes:
    """Starts processes, and kills those that are left at the end of the `with` block.

    With `forks` it saves their start-up where it can, so benchmarks do without.
    """

    def __init__(self, *, forks=False):
        self.started, self.forks = [], forks

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for node in self.started:
            node.kill()
            node.end_input()

    def start(self, *args, **settings):
        """It runs in a Lan's `namespace`, `env` adds variables, and the rest is `Popen`'s."""
        self.started.append(Node(*args, **{"forks": self.forks} | settings))
        return self.started[-1]

    def run(self, *args, typed=(), **settings):
        """Run a command to its end, with `typed` as all of its input. See `.code`, `.out` and `.err`."""
        node = self.start(*args, **settings)
        if typed:
            node.type(*typed)
        node.end_input()
        node.code = node.wait()
        return node

    def host(self, *args, **settings):
        """Open a table with `CODE` on a free port of loopback. Return the host and its address."""
        host = self.start("host", "--json", "--code", CODE, "--port", free_port(), *args, **settings)
        return host, f"127.0.0.1:{host.event('table')['port']}"

    def bot(self, address, *args, **settings):
        return self.start("bot", CODE, "--json", "--address", address, *args, **settings)


def audited(*logs):
    """What `speedmade audit --json` says of each log."""
    with Nodes(forks=True) as nodes:
        return nodes.run("audit", "--json", *logs).events()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]

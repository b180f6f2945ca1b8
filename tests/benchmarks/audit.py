"""The audit beside its signatures alone, and many logs on two cores beside one."""

import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pexpect
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from speedmade_p2p.audit import audit_file
from speedmade_p2p.rules import load_board
from tests.vectors.forge import Forge, log_file

SEATS = 4
DISTINCT_GAMES = 20


@dataclass(frozen=True)
class OneCore:
    """CPU seconds for one log: the trial with the median ratio."""

    audit_seconds: float
    bare_seconds: float
    signatures: int

    @property
    def ratio(self):
        return self.audit_seconds / self.bare_seconds


@dataclass(frozen=True)
class ManyLogs:
    """Wall seconds of the whole command, start-up included."""

    logs: int
    one_core_seconds: float
    two_cores_seconds: float

    @property
    def speed_up(self):
        return self.one_core_seconds / self.two_cores_seconds


def _games(count):
    return [Forge(SEATS, label=number, board=load_board("garden")).play() for number in range(count)]


def _signatures(link):
    """Each with its key already parsed and its payload already encoded, so that only the curve is timed."""
    table = link.table
    keys = [Ed25519PublicKey.from_public_bytes(row.key) for row in table.rows]
    first = zip(keys, link.ancestor(0).entry.signatures, strict=True)
    statements = (statement for step in link.since() for statement in step.statements)
    return [(key, signature, table.payload) for key, signature in first] + [
        (keys[statement.seat], statement.signature, statement.payload) for statement in statements
    ]


def one_core(games=9, rounds=3):
    """The two take turns on each log, so that other load hits both alike."""
    trials = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.smlog")
        for link in _games(games) * rounds:
            path.write_bytes(log_file(link))
            signatures = _signatures(link)
            began = time.process_time()
            report = audit_file(path)
            audited = time.process_time()
            for key, signature, payload in signatures:
                key.verify(signature, payload)
            ours, bare = audited - began, time.process_time() - audited
            assert (report.verdict, report.signatures) == ("finished", len(signatures))
            trials.append(OneCore(ours, bare, len(signatures)))
    return sorted(trials, key=lambda trial: trial.ratio)[len(trials) // 2]


def many_logs(logs=1000):
    """The real command on a terminal, so with its progress bar. It checks each file in full, copy or not."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise RuntimeError("this figure needs two cores")
    contents = list(map(log_file, _games(min(logs, DISTINCT_GAMES))))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(logs):
            Path(folder, f"{number}.smlog").write_bytes(contents[number % len(contents)])
        return ManyLogs(logs, _time_command(folder, cores[:1]), _time_command(folder, cores[:2]))


def _time_command(folder, cores):
    began = time.perf_counter()
    child = pexpect.spawn(
        sys.executable,
        ["-m", "speedmade_cli", "audit", "--lang", "en", folder],
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        timeout=None,
    )
    output = child.read()
    seconds = time.perf_counter() - began
    assert child.wait() == 0 and b"Checking" in output, output[-500:]
    return seconds


if __name__ == "__main__":
    one = one_core()
    print(f"audit {one.audit_seconds:.3f} s, its {one.signatures} signatures {one.bare_seconds:.3f} s")
    print(f"ratio {one.ratio:.2f}")
    many = many_logs(*map(int, sys.argv[1:]))
    print(f"{many.logs} logs: {many.one_core_seconds:.1f} s on 1 core, {many.two_cores_seconds:.1f} s on 2")
    print(f"speed-up {many.speed_up:.2f}")

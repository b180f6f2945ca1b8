"""The audit beside its signatures alone, and many logs on two cores beside one."""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pexpect
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from speedmade_p2p.audit import audit_file
from speedmade_p2p.rules import load_board
from tests.benchmarks import rolls
from tests.benchmarks.beside import beside, cpu_seconds, pair, ratios
from tests.vectors.forge import Forge, log_file

SEATS = 4
DISTINCT_GAMES = 20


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


def _verify(signatures):
    for key, signature, payload in signatures:
        key.verify(signature, payload)


def one_core(games=9, rounds=3):
    """CPU time for one log. Each round meets every game anew."""
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.smlog")
        for link in _games(games) * rounds:
            path.write_bytes(log_file(link))
            signatures = _signatures(link)
            ours, bare = partial(audit_file, path), partial(_verify, signatures)
            pairs.append(pair(partial(cpu_seconds, ours), partial(cpu_seconds, bare)))
        report = audit_file(path)
    assert (report.verdict, report.signatures) == ("finished", len(signatures))
    return ratios(pairs)


def many_logs(logs):
    """The real command on a terminal, so with its progress bar. It checks each file in full, copy or not."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise RuntimeError("this figure needs two cores")
    contents = list(map(log_file, _games(min(logs, DISTINCT_GAMES))))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(logs):
            Path(folder, f"{number}.smlog").write_bytes(contents[number % len(contents)])
        return beside(
            partial(_time_command, folder, cores[:1]), partial(_time_command, folder, cores[:2]), rounds=3
        )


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


def main(logs=200):
    one_core().show("Audit of one log", "signatures", "<= 1.25")
    many_logs(logs).show(f"Audit of {logs} logs on one core", "on two", ">= 1.7")
    print(f"  bare signatures on two cores are {rolls.two_core_speed_up():.2f}x as fast as on one")

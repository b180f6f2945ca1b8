"""A roll among four bot processes on loopback, beside the signatures that it cannot do without."""

import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import psutil
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.benchmarks.live import kind_of, series

SEATS = 4


@dataclass(frozen=True)
class Rolls:
    seconds: list[float]
    """Between one `turn` line of the host and the next."""
    wire_bytes: float
    """For each roll, between all seats, with TCP and IP headers."""
    log_bytes: float

    @property
    def median(self):
        return statistics.median(self.seconds)

    @property
    def mean(self):
        return statistics.mean(self.seconds)


def play(games, board="garden", seats=SEATS, level="random"):
    seconds, wire_bytes, log_bytes, times = [], 0, 0, []
    with series(seats, games, board, level) as (host, _):
        for line in host.stdout:
            match kind_of(line):
                case "turn":
                    times.append(time.perf_counter())
                case "start":
                    times, wire_bytes = [], wire_bytes - _loopback_bytes()
                case "end":
                    seconds += [after - before for before, after in pairwise(times)]
                    wire_bytes += _loopback_bytes()
                    log_bytes += Path(json.loads(line)["log"]).stat().st_size
    rolls = len(seconds) + games
    return Rolls(seconds, wire_bytes / rolls, log_bytes / rolls)


def _loopback_bytes():
    counters = psutil.net_io_counters(pernic=True)
    return next(counter.bytes_sent for name, counter in counters.items() if name.startswith("lo"))


def signature_floor_seconds(rounds=200):
    """Five signs and fifteen verifies, one after another."""
    key, payload = Ed25519PrivateKey.generate(), bytes(160)
    public, times = key.public_key(), []
    for _ in range(rounds):
        began = time.perf_counter()
        for signature in [key.sign(payload) for _ in range(SEATS + 1)] * (SEATS - 1):
            public.verify(signature, payload)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def two_core_speed_up():
    """What this machine's second core is worth. Two threads of one physical core give little more than 1."""
    with ProcessPoolExecutor(2) as pool:
        trials = [
            2 * signature_floor_seconds() / statistics.mean(pool.map(signature_floor_seconds, [500, 500]))
            for _ in range(7)
        ]
    return statistics.median(trials)


def sync_seconds(rounds=200):
    """One durable append where the games are stored. A roll among four has four."""
    with tempfile.TemporaryFile(buffering=0) as file:
        times = []
        for _ in range(rounds):
            began = time.perf_counter()
            file.write(bytes(700))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return statistics.median(times)

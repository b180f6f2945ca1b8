"""What a `bot --forever` costs while it waits, and whether it or its host grows over a long series.

Run as `python -m tests.benchmarks.waiting [GAMES]`. Both are real processes on loopback.
"""

import os
import sys
import tempfile
import time

import psutil

from speedmade_p2p.node import Options
from speedmade_p2p.node import bot as take_a_seat
from tests.processes import CODE, Nodes, free_port

IDLE_SECONDS = 20
SETTLING_SECONDS = 20
# zeroconf remembers a few hundred names, and each game has new ones. Its caches are full after 200.
WARM_UP_GAMES = 20, 200


def size(node):
    process = psutil.Process(node.process.pid)
    handles = process.num_fds() if psutil.POSIX else process.num_handles()
    return (
        f"{process.memory_info().rss / 1e6:5.1f} MB, {process.num_threads()} threads, {handles} descriptors"
    )


def report_idle(situation, **nodes):
    time.sleep(SETTLING_SECONDS)
    processes = {name: psutil.Process(node.process.pid) for name, node in nodes.items()}
    for process in processes.values():
        process.cpu_percent()
    time.sleep(IDLE_SECONDS)
    for name, process in processes.items():
        print(
            f"{name:4} {situation:28} {process.cpu_percent():4.2f}% of a core, {size(nodes[name])}",
            flush=True,
        )


def main(games=400):
    with tempfile.TemporaryDirectory() as folder, Nodes() as nodes:
        os.environ.update(SPEEDMADE_BIND="127.0.0.1", SPEEDMADE_DATA_DIR=folder)
        port = free_port()
        address = f"127.0.0.1:{port}"
        bot = nodes.bot(address, "--forever")
        report_idle("with no table", bot=bot)
        table = "--code", CODE, "--port", port, "--seats", 3, "--games", games + 1
        host = nodes.start("host", "--json", "--autopilot", *table)
        host.event("table")
        report_idle("in the lobby", bot=bot, host=host)
        for played in range(1, games + 1):
            # The third seat is taken for one game at a time, so that the series can rest in its lobby.
            with take_a_seat(Options(level="random"), CODE, address=address) as third:
                *_, closed = third
            if closed.error:
                raise closed.error
            host.event("table", played + 1)
            if played in (*WARM_UP_GAMES, games):
                report_idle(f"after {played} games", bot=bot, host=host)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

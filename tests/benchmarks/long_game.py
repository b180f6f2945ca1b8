"""What one roll costs in a game ten times the usual length, beside a usual game."""

import gc
import statistics
import tempfile
import time
from pathlib import Path

from speedmade_p2p.audit import audit_file
from speedmade_p2p.rules import load_board
from tests.benchmarks import rolls
from tests.tables import MemoryTable

# Only six bots that evict whenever they can, on a track of nothing but obstacles, take 2,000 rolls.
SEATS, LEVEL = 6, "normal"
LONG_BOARD = 'name = "long"\nfinish = 200\n' + "".join(
    f'[[bay]]\ncolour = "b{rejoin}"\nrejoin = {rejoin}\nobstacles = {[*range(rejoin, rejoin + 13)]}\n'
    for rejoin in range(5, 188, 13)
)


def measure():
    """A game's rolls, and the seconds for each roll live, in an audit and in a catch-up: usual, then long."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.toml")
        path.write_text(LONG_BOARD)
        tables = [MemoryTable(SEATS, load_board(board), level=LEVEL).play() for board in ("garden", path)]
        # The other seats of these tables are not the memory of the node that is measured.
        gc.collect()
        gc.freeze()
        live = [rolls.play(games, board, SEATS, LEVEL).mean for games, board in ((7, "garden"), (1, path))]
        return {
            "rolls": [table.head.number - 1 for table in tables],
            "live": live,
            "audit": _medians(lambda table: _audit_seconds(table, Path(folder, "game.smlog")), tables),
            "catch-up": _medians(_catch_up_seconds, tables),
        }


def _medians(seconds, tables, rounds=5):
    trials = [[seconds(table) / table.head.number for table in tables] for _ in range(rounds)]
    return list(map(statistics.median, zip(*trials, strict=True)))


def _audit_seconds(table, path):
    path.write_bytes(table.stores[0].log_file())
    began = time.process_time()
    report = audit_file(path)
    seconds = time.process_time() - began
    assert report.verdict == "finished"
    return seconds


def _catch_up_seconds(table):
    """A seat starts with its log lost, and fetches all of it from the others."""
    table.stores[0].log.clear()
    began = time.process_time()
    table.start(0)
    table.wait()
    seconds = time.process_time() - began
    assert table.stores[0].log == table.stores[1].log
    return seconds

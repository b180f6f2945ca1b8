"""What one roll costs in a game ten times the usual length, beside a usual game."""

import gc
import tempfile
import time
from functools import partial
from pathlib import Path

from speedmade_p2p.audit import audit_file
from speedmade_p2p.rules import load_board
from speedmade_protocol.limits import MAX_WORK_AT_ONCE, WORK_PER_SECOND
from tests.benchmarks import rolls
from tests.benchmarks.beside import beside
from tests.tables import MemoryTable

# Only six bots that evict whenever they can, on a track of nothing but obstacles, take 2,000 rolls.
SEATS, LEVEL = 6, "normal"
LONG_BOARD = 'name = "long"\nfinish = 200\n' + "".join(
    f'[[bay]]\ncolour = "b{rejoin}"\nrejoin = {rejoin}\nobstacles = {[*range(rejoin, rejoin + 13)]}\n'
    for rejoin in range(5, 188, 13)
)


def main():
    with tempfile.TemporaryDirectory() as folder:
        board, log = Path(folder, "long.toml"), Path(folder, "game.smlog")
        board.write_text(LONG_BOARD)
        usual, long = (MemoryTable(SEATS, load_board(each), level=LEVEL).play() for each in ("garden", board))
        # The other seats of these tables are not the memory of the node that is measured.
        gc.collect()
        gc.freeze()
        figures = {
            "live": beside(lambda: _live_seconds(1, board), lambda: _live_seconds(3, "garden"), rounds=3),
            "audit": beside(partial(_audit_seconds, long, log), partial(_audit_seconds, usual, log)),
            "catch-up": beside(partial(_catch_up_seconds, long), partial(_catch_up_seconds, usual)),
        }
    for name, ratios in figures.items():
        ratios.show(f"Each of {long.head.number} entries, {name}", f"of {usual.head.number}", "<= 1.2")


def _live_seconds(games, board):
    return rolls.play(games, board, SEATS, LEVEL).mean


def _audit_seconds(table, path):
    path.write_bytes(table.stores[0].log_file())
    began = time.process_time()
    report = audit_file(path)
    seconds = time.process_time() - began
    assert report.verdict == "finished"
    return seconds / table.head.number


def _catch_up_seconds(table):
    """A seat starts with its log lost, and fetches all of it from the others."""
    table.wait(MAX_WORK_AT_ONCE / WORK_PER_SECOND)  # Its budget is full again after the last time.
    table.stores[0].log.clear()
    began = time.process_time()
    table.start(0)
    table.wait()
    seconds = time.process_time() - began
    assert table.stores[0].log == table.stores[1].log
    return seconds / table.head.number

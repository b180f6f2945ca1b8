"""How soon the full screen answers a key while expert bots think: `python -m tests.benchmarks.keys`.

The real command runs in a pseudo-terminal. Six experts with no pace play on the largest board, so the node's
thread is never idle. A time runs from writing the key until the words that answer it have been read back.
"""

import os
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pexpect

from tests.p2p.rules.boards import LARGEST
from tests.processes import PATIENCE_SECONDS, SPEEDMADE

TARGET_MILLISECONDS = 50
PAUSE_SECONDS = 0.25
"""Between an answer and the next key, as for a quick player."""
MOST_GAMES = 10
PODIUM = "The log is"

# Pairs of keys that undo each other: what each does, the key, and the words that answer it.
PAIRS = (
    (("turn the bell off", "b", "bell is off"), ("turn the bell on", "b", "bell is on")),
    (("open the rules", "?", "How to play"), ("close the rules", "?", "Autopilot plays")),
    (("ask to leave", "q", "Leave the game"), ("stay", " ", "Autopilot plays")),
)


def measure(presses=15, size=(80, 24)):
    """For each thing that a key does, the milliseconds that its presses took while the bots were playing."""
    times = defaultdict(list)
    for pair in PAIRS:
        for _game in range(MOST_GAMES):
            if missing := presses - len(times[pair[0][0]]):
                for name, milliseconds in _during_a_game(pair * missing, size):
                    times[name].append(milliseconds)
    return dict(times)


def _during_a_game(presses, size):
    times = []
    with tempfile.TemporaryDirectory() as folder, _start(Path(folder), size) as screen:
        screen.expect_exact("Press Space to roll")
        screen.send("a")
        screen.expect_exact("Autopilot plays")
        for name, key, answer in presses:
            # Reading on for a moment spreads the presses over the game. What was drawn before is dropped.
            if screen.expect_exact([pexpect.TIMEOUT, PODIUM], timeout=PAUSE_SECONDS):
                break
            screen.expect("(?s).*")
            start = time.perf_counter()
            screen.send(key)
            if screen.expect_exact([answer, PODIUM]):
                break
            times.append((name, (time.perf_counter() - start) * 1000))
    return times


def _start(folder, size):
    board = LARGEST.to_json()
    bays = (f"[[bay]]\n{_toml(bay)}" for bay in board.pop("bay"))
    (folder / "board.toml").write_text("\n".join([_toml(board), *bays]))
    arguments = ["play", "--bots", "5", "--level", "expert", "--pace", "0", "--board", "board.toml"]
    settings = {"SPEEDMADE_DATA_DIR": str(folder), "SPEEDMADE_BIND": "127.0.0.1", "LANGUAGE": "en"}
    screen = pexpect.spawn(
        SPEEDMADE[0],
        [*SPEEDMADE[1:], *arguments],
        cwd=folder,
        env={**os.environ, **settings, "TERM": "xterm-256color", "COLORTERM": "truecolor"},
        dimensions=size[::-1],
        timeout=PATIENCE_SECONDS,
        maxread=1 << 16,
    )
    screen.delaybeforesend = screen.delayafterread = None
    return screen


def _toml(table):
    return "\n".join(f"{key} = {value!r}" for key, value in table.items())


def main():
    print(f"Milliseconds from a key to its answer, while bots play flat out (target: {TARGET_MILLISECONDS})")
    for kind, times in measure().items():
        median, slowest = statistics.median(times), max(times)
        print(f"  {kind:22} median {median:6.1f}   slowest {slowest:6.1f}   of {len(times)} presses")


if __name__ == "__main__":
    main()

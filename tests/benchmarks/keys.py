"""How soon the full screen answers a key while expert bots think: `python -m tests.benchmarks.keys`.

The real command runs in a pseudo-terminal. Six experts with no pace play on the largest board, so the node's
thread is never idle. A time runs from writing the key until the words that answer it have been read back.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import pexpect

from tests.p2p.rules.boards import LARGEST
from tests.processes import PATIENCE_SECONDS, SPEEDMADE

TARGET_MILLISECONDS = 50

# For each thing that is measured: the keys that take turns, and the answer to each.
ANSWERS = {
    "bell on or off": [("b", "bell is off"), ("b", "bell is on")],
    "rules open or closed": [("?", "How to play"), ("?", "Autopilot plays")],
    "leave or stay": [("q", "Leave the game"), (" ", "Autopilot plays")],
}


def measure(presses=40, size=(80, 24)):
    """For each kind of key, the milliseconds that its presses took while the bots were playing."""
    with tempfile.TemporaryDirectory() as folder:
        screen = _start(Path(folder), size)
        try:
            screen.expect("Press Space to roll")
            times = {}
            screen.send("a")
            screen.expect("Autopilot plays")
            for kind, answers in ANSWERS.items():
                times[kind] = [_press(screen, *answers[number % 2]) for number in range(presses // 2 * 2)]
            # The figures count only if the race was still on.
            _press(screen, "q", "Leave the game")
        finally:
            screen.close(force=True)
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


def _press(screen, key, answer):
    # Reading on for a moment drops what was drawn before the key, and spreads the presses over the game.
    screen.expect(pexpect.TIMEOUT, timeout=0.05)
    screen.expect(b"(?s).*")
    start = time.perf_counter()
    screen.send(key)
    screen.expect_exact(answer)
    return (time.perf_counter() - start) * 1000


def main():
    print(f"Milliseconds from a key to its answer (target: {TARGET_MILLISECONDS})")
    for kind, times in measure().items():
        print(f"  {kind:22} median {statistics.median(times):6.1f}   slowest {max(times):6.1f}")


if __name__ == "__main__":
    main()

"""Plays real games on networks of namespaces while it kills, freezes and cuts off their players.

    python -m tests.waits.soak --faults 1000

Whoever is killed types a bare `resume`. Every seat must end on its table's head, every process must end by
itself, and in the end `resume` must find nothing. The seed fixes the faults' dice, but not the games'.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from speedmade_p2p.audit import audit_file
from speedmade_p2p.storage import DataFolder
from tests import processes
from tests.network.lan import Lan
from tests.processes import CODE

PACE_SECONDS = 0.1
LOOK_SECONDS = 0.03
STAGGER_SECONDS = 5
NOTHING_LEFT = "There is no unfinished game"
# A blink, long enough to count as absent, and longer than a node lingers after the end.
SPANS = {(0.1, 2): 13, (4, 7): 5, (11, 15): 2}


class Tally(Counter):
    lock = threading.Lock()

    def add(self, name, count=1):
        with self.lock:
            self[name] += count

    @property
    def faults(self):
        return self["kills"] + self["freezes"] + self["cuts"]


class Game:
    """One game on these computers, the first of which hosts."""

    def __init__(self, computers, dice, tally):
        self.computers, self.dice, self.tally = computers, dice, tally
        # With the short grace, seats are voted out too.
        grace = 5 if len(computers) > 2 and dice.random() < 0.3 else 3600
        common = ("--json", "--pace", PACE_SECONDS, "--grace", grace)
        table = ("host", "--autopilot", "--code", CODE, "--board", "sprint", "--seats", len(computers))
        guests = [dice.choice([("bot", CODE), ("join", CODE, "--autopilot")]) for _ in computers[1:]]
        self.nodes = {
            computer: computer.start(*command, "--name", computer.name, *common)
            for computer, command in zip(computers, [table, *guests], strict=True)
        }
        (self.id,) = {node.event("start")["game"] for node in self.nodes.values()}
        self.cures = {}
        self.dealt_at, self.history = [], []
        self.entry, self.near_the_end = 0, False
        self.deadline = time.monotonic() + processes.PATIENCE_SECONDS

    def play(self):
        while all(node.process.poll() is None or it in self.cures for it, node in self.nodes.items()):
            if self.has_moved() and self.dice.random() < (0.7 if self.near_the_end else 0.2):
                time.sleep(self.dice.uniform(0, 1.5 * PACE_SECONDS))
                for _ in range(self.dice.choice([1, 1, 1, 2])):
                    self.deal_fault()
            self.look()
        while self.cures:
            self.look()
        while not all(stored.finished for stored in self.stored()):
            for computer, node in self.nodes.items():
                if node.process.poll() is not None:
                    self.check_exit(node)
                    self.resume(computer)
            self.look(1)
        for node in self.nodes.values():
            self.check_exit(node)
        self.check_logs()

    def has_moved(self):
        before = self.entry
        for node in self.nodes.values():
            turn = json.loads(node.out[-1]) if node.out else {}
            if (
                turn.get("event") == "turn"
                and turn["entry"] > self.entry
                and self.id in node.out[0] + node.out[1]
            ):
                self.entry, self.deadline = turn["entry"], time.monotonic() + processes.PATIENCE_SECONDS
                self.near_the_end = any(cones.count("parked") == 2 for cones in turn["cones"])
        return self.entry > before

    def deal_fault(self):
        sound = [
            it for it, node in self.nodes.items() if it not in self.cures and node.process.poll() is None
        ]
        if not sound:
            return
        computer, kind = self.dice.choice(sound), self.dice.choice(["kills", "freezes", "cuts"])
        node = self.nodes[computer]
        harm, cure = {
            "kills": (node.kill, partial(self.resume, computer)),
            "freezes": (partial(node.signal, signal.SIGSTOP), partial(node.signal, signal.SIGCONT)),
            "cuts": (computer.cut_off, computer.reconnect),
        }[kind]
        harm()
        (span,) = self.dice.choices(list(SPANS), SPANS.values())
        self.cures[computer] = time.monotonic() + self.dice.uniform(*span), cure
        self.dealt_at.append(self.entry)
        self.history.append(f"{kind} {computer.name} at entry {self.entry}")
        self.tally.add(kind)

    def look(self, seconds=LOOK_SECONDS):
        time.sleep(seconds)
        assert time.monotonic() < self.deadline, self.describe("it is stuck")
        for computer in [it for it, (due, _) in self.cures.items() if due <= time.monotonic()]:
            self.cures.pop(computer)[1]()

    def resume(self, computer):
        self.nodes[computer].end_input()
        self.nodes[computer] = computer.start("resume", "--json", "--pace", PACE_SECONDS)

    def stored(self):
        return [DataFolder(computer.folder / "data").find_game(self.id) for computer in self.computers]

    def check_exit(self, node):
        assert node.wait() == 0 or any(NOTHING_LEFT in line for line in node.err[-1:]), self.describe(
            "a process failed"
        )
        node.end_input()

    def check_logs(self):
        reports = [audit_file(stored.log) for stored in self.stored()]
        assert {(it.verdict, it.head) for it in reports} == {("finished", reports[0].head)}, self.describe(
            "the logs differ"
        )
        first = self.stored()[0]
        self.tally.add("games")
        self.tally.add("seats voted out", len(first.voted_out))
        self.tally.add("faults at a last roll", sum(entry >= first.entries - 2 for entry in self.dealt_at))

    def describe(self, trouble):
        """Abort the processes, so that each says where its threads are."""
        codes = [node.process.poll() for node in self.nodes.values()]
        for node in self.nodes.values():
            node.signal(signal.SIGABRT)
        time.sleep(2)
        outputs = (
            "\n".join([*node.command, *node.out[-2:], *node.err[-80:]]) for node in self.nodes.values()
        )
        return "\n\n".join(
            [f"Game {self.id[:8]}: {trouble}. Exit codes: {codes}", "; ".join(self.history), *outputs]
        )


def check_nothing_is_left(computer):
    """A node that cannot know whether the others have an end offers it, which is no game to go on with."""
    for _ in range(len(DataFolder(computer.folder / "data").with_undelivered_ends()) + 1):
        node = computer.run("resume", "--json")
        if node.code == 1 and NOTHING_LEFT in node.err[-1]:
            return
        assert node.code == 0 and all(end["verdict"] == "finished" for end in node.events("end")), node
    raise AssertionError(f"a game is left over: {node}")


def run_table(folder, seed, faults, tally):
    dice = random.Random(seed)
    with Lan(folder) as lan:
        computers = [lan.computer(name) for name in ("Ann", "Ben", "Cat", "Dan")]
        while tally.faults < faults:
            Game(dice.sample(computers, dice.choice([2, 2, 3, 3, 4])), dice, tally).play()
            print(dict(tally), file=sys.stderr, flush=True)
        with ThreadPoolExecutor() as pool:
            list(pool.map(check_nothing_is_left, computers))


def soak(folder, faults, tables, seed):
    """Return what was dealt, and the failures."""
    tally, failures = Tally(), []

    def run(number):
        time.sleep(number * STAGGER_SECONDS)
        try:
            run_table(folder / f"table-{number}", f"{seed}-{number}", faults, tally)
        except Exception as failure:
            print(f"Table {number} failed: {failure!s}", file=sys.stderr, flush=True)
            failures.append(failure)

    with ThreadPoolExecutor(tables) as pool:
        list(pool.map(run, range(tables)))
    return tally, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--tables", type=int, default=8, help="how many play side by side")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--patience", type=float, default=processes.PATIENCE_SECONDS, help="seconds until a game is stuck"
    )
    options = vars(parser.parse_args())
    os.environ["PYTHONFAULTHANDLER"] = "1"
    processes.PATIENCE_SECONDS = options.pop("patience")
    folder, began = Path(tempfile.mkdtemp(prefix="soak-")), time.monotonic()
    tally, failures = soak(folder, **options)
    print(json.dumps({**tally, "failures": len(failures), "minutes": round((time.monotonic() - began) / 60)}))
    if failures:
        sys.exit(f"The data folders are kept in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()

"""Run a range of seeds, and print what happened in them."""

import argparse
import sys
import time
from collections import Counter

from tests.simulator.runs import Failed, run, simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1000, help="how many seeds")
    parser.add_argument("--trace", action="store_true", help="print every step, and a checksum of the run")
    arguments = parser.parse_args()
    counts, failures = Counter(), 0
    for seed in range(arguments.first, arguments.first + arguments.seeds):
        if arguments.trace:
            print(f"seed {seed}: checksum {simulate(seed, print).checksum:08x}")
            continue
        try:
            counts += run([seed])
        except Failed as failure:
            failures += 1
            print(failure, end="\n\n", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{count:>11,}  {name}")
    print(
        f"{arguments.seeds:,} seeds, {failures} failed, {time.process_time():.0f} s of CPU", file=sys.stderr
    )
    return bool(failures)


sys.exit(main())

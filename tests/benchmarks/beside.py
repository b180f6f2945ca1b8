"""How every ratio is measured: a floor beside each sample, and the median of the ratios with their range.

A shared machine's speed drifts, so one floor for a whole run can show a target as met when it is not.
"""

import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratios:
    """Each sample with its floor, in seconds, from the lowest ratio to the highest."""

    pairs: list[tuple[float, float]]

    def show(self, figure, floor_name, target):
        ratios = [sample / floor for sample, floor in self.pairs]
        middle = len(ratios) // 2
        sample, floor = (f"{seconds * 1000:.2f} ms" for seconds in self.pairs[middle])
        spread = f"({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(
            f"{figure:44} {sample:>14} {f'{floor_name} {floor}':>26} {ratios[middle]:>7.2f}x {spread}"
            f"   target {target}",
            flush=True,
        )


def ratios(pairs):
    return Ratios(sorted(pairs, key=lambda pair: pair[0] / pair[1]))


def pair(sample, floor):
    """Both return seconds. The floor is the mean of one run before the sample and one after it."""
    before, measured, after = floor(), sample(), floor()
    return measured, (before + after) / 2


def beside(sample, floor, rounds=9):
    return ratios(pair(sample, floor) for _ in range(rounds))


def cpu_seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def command_seconds(*command, code=0):
    """The wall time of a process, which must end with this exit code."""
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True)
    seconds = time.perf_counter() - began
    assert done.returncode == code, done.stderr
    return seconds

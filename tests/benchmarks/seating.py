"""The time from typing `speedmade join CODE` to being seated, between two computers made of namespaces."""

import statistics
import tempfile
import time

from tests.network.family import host
from tests.network.lan import Lan
from tests.processes import CODE


def seating_seconds(runs=7):
    """For each of `runs` guests in turn, from starting its process until it shows itself in the lobby.

    Raises `tests.network.lan.Unavailable` where there are no namespaces.
    """
    seconds = []
    with tempfile.TemporaryDirectory() as folder, Lan(folder) as lan:
        host(lan.computer("Ann"), seats=3)
        for run in range(runs):
            computer = lan.computer(f"Guest{run}")
            began = time.perf_counter()
            guest = computer.start("join", CODE, "--plain", "--name", computer.name)
            guest.line(f". {computer.name} (")
            seconds.append(time.perf_counter() - began)
            guest.signal()
            guest.wait()
    return seconds


if __name__ == "__main__":
    times = seating_seconds()
    print(
        f"Seated after {statistics.median(times):.2f} s (median of {len(times)}), at worst {max(times):.2f} s"
    )

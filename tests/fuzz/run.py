"""Fuzz one parser with atheris: `python -m tests.fuzz.run TARGET [SECONDS]`, by default for 600.

A TARGET is a module here with `seeds` and `check`, such as log, message, door, roster or page.
It needs the `fuzz` group of dependencies. An input that fails is written to the current folder as crash-*,
and `python -m tests.fuzz.run TARGET FILE` replays it.
"""

import gc
import importlib
import sys
import tempfile
from pathlib import Path
from random import Random

import atheris

from tests.fuzz.inputs import mutate

PACKAGES = ["speedmade_protocol", "speedmade_p2p", "speedmade_cli"]


def mutate_either_way(data, most_bytes, seed):
    random = Random(seed)
    return (mutate(data, random) if random.random() < 0.6 else atheris.Mutate(data, most_bytes))[:most_bytes]


def main(name, seconds="600"):
    with atheris.instrument_imports(include=PACKAGES):
        target = importlib.import_module(f"tests.fuzz.{name}")
    if not seconds.isdigit():
        target.check(Path(seconds).read_bytes())
        return
    # libFuzzer ends the process itself, so the folder stays, with all the inputs that reached new code.
    corpus = tempfile.mkdtemp(prefix=f"speedmade-fuzz-{name}-")
    for number, seed in enumerate(target.seeds()):
        Path(corpus, f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-max_len=16384", "-len_control=0", "-print_final_stats=1"]
    gc.freeze()
    atheris.Setup([name, corpus, *flags], target.check, custom_mutator=mutate_either_way)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Some seeds of each kind. What they are meant to cover must really occur in them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulator.node import MOMENTS
from tests.simulator.plots import PLOTS
from tests.simulator.runs import mishap_seed, plot_seed, run, spoiler_seed
from tests.simulator.scripts import SCRIPTS

IN_STORMS = {
    *(f"{seats} seats" for seats in range(2, 7)),
    *(f"messages {fate}" for fate in ("lost", "late", "repeated")),
    *(f"junk: {kind}" for kind in ("noise", "garbled", "replay", "other game")),
    *(f"logs {fate}" for fate in ("lost", "cut", "garbled", "replaced", "cut back by a power cut")),
    *(f"killed {moment} writing a {file}" for moment in MOMENTS for file in ("journal", "log", "new log")),
    *(f"healed to a {shape}" for shape in ("mesh", "line", "star", "tree")),
    *("killed while sending", "killed between steps", "partitions", "one-way links"),
    *("real signatures", "real rules", "Resigns", "finished with seats dead", "waited for dead seats"),
    *("rolls stood as seats left", "rolls redone as seats left", "Regroups with nobody out"),
    *("Turns left behind", "Regroups left behind"),
}


def storms(seeds):
    return [seed for seed in seeds if seed % 10 < 6 and seed % 20 != 5]


def test_honest_seats_keep_every_guarantee_in_a_few_storms():
    assert run(storms(range(40)))["honest storms"] == 22


@pytest.mark.slow
def test_honest_seats_keep_every_guarantee_in_every_kind_of_storm():
    counts = run(storms(range(40, 700)))
    assert not IN_STORMS - set(counts)
    assert counts["finished"] + counts["all resigned"] == 363


@pytest.mark.slow
def test_a_restored_seat_takes_up_what_it_signed_and_plays_on():
    counts = run(mishap_seed(variant, restores=True) for variant in range(12))
    assert counts["restored folders"] == 12 and counts["restored seats that had forgotten a statement"] > 4


def test_a_seat_that_ignores_a_vote_is_put_out_too():
    assert run(mishap_seed(variant, restores=False) for variant in range(4))["ignored votes"] == 4


@pytest.mark.slow
def test_seats_that_run_twice_or_from_old_files_harm_no_honest_one():
    counts = run(seed for seed in range(600) if seed % 10 in (7, 8))
    assert {"twins", "C1 proved", "C2 proved", "C3 proved", "C6 proved"} <= set(counts)
    assert any(counts[f"killed {moment} writing a proof"] for moment in MOMENTS)


@pytest.mark.slow
@pytest.mark.parametrize("alone", [True, False], ids=["alone", "all but one"])
@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_has_its_expected_outcome(name, alone):
    assert run(plot_seed(name, alone=alone, variant=variant) for variant in range(2))["plots"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTS)
def test_one_seat_cannot_spoil_the_game(name):
    variants = range(8 if name == "does_anything" else 2)
    counts = run(spoiler_seed(name, variant) for variant in variants)
    assert counts["spoilers"] == len(variants)
    if name not in ("does_anything", "gives_two_moves", "gives_two_yeses", "takes_all_its_time"):
        assert counts["spoilers put out"] == counts["spoilt games finished"] == len(variants)


def test_the_plots_prove_every_cheat():
    counts = run(plot_seed(name, alone=True, variant=0) for name in PLOTS)
    assert {f"C{number} proved" for number in range(1, 8)} <= set(counts)


@pytest.mark.slow
def test_a_seed_replays_alike_whatever_the_hash_seed():
    command = [sys.executable, "-m", "tests.simulator", "--first", "100", "--seeds", "10", "--trace"]
    one, other = (
        subprocess.run(
            command,
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        ).stdout.splitlines()
        for hash_seed in ("1", "2")
    )
    assert one == other
    assert len({line.split()[-1] for line in one if b"checksum" in line}) == 10

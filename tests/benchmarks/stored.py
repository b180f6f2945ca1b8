"""`resume`, `games` and `standings` with 2,000 stored games, beside the same with one."""

import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from speedmade_p2p.standings import standings
from speedmade_p2p.storage import DataFolder, Settings
from speedmade_p2p.workers import cores
from tests.benchmarks.beside import beside, command_seconds
from tests.processes import SPEEDMADE
from tests.vectors.forge import Forge, fixed, records

SEATS = 4


def fill(folder, finished):
    """One paused game, and after it finished ones, all with four seats here.

    Those end early, by resignation: no figure reads a log, and whole games would take an hour to make.
    """
    for label in range(finished + 1):
        forge, winner = Forge(SEATS, label), label % SEATS
        link = forge.play(0)
        if label:
            link = forge.play(2)
            resigns = [forge.resign(link, row) for row in range(SEATS) if row != winner]
            link = forge.vote(link, [winner], resigns=resigns)
        with ExitStack() as stores:
            for row in range(SEATS):
                secrets = {"signing_secret": fixed("key", row), "seed": fixed("seed", label, row)}
                store = DataFolder(folder).create_seat(
                    forge.game, row, table_body=forge.table.payload, settings=Settings(), **secrets
                )
                stores.enter_context(store).append_log(records(link))


def main(games=2000):
    with tempfile.TemporaryDirectory() as root:
        one, many = Path(root, "one"), Path(root, "many")
        fill(one, 0)
        fill(many, games - 1)
        # It reaches a person's roll, and pauses again because its input has ended.
        resumed = subprocess.run(
            [*SPEEDMADE, "resume", "--json", "--data-dir", many], input=b"", capture_output=True
        )
        assert b'"start"' in resumed.stdout, resumed.stderr
        # Files that changed in the last two seconds are hashed at every run.
        time.sleep(2)
        assert standings(data_dir=many, jobs=cores()).games == games - 1
        for command, code, target in (("resume", 1, "<= 1.5"), ("games", 0, "<= 3"), ("standings", 0, "1 s")):
            run = partial(command_seconds, *SPEEDMADE, command, "--data-dir", code=code)
            figure = f"{command} with {games:,} stored games"
            beside(partial(run, many), partial(run, one)).show(figure, "with one", target)

"""Real processes whose data folder is deleted, shared or back-dated, and whose logs are padded."""

import os
import shutil
import sys

import pytest

from speedmade_p2p.storage import DataFolder
from speedmade_protocol import files
from tests.processes import SPEEDMADE, audited
from tests.vectors.forge import BEN, Forge, log_file, proof_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete a file that is open")


def at_the_first_roll(nodes):
    table = "--players", "Ann,Ben,Cem", "--head-start", "Ann=22", "--head-start", "Ben=22"
    game = nodes.start("play", "--json", "--board", "sprint", *table)
    game.line("press Enter to roll")
    return game, game.event("start")["game"]


def delete(folder):
    """At one stroke, since the node may be adding a file."""
    shutil.rmtree(folder.rename(folder.with_name("deleted")))


def paused(nodes):
    game, name = at_the_first_roll(nodes)
    game.end_input()
    game.wait()
    return name


@posix
def test_a_log_is_written_again_when_the_data_folder_is_deleted_in_mid_game(nodes, data_dir):
    game, _ = at_the_first_roll(nodes)
    delete(data_dir)
    game.type(*["1"] * 1000)
    end = game.finish()
    assert [(report["verdict"], report["head"]) for report in audited(end["log"])] == [
        ("finished", end["head"])
    ]


@posix
def test_a_pause_tells_that_the_seats_went_with_the_data_folder(nodes, data_dir):
    game, name = at_the_first_roll(nodes)
    delete(data_dir)
    game.type("quit", "pause")
    assert game.wait() == 1 and "deleted or moved during the game" in game.err[-1]
    assert [report["game"] for report in audited(game.event("end")["log"])] == [name]


def test_resume_takes_the_game_played_last_though_the_clock_was_set_back(nodes, data_dir):
    paused(nodes)
    for path in data_dir.rglob("*"):
        os.utime(path, (0, path.stat().st_mtime + 86400))
    later = paused(nodes)
    assert nodes.run("resume", "--json").event("start")["game"] == later


def test_of_two_processes_that_take_a_games_seats_at_once_one_gets_all(nodes):
    paused(nodes)
    script = """if True:
        from contextlib import ExitStack
        from speedmade_p2p.storage import DataFolder, SeatInUse
        (game,) = DataFolder().resumable()
        print("ready", flush=True)
        while input():
            with ExitStack() as held:
                try:
                    print("took", len(DataFolder().open_seats(game, held)[0]), flush=True)
                except SeatInUse:
                    print("took 0", flush=True)
                input()
            print("ready", flush=True)"""
    both = [nodes.start("-c", script, program=[sys.executable]) for _ in range(2)]
    for count in range(1, 21):
        assert all(node.line("ready", count) for node in both)
        for node in both:
            node.type("take")
        assert sorted(node.line("took", count) for node in both) == ["took 0", "took 3"]
        for node in both:
            node.type("release")


def test_of_two_resumes_at_once_one_plays_and_the_other_says_why_not(nodes):
    paused(nodes)
    both = [nodes.start("resume", "--json") for _ in range(2)]
    for node in both:
        node.until(lambda node=node: node.out or any("another window" in line for line in node.err))
    loser, winner = sorted(both, key=lambda node: bool(node.out))
    assert loser.wait() == 1 and not loser.out
    winner.type("autopilot")
    winner.finish()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_memory_follows_the_entries_that_hold(nodes, tmp_path):
    forge = Forge(2)
    link, whole = forge.play(3), log_file(forge.play())
    proof = proof_file("C4", [forge.share(link, BEN, secret=bytes(32))], link)
    for name, data in {"zeros": log_file(link), "proof": proof, "page": b"<html>"}.items():
        (tmp_path / name).write_bytes(data)
        os.truncate(tmp_path / name, 127_000_000)
    with open(tmp_path / "records", "wb") as file:
        file.writelines([log_file(link), *[files.frame([bytes(200_000)])] * 635])
    with DataFolder().spectator_log(forge.game) as stored:
        stored.append_log(files.parse(whole).records)
    os.link(tmp_path / "records", stored.log_path.with_name("padded.smlog"))
    limited = {"program": ["bash", "-c", 'ulimit -v 150000; exec "$@"', "bash", *SPEEDMADE], "cwd": tmp_path}

    reports = nodes.run(
        "audit", "--json", "zeros", "records", "proof", "page", forge.game.hex(), **limited
    ).events()
    assert [(report.get("reason"), report["entries"]) for report in reports[:4]] == [
        ("damaged", 4),
        ("encoding", 4),
        ("damaged", 0),
        ("not-a-log", 0),
    ]
    assert reports[4]["verdict"] == "finished"
    refused = nodes.run("replay", "records", **limited)
    assert refused.code == 1 and "goes wrong at entry 4" in refused.err[0]
    assert "checks out" in nodes.run("replay", forge.game.hex(), **limited).out[-1]
    for path in (tmp_path / "records", stored.log_path.with_name("padded.smlog")):
        path.unlink()

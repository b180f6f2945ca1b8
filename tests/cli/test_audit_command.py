import json
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_p2p.audit import audit_file, audit_stored
from speedmade_p2p.storage import DataFolder
from speedmade_protocol.crypto import fingerprint
from tests.vectors.forge import ANN, BEN, CEM, Forge, log_file, proof_file, records
from tests.vectors.make import FOLDER

FINISHED, UNFINISHED = FOLDER / "logs/two-seats.smlog", FOLDER / "logs/three-turns.smlog"
INVALID, CHEATED = FOLDER / "invalid/bad-signature--move.smlog", FOLDER / "proofs/C4.smproof"
TERMS = "At this table: the home-made board yard."
PROTECTS = "The check protects each player whose own computer held her key."


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def lines_of_json(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def store(link):
    with DataFolder().spectator_log(link.table.game) as log:
        log.append_log(records(link))
    return log.log_path


@pytest.mark.parametrize(
    ("logs", "code"),
    [
        ([FINISHED], 0),
        ([UNFINISHED, FINISHED], 3),
        ([UNFINISHED, INVALID], 1),
        ([CHEATED, FINISHED], 1),
        (["missing.smlog", FINISHED], 1),
    ],
)
def test_the_worst_verdict_is_the_exit_code_and_each_file_has_its_line(logs, code):
    result = run("audit", "--json", *logs)
    assert (result.exit_code, run("audit", *logs).exit_code) == (code, code)
    found = lines_of_json(result)
    assert [record["file"] for record in found] == list(map(str, logs))
    for record in found:
        assert {
            "verdict",
            "game",
            "head",
            "entries",
            "signatures",
            "seats",
            "places",
            "removed",
        } <= record.keys()
        faulty = record["verdict"] in ("invalid", "cheated")
        assert ({"entry", "reason", "culprit"} <= record.keys()) == faulty


def test_the_verdict_comes_first_and_then_the_keys_the_places_and_the_id():
    link = Forge(2).play()
    winner, second = (link.table.rows[row].name for row in link.standing.places)
    store(link)
    first, rest = run("audit", link.table.game.hex()[:6]).stdout.split("\n", 1)
    assert first == f"{winner} won. Every roll and move checks out. {TERMS} {PROTECTS}"
    assert all(f"{row.name} ({row.colour}), key {fingerprint(row.key)}" in rest for row in link.table.rows)
    assert f"1. {winner}, 2. {second}" in rest and link.table.game.hex() in rest


def test_it_says_who_left_and_when_and_calls_nobody_a_cheat():
    forge = Forge()
    out = forge.vote(forge.play(3), [BEN, CEM])
    path = store(forge.vote(out, [BEN], count=2, resigns=[forge.resign(out, CEM)]))
    first = run("audit", path).stdout.splitlines()[0]
    voters = " and ".join(forge.table.rows[row].name for row in out.order if row != ANN)
    assert first == (
        f"Ben won. Every roll and move checks out. {TERMS} "
        f"Ann was voted out by {voters} at entry 4. The roll was made anew at entry 4. "
        f"Cem resigned at entry 5. {PROTECTS}"
    )
    (record,) = lines_of_json(run("audit", "--json", path))
    assert [record["seats"][seat]["name"] for seat in record["removed"]] == ["Ann", "Cem"]
    assert (record["redone"], record["convicted"], record["to_roll"]) == ([4], [], None)


@pytest.mark.parametrize(
    ("resigns", "carry", "fair"), [(True, True, True), (True, False, False), (False, True, False)]
)
def test_a_game_is_fair_only_without_a_vote_and_without_a_roll_made_anew(resigns, carry, fair):
    forge = Forge()
    link = forge.play_until(lambda link: link.roller != CEM)
    left = forge.vote(link, [ANN, BEN], resigns=[forge.resign(link, CEM)] * resigns, carry=carry)
    path = store(left)
    assert audit_file(path).fair == fair
    path.write_bytes(log_file(forge.play(link=left)))
    first = run("audit", path).stdout.splitlines()[0]
    assert (audit_file(path).fair, "made anew" in first) == (fair, not carry)
    assert lines_of_json(run("audit", "--json", path))[0]["redone"] == ([] if carry else [left.number])
    assert run("replay", path).stdout.splitlines()[-1] == first


def test_beside_a_proof_every_log_of_that_game_names_the_cheat():
    forge = Forge()
    link = forge.play(2)
    log = store(forge.play(link=link))
    twice = [forge.share(link, CEM), forge.share(link, CEM, commitment=bytes(32))]
    (proof := log.with_name("cem.smproof")).write_bytes(proof_file("C1", twice, link.ancestor(0)))
    assert audit_file(log).fair and not audit_stored(log).fair
    both = run("audit", log, proof)
    first = both.stdout.splitlines()[0]
    assert both.exit_code == 1
    assert "Another file proves a cheat: Cem signed two versions of one roll or move (C1)." in first
    by_id = run("audit", forge.game.hex())
    assert (by_id.stdout.splitlines()[0], by_id.exit_code) == (first, 0)
    assert run("replay", forge.game.hex()).stdout.splitlines()[-1] == first
    found = lines_of_json(run("audit", "--json", log, proof, FINISHED))
    assert [(each["verdict"], each["convicted"]) for each in found] == [
        ("finished", [link.order.index(CEM)]),
        ("cheated", [CEM]),
        ("finished", []),
    ]


def test_one_line_works_out_a_die_without_our_code_even_with_a_leavers_secret():
    forge = Forge()
    left = forge.vote(forge.play_until(lambda link: link.roller != ANN), [BEN, CEM], carry=True)
    last = forge.play(6, left)
    path = store(last)
    for link in last.since(left.number):
        shown = run("replay", path, "--die", link.number).stdout.splitlines()
        (record,) = lines_of_json(run("replay", path, "--die", link.number, "--json"))
        assert shown[0].startswith(f"{link.number}. ") and (shown[-3], shown[-1]) == (
            record["hashed"],
            record["line"],
        )
        assert forge.game.hex() in record["hashed"] and "speedmade" not in record["line"]
        assert (
            subprocess.check_output([sys.executable, "-I", "-S", *shlex.split(shown[-1])[1:]]).strip()
            == b"%d" % link.die
        )
    assert "has no die" in run("replay", path, "--die", left.number).stderr


def test_an_unfinished_game_says_whose_turn_it_was():
    link = Forge().play(3)
    (record,) = lines_of_json(run("audit", "--json", path := store(link)))
    name = link.table.rows[link.roller].name
    assert record["seats"][record["to_roll"]]["name"] == name
    assert run("audit", path).stdout.splitlines()[0].endswith(f"It was {name}'s turn. {PROTECTS}")
    path.write_bytes(log_file(link.ancestor(0)))
    assert lines_of_json(run("audit", "--json", path))[0]["to_roll"] is None
    assert "order had not been drawn" in run("audit", path).stdout


def test_what_is_skipped_in_a_folder_is_counted_with_its_reason(tmp_path):
    folder = tmp_path / "mixed"
    folder.mkdir()
    for name in ("a.txt", "b.jpg", "c.html", "d.zip", ".hidden"):
        (folder / name).write_text("<p>")
    (folder / "league.jsonl").write_text('{"event": "start", "game": "00"}')
    skipped = [
        "Skipped 1 (hidden): .hidden",
        "Skipped 4 (not a log or a proof): a.txt, b.jpg, c.html, ...",
        "Skipped 1 (a game in JSON lines, which nobody signed): league.jsonl",
    ]
    empty = run("audit", folder)
    assert (empty.exit_code, empty.stdout.splitlines()) == (1, skipped) and "holds no log" in empty.stderr
    (folder / "game").write_bytes(FINISHED.read_bytes())
    assert run("audit", folder).stdout.splitlines()[-3:] == skipped
    result = run("audit", "--json", folder)
    assert (result.exit_code, len(lines_of_json(result)), result.stderr.splitlines()) == (0, 1, skipped)
    assert "as a league records them" in run("audit", folder / "league.jsonl").stdout


def test_a_fault_names_its_entry_and_reason_and_a_cheat_its_culprit():
    invalid = run("audit", INVALID).stdout
    assert "entry 3, and nobody is to blame" in invalid and "bad-signature" in invalid
    assert run("audit", CHEATED).stdout.startswith("Cheating proved: Ben (blue, key ")
    pair = run("audit", *FOLDER.glob("pairs/C3*")).stdout
    assert pair.count("Cheating proved") == 4 and "Ann was voted out by" in pair and "2 cheated" in pair


def test_no_control_character_from_a_log_or_a_file_name_is_shown(tmp_path):
    path = tmp_path / "a\u202eb.smlog"
    path.write_bytes(log_file(Forge(2, names=("A\u200bnn", "[red]Ben")).play(1)))
    shown = run("audit", path).stdout
    assert r"A\u200bnn" in shown and "[red]Ben" in shown and r"a\u202eb" in shown


def test_an_unknown_id_is_one_line():
    result = run("audit", "abc123")
    assert (
        result.exit_code == 1 and len(result.stderr.splitlines()) == 1 and "speedmade games" in result.stderr
    )


def test_games_lists_when_who_the_result_and_the_file():
    assert "No game is stored" in run("games").stdout and run("games", "--json").stdout == ""
    won, open_game = Forge(2).play(), Forge().play(2)
    paths = {link.table.game.hex(): store(link) for link in (won, open_game)}
    found = {record["game"]: record for record in lines_of_json(run("games", "--json"))}
    assert {game: record["file"] for game, record in found.items()} == {g: str(p) for g, p in paths.items()}
    assert [found[game]["result"] for game in paths] == ["finished", "unfinished"]
    shown = run("games").stdout
    assert f"{won.table.rows[won.standing.places[0]].name} won." in shown and "Unfinished" in shown
    assert all(
        f"{game[:8]}  {found[game]['played'][:10]}" in shown and str(paths[game]) in shown for game in paths
    )


@pytest.mark.parametrize("evidence", ["log", "proofs"])
def test_an_id_is_judged_with_what_lies_beside_its_best_copy(evidence):
    forge = Forge()
    link = forge.play(2)
    true, forged = forge.play(2, link), forge.vote(link, [BEN, CEM])
    folder = store(forged).parent
    assert run("audit", forge.game.hex()).exit_code == 3
    if evidence == "log":
        (folder / "aside.smlog").write_bytes(log_file(true))
    for yes in forged.statements if evidence == "proofs" else ():
        proof = proof_file("C3", [yes, forge.share(true, yes.seat)], true)
        (folder / f"{yes.seat}.smproof").write_bytes(proof)
    (record,) = lines_of_json(run("audit", "--json", forge.game.hex()))
    assert (record["verdict"], record["entry"]) == ("cheated", 3)
    assert {record["seats"][seat]["name"] for seat in record["culprits"]} == {"Ben", "Cem"}


@pytest.mark.parametrize("twin", ["Ann ", "\u0410nn", "ANN", "Ann\u3164"])
def test_names_that_look_alike_come_with_their_colours(twin):
    forge = Forge(2, names=("Ann", twin))
    link = forge.play(1)
    first = run("audit", store(forge.vote(link, [ANN], resigns=[forge.resign(link, BEN)]))).stdout
    assert first.startswith("Ann (red) won") and "(blue) resigned" in first

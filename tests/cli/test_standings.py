"""The commands standings, key and forget, and rosters."""

import json
import os
import unicodedata

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_cli.wording import scores
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.roster import load_roster, roster_line
from speedmade_p2p.standings import evening, results, standings
from speedmade_p2p.storage import DataFolder, forget
from speedmade_protocol.crypto import SigningKey, fingerprint
from tests.cli.test_audit_command import lines_of_json, run, store
from tests.p2p.storage.samples import create
from tests.vectors.forge import ANN, BEN, CEM, Forge, flip, log_file, proof_file, records

KEYS = [row.key.hex() for row in Forge().table.rows]


def won_by(row, label, seats=2, **settings):
    """A short game that all others resign."""
    forge = Forge(seats, label, **settings)
    link = forge.play(1)
    return forge.vote(link, [row], resigns=[forge.resign(link, each) for each in range(seats) if each != row])


def wins(board):
    return {score.name: (score.games, score.wins) for score in board.players}


def test_people_are_ranked_by_their_finished_games():
    assert "No game counts" in run("standings").stdout
    assert lines_of_json(run("standings", "--json"))[0]["players"] == []
    for link in (won_by(BEN, 1), won_by(BEN, 2), won_by(ANN, 3), won_by(BEN, 4), Forge().play(2)):
        store(link)
    (found,) = lines_of_json(run("standings", "--json"))
    ben, ann = found["players"]
    assert found["unranked"] == {"Cem": 1}
    assert (found["games"], found["unfinished"]) == (4, 1) and ben.pop("rating") > 1500 > ann["rating"]
    assert ben.pop("unfinished") == ann["unfinished"] == 1
    assert ben == {"name": "Ben", "keys": [KEYS[BEN]], "games": 4, "wins": 3, "places": [3, 0, 0]}
    shown = run("standings").stdout
    assert shown.splitlines()[1].split()[:6] == ["1.", "Ben", "4", "3", "0", "0"]
    assert "1 game is unfinished" in shown and fingerprint(bytes.fromhex(KEYS[ANN])) in shown


def test_every_place_is_counted():
    link = Forge(4).play()
    store(link)
    assert [(score.name, score.places) for score in standings().players] == [
        *(
            (link.table.rows[row].name, tuple(int(at == place) for at in range(3)))
            for place, row in enumerate(link.standing.places)
        ),
        *((link.table.rows[row].name, (0, 0, 0)) for row in range(4) if row not in link.standing.places),
    ]


def test_a_game_on_several_laptops_counts_once_and_a_name_is_one_player(tmp_path):
    shared, swapped = won_by(ANN, 1), won_by(BEN, 2, names=("Ben", "ann"))
    copies = {"a/1": shared, "b/1": shared, "b/early": shared.parent, "b/2": swapped, "a/3": won_by(BEN, 3)}
    for name, link in copies.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(log_file(link))
    board = standings([tmp_path / "a", tmp_path / "b"])
    assert (board.games, board.unfinished, wins(board)) == (3, 0, {"Ann": (3, 2), "Ben": (3, 1)})
    assert board.players[0].keys == tuple(sorted(KEYS[:2]))
    assert standings(str(tmp_path / "b/2")).games == 1


def test_invalid_files_and_cheats_are_named_and_earn_nothing():
    spoilt, good = store(won_by(ANN, 1)), store(won_by(BEN, 2))
    spoilt.write_bytes(flip(spoilt.read_bytes(), 4000))
    good.with_name("copy.smlog").write_bytes(b"junk")
    forge = Forge(2, 3)
    cheated, link = store(won_by(ANN, 3)), forge.play(1)
    assert wins(standings()) == {"Ann": (2, 1), "Ben": (2, 1)}
    proof = proof_file("C4", [forge.share(link, ANN, secret=bytes(32))], link)
    cheated.with_name("ann.smproof").write_bytes(proof)
    board = standings()
    assert wins(board) == {"Ann": (2, 0), "Ben": (2, 1)}
    assert {(each.file.name, each.why, each.names) for each in board.left_out} == {
        (spoilt.name, "invalid", ()),
        ("copy.smlog", "invalid", ()),
        ("ann.smproof", "cheated", ("Ann",)),
    }
    assert str(spoilt) in (shown := run("standings").stdout) and "has Ann in last place" in shown


def test_a_cheat_is_rated_below_even_those_without_a_place():
    forge = Forge(5)
    link = forge.play()
    winner, second, third = (link.table.rows[row].name for row in link.standing.places)
    false = forge.share(link.ancestor(1), link.standing.places[0], secret=bytes(32))
    store(link).with_name("x.smproof").write_bytes(proof_file("C4", [false], link.ancestor(1)))
    ranked = [(score.name, score.places) for score in standings().players]
    assert (*ranked[:2], ranked[-1]) == ((second, (0, 1, 0)), (third, (0, 0, 1)), (winner, (0, 0, 0)))


def test_a_loser_cannot_undo_a_win_by_spoiling_or_misfiling_a_copy():
    forge = Forge()
    won = forge.play_until(lambda link: link.standing.places)
    winner, loser = won.table.rows[won.standing.places[0]].name, won.roller
    log = store(won)
    log.with_name("spoilt.smlog").write_bytes(log_file(forge.play(2, won), b"junk"))
    elsewhere = store(Forge(label="other").play(1))
    elsewhere.with_name("early.smlog").write_bytes(log_file(won.ancestor(3)))
    assert wins(standings())[winner] == (1, 1)
    log.write_bytes(log_file(won, forge.turn(won, [forge.share(won, loser, secret=bytes(32))])))
    assert wins(standings())[winner] == (1, 1)


def test_wins_come_before_ratings():
    store(won_by(0, "once", names=("Mia", "Mum")))
    for label in range(6):
        store(won_by(1, label, names=("Mia", "Pro")))
    store(won_by(2, "parents", 3, names=("Mum", "Dad", "Pro")))
    store(Forge(2, names=("Quitter", "Dad")).play(3))
    players = standings().players
    assert [(score.name, score.wins, score.unfinished) for score in players] == [
        ("Pro", 7, 0),
        ("Mia", 1, 0),
        ("Dad", 0, 1),
        ("Mum", 0, 0),
    ]
    assert players[1].rating < players[2].rating


def test_a_game_without_a_winner_is_listed_and_counts_for_nobody():
    store(Forge(2).play(3))
    assert "With unfinished games only: Ann (1), Ben (1)." in run("standings").stdout
    assert (standings().players, scores.tally(evening())) == ((), "")


@pytest.mark.parametrize("settled_ns", [0, 10**18], ids=["by-seal", "by-hash"])
def test_a_game_is_audited_once_and_no_change_of_its_file_is_missed(monkeypatch, settled_ns):
    monkeypatch.setattr(results, "_SETTLED_NS", settled_ns)
    log = store(won_by(ANN, 1))
    first, status = standings(), log.stat()
    with monkeypatch.context() as patch:
        patch.setattr(results, "audit", None)
        if results._seals([log]):
            patch.setattr(results, "digest", None)
        assert standings() == first and first.games == 1
    changed = flip(log.read_bytes(), 4000)
    while log.stat().st_ctime_ns == status.st_ctime_ns or log.read_bytes() != changed:
        log.write_bytes(changed)
        os.utime(log, ns=(status.st_atime_ns, status.st_mtime_ns))
        if os.name == "nt":
            break
    assert (standings().games, [each.file for each in standings().left_out]) == (0, [log])


def test_several_processes_verify_to_the_same_standings(data_dir):
    for label in range(8):
        store(won_by(label % 2, label))
    told = []
    assert standings(jobs=2, on_progress=lambda *done: told.append(done)) == standings(data_dir / "games")
    assert told[-1] == (8, 8)


def test_the_evening_reaches_back_to_a_long_break():
    assert scores.tally(evening()) == ""
    for label, (row, hour) in enumerate([(ANN, 0), (BEN, 20), (ANN, 22), (BEN, 23)]):
        os.utime(store(won_by(row, label)), (0, 1e9 + 3600 * hour))
    assert scores.tally(evening()) == "Wins after 3 games: Ben (2), Ann (1)."


def test_key_prints_the_key_that_a_name_plays_with_even_while_it_plays():
    line = run("key", "--name", "Zoë Ann").stdout
    with DataFolder().claim_identity("zoë ann") as identity:
        assert (
            line
            == run("key", "--name", "Zoë Ann").stdout
            == f"{SigningKey(identity.secret).key.hex()} Zoë Ann\n"
        )
    with DataFolder().claim_identity("Bot", bot=True) as identity:
        assert json.loads(run("key", "--bot", "--json").stdout) == {
            "key": SigningKey(identity.secret).key.hex(),
            "name": "Bot",
        }
    assert roster_line("Zoë Ann", bot=True) != line.strip()
    DataFolder().remember(name="Zoë Ann")
    assert run("key").stdout == line and run("key", "--name", " ").exit_code == 2


def test_a_key_sent_to_a_file_keeps_its_name_in_any_locale(nodes):
    assert nodes.run("key", "--name", "Łucja", env={"PYTHONIOENCODING": "cp1252"}).out == [
        roster_line("Łucja")
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_from_windows_reads_like_a_clean_one(tmp_path, encoding):
    text = f"# Finale\r\n\r\n{KEYS[0].upper()}\tJürgen  Groß \r\n  {KEYS[1]} Zoë #2\r\n{KEYS[2]} Zoë #2"
    (path := tmp_path / "roster.txt").write_bytes(text.encode(encoding))
    roster = load_roster(str(path))
    assert roster.names == dict(zip(KEYS, ["Jürgen  Groß", "Zoë #2", "Zoë #2"], strict=True))
    assert roster.lists(KEYS[1], unicodedata.normalize("NFD", "Zoë #2")) and roster.name_of("00") is None


def test_the_line_for_bot_covers_a_table_s_bot_but_takes_nobody_s_name(tmp_path):
    (path := tmp_path / "roster.txt").write_text(f"{roster_line('Ann')}\n{roster_line(bot=True)}\n")
    run("play", "--name", "Ann", "--bots", 1, "--autopilot", "--board", "sprint", "--json")
    assert sorted(wins(standings(roster=path))) == ["Ann", "Zippy"]
    path.write_text(f"{path.read_text()}{KEYS[0]} zippy")
    assert [each.names for each in standings(roster=path).left_out] == [("Zippy",)]


def test_a_name_with_a_no_break_space_is_listed_by_its_own_line(tmp_path):
    line = roster_line("Jo\xa0Ann")
    (path := tmp_path / "roster.txt").write_text(line, encoding="utf-8")
    assert load_roster(path).lists(line[:64], "Jo\xa0Ann")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"Ben {KEYS[1]}", 'begins with "Ben", which is no key'),
        (f"{KEYS[1][:-1]} Ben", "this one has 63"),
        (KEYS[1], "name after the key is missing"),
        (f"{'00' * 32} Ben", "Nobody can play"),
        (f"{KEYS[0]} Ben", "already listed for Ann"),
        (f"{KEYS[1]} {'B' * 41}", "will not do as a name"),
    ],
)
def test_a_bad_line_of_a_roster_is_named_with_its_cause(tmp_path, line, cause):
    (path := tmp_path / "roster.txt").write_text(f"# club\n{KEYS[0]} Ann\n{line}\n")
    result = run("standings", "--roster", path)
    assert result.exit_code == 1 and f"{path}, line 3: " in result.stderr and cause in result.stderr


def test_a_roster_finds_unlisted_keys_and_listed_keys_under_other_names(tmp_path):
    (path := tmp_path / "roster.txt").write_text("# nobody\n")
    with pytest.raises(SpeedmadeError, match="lists nobody"):
        load_roster(path)
    path.write_text(f"{KEYS[ANN]} Ann\n{KEYS[BEN]} Ben\n")
    listed, odd = store(won_by(ANN, 1)), store(won_by(CEM, 2, 3, names=("Ann", "Dot", "Ben")))
    assert run("audit", "--roster", path, listed).exit_code == run("audit", odd).exit_code == 0
    result = run("audit", "--json", "--roster", path, listed, odd)
    clean, record = lines_of_json(result)
    assert (result.exit_code, clean["strangers"], record["verdict"]) == (1, [], "finished")
    assert {record["seats"][seat]["name"] for seat in record["strangers"]} == {"Dot", "Ben"}
    assert "The roster does not list" in run("audit", "--roster", path, odd).stdout
    (found,) = lines_of_json(run("standings", "--json", "--roster", path))
    assert (found["games"], [sorted(each["names"]) for each in found["left_out"]]) == (1, [["Ben", "Dot"]])


def test_forget_asks_and_takes_a_game_out_of_games_resume_and_standings():
    paused, won = Forge(), won_by(ANN, 1)
    create(forge=paused, entries=records(paused.play(2))).close()
    store(won)
    start = paused.game.hex()[:8]
    assert f"speedmade resume {start}" in (listed := run("games").stdout) and "yard. Ben resigned." in listed
    for answer, code in (("", 1), ("no\n", 1), ("Yes\n", 0)):
        assert start in run("games").stdout
        result = CliRunner().invoke(main, ["forget", start], input=answer)
        assert result.exit_code == code and "Unfinished" in result.stderr
    assert "no unfinished game" in run("resume").stderr and run("forget", start, "--yes").exit_code == 1
    assert (standings().games, standings().unfinished) == (1, 0)
    assert forget(won.table.game.hex()[:6]) == won.table.game.hex()
    assert "No game is stored" in run("games").stdout and standings().games == 0

"""A person plays in the plain view: at a pseudo-terminal, and through a pipe."""

import re
import shlex
import signal
import sys

import pytest

from tests.cli.script import SHORT_GAME
from tests.processes import CODE, audited, free_port

pexpect = pytest.importorskip("pexpect")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

QUICK = ("--board", "sprint", "--pace", "0")
FIRST_CHOICES = ["1"] * 600
CTRL_C, CTRL_D = "\x03", "\x04"


def play_to_the_places(person):
    while (asked := person.expect([r"Places: ([^\r]*)\r", "press Enter to roll", "Your move: "])) != 0:
        if asked == 2:
            assert re.search(r"you rolled a [1-6]\.\s+1\. From ", person.before)
        person.sendline("" if asked == 1 else "1")
    return person.match[1]


def exit_code(person):
    person.expect(pexpect.EOF)
    person.process.join()
    return person.process.exitcode


def test_from_the_lobby_to_the_places_and_a_rematch(nodes, terminal):
    host = terminal("host", "--plain", "--port", free_port(), "--pace", 0, *SHORT_GAME)
    host.expect(r"If that finds no table: speedmade ([^\r]*)\r")
    guest = terminal(*host.match[1].split(), "--plain", "--name", "Ben", "--pace", 0)
    host.expect(r"2\. Ben \(")
    for line, reply in [
        ("bot", r"3\. "),
        ("bot easy", r"4\. "),
        ("remove 4", "Type 'start'"),
        ("start", "begins"),
    ]:
        host.sendline(line)
        host.expect(reply)
    guest.expect("At any time")
    guest.sendline("autopilot")

    places = play_to_the_places(host)
    assert sorted(re.findall(r"\d\. (\w+)", places)) == ["Ann", "Ben", "Zippy"]
    guest.expect_exact(f"Places: {places}")
    host.expect(r"The log is ([^\r]*)\r")
    [report] = audited(host.match[1])
    assert report["verdict"] == "finished" and len(report["seats"]) == 3

    for person in (host, guest):
        person.expect("Play again")
        person.sendline("yes")
    host.expect(r"3\. (Ben|Zippy) \(")
    host.sendline("start")
    host.expect("At any time")
    host.sendline("autopilot")
    guest.expect("Ben, press Enter to roll")
    guest.send(CTRL_D)
    guest.expect("speedmade resume")
    assert exit_code(guest) == 1
    host.send(CTRL_C)
    assert exit_code(host) == 130


def test_a_pipe_of_first_choices_plays_a_whole_game(nodes):
    game = nodes.run("play", "--players", "Ann,Ben", *QUICK, typed=FIRST_CHOICES)
    assert game.code == 0 and game.err == []
    assert "It is Ann's turn." in game.out and "Ben, press Enter to roll." in game.out
    assert any(re.fullmatch(r"Places: 1\. (Ann, 2\. Ben|Ben, 2\. Ann)\.", line) for line in game.out)


def test_with_json_a_person_can_still_play(nodes):
    game = nodes.run("play", "--json", *SHORT_GAME, "--head-start", "Zippy=22", typed=FIRST_CHOICES)
    game.finish()
    assert len(game.event("start")["seats"]) == 3
    assert any("Your move" in line for line in game.err)


def test_nonsense_and_the_end_of_input_lose_nothing(nodes):
    game = nodes.run("play", "--bots", 1, "--pace", 0, *SHORT_GAME, typed=["", "banana"])
    assert game.code == 1
    [complaint] = [line for line in game.out if "banana" in line]
    assert "Your move" in complaint
    [line] = game.err
    assert "input has ended" in line and "speedmade resume" in line

    rolled = [line for line in game.out if "you rolled" in line]
    again = nodes.run("resume", typed=FIRST_CHOICES)
    assert again.code == 0 and "The game is over." in again.out
    assert [line for line in again.out if "you rolled" in line][:1] == rolled


@posix
def test_ctrl_c_pauses(nodes):
    game = nodes.start("play", *QUICK)
    game.line("press Enter to roll")
    game.signal(signal.SIGINT)
    assert game.wait() == 130
    assert "speedmade resume" in game.out[-1] and game.err[-1] == "Stopped."


@pytest.mark.slow
def test_a_person_is_asked_before_anyone_is_put_out_and_that_seat_is_told(nodes):
    host, address = nodes.host("--seats", 3, "--bots", 1, "--grace", 0, "--board", "sprint")
    guest = nodes.start("join", "--address", address, "--name", "Ben")
    guest.type("two words", CODE)
    host.event("start")
    guest.line("The game begins")
    guest.kill()
    host.line("Waiting for Ben (away for")
    host.line("Go on without Ben?")
    assert host.events("removal") == []
    host.type("yes")
    host.line("Ben was voted out by")
    guest = nodes.start("resume")
    guest.line("Ben was voted out by")
    host.type("autopilot")
    host.finish()


def test_a_replay_steps_at_a_terminal_and_prints_all_into_a_pipe(nodes, terminal, tmp_path):
    game = nodes.run("play", "--autopilot", "--json", "--bots", 1, "--board", "sprint")
    log, turns = game.finish()["log"], game.events("turn")
    printed = nodes.run("replay", log).out
    assert [int(die) for line in printed for die in re.findall(r"rolls a (\d) and", line)] == [
        turn["die"] for turn in turns
    ]
    assert " won. Every roll and move checks out." in printed[-1]

    reader = terminal("replay", log, "--plain")
    reader.expect("Press Enter")
    for line, reply in [
        ("", rf"2\. [^\r]* rolls a {turns[0]['die']}"),
        ("9", rf"9\. [^\r]* rolls a {turns[7]['die']}"),
        ("dice", rf"[0-9a-f]{{64}}.*made the {turns[7]['die']}"),
        ("back", r"8\. "),
        ("999", "Press Enter"),
        ("all", "checks out"),
    ]:
        reader.sendline(line)
        reader.expect(reply)
    assert exit_code(reader) == 0

    page = tmp_path / "game.html"
    assert nodes.run("replay", log, "--html", page).code == 0
    assert "<svg" in page.read_text(encoding="utf-8")
    assert nodes.run("replay", log, "--html", log).code == 1
    assert audited(log)[0]["verdict"] == "finished"


def test_the_suggested_command_works_with_another_data_folder(nodes, tmp_path):
    folder = "--data-dir", tmp_path / "my games"
    game = nodes.run("play", "--autopilot", "--bots", 1, "--pace", 0, *SHORT_GAME, *folder)
    program, *words = shlex.split(game.out[-1].removeprefix("To check the game: "))
    assert program == "speedmade" and "checks out" in nodes.run(*words).out[0]


def test_a_game_takes_house_rules_head_starts_and_a_level_for_each_bot(nodes):
    table = "--rule", "stop-short", "--rule", "one-spare", "--head-start", "mia=4", "--levels", "easy,random"
    game = nodes.run("play", "--name", "Mia", *QUICK, *table, typed=["quit", "pause"])
    assert game.code == 0
    assert 'At this table: "Spare pips once", "Stop short" and Mia starts on point 4.' in game.out
    assert re.search(r"Zippy \(\w+, easy\)", game.out[0]) and re.search(r"Wuzzy \(\w+, random\)", game.out[0])
    assert nodes.run("play", "--name", "Mia", "--head-start", "Max=4").code == 2


def test_a_whole_pasted_line_takes_a_seat(nodes):
    host, address = nodes.host("--seats", 3, "--autopilot", "--board", "sprint")
    nodes.start("join", "--address", address, "--players", "Ann,Ben").type(f"speedmade join {CODE}.")
    assert {"Ann", "Ben"} < {seat["name"] for seat in host.event("start")["seats"]}


def test_the_numbered_menu_starts_a_game(terminal):
    person = terminal("--plain")
    for prompt, line in [
        (r"8\. How to play", "banana"),
        ("Type a number", "8"),
        ("HR Deml", "1"),
        ("Who plays", "Ann, Mia"),
        ("levels", "clever"),
        ("Which board", ""),
        ("House rules", ""),
        ("no level 'clever'", "1"),
        ("Who plays", "Ann, Mia"),
        ("levels", "easy"),
        (r"2\. sprint", "2"),
        ("House rules", "one-spare, Mia=4"),
        ('At this table: "Spare pips once" and Mia starts on point 4', "quit"),
        ("Pause", "pause"),
    ]:
        person.expect(prompt)
        person.sendline(line)
    assert exit_code(person) == 0
    again = terminal("--plain")
    again.expect("A game is paused")
    again.sendline("1")
    again.expect(r"As last time: Ann, Mia, Zippy \(easy\), sprint")
    again.sendline("")
    again.expect("Mia starts on point 4")

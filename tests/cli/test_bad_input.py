"""Bad input gets one line with its cause and the next step, the right exit code, and costs nothing."""

import json
import re
import shlex
import socket
import sys

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_protocol import files
from tests.cli.script import SHORT_GAME, signed_log
from tests.processes import CODE
from tests.tables import MemoryTable

BOARD = 'name = "wiese"\nfinish = 20\nboosters = [3]\n[[bay]]\ncolour = "grün"\nrejoin = 5\nobstacles = [8]\n'
# A forked process has its streams in UTF-8 already.
UTF8 = {} if sys.platform == "linux" else {"PYTHONUTF8": "1"}


def run(*args):
    return CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False)


def refusal(*args, code=1):
    result = run(*args)
    assert (result.exit_code, result.stdout) == (code, ""), result.output
    [line] = result.stderr.splitlines()
    assert line.isprintable()
    return line


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("plya", "'play'"),
        ("play --pace nan", "--pace"),
        ("play --pace inf", "--pace"),
        ("play --pace 1e300", "--pace"),
        ("play --grace -1", "--grace"),
        ("bot a b c --think 0", "--think"),
        ("play --bots -1", "--bots"),
        ("play --bots 0", "2"),
        ("play --players A,B,C,D --bots 3", "0 to 2 bots"),
        ("play --players Ann,,Ben", "--players"),
        ("play --level genius", "expert"),
        ("play --colour black", "purple"),
        ("play --name ''", "name"),
        ("play --name '\x1b[2J'", "name"),
        ("play --lang fr", "--lang"),
        ("host --seats 7", "--seats"),
        ("host --seats 2 --bots 2", "bots"),
        ("host --port 70000", "--port"),
        ("host --games 0", "--games"),
        ("host --bind nonsense", "nonsense"),
        ("host --autopilot", "--seats"),
        ("host --code 'two words'", "three words"),
        ("join --autopilot", "code"),
        ("join --players A,B,C,D,E,F", "5 guests, not 6"),
        ("join --players 'Ann,\x1b[2J'", "name"),
        ("play --phones --bind nonsense", "nonsense"),
        ("bot", "CODE"),
    ],
)
def test_wrong_usage(typed, cause, data_dir):
    line = refusal(*shlex.split(typed), code=2)
    assert cause in line and line.endswith("--help'.")
    assert not data_dir.exists()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("join maple otter", "three words"),
        ("watch maple otter river --address 127.0.0.1:99999", "99999"),
        ("bot maple otter river --engine no-such-engine", "no-such-engine"),
        ("standings no-such.smlog", "no-such.smlog"),
        ("resume", "game"),
        ("resume abcdef", "abcdef"),
        ("replay nowhere.log", "nowhere.log"),
        ("play --board nowhere", "garden"),
    ],
)
def test_what_is_not_there(typed, cause):
    assert cause in refusal(*shlex.split(typed))


def test_a_wrong_code_is_named_and_the_table_stays_open(nodes):
    host, address = nodes.host("--seats", 2, "--autopilot", *SHORT_GAME)
    stranger = nodes.run("bot", "maple otter maple", "--address", address, "--json")
    assert (stranger.code, stranger.out) == (1, []) and "code" in stranger.err[-1]

    misspelt = nodes.run("join", "maple otter rivver", "--address", address)
    assert misspelt.code == 1 and any("river" in line for line in misspelt.out + misspelt.err)
    assert nodes.bot(address).finish()["head"] == host.finish()["head"]


def test_a_busy_default_port_falls_back_and_a_chosen_one_is_refused(nodes):
    first = nodes.start("host", "--json")
    taken = first.event("table")["port"]
    second = nodes.start("host", "--json", "--seats", 2, "--autopilot", *SHORT_GAME)
    assert second.event("table")["port"] not in (27470, taken)
    typed = second.line("--address").split("speedmade ")[1].split()
    assert nodes.start(*typed, "--autopilot", "--json").finish()["head"] == second.finish()["head"]

    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert str(port) in refusal("host", "--port", port)


@pytest.mark.parametrize("command", ["play", "host", "bot maple otter river"])
def test_a_data_folder_that_cannot_be_written(command, tmp_path):
    # A file in the way stops even root, whom permissions do not.
    (tmp_path / "file").write_text("kept")
    line = refusal(*command.split(), "--json", "--data-dir", tmp_path / "file" / "data")
    assert str(tmp_path / "file") in line and "--data-dir" in line
    assert (tmp_path / "file").read_text() == "kept"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("finish = 20", "finish = 5", "finish"),
        ("boosters", "boosts", "boosts"),
        ("rejoin = 5", "rejoin 5", "line 6"),
    ],
)
def test_a_broken_board_names_the_key_or_the_line(tmp_path, old, new, cause):
    (tmp_path / "board.toml").write_text(BOARD.replace(old, new), encoding="utf-8")
    assert cause in refusal("play", "--board", tmp_path / "board.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_board_from_notepad_plays_like_a_clean_one(tmp_path, encoding):
    text = BOARD.replace("colour", "color").replace("finish", "Finish").replace("\n", "\r\n")
    (tmp_path / "board.toml").write_bytes(text.encode(encoding))
    game = run("play", "--autopilot", "--bots", 1, "--json", "--board", tmp_path / "board.toml")
    assert game.exit_code == 0
    assert json.loads(game.stdout.splitlines()[0])["board"] == {
        "name": "wiese",
        "finish": 20,
        "boosters": [3],
        "bay": [{"colour": "grün", "rejoin": 5, "obstacles": [8]}],
    }


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n" + bytes(99), b"\x1b[2Jspeedmade log 1\n"])
def test_a_file_that_is_no_log(tmp_path, content):
    file = tmp_path / "photo"
    file.write_bytes(content)
    assert "log" in refusal("replay", file)
    audit = run("audit", file, "--json")
    assert (audit.exit_code, json.loads(audit.stdout)["verdict"]) == (1, "invalid")
    assert file.read_bytes() == content


def test_a_newer_format_names_both_versions(tmp_path):
    log = tmp_path / "game.smlog"
    log.write_bytes(signed_log(2).replace(b"speedmade log 1\n", b"speedmade log 77\n"))
    for line in (refusal("replay", log), run("audit", log).output):
        assert re.search(r"\b77\b.*\b1\b", line) and "update" in line.lower()


def test_a_newer_protocol_names_both_versions_and_who_must_update(nodes):
    newer = "import speedmade_p2p.net.door.handshake as keys; keys.VERSION = 77\n"
    newer += "from speedmade_cli.main import main; main(prog_name='speedmade')"
    program = [sys.executable, "-c", newer]
    new_host, address = nodes.host(program=program)
    old_guest = nodes.run("bot", CODE, "--address", address)
    old_host, address = nodes.host()
    new_guest = nodes.run("bot", CODE, "--address", address, program=program)

    assert old_guest.code == new_guest.code == 1
    assert re.search(r"version 77.*version 3\b.*Update speedmade on this computer", *old_guest.err)
    assert re.search(r"version 3\b.*version 77.*host to update", *new_guest.err)
    new_host.line("They must update speedmade")
    old_host.line("update speedmade on this computer")


def test_control_characters_in_a_log_never_reach_the_terminal(tmp_path):
    table = MemoryTable(seats=2, names=["Ann", "evil"])
    [entry, *_rest] = table.stores[0].log
    log = tmp_path / "\u202egame.smlog"
    log.write_bytes(files.header("log") + files.frame([entry.replace(b"evil", b"\x1b[2J")]))
    for command in ("replay", "audit", "analyse"):
        result = run(command, log)
        assert result.exit_code == 1 and all(map(str.isprintable, result.output.splitlines()))


def test_any_printable_name_arrives_as_it_is(nodes):
    name = "[b]{0} <i>Zoë 犬"
    host, address = nodes.host("--seats", 2, "--autopilot", "--board", "sprint")
    guest = nodes.run("bot", CODE, "--address", address, "--name", name, "--pace", 0, env=UTF8)
    assert guest.code == 0 and any(line.startswith(f"{name} rolls a ") for line in guest.out)
    assert name in [seat["name"] for seat in host.event("start")["seats"]]
    assert name in run("replay", host.finish()["log"]).stdout

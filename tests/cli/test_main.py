"""The group: help, the options for all, completion, and one line for every failure."""

import errno
import os
import shlex
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from speedmade_cli.commands import options
from speedmade_cli.main import Speedmade, main, summaries
from speedmade_p2p.errors import SpeedmadeError
from tests.processes import SPEEDMADE


def run(*args, **settings):
    return CliRunner().invoke(main, args, catch_exceptions=False, **settings)


@pytest.fixture
def probe(monkeypatch):
    """Put a function in the place of every command."""

    def install(function):
        command = options.command("probe", examples=[])(function)
        monkeypatch.setattr(Speedmade, "get_command", lambda *args: command)

    return install


def test_help_loads_no_command_and_no_library():
    code = "import sys, click; old = {*sys.modules}\nfrom speedmade_cli.main import main\n"
    code += "try: main(['--help'])\nfinally: print(*{*sys.modules} - old, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr
    foreign = {
        name for name in loaded.split() if name.split(".")[0] not in {*sys.stdlib_module_names, "click"}
    }
    assert foreign == {
        "speedmade_cli",
        *(
            f"speedmade_cli.{name}"
            for name in ("main", "output", "command_line", "commands", "commands.command")
        ),
        *(f"speedmade_cli.{name}" for name in ("wording", "wording.i18n")),
    }


def test_without_a_terminal_the_bare_command_prints_help():
    result = run()
    assert result.exit_code == 0 and result.output == run("--help").output


def test_version():
    assert run("--version").output.startswith("speedmade 1.")


@pytest.mark.parametrize("name", summaries())
def test_every_command_has_examples_that_parse(name):
    command = main.get_command(click.Context(main), name)
    assert "Examples:" in run(name, "--help").output
    for example in command.examples:
        first, *args = shlex.split(example.split(" >")[0].split(" |")[0])
        assert first == name
        command.make_parser(click.Context(command)).parse_args(args)


@pytest.mark.parametrize("before", [0, 2, 3, 4, 6])
def test_the_options_for_all_stand_before_or_after_the_name(probe, before):
    probe(
        lambda: print(
            options.data_dir().name, options.wants_json(), options.wants_plain(), os.environ["LANGUAGE"]
        )
    )
    shared = ["--data-dir", "typed", "--json", "--plain", "--lang", "DE"]
    assert run(*shared[:before], "play", *shared[before:]).output == "typed True True de\n"


def test_the_data_folder_comes_from_the_environment(probe, data_dir):
    probe(lambda: print(options.data_dir()))
    assert run("play").output == f"{data_dir}\n"


@pytest.mark.parametrize(
    ("error", "code", "line"),
    [
        (SpeedmadeError("No {what}.", what="\x1b[2J\n{x}"), 1, r"No \x1b[2J\n{x}."),
        (
            OSError(errno.EACCES, "Denied", "f"),
            1,
            "Cannot use f: Denied. Check the path and its permissions.",
        ),
        (KeyboardInterrupt(), 130, "Stopped."),
        (click.UsageError("Not so"), 2, "Not so. See 'speedmade play --help'."),
    ],
)
def test_a_failure_is_one_line_and_its_exit_code(probe, error, code, line):
    def fail():
        raise error

    probe(fail)
    result = run("play")
    assert (result.exit_code, result.stdout, result.stderr.strip()) == (code, "", line)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_shows_no_traceback():
    with open("/dev/full", "w") as full:
        result = subprocess.run([*SPEEDMADE, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1

    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [*SPEEDMADE, "play", "--autopilot", "--json"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.parametrize(("encoding", "name"), [("ascii", "Joerg Zoe ?"), ("cp1252", "Jörg Zoë ?")])
def test_a_narrow_terminal_gets_the_nearest_spelling(encoding, name):
    command = ["play", "--name", "Jörg Zoë 犬", "--pace", "0"]
    result = CliRunner(charset=encoding).invoke(main, command, input=b"\xff\x81\nquit\npause\n")
    assert result.exit_code == 0 and f"{name}, press Enter" in result.stdout


def completions(line):
    env = {"_SPEEDMADE_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    return run(env=env).output.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("speedmade re", ["plain,resume", "plain,replay"]),
        ("speedmade host --se", ["plain,--seats"]),
        ("speedmade bot --level e", ["plain,easy", "plain,expert"]),
        ("speedmade play --board s", ["plain,sprint"]),
        ("speedmade play --board ./my", ["file,./my"]),
        ("speedmade play --board nowhere --colour g", ["plain,green"]),
        ("speedmade replay ./", ["file,./"]),
    ],
)
def test_completion(line, expected):
    assert completions(line) == expected


def test_stored_games_are_completed(nodes, tmp_path):
    folder = tmp_path.as_posix() + "/elsewhere"
    game = nodes.run("play", "--json", "--data-dir", folder).event("start")["game"]
    for command in ("resume", "replay", "audit"):
        assert completions(f"speedmade --data-dir {folder} {command} {game[0]}") == [f"plain,{game[:8]}"]
    assert "_SPEEDMADE_COMPLETE" in run("completion", "zsh").output


@pytest.mark.parametrize("where", ["model.hub.Hub._run", "plain.live.follow"], ids=["thread", "main"])
def test_an_error_in_any_thread_ends_the_program_with_one_line(where, data_dir):
    code = (
        f"from unittest import mock; mock.patch('speedmade_cli.{where}', side_effect=KeyError(7)).start()\n"
    )
    code += "from speedmade_cli.main import main; main(['play', '--plain'])"
    ended = subprocess.run([sys.executable, "-c", code], input="", capture_output=True, text=True)
    [line], [details] = ended.stderr.splitlines(), data_dir.glob("error-*.txt")
    assert ended.returncode == 1 and "unexpected error (KeyError(7))" in line and str(details) in line
    assert "Traceback" in details.read_text()

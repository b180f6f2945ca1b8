import json
import sys
import threading

import psutil
import pytest

from speedmade_p2p.engine import Engine, read_request, try_engine
from speedmade_p2p.engine.engine import split_command
from speedmade_p2p.engine.requests import request_line
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import Position, load_board
from tests.p2p.engines import answering, assert_none_is_left, engine_command, pids, wait_until
from tests.processes import PATIENCE_SECONDS

POSITION = Position(load_board("garden"), [(46, 30, 1), (9, "home", "home")])
ENGINE_MOVE, FALLBACK_MOVE = (46, 30), (1,)
SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
CHILD = f"import subprocess; note(subprocess.Popen({SLEEPER}).pid)"


class Rearmost:
    def choose(self, position, die):
        return position.moves(die)[0]


@pytest.fixture
def faults():
    return []


@pytest.fixture
def start(tmp_path, faults):
    def start(source, think_seconds=PATIENCE_SECONDS):
        command = engine_command(tmp_path, source)
        return Engine(command, think_seconds, Rearmost(), lambda fault: faults.append(str(fault)))

    return start


def test_one_process_gets_whole_requests_and_may_tidy_up(start, faults, tmp_path, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.engine.engine.ENGINE_EXIT_SECONDS", PATIENCE_SECONDS)
    with start(answering(last="with open('request', 'w') as file: file.write(line)")) as engine:
        assert [engine.choose(POSITION, 5) for _ in range(3)] == [ENGINE_MOVE] * 3
    assert (faults, len(pids(tmp_path))) == ([], 1)
    assert json.loads((tmp_path / "request").read_text()) == {
        "board": POSITION.board.to_json(),
        "cones": [[46, 30, 1], [9, "home", "home"]],
        "seat": 0,
        "die": 5,
        "moves": [[1], [30], [46], [46, 1], [46, 30]],
        "rules": [],
    }


@pytest.mark.parametrize(
    ("misdeed", "said"),
    [
        ("sys.exit(3)", "exited with code 3"),
        ("1 / 0", "exited with code 1. It last said: ZeroDivisionError"),
        ("print('{}')", "answered '{}'"),
        ("print('{\"move\": [true]}')", "[true]"),
        ("print('{\"move\": [46.0]}')", "[46.0]"),
        ("print('{\"move\": [2]}')", "chose [2], which is not among the moves"),
        (
            "[print('babble \\x1b[2J') for _ in range(10**9)]",
            r"1000 lines, and no answer. Its last line is no JSON",
        ),
        ("[print('x' * 9999, end='') for _ in range(10**6)]", "no JSON object: xxx"),
    ],
)
def test_a_fault_is_reported_covered_and_followed_by_a_new_start(
    start, faults, tmp_path, misdeed, said, monkeypatch
):
    monkeypatch.setattr("speedmade_p2p.engine.engine.ENGINE_EXIT_SECONDS", PATIENCE_SECONDS)
    with start(answering(f"if request['die'] == 4: {misdeed}")) as engine:
        assert [engine.choose(POSITION, die) for die in (5, 4, 5)] == [
            ENGINE_MOVE,
            FALLBACK_MOVE,
            ENGINE_MOVE,
        ]
    (fault,) = faults
    assert said in fault
    assert fault.isprintable()
    assert len(fault) < 300
    assert len(pids(tmp_path)) == 2
    assert_none_is_left(tmp_path)


def test_lines_that_are_no_json_objects_are_skipped_and_traced(tmp_path, faults):
    noise = "print(); print('[46]'); print('[' * 50_000, flush=True); os.write(1, b'\\xff\\xfe\\xfd\\n')"
    command, trace = engine_command(tmp_path, answering(noise, first="print('Ann 1.0')")), []
    with Engine(
        command, PATIENCE_SECONDS, "random", faults.append, trace=lambda *line: trace.append(line)
    ) as engine:
        assert (engine.choose(POSITION, 5), faults) == (ENGINE_MOVE, [])
    assert "".join(mark for mark, _ in trace) == ">?????<>????<"
    assert trace[1] == ("?", "Ann 1.0")


def test_starting_has_its_own_allowance_and_counts_for_no_move(start, faults):
    with start(answering("time.sleep(600 * (request['die'] == 4))", first="time.sleep(1.5)"), 1) as engine:
        assert [engine.choose(POSITION, die) for die in (5, 4, 5)] == [
            ENGINE_MOVE,
            FALLBACK_MOVE,
            ENGINE_MOVE,
        ]
    assert len(faults) == 1 and "--think" in faults[0]


def test_an_engine_that_only_babbles_runs_out_of_time_and_is_tried_no_more(tmp_path):
    command = engine_command(
        tmp_path, "import time\nwhile True: print('loading', flush=True); time.sleep(0.1)"
    )
    [trial] = try_engine(command, think_seconds=0.1, start_seconds=0.3)
    assert "no first answer in 0.3 s" in str(trial.fault)


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_a_trial_for_so_many_seats_shows_no_other_game(tmp_path, seats):
    command = engine_command(tmp_path, answering(f"assert len(request['cones']) == {seats}"))
    trials = list(try_engine(command, seats=seats, think_seconds=PATIENCE_SECONDS))
    assert len(trials) >= 5 and not any(trial.fault for trial in trials)


def test_a_request_reads_back_as_its_position():
    position = Position(
        load_board("garden").with_rules("stop-short"), [(46, 30, 1), (), (9, "home", "home")], 2
    )
    assert read_request(json.loads(request_line(position, 3))) == (position, 3)


def test_a_slow_engine_is_killed_with_its_children(start, faults, tmp_path):
    with start(
        answering("time.sleep(600 * (request['die'] == 5))", first=CHILD), think_seconds=0.05
    ) as engine:
        wait_until(lambda: (tmp_path / "pids").exists() and len(pids(tmp_path)) == 2)
        assert engine.choose(POSITION, 5) == FALLBACK_MOVE
        assert_none_is_left(tmp_path)
    assert "no answer in 0.05 s" in faults[0]


def test_an_engine_that_answers_but_never_reads_cannot_block_us(start, faults):
    first = 'print(\'{"move": ["home"]}\')\n'
    with start(
        first + "for _ in range(10**6): print('{\"move\": [30]}', flush=True)", think_seconds=0.5
    ) as engine:
        for _ in range(10_000):
            if engine.choose(POSITION, 5) == FALLBACK_MOVE:
                break
    assert "no answer" in faults[0]


def test_a_flood_on_standard_error_is_no_fault_and_is_not_passed_on(start, faults, capfd):
    with start(answering("sys.stderr.write('x' * 5_000_000)")) as engine:
        assert engine.choose(POSITION, 5) == ENGINE_MOVE
    assert (faults, capfd.readouterr().err) == ([], "")


def test_windows_line_ends_a_byte_order_mark_and_other_keys_are_fine(start, faults):
    answer = b'\xef\xbb\xbf{"move": [30], "score": 1}\r\n'
    with start(answering(f"if request['die'] == 5: sys.stdout.buffer.write({answer})")) as engine:
        assert (engine.choose(POSITION, 5), faults) == ((30,), [])


def test_closing_ends_a_wait_and_leaves_nothing(start, faults, tmp_path, monkeypatch):
    monkeypatch.setattr("speedmade_p2p.engine.engine.ENGINE_EXIT_SECONDS", 0.01)
    threads = set(threading.enumerate())
    engine = start(answering(f"{CHILD}; time.sleep(600)"))
    moves = []
    asker = threading.Thread(target=lambda: moves.append(engine.choose(POSITION, 5)))
    asker.start()
    wait_until(lambda: (tmp_path / "pids").exists() and len(pids(tmp_path)) == 2)
    engine.close()
    asker.join()
    assert (moves, engine.choose(POSITION, 5), faults) == ([FALLBACK_MOVE], FALLBACK_MOVE, [])
    assert_none_is_left(tmp_path)
    wait_until(lambda: set(threading.enumerate()) <= threads)


@pytest.mark.skipif(sys.platform == "win32", reason="counts file descriptors")
def test_many_faults_leak_no_pipes(start, faults):
    before = psutil.Process().num_fds()
    with start("") as engine:
        for _ in range(4):
            engine.choose(POSITION, 5)
    assert len(faults) == 4
    wait_until(lambda: psutil.Process().num_fds() <= before)


@pytest.mark.skipif(sys.platform == "win32", reason="runs a script by its first line")
def test_a_command_may_be_a_path_or_words_and_a_fallback_a_level(tmp_path, faults):
    (path := tmp_path / "my engine").write_text(f"#!{sys.executable} -S\n{answering()}", encoding="utf-8")
    path.chmod(0o700)
    for command in path, [sys.executable, "-S", path]:
        with Engine(command, PATIENCE_SECONDS, "random", faults.append) as engine:
            assert (engine.choose(POSITION, 5), faults) == (ENGINE_MOVE, [])


def test_no_shell_sees_the_command():
    assert split_command(f'"{sys.executable}" "a b" $HOME;x #1 >out')[1:] == ["a b", "$HOME;x", "#1", ">out"]


@pytest.mark.parametrize(
    ("command", "said"), [("", "empty"), ('python "a', "open quote"), ("no-such-engine", "no program")]
)
def test_a_command_that_cannot_start_is_an_error(command, said):
    with pytest.raises(SpeedmadeError, match=said):
        Engine(command, 1, Rearmost(), print)

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_p2p.rules import load_board
from tests.p2p.rules.boards import LARGEST

MANUAL = Path(__file__).parents[2] / "docs" / "boards.md"


def board(*args):
    return CliRunner().invoke(main, ["board", *map(str, args)])


def test_the_built_in_boards_are_listed():
    assert [line.split(":")[0] for line in board().stdout.splitlines()[:2]] == ["garden", "sprint"]
    listed = [json.loads(line) for line in board("--json").stdout.splitlines()]
    assert listed == [load_board(name).to_json() for name in ("garden", "sprint")]


def test_the_manual_s_board_is_checked_drawn_and_tried(tmp_path):
    path = tmp_path / "pond.toml"
    path.write_text(
        re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1], "utf-16"
    )
    text = board(path, "--seats", 2, "--games", 50).stdout
    survey = json.loads(board(path, "--seats", 2, "--games", 50, "--json").stdout)["survey"]
    assert (survey["seats"], survey["games"]) == (2, 50)
    assert text.isascii()
    for said in (
        "START",
        "FINISH",
        "Boosters: 5 and 17.",
        "The orange bay takes cones from 10 and 12, and they rejoin at 7.",
        f"A typical game takes {survey['rolls']} rolls",
        f"The first seat wins {survey['first_seat_rate']:.1%}",
        "no clear advantage",
    ):
        assert said in text


def test_a_clear_advantage_is_named():
    assert "Going first helps." in board("sprint", "--games", 2500).stdout


def test_every_point_of_the_largest_board_is_drawn(tmp_path):
    data = LARGEST.to_json()
    tables = [{key: data[key] for key in ("name", "finish", "boosters")}, *data["bay"]]
    lines = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items()) for table in tables)
    (tmp_path / "largest.toml").write_text("[[bay]]\n".join(lines))
    drawing = board(tmp_path / "largest.toml", "--games", 0).stdout.split("Boosters:")[0].split("\n", 1)[1]
    assert set(map(int, re.findall(r"\d+", drawing))) >= set(range(1, 200))
    assert max(map(len, drawing.splitlines())) <= 100


@pytest.mark.parametrize(("content", "said"), [('name = "x"\nfinish = 5', "5 for finish"), ("?", "line 1")])
def test_a_broken_board_gets_one_line(tmp_path, content, said):
    (tmp_path / "broken.toml").write_text(content)
    result = board(tmp_path / "broken.toml")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert said in result.stderr


def test_each_fault_of_a_board_gets_a_line_of_its_own(tmp_path):
    (tmp_path / "broken.toml").write_text('name = ""\nfinish = 30\nboosters = [31]')
    result = board(tmp_path / "broken.toml")
    assert (result.exit_code, [line[:7] for line in result.stderr.splitlines()]) == (
        1,
        ["Line 1:", "Line 3:"],
    )


def test_the_trial_games_follow_a_house_rule():
    standard, ruled = (
        json.loads(board("garden", "--games", 100, "--json", *more).stdout)
        for more in ([], ["--rule", "Stop-Short"])
    )
    assert (standard["rules"], ruled["rules"]) == ([], ["stop-short"])
    assert ruled["survey"]["rolls"] > standard["survey"]["rolls"]
    assert "House rule one-spare: Spare pips" in board("sprint", "--games", 0, "--rule", "one-spare").stdout
    assert board("garden", "--rule", "jump").exit_code == 2

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_cli.paints import bay_paints
from speedmade_p2p.rules import load_board
from speedmade_p2p.storage.boards import all_boards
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
        "Obstacles: 10 and 12. They lead to the orange bay, which rejoins at point 7.",
        f"A typical game takes {survey['rolls']} rolls",
        f"The first seat wins {survey['first_seat_rate']:.1%}",
        "no clear advantage",
    ):
        assert said in text


def test_a_clear_advantage_is_named():
    assert "Going first helps." in board("sprint", "--seats", 2, "--games", 800).stdout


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
        json.loads(board("garden", "--seats", 2, "--games", 40, "--json", *more).stdout)
        for more in ([], ["--rule", "Stop-Short"])
    )
    assert (standard["rules"], ruled["rules"]) == ([], ["stop-short"])
    assert ruled["survey"]["rolls"] > standard["survey"]["rolls"]
    assert "House rule one-spare: Spare pips" in board("sprint", "--games", 0, "--rule", "one-spare").stdout
    assert board("garden", "--rule", "jump").exit_code == 2


AHEAD = "--head-start", "Zippy=48"
PRINTED = """name = "Unser Brett"
finish = 50
[[bay]]
colour = "Red"
rejoin = 8
obstacles = [11]
[[bay]]
colour = "light blue"
rejoin = 20
obstacles = [24]
[[bay]]
colour = "red"
rejoin = 30
obstacles = [36]
"""


def speedmade(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def test_an_owner_types_in_the_printed_board_once_and_plays_it_by_name(tmp_path):
    (file := tmp_path / "printed.toml").write_text(PRINTED)
    said = speedmade("board", file, "--games", 0).stdout
    assert said.count("to the red bay") == 2 and "24. They lead to the light blue bay" in said
    red, blue, second_red = bay_paints(load_board(file)).values()
    assert (red.colour, blue.colour) == (second_red.colour, "#ADD8E6") and red.tag != second_red.tag
    file.unlink()
    assert "Unser Brett: 50 points" in speedmade("board").stdout
    played = speedmade("play", "--board", "unser brett", "--bots", 1, "--autopilot", "--json", *AHEAD)
    bays = json.loads(played.stdout.splitlines()[0])["board"]["bay"]
    assert [bay["colour"] for bay in bays] == ["red", "light--blue", "red-2-"]
    assert speedmade("audit").exit_code == 0
    assert "garden, sprint, Unser Brett" in speedmade("play", "--board", "pond").stderr


def test_a_new_draft_replaces_its_board_and_another_of_that_name_stays_apart(tmp_path, data_dir):
    def check(file, name, finish):
        (tmp_path / file).write_text(f'name = "{name}"\nfinish = {finish}')
        speedmade("board", tmp_path / file, "--games", 0)

    for draft in (
        ("a", "pond", 30),
        ("b", "Pond", 40),
        ("a", "pond", 31),
        ("c", "pond", 31),
        ("a", "garden", 22),
    ):
        check(*draft)
    (data_dir / "boards" / "damaged.json").write_text('{"format": 1, "name": "x", "board": 7}')
    finishes = {name: board.finish for name, board in all_boards(data_dir).items()}
    assert finishes == {"garden": 48, "sprint": 24, "garden 2": 22, "pond": 31, "Pond 2": 40}


def test_advice_with_one_possible_point_names_that_point(tmp_path):
    (file := tmp_path / "b.toml").write_text(PRINTED.replace("[36]", "[29, 42]").replace("= 30", "= 33"))
    assert speedmade("board", file).stderr.endswith("set rejoin to 30.\n")

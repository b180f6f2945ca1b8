import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import load_entrants, play_league, survey_board
from tests.p2p.engines import answering, assert_none_is_left, engine_command
from tests.test_manual import ROOT, blocks

CLUB = {"ann": "normal", "ben": "easy", "cem": "random", "dee": "random", "eve": "normal"}


class Counting:
    """Plays the leading cone, and counts the games that it is made for."""

    made = 0

    def __init__(self, rng):
        Counting.made += 1

    def choose(self, position, die):
        return position.moves(die)[-1]


def league(bots, games=None, **settings):
    return replace(play_league(bots, games, **{"board": "sprint", "seed": 1} | settings), seconds=0)


def killed_after(count, bots, games=None, **settings):
    """Stop a league as Ctrl-C does, and give its standings then."""

    def on_progress(standings):
        if standings.games >= count:
            raise KeyboardInterrupt(standings)

    with pytest.raises(KeyboardInterrupt) as stop:
        league(bots, games, on_progress=on_progress, **settings)
    return stop.value.args[0]


def files(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def recorded(folder):
    return [list(map(json.loads, data.splitlines())) for data in files(folder).values()]


@pytest.mark.parametrize("paired", [False, True])
def test_every_group_meets_in_every_seat_and_the_results_add_up(tmp_path, paired):
    standings = league(CLUB, 3, seats=3, paired=paired, record=tmp_path)
    seated, places, beat = Counter(), Counter(), Counter()
    for start, *_, end in recorded(tmp_path):
        names = [seat["name"] for seat in start["seats"]]
        order = [names[seat] for seat in end["places"]]
        seated.update((tuple(sorted(names)), *each) for each in enumerate(names))
        places.update(enumerate(order))
        beat.update(combinations(order, 2))
    assert seated == {(t, seat, name): 1 for t in combinations(CLUB, 3) for seat in range(3) for name in t}
    assert (standings.games, standings.planned) == (30, 30)
    for score in standings.bots:
        assert (score.games, score.bot, score.rate) == (18, CLUB[score.name], score.wins / 18)
        assert score.places == tuple(places[place, score.name] for place in range(3))
        assert score.beat == tuple(beat[score.name, other] for other in CLUB)


def test_twenty_named_entrants_meet_in_twos_and_the_stronger_half_is_rated_higher():
    standings = league({f"bot {n}": "normal" if n < 10 else "random" for n in range(20)}, 2)
    assert (standings.games, {score.games for score in standings.bots}) == (380, {38})
    ratings = [score.rating for score in standings.bots]
    assert sum(ratings[:10]) / 10 > sum(ratings[10:]) / 10 + 50


def test_names_are_given_or_made():
    bots = ["ann=Easy", ("normal", "random"), "normal", "normal", Counting]
    assert [(score.name, score.bot) for score in league(bots, 1).bots] == [
        ("ann", "easy"),
        ("normal", "random"),
        ("normal 2", "normal"),
        ("normal 3", "normal"),
        ("Counting", "Counting"),
    ]


def test_house_rules_and_head_starts_reach_the_games_and_the_engines(tmp_path):
    engine = engine_command(tmp_path, answering("assert request['rules'] == ['stop-short']")) + " a=b"
    bots, games = ["Mia=random", "exec:" + engine], tmp_path / "games"
    standings = league(
        bots, 6, rules="stop-short", head_starts={"mia": 20}, record=str(games), think_seconds=99
    )
    assert [(score.wins, score.faults) for score in standings.bots] == [(6, 0), (0, 0)]
    starts = [game[0] for game in recorded(games)]
    assert [start["cones"][seat] for seat, start in enumerate(starts[:2])] == [[20, 20, 20]] * 2
    assert starts[0]["rules"] == ["stop-short"]


@pytest.mark.parametrize(
    ("bots", "settings", "said"),
    [
        ("normal", {}, "bots, not 1"),
        (["a=easy", "A=easy"], {}, "Two entrants are called A"),
        (["=easy", "easy"], {}, "will not do as a name"),
        (["a=./ann", "easy"], {}, "no bot './ann'"),
        (["easy", "a=exec:no-such-engine"], {}, "a: There is no program"),
        (["easy"] * 3, {"seats": 4}, "3 entrants, so not 4"),
        (["easy"] * 3, {"sprt": (50, 51)}, "two entrants, not 3"),
        *(
            (["easy"] * 2, {"sprt": text}, "per cent")
            for text in ("51,50", "0.5,0.51", "50", "nan,1", "9,101")
        ),
        (["easy"] * 2, {"head_starts": {"mia": 3}}, "No entrant is called 'mia'"),
        (["easy"] * 2, {"head_starts": {"easy": 9}}, "obstacle"),
        (["easy"] * 2, {"rules": "no-rules"}, "no house rule"),
        (["easy"] * 2, {"fallback_level": "hard"}, "no level"),
    ],
)
def test_a_league_that_cannot_be_played_records_nothing(tmp_path, bots, settings, said):
    with pytest.raises(SpeedmadeError, match=said):
        league(bots, 2, record=tmp_path / "games", **settings)
    assert not (tmp_path / "games").exists()


def test_a_survey_takes_a_board_s_name():
    assert survey_board("sprint", games=3).games == 3


@pytest.mark.parametrize(
    "settings", [{"games": 9}, {"sprt": (20, 80), "paired": True}], ids=["plain", "sprt"]
)
@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_killed_league_finds_its_seed_and_ends_as_it_would_have(tmp_path, settings, count):
    bots, settings = [Counting, "random"], settings | {"head_starts": {"Counting": 16, "random": 16}}
    seed = killed_after(count, bots, seed=None, record=tmp_path / "a", **settings).seed
    Counting.made = 0
    resumed = league(bots, seed=None, record=tmp_path / "a", **settings)
    assert (resumed.seed, Counting.made) == (seed, resumed.games - count)
    assert resumed == league(bots, seed=seed, record=tmp_path / "b", **settings)
    assert files(tmp_path / "a") == files(tmp_path / "b")


def test_games_that_are_missing_cut_or_damaged_are_played_again(tmp_path):
    whole, before = league([Counting, "easy"], 8, record=tmp_path), files(tmp_path)
    paths = sorted(tmp_path.iterdir())
    paths[0].unlink()
    paths[2].write_bytes(before[paths[2].name][:-9])
    paths[3].write_bytes(b"")
    paths[5].write_bytes(before[paths[5].name].replace(b'"die": 1', b'"die": 2'))
    shutil.copy(paths[7], paths[6])
    Counting.made = 0
    assert league([Counting, "easy"], 8, seed=None, record=tmp_path) == whole
    assert (Counting.made, files(tmp_path)) == (5, before)


def test_a_finished_league_is_played_anew_and_then_goes_on_from_the_new_games_only(tmp_path):
    league([Counting, "easy"], 6, record=tmp_path)
    Counting.made = 0
    killed_after(2, [Counting, "easy"], 6, record=tmp_path)
    assert league([Counting, "easy"], 6, record=tmp_path).games == Counting.made == 6
    assert league([Counting, "easy"], 6, seed=None, record=tmp_path).seed != 1
    assert len(files(tmp_path)) == 12


@pytest.mark.parametrize("other", [{"seed": 2}, {"paired": True}, {"forfeit": True}, {"rules": "one-spare"}])
def test_other_leagues_files_are_ignored_and_kept(tmp_path, other):
    killed_after(3, [Counting, "easy"], 6, record=tmp_path, **other)
    (tmp_path / "000001-notes.jsonl").write_bytes(b"\xff[")
    (tmp_path / "000002-folder.jsonl").mkdir()
    Counting.made = 0
    league([Counting, "easy"], 6, record=tmp_path)
    assert (Counting.made, len(list(tmp_path.iterdir()))) == (6, 3 + 2 + 6)


@pytest.fixture
def faulty(tmp_path):
    source = answering(
        "print('thinking', file=sys.stderr)\n"
        "    if request['die'] == 6 and len(request['moves'][-1]) > 1: sys.exit('gave up')"
    )
    return "exec:" + engine_command(tmp_path, source)


def test_a_fault_forfeits_that_game_and_can_be_found_and_played_again(tmp_path, faulty):
    bots, faults = {"ann/..": faulty, "ben": "random", "cem": "easy"}, []
    settings = {
        "seats": 2,
        "forfeit": True,
        "think_seconds": 99,
        "on_fault": lambda *told: faults.append(told),
    }
    standings = league(bots, 8, record=tmp_path / "games", trace=str(tmp_path / "trace"), **settings)
    assert 0 < len(faults) == standings.bots[0].faults < standings.bots[0].games
    games, (entrant, fault) = recorded(tmp_path / "games"), faults[-1]
    start, *_, removal, end = games[fault.game - 1]
    seat = json.loads(fault.request)["seat"]
    assert (entrant, start["seats"][seat]["name"]) == (0, "ann/..")
    assert (removal["entry"], removal["seats"], end["places"]) == (fault.entry, [seat], [1 - seat])
    trace = (tmp_path / "trace" / f"{fault.game:06}-1-ann_.txt").read_text(encoding="utf-8").splitlines()
    assert {f"> {fault.request}", "! thinking", "! gave up"} <= set(trace)
    assert trace[-1].startswith(f"# entry {fault.entry}, ") and trace[-1].endswith(str(fault))
    assert any(line.startswith('< {"move": ') for line in trace)
    (thinking,) = standings.thinking
    lines = b"".join(files(tmp_path / "trace").values()).splitlines()
    assert (thinking.name, thinking.requests) == ("ann/..", sum(line[:1] == b"#" for line in lines))
    faults.clear()
    assert league(bots, only=fault.game, **settings).games == 1
    assert [(again.entry, again.request) for _, again in faults] == [(fault.entry, fault.request)]


def test_faults_are_counted_across_a_kill(tmp_path, faulty):
    settings = {"bots": [faulty, "easy"], "games": 8, "think_seconds": 99}
    assert killed_after(7, record=tmp_path / "games", **settings).bots[0].faults
    assert league(record=tmp_path / "games", **settings) == league(**settings)


def test_any_executor_gives_the_result_of_one_core(tmp_path, faulty):
    faults, settings = [], {"bots": [faulty, "easy"], "games": 6, "think_seconds": 99}
    with ThreadPoolExecutor(2) as executor:
        standings = league(executor=executor, on_fault=lambda *told: faults.append(told), **settings)
    assert standings == league(**settings)
    assert 0 < len(faults) == standings.bots[0].faults
    assert_none_is_left(tmp_path)


@pytest.mark.slow
def test_dask_gives_the_result_of_one_core_in_the_manual_s_example(tmp_path):
    (source,) = blocks(ROOT / "docs" / "leagues.md", "python")
    (tmp_path / "cluster.py").write_text(source, encoding="utf-8")
    done = subprocess.run([sys.executable, "cluster.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "120 True\n", done.stderr


ENTRANTS = "# The club\nann = \"exec:./ann -x\"\n\n\"Zoë B.\" = 'Expert'  # ours\nbob = 'exec:.\\bob.exe'\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_entrants_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "club.toml").write_text(ENTRANTS, encoding=encoding, newline="\r\n")
    assert load_entrants(str(path)) == {"ann": "exec:./ann -x", "Zoë B.": "expert", "bob": "exec:.\\bob.exe"}


def test_a_league_takes_the_path_of_an_entrants_file(tmp_path):
    (path := tmp_path / "club.toml").write_text("ann = 'easy'\nben = 'easy'", encoding="utf-8")
    assert [score.name for score in league(path, 1).bots] == ["ann", "ben"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("cem = exec:./cem", "straight quotes"),
        ("cem = “easy”", "straight quotes"),
        ('cem = "easy', "straight quotes"),
        ('cem = ["easy"]', "straight quotes"),
        ('cem = "exec:.\\tom"', "backslash"),
        ('cem = "exec:C:\\Users\\cem"', "backslash"),
        ('Jürgen = "easy"', "name with spaces, dots or accents"),
        ('cem.py = "easy"', "name with spaces, dots or accents"),
        ('cem: "easy"', "one entrant on each line"),
        ("[entrants]", "one entrant on each line"),
        ('cem = "./cem"', "no bot './cem'"),
        ('Ann = "easy"', "Two entrants are called Ann"),
        ('"" = "easy"', "will not do as a name"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, said):
    (path := tmp_path / "club.toml").write_text(ENTRANTS + line, encoding="utf-8")
    with pytest.raises(SpeedmadeError, match=f"club.toml, line 6: .*{said}"):
        load_entrants(path)

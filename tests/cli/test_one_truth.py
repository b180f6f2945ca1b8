"""The audit, the scoreboard, the podiums and the replay's page tell the same names, places and terms."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

from speedmade_cli.model import texts
from speedmade_cli.model.phones import Device
from speedmade_cli.model.table import Audited, TableState
from speedmade_cli.web.live.snapshot import snapshot
from speedmade_cli.web.live.viewer import Viewer
from speedmade_p2p.audit import audit_file
from speedmade_p2p.events import Ended
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import load_board
from tests.cli.screen.stage import in_loop, scripted
from tests.cli.test_audit_command import PROTECTS, lines_of_json, run, store
from tests.processes import CODE
from tests.vectors.forge import Forge, proof_file

SPRINT = load_board("sprint")
STANDARD = {"board": "sprint", "own_board": False, "rules": [], "head_starts": {}}


def played(*arguments):
    """The log of a real game on one laptop, and the names in the order of their places."""
    start, *_, end = lines_of_json(run("play", "--autopilot", "--json", "--board", "sprint", *arguments))
    return Path(end["log"]), [start["seats"][seat]["name"] for seat in end["places"]]


def forged(link):
    return store(link), [link.table.rows[row].name for row in link.standing.places]


def on_one_laptop():
    return *played("--name", "Ann", "--bots", 2), STANDARD, []


def with_a_head_start():
    game = played("--players", "Sam,Kim", "--bots", 0, "--head-start", "Sam=23", "--rule", "stop-short")
    terms = STANDARD | {"rules": ["stop-short"], "head_starts": {"Sam": 23}}
    return *game, terms, ["At this table: ", " and Sam starts on point 23."]


def left_after_first_place():
    link = Forge(board=SPRINT).play_until(lambda link: link.standing.places)
    return *forged(link), STANDARD, ["won, but the race for the other places is unfinished."]


def beside_a_loser_s_proof():
    forge = Forge(2, board=SPRINT)
    link = forge.play()
    log, places = forged(link)
    false = forge.share(link.ancestor(2), link.standing.places[-1], secret=bytes(32))
    log.with_name("loser.smproof").write_bytes(proof_file("C4", [false], link.ancestor(2)))
    return log, places, STANDARD, [f"Another file proves a cheat: {places[-1]} revealed a false secret"]


def on_a_board_that_only_has_a_built_in_name():
    link = Forge(2, board=replace(SPRINT, boosters=(1,))).play()
    return *forged(link), STANDARD | {"own_board": True}, ["At this table: the home-made board sprint."]


def at_the_table(log, local):
    """The events of a stored game, as the laptop that held the `local` seats heard them."""
    started, *rest = load_replay(log).events
    return [replace(started, local=tuple(local(range(len(started.players))))), *rest]


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def medals(markup):
    ranking = re.search('<ol class="ranking">.*?</ol>', markup)[0]
    return re.findall(r'medal-\d">.*?<bdi>(.*?)</bdi>', ranking)


@pytest.mark.parametrize(
    "make",
    [
        on_one_laptop,
        with_a_head_start,
        left_after_first_place,
        beside_a_loser_s_proof,
        on_a_board_that_only_has_a_built_in_name,
    ],
)
@in_loop
async def test_all_agree(make, tmp_path):
    log, places, terms, phrases = make()
    game = log.parent.name

    (audited,), (listed,) = lines_of_json(run("audit", game, "--json")), lines_of_json(run("games", "--json"))
    names = [seat["name"] for seat in audited["seats"]]
    for record in audited, listed:
        assert [record["seats"][seat]["name"] for seat in record["places"]] == places
        assert {key: record[key] for key in terms} == terms
    first_line, details = run("audit", game).stdout.split("\n", 1)
    verdict = first_line.removesuffix(PROTECTS)
    assert verdict != first_line and verdict.startswith(f"{places[0]} won")
    assert all(phrase in verdict for phrase in phrases)
    assert ", ".join(f"{rank}. {name}" for rank, name in enumerate(places, 1)) in details
    table = re.findall(r"At this table: .*?\.", verdict)
    assert re.findall(r"At this table: .*?\.", run("games").stdout) == table
    assert bool(table) == (terms != STANDARD)

    (board,) = lines_of_json(run("standings", "--json"))
    cheats = [names[seat] for seat in audited["convicted"]]
    assert [score["name"] for score in board["players"]][: len(places)] == places
    assert {score["name"]: (score["places"], score["unfinished"]) for score in board["players"]} == {
        name: (
            [int(places[rank:][:1] == [name] and name not in cheats) for rank in range(3)],
            int(audited["verdict"] == "unfinished" and name not in places),
        )
        for name in names
    }

    run("replay", game, "--html", page := tmp_path / "game.html")
    markup = page.read_text(encoding="utf-8")
    assert first_line in text_of(markup) and medals(markup) == places
    assert run("replay", game).stdout.splitlines()[-1] == first_line

    async with scripted(*at_the_table(log, local=list), size=(120, 40)) as stage:
        await stage.shows("checks out")
        await stage.settle()
        assert f"{verdict}This laptop made all the dice." in " ".join(stage.text.split())
        steps = next(row for line in stage.lines if len(row := re.findall("|".join(names), line)) > 1)
        assert [steps[column] for column in (1, 0, 2)[: len(places)]] == places
        phone = snapshot(Viewer(stage.hub.state, Device("", "Phone"), None, {}, True))["table"]["room"]
    assert f"{verdict}The laptop made all the dice." in text_of(phone) and medals(phone) == places


@pytest.fixture(scope="module")
def game_of_three():
    return Forge().play()


@pytest.mark.parametrize(
    ("place", "said"),
    [
        (-1, "This laptop helped to make every die."),
        (0, "This laptop helped to make every die for as long as one of its players raced."),
        (None, PROTECTS),
    ],
    ids=["raced to the end", "parked early", "watched"],
)
def test_a_podium_claims_only_the_dice_that_this_laptop_had_a_part_in(game_of_three, place, said):
    report = audit_file(log := store(game_of_three))
    news = at_the_table(log, lambda seats: [] if place is None else [report.places[place]])
    assert isinstance(news[-1], Ended)
    assert texts.result(TableState().after(*news, Audited(report)).game).endswith(said)


def test_a_guest_s_bot_tells_the_terms_when_it_sits_down(nodes):
    _host, address = nodes.host("--name", "Ann", "--seats", 3, "--head-start", "Ann=47")
    assert nodes.start("bot", CODE, "--address", address, "--json").line("Ann starts on point 47")

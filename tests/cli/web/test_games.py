"""Whole games by touch, with real processes."""

import pytest
from playwright.sync_api import expect

from tests.cli.web.browsers import play_out
from tests.processes import CODE, audited

pytestmark = [pytest.mark.browser, pytest.mark.slow]

QUICK = ("--phones", "--json", "--pace", 0)


def on_podium(*phones):
    return lambda: all(phone(".podium").is_visible() for phone in phones)


def check_fair(ends, *phones):
    assert len({end["head"] for end in ends}) == 1
    for report in audited(*(end["log"] for end in ends)):
        assert (report["verdict"], report["redone"], report["convicted"]) == ("finished", [], [])
    for phone in phones:
        expect(phone("#verdict")).to_contain_text("checks out")


def test_a_family_plays_at_one_laptop_that_is_killed_and_resumed(nodes, phone):
    laptop = nodes.start("play", *QUICK, "--board", "sprint")
    laptop.end_input()
    url = laptop.event("phones")["url"]
    mia, tablet = phone(url).sit("Mia", "purple"), phone(url, (768, 950)).sit("Oma")
    tablet.choose("Add a player")
    tablet.sit("Opa")
    for label in ("Head start", "Mia", "10", "Start the game"):
        mia.choose(label)
    start = laptop.event("start")
    assert sorted(start["cones"], key=str) == [["home"] * 3, ["home"] * 3, [10] * 3]
    play_out(mia, tablet, until=lambda: len(laptop.events("turn")) >= 10)

    laptop.kill()
    expect(mia("#lost")).to_be_visible()
    laptop = nodes.start("resume", *QUICK)
    laptop.end_input()
    assert laptop.event("phones")["url"] == url
    for each in (mia, tablet):
        expect(each("#lost")).to_be_hidden()
    play_out(mia, tablet, until=on_podium(mia, tablet))
    check_fair([laptop.event("end")], mia, tablet)
    expect(mia("#tally")).to_contain_text("Mia")

    mia.choose("Play again")
    tablet.choose("Start the game")
    assert laptop.event("start", 2)["game"] != start["game"]
    expect(mia(".cone[data-place='10']")).to_have_count(3)


def test_phones_at_two_laptops_play_with_a_bot_of_a_third(nodes, phone, tmp_path):
    def folder(name):
        return {"SPEEDMADE_DATA_DIR": str(tmp_path / name)}

    host, address = nodes.host(
        "--phones", "--pace", 0, "--board", "sprint", "--name", "Dad", env=folder("host")
    )
    guest = nodes.start("join", CODE, "--address", address, *QUICK, "--name", "Mum", env=folder("guest"))
    bot = nodes.bot(address, "--name", "Robo", env=folder("bot"))
    mia, tom = phone(host.event("phones")["url"]).sit("Mia"), phone(guest.event("phones")["url"]).sit("Tom")
    for name in ("Dad", "Mum", "Robo", "Mia", "Tom"):
        expect(mia(".lanes")).to_contain_text(name)
    mia.choose("Start the game")
    for laptop in (host, guest):
        laptop.event("start")
        laptop.type("auto")
    play_out(mia, tom, until=on_podium(mia, tom))
    check_fair([node.event("end") for node in (host, guest, bot)], mia, tom)

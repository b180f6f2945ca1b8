"""A whole evening from the sofa: a real laptop that gets no key, three phones and a big screen."""

import sys

import pytest
from playwright.sync_api import expect

from tests.cli.web.browsers import TELEVISION, play_out, scanned
from tests.processes import audited

pytestmark = [pytest.mark.browser, pytest.mark.slow]

# Any nearer, and a first turn could park all three cones before the game has waited for anyone.
NEAR_THE_END = 17


def until_shown(selector, screen):
    return lambda: screen(selector).is_visible()


def test_an_evening_needs_no_key(nodes, phone):
    ahead = [f"--head-start={name}={NEAR_THE_END}" for name in ("Mai", "Ben", "Papa")]
    browser = {
        "BROWSER": f"{sys.executable} -c \"import sys; print('Opened', sys.argv[1], file=sys.stderr)\" %s"
    }
    # Bots that start from home keep each race open until the phone that dies has its turn.
    laptop = nodes.start("play", "--big-screen", "--bots", 1, "--json", "--pace", 0, *ahead, env=browser)
    laptop.end_input()
    screen = phone(laptop.line("Opened ").split()[1], TELEVISION, is_mobile=False)
    screen.tap("#banner")

    # Each scans the big screen. Mia has mistyped her name, and chooses the short board.
    url = scanned(screen)
    mia, ben, papa = (phone(url).sit(name) for name in ("Mai", "Ben", "Papa"))
    mia.choose("Mai")
    mia.sit("Mia", "white")
    mia.choose("Board")
    mia.tap("#sheet button:has-text('sprint')")
    expect(screen(".lanes li:has(.white)")).to_have_text(f"MMiastarts on point {NEAR_THE_END}")
    expect(screen(".terms")).to_contain_text("The board is sprint")
    papa.choose("Start the game")
    assert laptop.event("start")["cones"].count([NEAR_THE_END] * 3) == 3

    # Mia picks up another phone, and Ben agrees that it is hers.
    expect(screen("#race")).to_be_visible()
    old, mia = mia, phone(scanned(screen))
    mia.choose("Play in the next game")
    mia("#name").fill("mia")
    mia.choose("I am Mia")
    ben.choose("Yes, Mia plays there now")
    expect(old("#sheet")).to_contain_text("Mia plays on another device now.")
    old.tap("#sheet .close")
    expect(papa("#sheet")).to_be_hidden()

    # Papa's battery dies. The big screen calls him, and Ben hands his seat to the autopilot.
    tones = screen.page.evaluate("heard.tones")
    papa.context.close()
    play_out(mia, ben, until=until_shown("#banner:has-text('whose phone is away')", screen))
    assert screen.page.evaluate("heard.tones") > tones
    ben.choose("Do not wait")
    ben.choose("The autopilot plays for Papa")
    play_out(mia, ben, until=until_shown(".podium", screen))
    expect(screen(".scores tbody tr")).to_have_count(4)

    # One tap leads all to the lobby. Papa is removed, Oma takes the old phone, and a second bot comes.
    ben.choose("Play again")
    for label in ("Papa", "Remove Papa", "Add a bot", "easy"):
        mia.choose(label)
    old.tap("#dock .main")
    old.sit("Oma")
    expect(screen(".lanes bdi")).to_have_text(["Zippy", "Ben", "Mia", "Wuzzy", "Oma"])
    mia.choose("Start the game")

    # Oma gives up, which everyone sees. Then Mia's phone is gone for good, and the others go on.
    expect(old("#race")).to_be_visible()
    old.tap("#menu")
    for label in ("Oma stops playing", "Give up, and watch the others race"):
        old.choose(label)
    for each in (screen, mia, old):
        expect(each(".seats .out")).to_contain_text("Oma")
    mia.context.close()
    play_out(ben, until=until_shown("#banner:has-text('whose phone is away')", screen))
    ben.choose("Do not wait")
    for each in (ben, old):
        each.choose("Go on without Mia")
    play_out(ben, until=until_shown(".podium", screen))
    expect(screen(".places li:has-text('Mia')")).to_contain_text("gave up")
    expect(screen(".scores tr:has-text('Ben') td").last).to_have_text("2")
    ben.choose("Scoreboard")
    expect(ben("#sheet")).to_contain_text("Papa")
    reports = audited(*(laptop.event("end", number)["log"] for number in (1, 2)))
    assert [(report["verdict"], report["convicted"]) for report in reports] == [("finished", [])] * 2

"""The page on a television, at a table that follows a script."""

import pytest
from playwright.sync_api import expect

from speedmade_p2p import events
from tests.cli.script import lobby, moved, started
from tests.cli.web.browsers import TELEVISION, scanned

pytestmark = [pytest.mark.browser, pytest.mark.slow]

# What the scripts might use by habit, and Chromium 88 lacks.
OLD = """for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "with"]) {
    delete Array.prototype[name];
}
delete Object.hasOwn, delete window.structuredClone, delete AbortSignal.timeout;"""
PIXELS = "(element) => parseFloat(getComputedStyle(element).fontSize)"


def test_a_wide_screen_is_offered_to_just_watch_and_is_read_from_afar(laptop, phone, browser):
    laptop.tell(lobby("Ann", "Ben"))
    context = browser.new_context(viewport={"width": TELEVISION[0], "height": TELEVISION[1]})
    context.add_init_script(OLD)
    screen = phone(laptop.page.url, context=context)
    expect(screen("#welcome .watch")).to_be_focused()
    screen.page.keyboard.press("Enter")
    assert scanned(screen) == laptop.page.url
    assert screen(".lanes bdi").first.evaluate(PIXELS) >= 48

    start = started([("parked", "parked", 47), (19, 14, 3), (5, 4, 3)])
    laptop.tell(start)
    expect(screen("#splash")).to_contain_text("The lot gave this order")
    laptop.tell(win := moved(start.position, 1))
    expect(screen("#splash")).to_contain_text("Ann has parked all three cones and wins!")
    laptop.tell(events.Rolled(3, 1, 5))
    expect(screen("#news")).to_contain_text("Before that: Ann rolls a 1")
    assert min(screen(part).first.evaluate(PIXELS) for part in ("#banner", ".seats bdi", "#news")) >= 40
    laptop.tell(events.Removed(3, (1,), (1,), (2,), win.after.remove([1])))
    expect(screen("#splash")).to_have_text("BBen has given up.")

    screen.page.reload()
    expect(screen("#join")).to_contain_text(f"{laptop.page.address}and type{laptop.page.words}")
    assert (scanned(screen), screen("dialog[open]").count()) == (laptop.page.url, 0)


@pytest.mark.parametrize("lack", ["CSS.supports = () => false", "delete window.matchMedia"])
def test_a_browser_that_is_too_old_says_so(laptop, browser, lack):
    with browser.new_context() as context:
        context.add_init_script(lack)
        page = context.new_page()
        page.goto(laptop.page.url)
        expect(page.locator("#too-old")).to_be_in_viewport(ratio=1)

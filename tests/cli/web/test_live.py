"""The live page in Chromium, at a table that follows a script."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from speedmade_cli.model.phones import TurnAwayDevice
from speedmade_cli.web.live import limits
from speedmade_p2p import actions, events
from speedmade_p2p.bots import hint
from speedmade_p2p.rules import load_board
from tests.cli.script import MIDGAME, asked, lobby, moved, started
from tests.cli.web.browsers import IN_VIEW, ODD_NAMES, TOO_SMALL, scanned, size
from tests.p2p.rules.boards import LARGEST

pytestmark = [pytest.mark.browser, pytest.mark.slow]

START = started()
TO_ROLL = events.RollWanted(2, 0, "Ann")
PARKING = started([(46, 40, 17), (19, 14, 3)])


@pytest.fixture
def ann(laptop, phone):
    """Opens Ann's phone, at a table where these things have happened."""

    def open_phone(*news, **settings):
        laptop.tell(*news)
        opened = phone(laptop.page.url, **settings)
        laptop.hand_over("Ann")
        return opened

    return open_phone


def deeds(laptop, count=1):
    laptop.until(lambda _state: len(laptop.done) >= count)
    return laptop.done


def test_the_words_then_a_name_a_colour_and_one_tap_which_are_remembered(laptop, phone):
    laptop.tell(before := lobby("Grandpa"))
    mia = phone(f"http://{laptop.page.address}", (320, 480))
    mia("#words").fill("not the words")
    mia.choose("Come in")
    expect(mia("#gate .error")).to_contain_text("not the three words")
    assert "Grandpa" not in mia.page.content()
    mia("#words").fill(laptop.page.words)
    mia.choose("Come in")
    mia("#name").fill("Mia")
    assert (mia("[value=red]").is_disabled(), mia.page.evaluate(TOO_SMALL)) == (True, [])
    mia.tap("[value=purple]")
    mia.choose("Take a seat")
    assert deeds(laptop) == [actions.AddPerson("Mia", "purple")]
    grandpa, seated = (after := lobby("Grandpa", "Mia", here=2)).members
    laptop.tell(replace(after, members=(grandpa, replace(seated, colour="purple"))))
    expect(mia(".lanes li:has-text('Mia')")).to_contain_text("tap to change")
    laptop.tell(before)
    mia.page.reload()
    expect(mia("#name")).to_have_value("Mia")
    assert mia("[value=purple]").is_checked()

    laptop.keyboard.do(TurnAwayDevice("1"))
    expect(mia("#turned-away")).to_be_visible()
    expect(mia("#words")).to_be_visible()


def test_the_lobby_offers_bots_house_rules_and_head_starts(laptop, ann):
    page = ann(lobby("Ann", "Zippy"))
    expect(page(".lanes li").nth(1)).to_contain_text("Zippy")
    expect(page(".lanes li").first).to_contain_text("tap to change")
    for taps in (["Add a bot", "expert"], ["Head start", "Ann", "10"], ["Zippy", "Remove Zippy"]):
        for label in taps:
            page.choose(label)
    page.choose("House rules")
    page.tap("#sheet button:has-text('Stop short')")
    page.choose("Board")
    page.tap("#sheet button:has-text('sprint')")
    page.choose("Start the game")
    assert deeds(laptop, 6) == [
        actions.AddBot("expert"),
        actions.SetHeadStart(10, 10),
        actions.TurnAway(11),
        actions.SetRules(("stop-short",)),
        actions.SetBoard(load_board("sprint")),
        actions.Begin(),
    ]


def test_a_turn_is_announced_and_can_be_muted(laptop, ann):
    page = ann(replace(START, position=moved(START.position, 1).after))
    expect(page("#banner")).to_have_text("It is Ben's turn.")
    assert (page("[aria-current] bdi").inner_text(), page.page.title()) == ("Ben", "Speed Made")
    page.tap("#banner")
    laptop.tell(START, TO_ROLL)
    expect(page.page).to_have_title("▶ Ann, it is your turn!")
    heard = page.page.evaluate("heard")
    assert (heard["tones"] > 0, heard["buzzes"]) == (True, 1)
    page.tap("#sound")
    laptop.tell(move := moved(START.position, 6, (7,)), events.RollWanted(3, 0, "Ann"))
    expect(page("#banner")).to_have_text("Ann, you may roll again!")
    expect(page("#said")).to_contain_text(f"Ann rolls a {move.die}")
    assert page.page.evaluate("heard") == heard


def test_a_tap_on_a_cone_shows_where_it_lands_and_whom_it_pushes(laptop, ann):
    page = ann(*asked(START, 6), reduced_motion="no-preference")
    expect(page(".ready")).to_have_count(3)
    page.tap(".cone[data-seat='0'][data-place='17']")
    expect(page("#outcome")).to_contain_text("to point 23. That sends a cone of Ben back to the teal bay.")
    assert page.middle(".landing") == pytest.approx(page.middle(".shown .tile:has(:text-is('23'))"), abs=4)
    assert (page(".pushed").get_attribute("data-place"), laptop.done) == ("19", [])
    page.tap(".landing")
    assert deeds(laptop) == [actions.Play(2, (17,), who="Ann")]
    page(".cone[data-seat='0'][data-place='17']").evaluate("""(cone) => { window.way = new Set();
        new MutationObserver(() => way.add(cone.dataset.place)).observe(cone, {attributes: true}); }""")
    laptop.tell(moved(START.position, 6, (17,)))
    expect(page(".pushed[data-place='bay:teal']")).to_be_visible()
    assert page.page.evaluate("[...way]")[-6:] == ["18", "19", "20", "21", "22", "23"]


def test_spare_pips_a_hint_and_a_cone_that_may_not_move(laptop, ann):
    page = ann(*asked(started([(8, 7, 2), (19, 14, 3)], game="cd" * 32), 3))
    expect(page("#outcome")).to_contain_text("Tap a move")
    page.tap(".cone[data-place='7']")
    expect(page("#outcome")).to_contain_text("may not pass your own cone on point 8")
    laptop.tell(*asked(PARKING, 5))
    page.tap(".ready[data-place='46']")
    page.tap(".landing")
    expect(page("#outcome")).to_have_text("3 pips to spare. Which cone gets them?")
    page("#options button:has-text('Nobody')").press("Enter")
    expect(page("#outcome")).to_contain_text("3 pips stay unused")
    page.tap("#undo")
    page.tap("#hint")
    best = hint(PARKING.position, 5)
    for _cone in best.move:
        expect(page("#reason")).to_have_text(str(best.reason))
        expect(page("#outcome")).to_contain_text("rom point")
        page.tap("#options [aria-pressed=true]")
    assert deeds(laptop) == [actions.Play(2, best.move, who="Ann")]


def test_the_menu_has_the_rules_the_autopilot_the_vote_and_resigning(laptop, ann):
    page = ann(START, TO_ROLL)
    expect(page("#roll")).to_be_visible()
    page.tap("#menu")
    page.choose("The rules")
    expect(page("#sheet")).to_contain_text("HR Deml")
    page.tap("#sheet .close")
    page.tap("#menu")
    page.choose("Autopilot")
    page.choose("Take over")
    laptop.tell(events.VoteWanted((events.Absence(1, "Ben", 70),), ("Ann",)))
    expect(page("#sheet h2")).to_have_text("Go on without Ben?")
    page("#sheet button:text-is('Go on without Ben')").press("Enter")
    expect(page("#note")).to_contain_text("You voted to go on without Ben")
    page.tap("#menu")
    page.choose("Ann stops playing")
    page.choose("Give up, and watch the others race")
    wanted = [
        actions.SetAutopilot(True),
        actions.SetAutopilot(False),
        actions.VoteOut((1,)),
        actions.Resign(),
    ]
    assert deeds(laptop, 4) == [replace(action, who="Ann") for action in wanted]


# Taps the middle of an element, and at once taps there again.
DOUBLE_TAP = """(element) => {
    const box = element.getBoundingClientRect();
    const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
    const taps = [1, 2].map((detail) => new MouseEvent("click", {bubbles: true, detail, clientX, clientY}));
    for (const tap of taps) document.elementFromPoint(clientX, clientY).dispatchEvent(tap);
}"""


def test_a_double_tap_makes_no_move_that_was_not_meant(laptop, ann):
    page = ann(*asked(PARKING, 5))
    page(".ready[data-place='40']").evaluate(DOUBLE_TAP)
    expect(page("#outcome")).to_contain_text("From point 40 to point 45")
    page("#options button").nth(2).evaluate(DOUBLE_TAP)
    expect(page("#outcome")).to_contain_text("Which cone gets them?")
    assert laptop.done == []


# Taps the middle of an element every 0.15 s, and returns which of the taps got through.
DRUM = """async (element) => {
    const box = element.getBoundingClientRect();
    const tap = {bubbles: true, cancelable: true, detail: 1, clientX: box.x + 9, clientY: box.y + 9};
    const through = [];
    while (through.length < 5) {
        through.push(element.dispatchEvent(new MouseEvent("click", tap)));
        await new Promise((go) => setTimeout(go, 150));
    }
    return through;
}"""


def test_a_child_who_taps_quickly_gets_through(ann):
    page = ann(START)
    assert page(".seats").evaluate(DRUM).count(True) > 1


def test_one_tap_rolls_and_one_moves_but_a_finger_that_stays_only_tries_the_move(laptop, ann):
    page = ann(START, TO_ROLL)
    page.tap("#roll")
    laptop.tell(*asked(START, 6)[1:])
    page.tap("#options button")
    assert deeds(laptop, 2) == [actions.Roll(2, who="Ann"), actions.Play(2, ("home",), who="Ann")]
    laptop.tell(*asked(START, 1, entry=3)[1:])
    page("#options button:last-child[aria-label*='18']").evaluate(STAY)
    expect(page("#outcome")).to_contain_text("From point 17 to point 18")
    assert len(laptop.done) == 2


# A tap on the banner, and one in the same place on this element that is dated half a second later.
STAY = """(element) => [document.querySelector("#banner"), element].forEach((target, n) => {
    const tap = new MouseEvent("click", {bubbles: true, detail: 1, clientX: 5, clientY: 5});
    target.dispatchEvent(Object.defineProperty(tap, "timeStamp", {value: 1e6 + 500 * n}));
})"""


def test_a_forced_move_is_shown_and_then_made(laptop, ann):
    page = ann(START, TO_ROLL)
    expect(page("#roll")).to_be_visible()
    page.page.clock.install(time=0)
    page.page.clock.pause_at(1)
    laptop.tell(*asked(started([("home",) * 3] * 6), 3))
    expect(page("#outcome")).to_contain_text("From home to point 3")
    assert (page(".pin").count(), laptop.done) == (1, [])
    page.page.clock.run_for(1000)
    assert deeds(laptop) == [actions.Play(2, ("home",), who="Ann")]


def test_the_arrow_makes_its_own_move_where_another_cone_stands(laptop, ann):
    page = ann(*asked(started([(5, "home", "home"), (19, 14, 3)]), 5))
    page.tap(".ready[data-place='home']")
    page.tap(".pin")
    assert deeds(laptop) == [actions.Play(2, ("home",), who="Ann")]


def test_a_keyboard_plays_too_but_a_held_key_makes_no_move(laptop, ann):
    page = ann(START, TO_ROLL)
    expect(page("#roll")).to_be_focused()
    page.page.keyboard.down("Enter")
    deeds(laptop)
    laptop.tell(*asked(START, 6)[1:])
    expect(page("#options button").first).to_be_focused()
    for _repeat in range(3):
        page.page.keyboard.down("Enter")
    page.page.keyboard.up("Enter")
    for key in ("Tab", "Enter", "Enter"):
        page.page.keyboard.press(key)
    assert deeds(laptop, 2) == [actions.Roll(2, who="Ann"), actions.Play(2, (7,), who="Ann")]


def test_a_second_tab_on_an_old_position_makes_no_move(laptop, ann, phone):
    page = ann(*asked(START, 6))
    old = phone(laptop.page.url, context=page.context)
    held = []
    old.page.route("**/answer?*", lambda route: held.append(route))
    with old.page.expect_request("**/answer?*"):
        old.tap("#options button:last-child")
    page.tap("#options button")
    deeds(laptop)
    again = moved(START.position, 6, ("home",))
    assert (17,) in again.after.moves(6)
    laptop.tell(again, events.MoveWanted(3, 0, 6, again.after, "Ann"))
    expect(old("#outcome")).to_contain_text("Tap a move")
    held[0].continue_()
    expect(old("#toast")).to_contain_text("The game has moved on")
    assert (laptop.done, len(laptop.page.devices)) == ([actions.Play(2, ("home",), who="Ann")], 1)


def places(page):
    return page(".cone[data-seat='0']").evaluate_all("(all) => all.map((cone) => cone.dataset.place).sort()")


def test_after_a_reload_and_a_drop_of_the_wifi_the_phone_is_in_its_seat(laptop, ann):
    page = ann(START, TO_ROLL)
    page.page.reload()
    expect(page("#roll")).to_be_visible()
    page.context.set_offline(True)
    page.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page("#lost")).to_be_visible()
    laptop.until(lambda state: state.away == ("Ann",))
    laptop.tell(move := moved(START.position, 6, (7,)), events.MoveWanted(3, 0, 2, move.after, "Ann"))
    page.context.set_offline(False)
    expect(page("#banner")).to_have_text("Ann, you rolled a 2. Pick a move.")
    assert (places(page), page("#lost").is_visible()) == (["13", "17", "home"], False)


def test_a_locked_screen_is_noticed_and_the_phone_comes_back_by_itself(impatient, laptop, ann):
    page = ann(START, TO_ROLL)
    expect(page("#roll")).to_be_visible()
    debugger = page.context.new_cdp_session(page.page)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    laptop.until(lambda state: state.away == ("Ann",))
    laptop.tell(moved(START.position, 6, (7,)), events.RollWanted(3, 0, "Ann"))
    debugger.send("Debugger.disable")
    expect(page("#banner")).to_have_text("Ann, you may roll again!")
    laptop.until(lambda state: not state.away)


def test_a_stream_that_falls_silent_is_replaced(monkeypatch, laptop, ann):
    monkeypatch.setattr(limits, "PING_SECONDS", 3600)
    page = ann(START, TO_ROLL)
    expect(page("#roll")).to_be_visible()
    with page.page.expect_request("**/events?*"):
        expect(page("#lost")).to_be_visible()
    expect(page("#lost")).to_be_hidden()


def test_names_stay_text_and_each_device_has_its_language(laptop, ann, phone):
    names = ("Ann", *ODD_NAMES)
    page = ann(lobby(*names))
    expect(page(".lanes bdi")).to_have_text(list(names))
    laptop.tell(*asked(started(MIDGAME[:4], names=names), 6))
    page.tap(".ready[data-place='17']")
    expect(page("#outcome")).to_contain_text(f"a cone of {ODD_NAMES[0]} back")
    expect(page(".seats bdi")).to_have_text(list(names))
    assert [page(name).count() for name in ("script", "img", "bdi *", "#outcome *")] == [1, 0, 0, 0]

    oma = phone(laptop.page.url, locale="de-DE")
    expect(oma(".shown .pad text").last).to_have_text("ZIEL")
    assert page(".shown .pad text").last.text_content() == "FINISH"
    oma.tap("#menu")
    oma.choose("English")
    expect(oma("#banner")).to_have_text("Ann rolled a 6.")
    oma.page.goto(laptop.page.url)
    expect(oma.page).to_have_url(re.compile("lang=en"))


WINDOWS = [(320, 480), (568, 280), (390, 664), (844, 340), (768, 950), (1024, 690)]
SPILLS = """() => [...document.querySelectorAll("header, #about, #options button, #hint, .seats")]
    .filter((part) => {
        const box = part.getBoundingClientRect();
        return box.left < 0 || box.right > innerWidth || box.top < 0 || box.bottom > innerHeight
            || part.scrollWidth > part.clientWidth + 1;
    }).map((part) => part.outerHTML)"""


@pytest.mark.parametrize(
    "start",
    [START, started([(120, 110, "bay:b3"), *5 * [(122, 120, 110)]], LARGEST)],
    ids=["garden", "largest"],
)
def test_it_fits_every_window_with_targets_for_a_finger(ann, start):
    page = ann(*asked(start, 6))
    page("#options button:last-child").press("Enter")
    for window in WINDOWS:
        page.page.set_viewport_size(size(*window))
        page.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))")
        assert (page.page.evaluate(TOO_SMALL), page.page.evaluate(SPILLS)) == ([], []), window
        assert page(".lit .letter, .pushed .letter").evaluate_all(IN_VIEW), window


BOXES = "(all) => all.map((each) => JSON.stringify(each.getBoundingClientRect()))"


def test_the_lobbys_buttons_stay_in_place_and_the_back_gesture_only_closes_a_sheet(laptop, ann):
    page = ann(lobby("Ann"), window=(320, 568))
    expect(page("[data-change]")).to_be_visible()
    before = page("#dock button").evaluate_all(BOXES)
    laptop.tell(lobby("Ann", "Ben", "Cem", "Dot", "Eve", "Zippy"))
    expect(page(".lanes bdi")).to_have_count(6)
    assert (page("#dock button").evaluate_all(BOXES), page.page.evaluate(TOO_SMALL)) == (before, [])
    for _twice in range(2):
        page.choose("Invite")
        assert scanned(page) == laptop.page.url
        page.page.go_back()
        expect(page("#sheet")).to_be_hidden()
    assert (page.page.url, page(".lanes").is_visible()) == (laptop.page.url, True)


def test_a_tablet_remembers_all_its_people(laptop, ann):
    tablet = ann(lobby("Ann", "Opa", here=2), window=(768, 950))
    laptop.hand_over("Opa")
    expect(tablet("[data-change]")).to_have_count(2)
    laptop.tell(lobby(here=0))
    tablet.page.reload()
    tablet.choose("Ann")
    deeds(laptop)
    laptop.tell(lobby("Ann"))
    tablet.choose("Opa")
    assert deeds(laptop, 2) == [actions.AddPerson("Ann", "red"), actions.AddPerson("Opa", "blue")]
    laptop.tell(lobby("Ann", "Opa", here=2))
    expect(tablet("#sit")).to_be_hidden()


def test_the_chime_is_played_like_music_and_after_a_lock(laptop, ann):
    page = ann(START)
    page.page.evaluate("navigator.audioSession = {}")
    page.tap("#banner")
    page.page.evaluate(
        "Object.defineProperty(BaseAudioContext.prototype, 'state', {get: () => 'interrupted'}) && 0"
    )
    laptop.tell(TO_ROLL)
    expect(page("#roll")).to_be_visible()
    assert page.page.evaluate("[navigator.audioSession.type, heard.tones > 0]") == ["playback", True]

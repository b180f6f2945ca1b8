import functools
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from speedmade_cli.main import main
from speedmade_cli.wording import verdict, words
from speedmade_p2p.events import Moved
from speedmade_p2p.replay import load_replay
from tests.cli.web.browsers import IN_VIEW, ODD_NAMES, PATIENCE_MILLISECONDS, TOO_SMALL, size
from tests.p2p.rules.boards import LARGEST
from tests.tables import MemoryTable

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@functools.cache
def finished():
    return MemoryTable(3, "sprint", names=ODD_NAMES).play()


@functools.cache
def six_on_garden():
    return MemoryTable(6, "garden").play(60)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a table's page. Afterwards it must have made no request, opened no dialog and logged no error."""
    log, file = tmp_path / "game.smlog", tmp_path / "game.html"
    trouble, pages = [], []

    def visit(table, *arguments, reduced_motion="reduce", **context):
        log.write_bytes(table.stores[0].log_file())
        result = CliRunner().invoke(main, ["replay", str(log), "--html", str(file), *arguments])
        assert result.exit_code == 0, result.output
        pages.append(page := browser.new_page(offline=True, reduced_motion=reduced_motion, **context))
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: trouble.append(event))
        page.goto(file.as_uri())
        return page, load_replay(log)

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


def moves_of(replay):
    return [event for event in replay.events if isinstance(event, Moved)]


def pushes_of(replay):
    steps = ((move, move.before.describe(move.die, move.move).steps) for move in moves_of(replay))
    return [move for move, each in steps if any(step.evictions for step in each)]


def entry(page):
    return int(page.inner_text("#counter").split("/")[0])


# For each step: what it says, each cone with the label of the nearest tile, and what is out of sight.
STEP_THROUGH = f"""async (count) => {{
    const inView = {IN_VIEW}, all = (selector) => [...document.querySelectorAll(selector)], seen = [];
    const middle = (node) => [node.getCTM().e, node.getCTM().f];
    const away = (a, b) => Math.hypot(middle(a)[0] - middle(b)[0], middle(a)[1] - middle(b)[1]);
    const tiles = all(".shown .tile").slice(0, 24);  // Those of sprint, where a test compares them.
    const under = (cone) => tiles.reduce((a, b) => (away(b, cone) < away(a, cone) ? b : a));
    const [caption, controls] = [all("#caption")[0], all("#controls")[0]];
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    while (seen.length < count) {{
        const height = controls.offsetHeight;
        all("#forward")[0].click();
        if (height !== controls.offsetHeight) await painted();
        const [text, box] = [caption.getBoundingClientRect(), caption.parentNode.getBoundingClientRect()];
        seen.push({{
            caption: caption.textContent,
            whole: caption.scrollHeight <= caption.clientHeight && text.top >= box.top
                && text.bottom <= box.bottom && controls.getBoundingClientRect().bottom <= innerHeight,
            counter: all("#counter")[0].textContent,
            die: all(".die .shown").length,
            cones: all(".cone").map((cone) => [cone.dataset.place, under(cone).lastChild.textContent]),
            moving: all(".lit").length > 0 && inView(all(".lit .letter, .pushed .letter")),
            board: inView(all(".shown :is(.tile, .bay, .pad), .cone .letter")),
        }});
    }}
    return seen;
}}"""


def test_stepping_shows_every_move_whole_under_the_number_of_its_entry(visit):
    page, replay = visit(finished(), viewport=size(360, 640))
    moves, players = moves_of(replay), replay.report.players
    for move, shown in zip(moves, page.evaluate(STEP_THROUGH, len(moves)), strict=True):
        assert shown["caption"] == " ".join(words.sentences(move, players))
        assert shown["whole"]
        assert (shown["die"], shown["counter"]) == (move.die, f"{move.entry} / {moves[-1].entry}")
        for seat, cones in enumerate(move.after.cones):
            assert sorted(place for place, _ in shown["cones"][3 * seat :][:3]) == sorted(map(str, cones))
        assert all(place == tile for place, tile in shown["cones"] if place.isdigit())
    parked = sum(own.count("parked") for own in move.after.cones)
    assert page.locator(".crown:visible").count() == page.locator(".seats .star:visible").count() == parked


def test_the_replay_ends_on_the_winner(visit):
    page, replay = visit(finished())
    places, players = replay.report.places, replay.report.players
    assert moves_of(replay)[-1].seat != places[0]
    ending = f"{players[places[0]].name} wins! {words.places(places, players)}"
    page.select_option("#speed", "4")
    for buttons in ["#last"], ["#back", "#play"]:
        for button in buttons:
            page.click(button)
        expect(page.locator("#caption")).to_have_text(ending)
        assert page.locator(".seats .turn bdi").all_text_contents() == [players[places[0]].name]


@pytest.mark.parametrize("window", [size(390, 664), size(375, 553), size(667, 331), size(1366, 625)], ids=str)
def test_garden_fits_beside_the_controls(visit, window):
    page, _ = visit(six_on_garden(), viewport=window)
    assert all(shown["board"] and shown["whole"] for shown in page.evaluate(STEP_THROUGH, 20))
    assert page.evaluate("document.documentElement.scrollWidth") <= window["width"]
    assert page.evaluate(TOO_SMALL) == []


def test_a_board_that_scrolls_keeps_what_moves_in_view(visit):
    page, _ = visit(MemoryTable(2, LARGEST).play(120), viewport=size(320, 480))
    assert all(shown["moving"] for shown in page.evaluate(STEP_THROUGH, 120))
    assert page.evaluate("document.querySelector('.lawn').scrollTop") > 0


def test_six_seats_on_one_point_can_be_read(visit, tmp_path):
    page, _ = visit(six_on_garden(), viewport=size(360, 640))
    file, at_home = tmp_path / "game.html", ",".join(3 * ["&quot;home&quot;"])
    file.write_text(file.read_text("utf-8").replace(at_home, "15,15,15"), "utf-8")
    page.reload()
    letters = page.locator("[data-place='15'] .letter").evaluate_all("""(all) => all.map((letter) => {
        const box = letter.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return [top.textContent, letter.getScreenCTM().a * parseFloat(getComputedStyle(letter).fontSize)];
    })""")
    assert {letter for letter, _pixels in letters} == set("ABCDEF")
    assert min(pixels for _letter, pixels in letters) >= 12


def test_names_stay_text(visit):
    page, replay = visit(finished())
    ranked = [replay.report.players[seat].name for seat in replay.report.places]
    assert page.locator(".ranking bdi").all_text_contents() == ranked
    assert page.inner_text("#verdict") == verdict.sentence(replay.report)
    assert all(name in page.title() for name in ODD_NAMES)
    assert replay.report.game in page.text_content("#audit")
    assert [page.locator(name).count() for name in ("script", "img", "bdi *")] == [2, 0, 0]
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_buttons_do_what_their_icons_say_and_the_address_keeps_the_step(visit):
    page, replay = visit(finished(), viewport=size(360, 640), has_touch=True)
    last = moves_of(replay)[-1].entry
    for button, expected in [
        ("forward", 2),
        ("forward", 3),
        ("last", last),
        ("back", last - 1),
        ("first", 0),
    ]:
        page.tap(f"#{button}")
        assert entry(page) == expected
    page.fill("#slider", "30")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert (entry(page), page.url.partition("#")[2]) == (32, "entry=32")
    page.tap("#chart")
    assert entry(page) == pytest.approx(last / 2, abs=2)


def test_playing_leaves_time_to_read_at_the_chosen_speed(visit):
    page, replay = visit(finished())
    page.clock.install()
    page.reload()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    reached = []
    for speed in ("1×", "4×"):
        page.select_option("#speed", label=speed)
        page.click("#play")
        page.clock.run_for(20_000)
        page.click("#pause")
        reached.append(entry(page))
        page.keyboard.press("Home")
    read = (words.sentences(move, replay.report.players) for move in moves_of(replay)[: reached[0] - 2])
    assert sum(len(" ".join(caption)) for caption in read) / 20 < 25  # Letters in a second.
    assert reached[1] > 2 * reached[0]
    page.click("#play")
    page.clock.run_for(200_000)
    assert (entry(page), page.is_visible("#play")) == (moves_of(replay)[-1].entry, True)


def test_a_line_of_the_list_shows_its_step_on_the_board(visit):
    page, replay = visit(finished(), viewport=size(390, 664))
    page.click("#every summary")
    page.keyboard.press("Tab")
    assert page.locator("#moves button:focus").count() == 1
    page.locator("#moves button").nth(9).press("Enter")
    assert page.inner_text("#moves [aria-current] b") == str(entry(page)) == str(moves_of(replay)[8].entry)
    assert page.locator(".cone .letter").evaluate_all(IN_VIEW)


def test_pushes_are_marked_and_the_victim_waits_for_the_pusher(visit):
    page, replay = visit(finished(), reduced_motion="no-preference")
    pushes = pushes_of(replay)
    assert page.locator("#moves button:has(.bump) b").all_text_contents() == [str(m.entry) for m in pushes]
    step = next(step for step in pushes[0].before.describe(pushes[0].die, pushes[0].move).steps)
    page.evaluate(
        """(point) => new MutationObserver(() => {
            const here = [...document.querySelectorAll(`.cone[data-place="${point}"]`)];
            window.met ||= new Set(here.map((cone) => cone.dataset.seat)).size > 1;
        }).observe(document.querySelector(".pieces"), {attributes: true, subtree: true})""",
        step.evictions[0].origin,
    )
    page.click("#later-push")
    expect(page.locator(".pushed").first).to_have_attribute("data-place", step.evictions[0].to)
    assert (entry(page), page.evaluate("window.met")) == (pushes[0].entry, True)
    page.click("#last")
    page.click("#earlier-push")
    assert entry(page) == [move.entry for move in pushes if move != moves_of(replay)[-1]][-1]


def test_an_unfinished_game_says_what_happened(visit):
    table = MemoryTable(3).play(5)
    table[2].resign()
    table.wait()
    page, replay = visit(table.play(2))
    (removal,) = replay.report.removals
    assert page.inner_text("#verdict") == verdict.sentence(replay.report)
    assert page.inner_text("#result h2") == "Where the race stood"
    fates = page.locator(".ranking small").all_text_contents()
    assert [fate.split(":")[0] for fate in fates] == 2 * ["still racing"] + [
        f"resigned at entry {removal.entry}"
    ]
    assert page.locator(".medal").all_text_contents() == ["", "", ""]
    assert page.locator(".cone:visible").count() == 9
    page.goto(f"{page.url}#entry={removal.entry}")
    expect(page.locator("#caption")).to_have_text("Cem resigned.")
    assert page.locator(".cone:visible").count() == 6


def test_a_vote_is_told_at_the_entry_that_the_audit_names(visit):
    table = MemoryTable(3).play(5)
    table.stop(2)
    table.wait(30)
    for seat in (0, 1):
        table[seat].wish([2])
    table.wait(30)
    page, replay = visit(table.play())
    (removal,) = replay.report.removals
    assert f"at entry {removal.entry}." in page.inner_text("#verdict")
    expect(page.locator(".ranking li").last).to_contain_text("voted out by")
    page.goto(f"{page.url}#entry={removal.entry}")
    expect(page.locator("#caption")).to_contain_text("Cem was voted out")
    assert entry(page) == removal.entry


def test_the_page_carries_its_log_and_shows_how_to_work_out_a_die(visit, tmp_path):
    page, replay = visit(finished())
    assert "only checking that is proof" in page.inner_text("#fair")
    _speedmade, command, name = page.inner_text("#fair > code").split()
    assert "checks out" in CliRunner().invoke(main, [command, str(tmp_path / name)]).output
    page.click("#recipe summary")
    page.click("#last")
    hashed, line = page.locator("#check code").all_inner_texts()
    last = moves_of(replay)[-1]
    assert all(reveal.secret in hashed for reveal in last.reveals)
    run = subprocess.run([sys.executable, *shlex.split(line)[1:]], capture_output=True, check=True)
    assert int(run.stdout) == last.die


def test_a_recorded_game_claims_no_proof(browser, tmp_path):
    file, folder = tmp_path / "game.html", tmp_path / "record"
    CliRunner().invoke(main, ["league", "easy", "easy", "--games", "1", "--record", str(folder)])
    CliRunner().invoke(main, ["replay", str(next(folder.glob("*.jsonl"))), "--html", str(file)])
    with browser.new_page() as page:
        page.goto(file.as_uri())
        page.click("#last")
        assert entry(page) > 20
        assert [page.locator(part).count() for part in ("#fair", "script")] == [0, 1]


def test_a_log_that_ends_before_the_first_roll(visit):
    table = MemoryTable(2)
    del table.stores[0].log[1:]
    page, _ = visit(table)
    page.click("#play")
    assert page.inner_text("#counter") == "0 / 0"


def test_without_scripts_the_board_verdict_and_chart_still_show(visit):
    page, _ = visit(finished(), "--lang", "de", java_script_enabled=False)
    assert [page.is_visible(part) for part in (".shown", "#verdict", "#chart", "#controls")] == [1, 1, 1, 0]
    assert page.get_attribute("html", "lang") == "de"

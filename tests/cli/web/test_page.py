import itertools
import math
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from speedmade_cli.main import main
from speedmade_cli.web import layout
from speedmade_p2p.events import Moved
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import Bay, Board
from tests.p2p.rules.boards import LARGEST, legal_boards
from tests.tables import MemoryTable

NAMES = ("</script><b>", '"><img src=x onerror=alert(1)>', "Zoë & <!--")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def finished():
    return MemoryTable(3, "sprint", names=NAMES).play()


@pytest.fixture
def visit(browser, tmp_path):
    """Open a table's page. Afterwards it must have made no request, opened no dialog and logged no error."""
    log, file = tmp_path / "game.smlog", tmp_path / "game.html"
    trouble, pages = [], []

    def visit(table, *arguments, **context):
        log.write_bytes(table.stores[0].log_file())
        result = CliRunner().invoke(main, ["replay", str(log), "--html", str(file), *arguments])
        assert result.exit_code == 0, result.output
        pages.append(page := browser.new_page(offline=True, **context))
        page.set_default_timeout(180_000)
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: trouble.append(event))
        page.goto(file.as_uri())
        return page, load_replay(log)

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


# For each frame: the caption, the die, and each visible cone with the label of the nearest tile.
STEP_THROUGH = """(count) => Array.from({length: count}, () => {
    document.getElementById("forward").click();
    const middle = (node) => [node.getCTM().e, node.getCTM().f];
    const away = (a, b) => Math.hypot(middle(a)[0] - middle(b)[0], middle(a)[1] - middle(b)[1]);
    const tiles = [...document.querySelectorAll(".wide .tile")];
    const under = (cone) => tiles.reduce((best, tile) => (away(tile, cone) < away(best, cone) ? tile : best));
    document.getAnimations().forEach((animation) => animation.finish());
    return {
        caption: document.getElementById("caption").textContent,
        die: document.querySelectorAll("#die .shown").length,
        cones: [...document.querySelectorAll(".wide .cone")].map(
            (cone) => [cone.dataset.place, under(cone).lastChild.textContent]),
    };
})"""


@pytest.mark.browser
def test_stepping_shows_every_move_of_the_log(visit, finished):
    page, replay = visit(finished)
    moves = [event for event in replay.events if isinstance(event, Moved)]
    for move, shown in zip(moves, page.evaluate(STEP_THROUGH, len(moves)), strict=True):
        assert shown["caption"].startswith(f"{replay.report.players[move.seat].name} rolls a {move.die}")
        assert shown["die"] == move.die
        for seat, cones in enumerate(move.after.cones):
            assert sorted(place for place, _ in shown["cones"][3 * seat :][:3]) == sorted(map(str, cones))
        assert all(place == tile for place, tile in shown["cones"] if place.isdigit())
    assert page.locator(".crown:visible").count() == sum(own.count("parked") for own in move.after.cones) < 9


@pytest.mark.browser
def test_names_stay_text(visit, finished):
    page, replay = visit(finished)
    ranked = [replay.report.players[seat].name for seat in replay.report.places]
    assert page.locator("#players bdi").all_text_contents() == ranked
    assert f"Fair game: {ranked[0]} won" in page.inner_text("#verdict")
    assert all(name in page.title() for name in NAMES)
    assert replay.report.game in page.text_content("#audit")
    assert [page.locator(name).count() for name in ("script", "img", "b:not(.medal)")] == [1, 0, 0]
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


@pytest.mark.browser
def test_the_controls_work_on_a_phone(visit, finished):
    page, replay = visit(finished, viewport=PHONE, has_touch=True)
    last = len(replay.events) - 2

    def at():
        return int(page.inner_text("#counter").split("/")[0])

    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.is_visible(".narrow")
    for button, expected in [("#back", 0), ("#forward", 1), ("#forward", 2), ("#back", 1)]:
        page.tap(button)
        assert at() == expected
    page.fill("#slider", "30")
    page.keyboard.press("ArrowRight")
    assert at() == 31
    page.tap("#chart")
    assert at() == pytest.approx(last / 2, abs=1)
    page.fill("#slider", str(last - 2))
    page.tap("#play")
    page.wait_for_selector(f"#counter:text-is('{last} / {last}')")
    assert page.is_visible("#play")
    page.tap("#play")
    page.tap("#pause")
    assert 0 < at() < last


@pytest.mark.browser
def test_a_removed_player_leaves_the_board_of_an_unfinished_game(visit):
    table = MemoryTable(3).play(5)
    table[2].resign()
    table.wait()
    page, _ = visit(table.play(2))
    assert "Unfinished game" in page.inner_text("#verdict")
    assert "Cem resigned" in page.inner_text("#verdict")
    assert page.locator(".cone:visible").count() == 9
    page.keyboard.press("End")
    assert page.locator(".cone:visible").count() == 6


@pytest.mark.browser
def test_a_log_that_ends_before_the_first_roll(visit):
    table = MemoryTable(2)
    del table.stores[0].log[1:]
    page, _ = visit(table)
    page.click("#play")
    assert page.inner_text("#counter") == "0 / 0"


@pytest.mark.browser
def test_without_scripts_the_board_verdict_and_chart_still_show(visit, finished):
    page, _ = visit(finished, "--lang", "de", java_script_enabled=False)
    assert [page.is_visible(part) for part in (".wide", "#verdict", "#chart", "#controls")] == [1, 1, 1, 0]
    assert page.get_attribute("html", "lang") == "de"


@settings(max_examples=25)
@given(legal_boards(), st.integers(2, 6), st.sampled_from([580, 920]))
@example(LARGEST, 6, 580)
@example(Board("crowded", 25, (), tuple(Bay(f"b{n}", n, (n,)) for n in range(1, 25))), 6, 580)
def test_any_board_is_laid_out_without_overlaps(board, seats, width):
    laid = layout.lay_out(board, seats, width)
    assert (len(laid.points), len(laid.bays), len(laid.lots)) == (board.finish + 1, len(board.bays), seats)
    assert all(30 < x < width - 30 and 0 < y < laid.height for x, y, _ in laid.points + laid.bays)
    assert all(math.dist(a[:2], b[:2]) > 2 * layout.TILE_RADIUS for a, b in itertools.pairwise(laid.points))
    for index, bay in enumerate(laid.bays):
        for other in laid.points + laid.bays[:index]:
            assert abs(bay.x - other.x) > layout.BAY_WIDTH * 0.8 or abs(bay.y - other.y) > layout.BAY_HEIGHT

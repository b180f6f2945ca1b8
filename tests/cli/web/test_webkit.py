"""One game and one replay in WebKitGTK, the nearest thing to an iPhone's browser that runs here."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.cli.web.browsers import DOUBLE_TAP_MILLISECONDS, IN_VIEW
from tests.processes import PATIENCE_SECONDS, audited, free_port

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class WebKit:
    """As much of WebDriver as these tests need."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + eventually(self._begin)["sessionId"]
        self.call("window/rect", width=450, height=760)

    def _begin(self):
        with suppress(URLError):
            return self.call("", capabilities={})

    def call(self, command, **body):
        url, data = f"{self._url}/{command}".rstrip("/"), json.dumps(body).encode()
        with build_opener(ProxyHandler({})).open(url, data, PATIENCE_SECONDS) as reply:
            return json.load(reply)["value"]

    def run(self, expression):
        return self.call("execute/sync", script=f"return {expression}", args=[])

    def shows(self, selector):
        return self.run(f"document.querySelector({selector!r})?.getBoundingClientRect().height > 0")

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r}).textContent")

    def _element(self, selector):
        eventually(lambda: self.shows(selector))
        (element,) = self.call("element", using="css selector", value=selector).values()
        return f"element/{element}"

    def type(self, selector, text):
        self.call(f"{self._element(selector)}/value", text=text)

    def click(self, selector):
        self.call(f"{self._element(selector)}/click")
        time.sleep(DOUBLE_TAP_MILLISECONDS / 1000)


@pytest.fixture
def webkit(tmp_path):
    if not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))):
        pytest.skip("it needs Debian's webkit2gtk-driver and xvfb")
    port = free_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    env = os.environ | {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=env, start_new_session=True) as driver:
        try:
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_a_game_and_its_replay(nodes, webkit, tmp_path):
    laptop = nodes.start(
        "play", "--phones", "--json", "--board", "sprint", "--bots", 1, "--head-start", "Mia=19"
    )
    webkit.call("url", url=laptop.event("phones")["url"])
    webkit.type("#name", "Mia")
    webkit.click("#sit .main")
    eventually(lambda: webkit.shows("[data-change]"))
    webkit.click("footer .main")
    # A lone button makes its move by itself, unless its cone parks and leaves a choice for the spare pips.
    choices = ".choosing #options button + button", ".choosing #options [aria-label*='to spare']"
    steps = (".podium", *choices, ".rolling #roll")
    while (step := eventually(lambda: next(filter(webkit.shows, steps), None))) != ".podium":
        if "options" in step:
            assert webkit.run(f"({IN_VIEW})([...document.querySelectorAll('.cone .letter')])")
        before = webkit.text("#tray") + webkit.text("#banner")
        webkit.click(step)
        eventually(lambda was=before: webkit.text("#tray") + webkit.text("#banner") != was)
    log = laptop.event("end")["log"]
    assert ("checks out" in webkit.text("#verdict"), audited(log)[0]["verdict"]) == (True, "finished")

    page, turns = tmp_path / "game.html", laptop.events("turn")
    nodes.run("replay", log, "--html", page)
    webkit.call("url", url=page.as_uri())
    for button, turn in (("#forward", turns[0]), ("#last", turns[-1])):
        webkit.click(button)
        eventually(lambda: not webkit.shows(".walking"))
        places = webkit.run("[...document.querySelectorAll('.cone')].map((cone) => cone.dataset.place)")
        assert sorted(places) == sorted(str(place) for own in turn["cones"] for place in own)
        assert webkit.run("location.hash") == f"#entry={turn['entry']}"
        assert webkit.run(f"({IN_VIEW})([...document.querySelectorAll('.shown .tile, .cone .letter')])")

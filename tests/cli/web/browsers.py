"""Headless Chromium, and what the tests of both pages measure in it."""

import io
import math
import shutil
import time
from contextlib import contextmanager

import pytest
import zxingcpp
from PIL import Image

PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MILLISECONDS = 90_000
DOUBLE_TAP_MILLISECONDS = 450
TELEVISION = (1920, 1080)
ODD_NAMES = ("</script><b>", '"><img src=x onerror=alert(1)>', "Zoë & <!--")

# Whether each of these elements is drawn, and lies in the part of the lawn that the window shows.
IN_VIEW = """(elements) => {
    const lawn = document.querySelector(".lawn").getBoundingClientRect();
    return elements.every((element) => {
        const box = element.getBoundingClientRect();
        return box.height > 0 && box.top >= Math.max(lawn.top, 0) - 1 && box.left >= lawn.left - 1
            && box.bottom <= Math.min(lawn.bottom, innerHeight) + 1 && box.right <= lawn.right + 1;
    });
}"""
# The controls that show, and are too small for a finger.
TOO_SMALL = """() => [...document.querySelectorAll("button, input, select, summary, a, .target")]
    .filter((control) => control.checkVisibility())
    .filter((control) => ["width", "height"].some((side) => control.getBoundingClientRect()[side] < 43.9))
    .map((control) => control.outerHTML)"""
# Waits until nothing has appeared by itself for a moment.
_CALM_DOWN = f"""async () => {{
    const last = () => performance.getEntriesByName("startle").at(-1)?.startTime ?? -Infinity;
    while (performance.now() - last() < {DOUBLE_TAP_MILLISECONDS}) await new Promise((go) => setTimeout(go));
}}"""
# Counts the tones and vibrations that a page makes.
_LISTEN = """window.heard = {tones: 0, buzzes: 0};
    navigator.vibrate = () => heard.buzzes++;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => heard.tones++;"""


@contextmanager
def chromium():
    # The whole browser draws its own tool bar for each page, which costs more than the page.
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


def scanned(device):
    """What a camera reads off the QR code that this device shows."""
    device(".qr:visible").wait_for()
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(device.page.screenshot())))
    return code.text


def size(width, height):
    return {"width": width, "height": height}


class Phone:
    """A page in a browser of its own, worked by touch. `trouble` gets its errors and dialogs."""

    def __init__(self, browser, url, window=(390, 664), context=None, **settings):
        settings = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"} | settings
        self.context = context or browser.new_context(viewport=size(*window), **settings)
        self.context.add_init_script(_LISTEN)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MILLISECONDS)
        self.trouble = []
        for kind in ("pageerror", "dialog"):
            self.page.on(kind, lambda event: self.trouble.append(event))
        self.page.on("console", lambda line: "Security" in line.text and self.trouble.append(line.text))
        self._tapped = (0, 0, 0)
        self.page.goto(url)

    def __call__(self, selector):
        return self.page.locator(selector)

    def middle(self, selector):
        control = self(selector).first
        control.wait_for()
        box = control.evaluate("(it) => (it.scrollIntoView({block: 'nearest'}), it.getBoundingClientRect())")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, selector):
        """A deliberate tap: the page takes two quick ones in one place for a slip, and one at a surprise."""
        self(selector).first.wait_for()
        self.page.evaluate(_CALM_DOWN)
        self.tap_at(*self.middle(selector))

    def tap_at(self, *spot):
        *before, at = self._tapped
        if math.dist(spot, before) < 40:
            self.page.wait_for_timeout(max(0, DOUBLE_TAP_MILLISECONDS - 1000 * (time.monotonic() - at)))
        self.page.touchscreen.tap(*spot)
        self._tapped = (*spot, time.monotonic())

    def choose(self, label):
        """Tap the button with this label: in the open dialog, if there is one."""
        within = ":is([open], body:not(:has([open])))"
        self.tap(f'{within} :is(button:enabled, button *):text-is("{label}"):visible >> nth=-1')

    def sit(self, name, colour=None):
        self("#name").fill(name)
        if colour:
            self.tap(f"[value={colour}]")
        self.tap("#sit .main")
        self("#sit").wait_for(state="hidden")
        return self

    def take_turn(self):
        """Roll, or tap the first move's button. False if this device is not asked."""
        mode = self("#tray").evaluate("(tray) => tray.checkVisibility() && tray.className")
        if mode not in ("rolling", "choosing"):
            return False
        # It goes by what is drawn, since a forced move makes itself meanwhile.
        control = self("#roll" if mode == "rolling" else "#options button >> nth=0")
        if (box := control.bounding_box()) and not self("dialog[open]").count():
            self.tap_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return True


def play_out(*phones, until):
    """Take the turns of these phones as they come."""
    deadline = time.monotonic() + PATIENCE_MILLISECONDS / 1000
    while not until():
        if any(phone.take_turn() for phone in phones):
            deadline = time.monotonic() + PATIENCE_MILLISECONDS / 1000
        else:
            assert time.monotonic() < deadline, [phone("header").inner_text() for phone in phones]
            phones[0].page.wait_for_timeout(50)

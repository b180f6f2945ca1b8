"""Headless Chromium, and what the tests of both pages measure in it."""

import shutil
from contextlib import contextmanager

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MILLISECONDS = 90_000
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


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


def size(width, height):
    return {"width": width, "height": height}

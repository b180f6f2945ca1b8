"""The QR code, as a camera would see it in a real terminal."""

import re

import numpy
import pytest
import zxingcpp
from rich.console import Console
from rich.text import Text

from tests.cli.terminal import Terminal, needs_tmux

PIXELS = 6
"""The width of a cell, and half its height."""


def scan(ansi, *, dark=True, gap=0):
    """Paint what a terminal shows, and return the text of every QR code in it.

    The top `gap` pixels of each line get no ink, as in a terminal that spaces its lines.
    """
    picture, console = numpy.zeros((24, 2 * PIXELS, 80)), Console()
    for y, line in enumerate(Text.from_ansi(ansi).split()[:24]):
        for x, glyph in enumerate(line.plain.ljust(80)):
            style = line.get_style_at_offset(console, x)
            ink, ground = (
                sum(colour.get_truecolor()) // 3 if colour and not colour.is_default else usual
                for colour, usual in ((style.color, 255 * dark), (style.bgcolor, 255 * (not dark)))
            )
            halves = [ink if glyph in half else ground for half in ("█▀", "█▄")]
            picture[y, :, x] = numpy.repeat(halves, PIXELS)
            picture[y, :gap, x] = ground
    pixels = picture.reshape(-1, 80).repeat(PIXELS, 1).astype(numpy.uint8)
    return [code.text for code in zxingcpp.read_barcodes(pixels, try_invert=False)]


@needs_tmux
@pytest.mark.parametrize(
    ("command", "before"),
    [
        ("host --phones --theme dark", ""),
        ("play --phones --theme light", ""),
        ("host --phones --plain", ""),
        pytest.param("play --phones --plain --theme light", "", marks=pytest.mark.slow),
        pytest.param("host --phones --theme light", "export NO_COLOR=1; ", marks=pytest.mark.slow),
    ],
)
def test_the_code_decodes_to_the_pages_address(tmp_path, command, before):
    with Terminal(tmp_path, *command.split(), before=before) as terminal:
        address = re.search(r"127\.0\.0\.1:\d+", terminal.shows("The page then asks for:"))[0]
        appearance = {"dark": "light" not in command, "gap": 0 if before else 4}
        (url,) = terminal.until(lambda: scan(terminal.tmux("capture-pane", "-p", "-e", "-N"), **appearance))
    assert url.startswith(f"http://{address}/#")


@needs_tmux
def test_a_key_shows_the_code_in_the_middle_of_a_race(tmp_path):
    with Terminal(tmp_path, "play", "--pace", "0") as terminal:
        terminal.shows("Press Space to roll")
        terminal.tmux("send-keys", "p")
        terminal.shows("The page then asks for:")
        assert terminal.until(lambda: scan(terminal.tmux("capture-pane", "-p", "-e", "-N")))


def test_json_tells_what_the_code_holds_and_a_pipe_without_input_waits_for_the_phones(nodes):
    laptop = nodes.start("play", "--phones", "--json")
    laptop.end_input()
    url = laptop.event("phones")["url"]
    laptop.line("█", 19)
    assert scan("\n".join(laptop.err[-19:])) == [url]
    laptop.signal()
    assert laptop.wait() == 143

"""The QR code, as a camera would see it."""

import re
from dataclasses import replace

import numpy
import pytest
import zxingcpp
from rich.console import Console
from rich.text import Text

from speedmade_cli.model.phones import PhonesChanged
from tests.cli.screen.stage import STILL, in_loop, scripted
from tests.cli.script import lobby, opened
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


@pytest.mark.parametrize(("theme", "coloured"), [("dark", True), ("light", True), ("light", False)])
@in_loop
async def test_the_lobby_s_code_decodes_to_the_page_s_address(monkeypatch, theme, coloured):
    if not coloured:
        monkeypatch.setenv("NO_COLOR", "1")
    served = PhonesChanged(url := "http://192.168.178.120:27477/#" + "x" * 22, "192.168.178.120", "a b c")
    async with scripted(opened(), lobby("Ann"), served, appearance=replace(STILL, theme=theme)) as stage:
        ansi = "\n".join(strip.render(Console(color_system="truecolor")) for strip in stage.strips)
    assert scan(ansi, dark=theme == "dark", gap=4 * coloured) == [url]


def test_so_does_that_of_the_plain_view(terminal):
    laptop = terminal("host", "--phones", "--plain")
    laptop.expect(r"(\x1b[^\n]*\n){19}")
    shown = laptop.after.replace("\r", "")
    (url,) = scan(shown, gap=4)
    assert scan(shown, dark=False, gap=4) == [url]
    assert url.startswith("http://" + re.search(r"127\.0\.0\.1:\d+", shown)[0] + "/#")


def test_without_colours_the_plain_view_s_code_follows_the_theme(monkeypatch, terminal):
    monkeypatch.setenv("NO_COLOR", "1")
    laptop = terminal("host", "--phones", "--plain", "--theme", "light")
    laptop.expect(r"Phones: scan the code([^\n]*\n){18}")
    shown = (laptop.before + laptop.after).replace("\r", "")
    (url,) = scan("\n".join(shown.splitlines()[-19:]), dark=False)
    assert url.startswith("http://" + re.search(r"127\.0\.0\.1:\d+", shown)[0] + "/#")


@needs_tmux
def test_a_key_shows_the_code_in_the_middle_of_a_race(tmp_path):
    with Terminal(tmp_path, "play", "--pace", "0") as terminal:
        terminal.shows("Press Space to roll")
        terminal.tmux("send-keys", "p")
        address = re.search(r"127\.0\.0\.1:\d+", terminal.shows("The page then asks for:"))[0]
        (url,) = terminal.until(lambda: scan(terminal.tmux("capture-pane", "-p", "-e", "-N"), gap=4))
    assert url.startswith(f"http://{address}/#")


def test_json_tells_what_the_code_holds_and_a_pipe_without_input_waits_for_the_phones(nodes):
    laptop = nodes.start("play", "--phones", "--json")
    laptop.end_input()
    url = laptop.event("phones")["url"]
    laptop.line("█", 19)
    assert scan("\n".join(laptop.err[-19:])) == [url]
    laptop.signal()
    assert laptop.wait() == 143

"""Photograph three phones and the big screen for the README: `python -m tests.cli.web.picture [FOLDER]`."""

import io
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from speedmade_cli.model.table import Audited
from speedmade_cli.web.live.sheets import invitation
from speedmade_p2p import events
from speedmade_p2p.replay import load_replay
from tests.cli.script import MIDGAME, asked, lobby, moved, started
from tests.cli.web.browsers import TELEVISION, Phone, chromium
from tests.cli.web.laptop import Laptop
from tests.tables import MemoryTable

NAMES = ("Mia", "Ben", "Grandpa", "Oma")
WINDOW, ZOOM, RIM, GAP = (375, 620), 1.5, 12, 30


def photographs(folder):
    log = folder / "game.smlog"
    log.write_bytes(MemoryTable(4, names=NAMES).play().stores[0].log_file())
    replay = load_replay(log)
    start, *steps, end = replay.events
    people = tuple(replace(each, who=each.name) for each in start.players)
    start = replace(start, players=people, local=(0, 1, 2, 3))
    with Laptop(data_dir=folder) as laptop, chromium() as browser:
        laptop.tell(lobby("Grandpa", "Ben", here=2))
        phone = Phone(browser, laptop.page.url, WINDOW, device_scale_factor=ZOOM)
        phone("#name").fill("Mia")
        laptop.tell(lobby("Mia", "Ben", "Grandpa", "Zippy", here=2))
        laptop.hand_over("Mia")
        phone("#sit").wait_for(state="hidden")
        yield phone.page.screenshot()
        laptop.tell(*asked(started(MIDGAME[:4], names=NAMES), 6))
        phone("#options button:last-child").evaluate("(button) => button.click()")
        yield phone.page.screenshot()
        phone.page.emulate_media(color_scheme="dark")
        laptop.tell(start, *steps, Audited(replay.report), end, events.RematchOffered(("Mia",)))
        phone("#dock .main").wait_for()
        yield phone.page.screenshot()


def big_screen(folder):
    """A move that pushes a rival, with an address such as a home network has."""
    start = started(MIDGAME[:4], names=NAMES, local=(0, 1, 2, 3), people=(0, 1, 2, 3))
    with Laptop(data_dir=folder) as laptop, chromium() as browser:
        laptop.tell(start, moved(start.position, 4, (17,)))
        screen = Phone(browser, laptop.page.url.replace("#", "?screen#"), TELEVISION, is_mobile=False)
        screen(".pushed").wait_for()
        example = invitation(
            "http://192.168.1.20:27477/#an-example-of-a-secret",
            "192.168.1.20:27477",
            "maple otter river",
            "en",
        )
        screen("#join").evaluate("(join, example) => { join.innerHTML = example; }", example)
        return Image.open(io.BytesIO(screen.page.screenshot()))


def main(docs=Path(__file__).parents[3] / "docs"):
    os.environ.update(LANGUAGE="en", SPEEDMADE_BIND="127.0.0.1")
    with tempfile.TemporaryDirectory() as folder:
        shots = [Image.open(io.BytesIO(png)) for png in photographs(Path(folder))]
        television = big_screen(Path(folder)).resize((1280, 720), Image.Resampling.LANCZOS)
    width, height = (side + 2 * RIM for side in shots[0].size)
    picture = Image.new("RGBA", (len(shots) * (width + GAP) - GAP, height))
    corners = Image.new("L", shots[0].size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *shots[0].size), 24, fill=255)
    for left, shot in zip(range(0, picture.width, width + GAP), shots, strict=True):
        ImageDraw.Draw(picture).rounded_rectangle((left, 0, left + width - 1, height - 1), 36, fill="#3d4250")
        picture.paste(shot, (left + RIM, RIM), corners)
    for image, name in ((picture, "phones.png"), (television, "big-screen.png")):
        image.quantize(method=Image.Quantize.FASTOCTREE).save(Path(docs, name), optimize=True)
        print(f"Wrote {Path(docs, name)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""A screen in Textual's pilot, fed by a script or by a real session."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager
from unittest import mock

from textual._compositor import Compositor
from textual.css.stylesheet import Stylesheet
from textual.events import Key
from textual.keys import _character_to_key

from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.app import SpeedmadeApp
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.table import TableScreen
from speedmade_p2p import events
from tests.cli.script import Script
from tests.processes import PATIENCE_SECONDS

# A message that passes from one widget to the next is in no queue for a few turns of the event loop.
_QUIET_ROUNDS = 25

_parsed = {}

STILL = Appearance(animate=False, ascii=False, theme="dark")


def in_loop(test):
    """Run an async test in an event loop of its own."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        return asyncio.run(test(*args, **kwargs))

    return run


class Stage:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition():
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(f"it never happened; the screen shows:\n{self.text}") from None

    async def shows(self, text):
        await self.until(lambda: text in self.text)

    async def press(self, *keys):
        """Unlike the pilot's own `press`, this does not wait for the node's threads to fall idle."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(Key(name, " " if key == "space" else key if len(key) == 1 else None))
            await self.settle()

    async def settle(self):
        """Wait until what has been set in motion is on the screen."""
        quiet, deadline = 0, time.monotonic() + PATIENCE_SECONDS
        while quiet < _QUIET_ROUNDS and self.app.return_code is None:
            assert time.monotonic() < deadline, "the screen never comes to rest"
            screen = self.app.screen
            nodes = screen.walk_children(with_self=True)
            busy = screen._layout_required or screen._dirty_widgets or screen._callbacks
            busy = busy or any(node.message_queue_size or not node.is_mounted for node in nodes)
            quiet = 0 if busy or self.app.message_queue_size else quiet + 1
            await asyncio.sleep(0.004 if busy else 0)

    async def tell(self, *news):
        """Have the script tell `news`, and wait until the screen has had all of it."""
        last, heard = events.Event(), []
        shown = self.table.director._shown
        self.table.director._shown = lambda state: (
            heard.append(state) if state.cause is last else shown(state)
        )
        self.script.tell(*news, last)
        await self.until(lambda: heard)
        self.table.director._shown = shown
        await self.settle()

    async def next_question(self):
        """Wait until someone here is to roll or move, and return the scene. None once the race is over."""
        table = self.table
        await self.until(lambda: not table.scene or table.scene.roll_wanted or table.scene.choice)
        return table.scene

    async def hides(self, text):
        await self.until(lambda: text not in self.text)

    async def click(self, text):
        await self.pilot.click(offset=self.find(text))

    def find(self, text):
        """The cell at which `text` begins, on a line without wide characters."""
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)


def _parse_once(stylesheet, *source, parse=Stylesheet._parse_rules, **settings):
    """Every application would parse the same style sheets anew, for a fifth of the time of a short test."""
    key = *source, *settings.items(), *stylesheet._variables.items()
    if key not in _parsed:
        _parsed[key] = parse(stylesheet, *source, **settings)
    return _parsed[key]


@asynccontextmanager
async def staged(first, appearance=STILL, size=(80, 24)):
    """`first()` makes the screen to begin with."""
    with (
        mock.patch.object(Stylesheet, "_parse_rules", _parse_once),
        # Frames go nowhere without a terminal. `strips` draws those that a test looks at.
        mock.patch.object(Compositor, "render_update", lambda *_args, **_settings: None),
        # Most tests open no dialog, and need not pay for mounting them ahead of time.
        mock.patch("speedmade_cli.screen.app._STARTED_SECONDS", PATIENCE_SECONDS),
    ):
        async with SpeedmadeApp(first, appearance).run_test(size=size, notifications=True) as pilot:
            stage = Stage(pilot)
            await stage.settle()
            yield stage


@asynccontextmanager
async def at_table(session, appearance=STILL, size=(80, 24), **settings):
    hub = Hub(session)
    try:
        async with staged(lambda: TableScreen(hub, appearance, **settings), appearance, size) as stage:
            stage.table, stage.hub = stage.app.screen, hub
            yield stage
    finally:
        hub.close()


@asynccontextmanager
async def scripted(*news, **settings):
    script = Script()
    async with at_table(script, **settings) as stage:
        stage.script = script
        await stage.tell(*news)
        yield stage

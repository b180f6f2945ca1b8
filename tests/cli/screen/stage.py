"""A screen in Textual's pilot, fed by a script or by a real session."""

import asyncio
import functools
import threading
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from speedmade_cli.screen import Look
from speedmade_cli.screen.app import SpeedmadeApp
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.screen.visit import Visit
from speedmade_p2p import actions, events
from speedmade_p2p.node import Session
from speedmade_p2p.rules import COLOURS, Position, load_board
from tests.processes import PATIENCE_SECONDS
from tests.tables import MemoryTable

# A message that passes from one widget to the next is in no queue for a few turns of the event loop.
_QUIET_ROUNDS = 25

NAMES = ("Ann", "Ben", "Cem", "Dot", "Eve", "Grandpa")
STILL = Look(animate=False, ascii=False, theme="dark")
GARDEN = load_board("garden")
MIDGAME = (
    (17, 7, "home"),
    (19, 14, 3),
    (30, 30, "bay:orange"),
    ("parked", 44, 26),
    (37, 26, "bay:pink"),
    (26, "home", "home"),
)


def in_loop(test):
    """Run an async test in an event loop of its own."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        return asyncio.run(test(*args, **kwargs))

    return run


def started(cones=MIDGAME, board=GARDEN, names=NAMES, local=(0,), people=(0,), seat=0):
    players = tuple(events.Player(names[n], COLOURS[n], f"{n}" * 64, f"{n}" * 8) for n in range(len(cones)))
    return events.Started("ab" * 32, players, Position(board, cones, seat), local, people)


def moved(position, die, move=None, entry=2, missed=False):
    move = move or position.moves(die)[0]
    return events.Moved(entry, position.seat, die, move, position, position.play(die, move), (), missed)


def lobby(*names, seats=None, hosting=True):
    members = tuple(
        events.Member(n + 10, name, COLOURS[n], name.startswith("Bot"), n == 0, f"{n}" * 8)
        for n, name in enumerate(names)
    )
    return events.LobbyChanged(members, seats, hosting, GARDEN)


def opened(code="maple otter river"):
    line = f"speedmade join {code}"
    return events.TableOpened(code, 27470, ("192.168.1.20",), line, f"{line} --address 192.168.1.20")


@functools.cache
def signed_log():
    """The bytes of a whole game of four on `sprint`, the same each time."""
    return MemoryTable(4).play().stores[0].log_file()


def asked(start, die, entry=2):
    """The events up to the question of which move to make."""
    seat = start.position.seat
    return [start, events.Rolled(entry, seat, die), events.MoveWanted(entry, seat, die, start.position)]


class Script(Session):
    """A session that tells what the test tells it to, and keeps what it is asked to do."""

    def __init__(self):
        super().__init__(self._serve)
        self.done = []
        self.error = None
        self.over = threading.Event()

    def tell(self, *news):
        for event in news:
            self._desk.emit(event)

    def do(self, action):
        self.done.append(action)
        if isinstance(action, actions.Leave):
            self.over.set()

    def _serve(self, desk):
        self.over.wait()
        if self.error:
            raise self.error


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
        quiet = 0
        while quiet < _QUIET_ROUNDS and self.app.return_code is None:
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
        self.table.director._shown = lambda event: heard.append(event) if event is last else shown(event)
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


@asynccontextmanager
async def staged(first, look=STILL, size=(80, 24)):
    """`first(paints)` makes the screen to begin with."""
    paints = look.paints()
    async with SpeedmadeApp(lambda: first(paints), paints).run_test(size=size, notifications=True) as pilot:
        stage = Stage(pilot)
        await stage.settle()
        yield stage


@asynccontextmanager
async def at_table(session, look=STILL, size=(80, 24), **settings):
    visit = Visit(session)
    try:
        async with staged(lambda paints: TableScreen(visit, look, paints, **settings), look, size) as stage:
            stage.table, stage.visit = stage.app.screen, visit
            yield stage
    finally:
        visit.close()


@asynccontextmanager
async def scripted(*news, **settings):
    script = Script()
    async with at_table(script, **settings) as stage:
        stage.script = script
        await stage.tell(*news)
        yield stage

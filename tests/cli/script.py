"""Events made to order, and a session that tells them, for the tests of the model and of every view."""

import functools
import queue

from speedmade_p2p import actions, events
from speedmade_p2p.net.tasks import Changes, from_any_thread
from speedmade_p2p.rules import COLOURS, Position, load_board
from tests.tables import MemoryTable

NAMES = ("Ann", "Ben", "Cem", "Dot", "Eve", "Grandpa")
GARDEN = load_board("garden")
SHORT_GAME = "--board", "sprint", "--name", "Ann", "--head-start", "Ann=22"
"""Options with which Ann wins in a few rolls, or even in one. At a table of two, that ends the game."""
MIDGAME = (
    (17, 7, "home"),
    (19, 14, 3),
    (30, 30, "bay:orange"),
    ("parked", 44, 26),
    (37, 26, "bay:pink"),
    (26, "home", "home"),
)


def started(cones=MIDGAME, board=GARDEN, names=NAMES, local=(0,), people=(0,), seat=0, game="ab" * 32):
    players = tuple(
        events.Player(names[n], COLOURS[n], f"{n}" * 64, f"{n}" * 8, names[n] if n in people else None)
        for n in range(len(cones))
    )
    return events.Started(game, players, Position(board, cones, seat), local, people)


def moved(position, die, move=None, entry=2, missed=False):
    move = move or position.moves(die)[0]
    return events.Moved(entry, position.seat, die, move, position, position.play(die, move), (), missed)


def asked(start, die, entry=2):
    """The events up to the question of which move to make."""
    seat = start.position.seat
    wanted = events.MoveWanted(entry, seat, die, start.position, start.players[seat].who)
    return [start, events.Rolled(entry, seat, die), wanted]


def lobby(*names, seats=None, hosting=True, here=1, board=GARDEN):
    """The first `here` are people of this node, and Zippy and those called Bot are its bots."""
    members = []
    for n, name in enumerate(names):
        bot, who = name.startswith(("Bot", "Zippy")), name if n < here else None
        level = "normal" if bot else None
        members.append(events.Member(n + 10, name, COLOURS[n], bot, bot or n < here, f"{n}" * 8, who, level))
    return events.LobbyChanged(tuple(members), seats, hosting, board)


def opened(code="maple otter river"):
    line = f"speedmade join {code}"
    return events.TableOpened(code, 27470, ("192.168.1.20",), line, f"{line} --address 192.168.1.20")


@functools.cache
def signed_log(seats=4):
    """The bytes of a whole game on `sprint`, the same each time."""
    return MemoryTable(seats).play().stores[0].log_file()


class Script:
    """A session that tells what the test tells it to, and keeps what it is asked to do."""

    def __init__(self):
        self.done = []
        self._news, self._wake = queue.SimpleQueue(), lambda: None

    def tell(self, *news):
        for event in news:
            self._news.put(event)
        self._wake()

    def do(self, action):
        self.done.append(action)
        if action == actions.Leave():
            self.close()

    def close(self):
        self.tell(events.Closed())

    def fail(self, error):
        self.tell(events.Closed(error))

    async def run(self, tell):
        changes, event = Changes(), None
        self._wake = from_any_thread(changes.tell)
        while not isinstance(event, events.Closed):
            await changes.until(self._news.qsize)
            tell(event := self._news.get())

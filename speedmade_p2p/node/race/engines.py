"""The outside engines of a node's seats. One is started for each player, and lasts from game to game."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from speedmade_p2p.engine import DEFAULT_START_SECONDS, DEFAULT_THINK_SECONDS, Engine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice
from speedmade_p2p.net.tasks import in_thread
from speedmade_p2p.rules import BoardLike, Position
from speedmade_p2p.storage import Settings

MAX_STAND_IN_MOVES = 5
"""In one game. A rare fault then spoils nobody's game, and no built-in bot wins under an engine's name."""

_QUICK_START_SECONDS = 2


class Engines(ExitStack):
    def __init__(self, emit: Callable[[Event], None]) -> None:
        super().__init__()
        self._emit = emit
        self._by_key: dict[bytes, Engine] = {}

    def get(self, key: bytes, settings: Settings) -> Engine:
        """The engine of the player with this key. Raises SpeedmadeError if it cannot be started."""
        if key not in self._by_key:
            think = DEFAULT_THINK_SECONDS if settings.think_seconds is None else settings.think_seconds
            start = DEFAULT_START_SECONDS if settings.start_seconds is None else settings.start_seconds
            self._by_key[key] = self.enter_context(Engine(settings.engine or "", think, start_seconds=start))
        return self._by_key[key]

    async def try_all(self, board: BoardLike = "garden", seats: int = 2) -> None:
        """Wait until each has answered once, so that one which cannot spoils nobody's game."""
        slow = Notice("The engine is starting.", {})
        telling = asyncio.get_running_loop().call_later(_QUICK_START_SECONDS, self._emit, slow)
        try:
            for engine in self._by_key.values():
                await in_thread(partial(engine.warm_up, Position.start(board, seats)), "engine-start")
        except SpeedmadeError as fault:
            raise SpeedmadeError(
                "The engine takes no seat, since it cannot answer. {why}", why=fault
            ) from None
        finally:
            telling.cancel()

    def covers(self, fault: SpeedmadeError, stand_in_moves: int) -> bool:
        """Tell of a fault, and return whether a stand-in that has made so many moves makes this one too."""
        self._emit(Notice.of(fault))
        if stand_in_moves >= MAX_STAND_IN_MOVES:
            self._emit(Notice("The engine keeps failing, so its seat resigns.", {}, warning=True))
        return stand_in_moves < MAX_STAND_IN_MOVES

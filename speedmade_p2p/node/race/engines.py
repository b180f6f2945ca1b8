"""The outside engines of a node's seats. One is started for each player, and lasts from game to game."""

from collections.abc import Callable
from contextlib import ExitStack, closing

from speedmade_p2p.bots import Bot
from speedmade_p2p.engine import DEFAULT_THINK_SECONDS, Engine
from speedmade_p2p.events import Event, Notice


class Engines(ExitStack):
    def __init__(self, emit: Callable[[Event], None]) -> None:
        super().__init__()
        self._emit = emit
        self._by_key: dict[bytes, Engine] = {}

    def get(self, key: bytes, command: str, think_seconds: float | None, fallback: Bot) -> Engine:
        """The engine of the player with this key. Raises SpeedmadeError if it cannot be started."""
        if key not in self._by_key:
            seconds = DEFAULT_THINK_SECONDS if think_seconds is None else think_seconds
            engine = Engine(command, seconds, fallback, lambda fault: self._emit(Notice.of(fault)))
            self._by_key[key] = self.enter_context(closing(engine))
        return self._by_key[key]

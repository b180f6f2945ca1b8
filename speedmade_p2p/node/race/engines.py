"""The outside engines of a node's seats. One is started for each player, and lasts from game to game."""

from collections.abc import Callable
from typing import Self

from speedmade_p2p.bots import Bot
from speedmade_p2p.engine import DEFAULT_THINK_SECONDS, Engine
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice


class Engines:
    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self._by_key: dict[bytes, Engine] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._by_key:
            self._by_key.popitem()[1].close()

    def get(self, key: bytes, command: str, think_seconds: float | None, fallback: Bot) -> Engine:
        """The engine of the player with this key. Raises SpeedmadeError if it cannot be started."""
        if key not in self._by_key:
            seconds = DEFAULT_THINK_SECONDS if think_seconds is None else think_seconds
            self._by_key[key] = Engine(command, seconds, fallback, self._report)
        return self._by_key[key]

    def _report(self, fault: SpeedmadeError) -> None:
        self._emit(Notice.of(fault))

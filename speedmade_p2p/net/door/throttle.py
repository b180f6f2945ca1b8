"""How often a code may be tried. A try is paid for before it is made, since a guesser need not finish it."""

import asyncio
from dataclasses import dataclass, field

from speedmade_p2p.net import tasks
from speedmade_protocol import limits


class Allowance:
    """A token bucket: `burst` tries at once, and after that one in every `gap_seconds`."""

    def __init__(self, burst: int, gap_seconds: float) -> None:
        self._gap_seconds = gap_seconds
        self._slack_seconds = (burst - 1) * gap_seconds
        self._full_at = float("-inf")

    def wait_seconds(self, now: float) -> float:
        return max(0.0, self._full_at - self._slack_seconds - now)

    def take(self, now: float) -> bool:
        if self.wait_seconds(now):
            return False
        self._full_at = max(self._full_at, now) + self._gap_seconds
        return True

    def give_back(self) -> None:
        self._full_at -= self._gap_seconds


@dataclass(slots=True)
class _Line:
    """Those who wait for one allowance, first come first served."""

    allowance: Allowance
    front: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def take(self) -> None:
        while not self.allowance.take(now := tasks.now()):
            await asyncio.sleep(self.allowance.wait_seconds(now))


class Throttle:
    """Slows guessers at a door, and never bars anyone.

    Each address has its own line and at most one place in the common one, so however many connections a
    guesser opens, a guest at another address waits behind only one of them.
    """

    def __init__(self) -> None:
        self._common = _Line(Allowance(limits.DOOR_TRIES_AT_ONCE, limits.DOOR_TRY_GAP_SECONDS))
        self._lines: dict[str, _Line] = {}

    async def turn(self, host: str) -> Allowance:
        """Wait until `host` may try a code. Give the try back to the result if the code was right."""
        line = self._lines.pop(host, None) or _Line(
            Allowance(limits.ADDRESS_TRIES_AT_ONCE, limits.ADDRESS_TRY_GAP_SECONDS)
        )
        self._lines[host] = line
        if len(self._lines) > limits.MAX_REMEMBERED_ADDRESSES:
            del self._lines[next(iter(self._lines))]
        async with line.front:
            await line.take()
            async with self._common.front:
                await self._common.take()
        return line.allowance

"""An engine as a league's player: it is timed and traced, and its faults say where they happened."""

import re
import threading
from collections.abc import Sized
from dataclasses import dataclass, field
from pathlib import Path

from speedmade_p2p.bots import make_bot
from speedmade_p2p.disk import save_as
from speedmade_p2p.engine import Engine
from speedmade_p2p.engine.engine import SlowStart
from speedmade_p2p.engine.requests import request_line
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.entrants import Competitor
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.rules import Move, Position
from speedmade_p2p.workers import Tell

FIRST_TURN_ENTRY = 2
"""As in a log, where the Table and the Order come first."""

FORFEIT: Move = ("forfeit",)
"""What an engine plays when its fault puts it out of the game."""

MAX_TRACED_ERROR_BYTES = 1024 * 1024
"""What a trace keeps of an engine's standard error in one game: about a hundred lines for each move."""


class EngineFault(SpeedmadeError):
    """An engine's fault in a league. `game` counts from 1, and `request` is the line that it was sent."""

    entrant: int
    game: int
    entry: int
    request: str


@dataclass(slots=True)
class Effort:
    """An engine's requests, the time that they took in all and at most, and its faults."""

    requests: int = 0
    seconds: float = 0.0
    longest_seconds: float = 0.0
    faults: int = 0

    def add(self, other: "Effort") -> None:
        self.requests += other.requests
        self.seconds += other.seconds
        self.longest_seconds = max(self.longest_seconds, other.longest_seconds)
        self.faults += other.faults


class EnginePlayer:
    """One entrant's engine in one process. `sit_down` begins each game."""

    def __init__(self, terms: Terms, entrant: int, tell: Tell) -> None:
        self._terms, self._entrant, self._tell = terms, entrant, tell
        competitor = terms.entrants[entrant]
        self._trace = _Trace() if terms.trace else None
        self._slow_start: SlowStart | None = None
        try:
            self.engine = Engine(
                competitor.command or "",
                terms.think_seconds,
                start_seconds=terms.start_seconds,
                trace=self._trace.write if self._trace else None,
            )
        except SpeedmadeError as error:
            raise with_name(competitor, error) from None

    def sit_down(self, number: int, seed: str, turns: Sized) -> Effort:
        """Begin a game whose `turns` grow as it goes. The effort that is returned grows too."""
        self._number, self._turns, self._effort = number, turns, Effort()
        self._stand_in = make_bot(self._terms.fallback_level, seed)
        if self._trace and self._terms.trace:
            name = re.sub(r"\W+", "_", self._terms.entrants[self._entrant].name, flags=re.ASCII)[-40:]
            self._trace.begin(self._terms.trace / f"{number + 1:06}-{self._entrant + 1}-{name}.txt")
        return self._effort

    def choose(self, position: Position, die: int) -> Move:
        entry, fault = len(self._turns) + FIRST_TURN_ENTRY, None
        try:
            move = self._ask(position, die)
        except SpeedmadeError as error:
            fault = EngineFault(error.template, **error.values)
            fault.entrant, fault.game, fault.entry = self._entrant, self._number + 1, entry
            fault.request = request_line(position, die)
            move = FORFEIT if self._terms.forfeit else self._stand_in.choose(position, die)
            # Before the trace: a worker that is leaving stops here, and has itself killed the engine.
            self._tell(fault)
        seconds = self.engine.seconds
        self._effort.add(Effort(1, seconds, seconds, fault is not None))
        if self._trace:
            self._trace.write("#", f"entry {entry}, {seconds * 1000:.1f} ms. {fault or ''}".rstrip())
        return move

    def _ask(self, position: Position, die: int) -> Move:
        """An engine that did not start in time is not started again, or each move would wait a minute."""
        if self._slow_start:
            raise self._slow_start.with_traceback(None)
        try:
            return self.engine.ask(position, die)
        except SlowStart as fault:
            self._slow_start = fault
            raise


def with_name(competitor: Competitor, error: SpeedmadeError) -> SpeedmadeError:
    """The error of an engine that cannot start, with its entrant's name if it has one."""
    return SpeedmadeError("{name}: {why}", name=competitor.name, why=error) if competitor.named else error


@dataclass
class _Trace:
    """Writes each line at once to the file of the present game. Those before the first game wait for it."""

    path: Path | None = None
    waiting: bytearray = field(default_factory=bytearray)
    error_bytes: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def begin(self, path: Path) -> None:
        with self.lock:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_as(path, bytes(self.waiting), sync=False)
            if self.path:
                self.error_bytes = 0
            self.path, self.waiting = path, bytearray()

    def write(self, mark: str, line: str) -> None:
        data = f"{mark} {line}\n".encode(errors="replace")
        with self.lock:
            if mark in "!?":
                if self.error_bytes > MAX_TRACED_ERROR_BYTES:
                    return
                self.error_bytes += len(data)
                if self.error_bytes > MAX_TRACED_ERROR_BYTES:
                    data = b"# Lines with ! and ? are over 1 MiB in this game, and the rest are left out.\n"
            if self.path:
                with self.path.open("ab") as file:
                    file.write(data)
            else:
                self.waiting += data

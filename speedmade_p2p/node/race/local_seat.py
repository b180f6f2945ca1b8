"""One seat of this node in a game: its driver, its files, its endpoint, and who decides its moves."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress

from speedmade_p2p.bots import Bot, make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.log.referee import referee, standing_of
from speedmade_p2p.net.mesh.network import Endpoint, Network
from speedmade_p2p.node.race.engines import Engines
from speedmade_p2p.rules import Move, Position
from speedmade_p2p.storage import SeatStore
from speedmade_protocol import codec
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import SigningKey, Verifier
from speedmade_protocol.dice import Seed
from speedmade_protocol.driver import Driver, Stored
from speedmade_protocol.entries import decode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.messages import Batch
from speedmade_protocol.seat import Seat
from speedmade_protocol.table import Table

DEFAULT_LEVEL = "normal"

TurnKey = tuple[bytes | None, tuple[int, ...]]
"""Tells one turn of a seat from another: its open commitment, and who races."""


class Seats(AbstractContextManager["Seats"]):
    """The files and sockets on which a `Race` runs. Closing them keeps every seat on disk for `resume`."""

    def __init__(self, bind: str | None) -> None:
        self.bind = bind
        self.network = Network(bind)
        self.stores: dict[Endpoint, SeatStore] = {}

    def __exit__(self, *_: object) -> None:
        with self.network:
            for store in self.stores.values():
                store.close()


class LocalSeat:
    """A `Seat` with its I/O. A bot plays it while it is `automatic`."""

    def __init__(
        self,
        store: SeatStore,
        endpoint: Endpoint,
        verifier: Verifier,
        engines: Engines,
        wake: Callable[[], None],
    ) -> None:
        settings = store.settings
        self.store, self.endpoint, self.row = store, endpoint, store.row
        self.automatic = settings.bot or settings.autopilot
        self.resigning = False
        self.roll_at: float | None = None
        """When the bot's pause ends, while it lasts."""
        try:
            self.table = Table.read(codec.unpack(store.table_body))
            keys = SigningKey(store.signing_secret), Seed(store.seed)
            found = store.entries, store.journal, store.proofs()
            stored = Stored(self.table, self.row, *keys, *found, restored=store.restored)
            self.driver = Driver(stored, referee, store, endpoint.send, verifier)
        except Fault as fault:
            raise SpeedmadeError(
                "The private files of this seat cannot be read ({fault}), so it cannot play on."
                " The others can vote it out.",
                fault=fault,
            ) from fault
        self._wake = wake
        self._pace_seconds = settings.pace_seconds or 0.0
        self._turn: TurnKey | None = None
        self._dice: dict[TurnKey, int] = {}
        self._chosen: dict[TurnKey, Move] = {}
        self._rolled: bytes | None = None
        self._thought: Future[Move] | None = None
        level = settings.level or DEFAULT_LEVEL
        self.who = None if settings.bot else settings.who or self.table.rows[self.row].name
        """The person whose seat this is, or None for a bot's."""
        self.level = level if settings.bot and not settings.engine else None
        self._bot: Bot = make_bot(level)
        self._engines = engines
        self._engine = engines.get(self.table.rows[self.row].key, settings) if settings.engine else None
        self.stand_in_moves = 0
        """Those that the bot has made after a fault of the engine."""
        # A seat that thinks must go on answering its peers, or they would take it for absent.
        self._thinker = ThreadPoolExecutor(1, "thinker") if settings.engine or level == "expert" else None

    @property
    def seat(self) -> Seat | None:
        return self.driver.seat

    @property
    def has_rolled(self) -> bool:
        """Whether the player asked for the open roll, which outlasts a Regroup that lets it stand."""
        return self.seat is not None and self._rolled == self.seat.held.commitments.get(self.row, b"")

    def is_rolling(self, entry: int) -> bool:
        """Whether that entry is ours to make. An answer outlasts Regroups in which nobody went."""
        link = self.seat and self.seat.held
        if not link or link.roller != self.row or not 0 < entry <= link.number + 1:
            return False
        return self._turn_on(link.ancestor(entry - 1)) == self._turn_on(link)

    def read_log(self, records: Sequence[bytes]) -> None:
        """Learn from another copy of the log, exactly as from a peer."""
        entries = []
        with suppress(Fault):
            for record in records:
                entries.append(decode_entry(record))
        if entries:
            self.driver.begin(entries[0])
            if self.seat:
                self.seat.receive(self.row, Batch(entries[-1].made, tuple(entries)))

    def roll(self) -> None:
        if self.seat:
            self._rolled = self.seat.held.commitments.get(self.row)
            self.seat.roll()

    def play(self, move: Move) -> bool:
        """Make the move, as soon as no vote is in the way. Return False if it is not legal now."""
        if self.seat is None:
            return False
        turn = self._turn_on(self.seat.held)
        # What has just arrived may have changed the position that the move was chosen for.
        self.seat.step()
        die = self.seat.die or self._dice.get(turn)
        if turn != self._turn_on(self.seat.held):
            return False
        if die is None or self.seat.held.standing.after(die, tuple(move)) is None:
            return False
        if not self.seat.play(tuple(move)):
            self._chosen = {turn: move}
        return True

    def resign(self) -> None:
        if self.seat and self.row in self.seat.best.racing:
            self.resigning = True
            self.seat.resign()

    def advance(self, now: float) -> None:
        """Let the bot act if it is its turn, then store and send."""
        if self.automatic and self.seat:
            self._let_bot_act(self.seat, now)
        else:
            self.roll_at = None
            self._play_what_was_chosen()
        self.driver.flush()
        self.endpoint.flush()
        if self.seat and self.seat.has_twin:
            raise SpeedmadeError(
                "This seat is being played right now from another copy of its data folder. This one has"
                " signed nothing, so that it cannot look like a cheat. Close one of the two."
            )

    def close(self) -> None:
        if self._thinker:
            self._thinker.shutdown(wait=False, cancel_futures=True)

    def _turn_on(self, link: Link) -> TurnKey:
        return link.commitments.get(self.row), link.racing

    def _play_what_was_chosen(self) -> None:
        """Or a spoiler could have the person asked again and again, until her clock ran out."""
        if self.seat and self.seat.held.roller == self.row:
            self.seat.step()
            turn = self._turn_on(self.seat.held)
            if die := self.seat.die:
                self._dice = {turn: die}
                if turn in self._chosen:
                    self.seat.play(tuple(self._chosen[turn]))

    def _let_bot_act(self, seat: Seat, now: float) -> None:
        seat.step()
        link = seat.held
        if link.roller != self.row or link.order is None:
            self.roll_at = None
            return
        # A Regroup that changes nothing must not start the pause or the thought again: our clock runs on.
        if self._turn != (turn := self._turn_on(link)):
            self._turn, self._thought, self.roll_at = turn, None, now + self._pace_seconds
        if self.roll_at is not None and now < self.roll_at:
            return
        self.roll_at = None
        self.roll()
        seat.step()
        die = seat.die
        if die is not None and seat.may_act and (move := self._choose(standing_of(link).position, die)):
            seat.play(move)

    def _choose(self, position: Position, die: int) -> Move | None:
        """Return the bot's move, or None while it is still thinking."""
        if self._thinker is None:
            return self._bot.choose(position, die)
        if self._thought is None:
            self._think(self._thinker, self._engine.ask if self._engine else self._bot.choose, position, die)
        elif self._thought.done() and not self.resigning:
            if not isinstance(fault := self._thought.exception(), SpeedmadeError):
                return self._thought.result()
            if self._engines.covers(fault, self.stand_in_moves):
                self.stand_in_moves += 1
                self._think(self._thinker, self._bot.choose, position, die)
            else:
                self.resign()
        return None

    def _think(
        self, thinker: Executor, choose: Callable[[Position, int], Move], position: Position, die: int
    ) -> None:
        self._thought = thinker.submit(choose, position, die)
        self._thought.add_done_callback(lambda _: self._wake())

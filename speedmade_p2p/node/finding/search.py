"""Finding the door that a code opens, and saying why when there is none."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.addresses import format_address, parse_address, resolve
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.channel import Channel, Connection
from speedmade_p2p.net.door.handshake import DoorError, OtherVersion, WrongCode
from speedmade_p2p.net.door.messages import Message, Refused, Why, receive, send
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.net.door.throttle import Allowance
from speedmade_p2p.net.tasks import cancel, in_thread
from speedmade_p2p.node.finding import diagnosis
from speedmade_p2p.node.finding.diagnosis import Insight, Trouble
from speedmade_p2p.node.node import Node
from speedmade_protocol import limits

_FIRST_PAUSE_SECONDS = 0.1
_LAST_PAUSE_SECONDS = 2.0
# The likelier doors go first, so that the code is seldom tried at anyone else's.
_HEAD_START_SECONDS = 0.5
# After a clear no, in case another table has the same code.
_SECOND_LOOK_SECONDS = 1.5

Request = Callable[[Channel], Message]


class Entrance(NamedTuple):
    channel: Channel
    answer: Message
    address: str


class Seeker:
    """Knocks at the `address` that a person gave, or without one at every table that is announced."""

    def __init__(self, node: Node, code: str, address: str | None, *, wants_seat: bool = True) -> None:
        self.node = node
        self.code = code
        self.address = address
        self.wants_seat = wants_seat
        self.known: Sequence[str] = ()
        """Doors at which the code has been right. They are tried first."""
        self.shunned: set[str] = set()
        self.tries = Allowance(limits.GUEST_TRIES_AT_ONCE, limits.GUEST_TRY_GAP_SECONDS)

    async def enter(
        self, request: Request, patience_seconds: float = limits.GUEST_PATIENCE_SECONDS
    ) -> Entrance:
        """Make the request at every door until one grants it. The caller closes the channel."""
        entrance = await _Search(self, request, patience_seconds).run()
        self.known = [entrance.address]
        return entrance


class _Search:
    def __init__(self, seeker: Seeker, request: Request, patience_seconds: float) -> None:
        self._seeker = seeker
        self._node = seeker.node
        self._request = request
        self._patience_seconds = patience_seconds
        self._outlook = diagnosis.Outlook(seeker.node.emit)
        self._wake = asyncio.Event()
        self._given: list[str] = []
        self._knocks: dict[str, asyncio.Task[None]] = {}
        self._tried: set[bytes] = set()
        self._proving: list[str] = []
        self._entrance: Entrance | None = None
        # With neither, the host may have yet to open the table, and the wait has no end.
        if seeker.known:
            self._outlook.note(diagnosis.table_gone(), patience_seconds)
        elif seeker.address:
            self._outlook.note(diagnosis.no_answer(self._shown(seeker.address)), patience_seconds)

    async def run(self) -> Entrance:
        with ExitStack() as stack:
            helpers = []
            if self._seeker.address:
                helpers.append(asyncio.create_task(self._look_up(self._seeker.address)))
            else:
                stack.enter_context(self._node.browsing(self._wake.set))
            stack.push(self._close_if_failed)
            try:
                while self._entrance is None:
                    await self._step()
                return self._entrance
            finally:
                await cancel(*helpers, *self._knocks.values())

    def _close_if_failed(self, failure: object, *_: object) -> None:
        if failure and self._entrance:
            self._entrance.channel.close()

    async def _step(self) -> None:
        now = time.monotonic()
        waited_seconds, left_seconds = now - self._outlook.began, self._outlook.give_up_at - now
        for address in [address for address, knock in self._knocks.items() if knock.done()]:
            self._knocks.pop(address).result()
        if left_seconds > 0:
            self._outlook.explain(
                diagnosis.door_busy(self._shown(self._proving[0])) if self._proving else None
            )
            for address, likely in self._candidates(waited_seconds).items():
                if address not in self._knocks and address not in self._seeker.shunned:
                    self._knocks[address] = asyncio.create_task(self._knock(address, likely))
        elif not self._proving:
            raise self._outlook.error
        pause_seconds = min(_LAST_PAUSE_SECONDS, waited_seconds / 10, left_seconds)
        with suppress(TimeoutError):
            async with asyncio.timeout(max(_FIRST_PAUSE_SECONDS, pause_seconds)):
                await self._wake.wait()
        self._wake.clear()

    def _candidates(self, waited_seconds: float) -> dict[str, bool]:
        """Each address, and whether it is so likely the table that trouble there is a reason to stop."""
        seeker, late = self._seeker, waited_seconds >= _HEAD_START_SECONDS
        found = dict.fromkeys(seeker.known, False)
        if seeker.address:
            return found | dict.fromkeys(self._given, True)
        for table in self._node.discovery.tables():
            likely = not seeker.known and not (table.started and seeker.wants_seat)
            if likely or late:
                found |= dict.fromkeys(table.addresses, likely)
        return found

    async def _look_up(self, address: str) -> None:
        """Again and again, since the name of a table that comes back may then mean another computer."""
        look_up = partial(resolve, address, DEFAULT_PORT, self._node.options.bind)
        while True:
            try:
                self._given = await in_thread(look_up, "look-up")
            except SpeedmadeError as error:
                self._outlook.note(Trouble(Insight.REFUSAL, error), self._unless_forever(0))
            self._wake.set()
            await asyncio.sleep(limits.GUEST_PATIENCE_SECONDS)

    async def _knock(self, address: str, likely: bool) -> None:
        with ExitStack() as unless_entered:
            try:
                async with asyncio.timeout(limits.HANDSHAKE_SECONDS):
                    connection = await client.connect(address)
                    unless_entered.callback(connection.close)
                    door_id = await client.greet(connection)
            except OtherVersion as other:
                self._refused(diagnosis.other_version(self._shown(address), other.version), likely)
            except (ConnectionError, DoorError):
                if address in self._seeker.known and self._seeker.wants_seat:
                    self._outlook.note(diagnosis.table_gone(), self._unless_forever(_SECOND_LOOK_SECONDS))
                elif self._seeker.address:
                    self._outlook.note(diagnosis.nobody_there(self._shown(address)))
            except OSError:
                if likely:
                    seconds = self._patience_seconds - limits.HANDSHAKE_SECONDS
                    give_up_seconds = math.inf if self._seeker.address else seconds
                    self._outlook.note(diagnosis.no_answer(self._shown(address)), give_up_seconds)
            else:
                untried = door_id not in self._tried and self._seeker.tries.take(time.monotonic())
                if untried and await self._ask(connection, door_id, address, likely):
                    unless_entered.pop_all()

    async def _ask(self, connection: Connection, door_id: bytes, address: str, likely: bool) -> bool:
        """Try the code and make the request. True if this door is the one."""
        seeker = self._seeker
        self._tried.add(door_id)
        self._proving.append(address)
        try:
            with ExitStack() as unless_entered:
                async with asyncio.timeout(limits.DOOR_QUEUE_SECONDS):
                    channel = await client.prove(connection, seeker.code, door_id)
                    unless_entered.callback(channel.close)
                    seeker.tries.give_back()
                    send(channel, self._request(channel))
                    answer = await receive(channel)
                if self._entrance is None and self._is_welcome(answer):
                    self._entrance = Entrance(channel, answer, address)
                    self._wake.set()
                    unless_entered.pop_all()
                    return True
        except WrongCode:
            self._refused(diagnosis.wrong_code(seeker.code, seeker.address and self._shown(address)), likely)
        except (DoorError, TimeoutError):
            self._tried.discard(door_id)
            self._outlook.note(diagnosis.door_busy(self._shown(address)))
        finally:
            self._proving.remove(address)
        return False

    def _is_welcome(self, answer: Message) -> bool:
        """False for an answer that another door may better."""
        match answer:
            case Refused(Why.BUSY):
                raise DoorError("the door is busy")
            case Refused(Why.BEGUN):
                seconds = 0 if self._seeker.address else _SECOND_LOOK_SECONDS
                trouble = diagnosis.game_begun(self._seeker.code, self._seeker.address)
                self._outlook.note(trouble, self._unless_forever(seconds))
                self._wake.set()
                return False
        return answer != Refused(Why.ELSEWHERE)

    def _refused(self, trouble: Trouble, likely: bool) -> None:
        seeker = self._seeker
        if seeker.address:
            self._outlook.note(trouble, self._unless_forever(0) if seeker.known else 0)
        elif not seeker.known:
            self._outlook.note(trouble, self._patience_seconds if likely else math.inf)

    def _unless_forever(self, seconds: float) -> float:
        return math.inf if self._patience_seconds == math.inf else seconds

    def _shown(self, address: str) -> str:
        """An address as the person gave it, if they did."""
        return format_address(*parse_address(self._seeker.address or address, DEFAULT_PORT))

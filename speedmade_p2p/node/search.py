"""Finding the door that a code opens, and saying why when there is none."""

import asyncio
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NamedTuple

from speedmade_p2p.actions import UseCode
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import CodeSuggested, Notice
from speedmade_p2p.net import tasks
from speedmade_p2p.net.addresses import bind_address, dialable, format_address, parse_address, resolve
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.channel import Channel, Connection
from speedmade_p2p.net.door.codes import Code, parse_code, read_typed
from speedmade_p2p.net.door.handshake import VERSION, DoorError, OtherVersion, WrongCode
from speedmade_p2p.net.door.messages import Here, Message, Refused, Where, Why, receive, send
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.net.door.throttle import Allowance
from speedmade_p2p.net.tasks import cancel, in_thread
from speedmade_p2p.node import diagnosis
from speedmade_p2p.node.diagnosis import Insight, Trouble
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.session import Session
from speedmade_p2p.storage import SeatStore
from speedmade_protocol import limits
from speedmade_protocol.table import RowNumber

_FIRST_PAUSE_SECONDS = 0.1
_LAST_PAUSE_SECONDS = 2.0
# The likelier doors go first, so that the code is seldom tried at anyone else's.
_HEAD_START_SECONDS = 0.5
# After a clear no, in case another table has the same code.
_SECOND_LOOK_SECONDS = 1.5
_EXPLAIN_AFTER_SECONDS = 5.0


class Entrance(NamedTuple):
    channel: Channel
    answer: Message
    address: str


def check_addresses(options: Options, addresses: Iterable[str]) -> None:
    bind_address(options.bind)
    for address in addresses:
        parse_address(address, DEFAULT_PORT)


class Search:
    """Knocks at the address that a person gave, or without one at every table that is announced.

    A `Code` is taken as it is. Typed text is cleaned first, and its odd words are pointed out.
    """

    def __init__(self, session: Session, code: str | Code, address: str | None) -> None:
        self.session, self.wants_seat = session, True
        cleaned, pasted_address = (code, None) if isinstance(code, Code) else read_typed(code)
        self.code = cleaned.text
        self.address = pasted_address if address is None else address
        check_addresses(session.options, [] if self.address is None else [self.address])
        self.suggestion: str | None = None
        """A mended code that a person has yet to take. Until then a wrong code does not end the search."""
        if not isinstance(code, Code):
            for hint in cleaned.hints:
                session.emit(hint)
            if session.options.attended and (suggestion := cleaned.suggestion):
                self.suggestion = suggestion
                session.emit(CodeSuggested(suggestion))
        self.patience_seconds = limits.GUEST_PATIENCE_SECONDS
        self.gone = diagnosis.TABLE_GONE
        """What it means if no `known` door answers."""
        self.outwaits_sleep = True
        """Wait without end for a door that was entered and has fallen silent, unless it proves closed."""
        self.entered: str | None = None
        self.explain: Callable[[Notice], None] = session.emit
        self.known: Sequence[str] = ()
        """Doors at which the code has been right. They are tried first."""
        self.shunned: set[str] = set()
        self.tries = Allowance(limits.GUEST_TRIES_AT_ONCE, limits.GUEST_TRY_GAP_SECONDS)
        self.entrance: Entrance | None = None
        """What the next `enter` returns. Put one back, so that a place in the lobby is not given up."""

    async def enter(self, request: Callable[[Channel], Message]) -> Entrance:
        """Make the request at every door until one grants it. The caller closes the channel."""
        with closing(self):
            while (entrance := self.entrance) is None:
                await _Round(self, request).run()
            self.entrance, self.known, self.entered = None, [entrance.address], entrance.address
        return entrance

    def close(self) -> None:
        """Hang up on an `entrance` that nobody has taken."""
        if self.entrance:
            self.entrance.channel.close()
        self.entrance = None


async def find_peers(session: Session, race: Race, store: SeatStore, code: str, address: str) -> None:
    """Tell the race the mesh ports of the peers at `address`: the old ones, and what their doors say."""

    def ports(addresses: Sequence[str]) -> set[int]:
        return {parse_address(each)[1] for each in dialable(addresses, "0.0.0.0")}

    try:
        doors = await in_thread(partial(resolve, address, DEFAULT_PORT, session.options.bind), "look-up")
    except SpeedmadeError as error:
        session.emit(Notice.of(error))
        return
    for host in {parse_address(door)[0] for door in doors}:
        doors += [format_address(host, port) for port in ports(store.settings.doors)]
        for row, earlier in store.settings.addresses.items():
            race.dial(RowNumber(row), [format_address(host, port) for port in ports(earlier)])
    search = Search(session, Code(code), address)
    search.patience_seconds, search.explain = math.inf, lambda _: None
    while not search.shunned.issuperset(doors):
        search.known = doors
        channel, answer, door = await search.enter(lambda _: Where(store.game))
        channel.close()
        search.shunned.add(door)
        for row, port in answer.ports if isinstance(answer, Here) else ():
            race.dial(RowNumber(row), [format_address(channel.host, port)])


class _Round:
    """Knocks until the search has an `entrance`, or gives up with the trouble that explains most."""

    def __init__(self, search: Search, request: Callable[[Channel], Message]) -> None:
        self._search, self._session, self._request = search, search.session, request
        self._wake = asyncio.Event()
        self._given: list[str] = []
        self._knocks: dict[str, asyncio.Task[None]] = {}
        self._tried: set[tuple[bytes, str]] = set()
        self._proving: list[str] = []
        self._begin()

    def _use_code(self, action: UseCode) -> None:
        self._search.code, self._search.suggestion = parse_code(action.code).text, None
        self._begin()
        self._wake.set()

    def _begin(self) -> None:
        search = self._search
        self._began, self._give_up_at = tasks.now(), math.inf
        self._trouble = diagnosis.NOTHING_HEARD
        self._told: set[str] = set()
        # With neither, the host may have yet to open the table, and the wait has no end.
        if search.entered and search.outwaits_sleep:
            self._note(diagnosis.HOST_ASLEEP)
        elif search.known:
            self._note(search.gone, search.patience_seconds)
        elif search.address:
            self._note(diagnosis.no_answer(self._shown(search.address)), search.patience_seconds)

    async def run(self) -> None:
        address = self._search.address
        sources = tasks.spawn(self._look_up(address) if address else self._browse())
        try:
            with self._session.acting(self._use_code, UseCode):
                while self._search.entrance is None:
                    await self._step()
        finally:
            await cancel(sources, *self._knocks.values())

    async def _step(self) -> None:
        search, session, now = self._search, self._session, tasks.now()
        waited_seconds, left_seconds = now - self._began, self._give_up_at - now
        for address in [address for address, knock in self._knocks.items() if knock.done()]:
            self._knocks.pop(address).result()
        if left_seconds > 0:
            if waited_seconds >= _EXPLAIN_AFTER_SECONDS and not self._told:
                if self._proving:
                    self._tell(diagnosis.DOOR_BUSY.about(address=self._proving[0]))
                elif left_seconds > _EXPLAIN_AFTER_SECONDS:
                    self._tell(self._trouble)
            for address, likely in self._candidates(waited_seconds).items():
                if not (address in self._knocks or address in search.shunned or session.is_own_door(address)):
                    self._knocks[address] = asyncio.create_task(self._knock(address, likely))
        elif not self._proving:
            raise self._trouble.about()
        pause_seconds = min(_LAST_PAUSE_SECONDS, waited_seconds / 10, left_seconds)
        with suppress(TimeoutError):
            async with asyncio.timeout(max(_FIRST_PAUSE_SECONDS, pause_seconds)):
                await self._wake.wait()
        self._wake.clear()

    def _candidates(self, waited_seconds: float) -> dict[str, bool]:
        """Each address, and whether it is so likely the table that trouble there is a reason to stop."""
        search, late = self._search, waited_seconds >= _HEAD_START_SECONDS
        found = dict.fromkeys(search.known, False)
        if search.address:
            return found | dict.fromkeys(self._given, True)
        for table in self._session.discovery.tables():
            likely = not search.known and not (table.started and search.wants_seat)
            if likely or late:
                found |= dict.fromkeys(table.addresses, likely)
        return found

    async def _browse(self) -> None:
        self._session.discovery.browse()
        while True:
            await self._session.discovery.changes.next()
            self._wake.set()

    async def _look_up(self, address: str) -> None:
        """Resolve the name again and again, since a table that comes back may be on another computer."""
        look_up = partial(resolve, address, DEFAULT_PORT, self._session.options.bind)
        while True:
            try:
                self._given = await in_thread(look_up, "look-up")
            except SpeedmadeError as error:
                if not (self._search.entered and self._search.outwaits_sleep):
                    trouble = Trouble(error.template, Insight.REFUSAL, **error.values)
                    self._note(trouble, self._unless_forever(0))
            self._wake.set()
            await asyncio.sleep(limits.GUEST_PATIENCE_SECONDS)

    async def _knock(self, address: str, likely: bool) -> None:
        search, shown = self._search, self._shown(address)
        with ExitStack() as opened:
            try:
                async with asyncio.timeout(limits.HANDSHAKE_SECONDS):
                    connection = opened.enter_context(closing(await client.connect(address)))
                    door_id = await client.greet(connection)
            except OtherVersion as other:
                kind = diagnosis.NEWER_TABLE if other.version > VERSION else diagnosis.OLDER_TABLE
                self._refused(kind.about(address=shown, theirs=other.version, ours=VERSION), likely)
            except (ConnectionError, DoorError):
                if address == search.entered and (search.wants_seat or search.outwaits_sleep):
                    self._note(diagnosis.TABLE_GONE, self._unless_forever(_SECOND_LOOK_SECONDS))
                elif search.address:
                    self._note(diagnosis.NOBODY_THERE.about(address=shown))
            except OSError as error:
                if likely:
                    seconds = search.patience_seconds - limits.HANDSHAKE_SECONDS
                    self._note(diagnosis.no_answer(shown, error), math.inf if search.address else seconds)
            else:
                await self._ask(connection, door_id, address, likely, opened)

    async def _ask(self, tcp: Connection, door: bytes, address: str, likely: bool, opened: ExitStack) -> None:
        """Try the code, and make the request. If it is granted, keep the channel open."""
        search, shown = self._search, self._shown(address)
        code = search.code
        if (door, code) in self._tried or not search.tries.take(tasks.now()):
            return
        self._tried.add((door, code))
        self._proving.append(shown)
        try:
            async with asyncio.timeout(limits.DOOR_QUEUE_SECONDS):
                channel = opened.enter_context(closing(await client.prove(tcp, code, door)))
                search.tries.give_back()
                search.code, search.suggestion = code, None
                send(channel, self._request(channel))
                answer = await receive(channel)
            if answer == Refused(Why.BUSY):
                self._tried.discard((door, code))
                self._note(diagnosis.CROWDED.about(address=shown, most=limits.MAX_SPECTATORS))
            elif answer == Refused(Why.BEGUN):
                line = diagnosis.command_line("watch", code, search.address)
                seconds = self._unless_forever(0 if search.address else _SECOND_LOOK_SECONDS)
                self._note(diagnosis.GAME_BEGUN.about(line=line), seconds)
                self._wake.set()
            elif answer != Refused(Why.ELSEWHERE) and search.entrance is None:
                search.entrance = Entrance(channel, answer, address)
                opened.pop_all()
                self._wake.set()
        except WrongCode:
            kind = diagnosis.WRONG_CODE_THERE if search.address else diagnosis.WRONG_CODE_NEARBY
            trouble = kind.about(address=search.address and shown, code=code)
            if code == search.code and search.suggestion:
                self._give_up_at = math.inf
                self._note(trouble)
            elif code == search.code:
                self._refused(trouble, likely)
        except (DoorError, TimeoutError):
            self._tried.discard((door, code))
            self._note(diagnosis.DOOR_BUSY.about(address=shown))
        finally:
            self._proving.remove(shown)

    def _note(self, trouble: Trouble, give_up_seconds: float = math.inf) -> None:
        self._give_up_at = min(self._give_up_at, tasks.now() + give_up_seconds)
        if trouble.insight >= self._trouble.insight:
            self._trouble = trouble
        if trouble.insight is Insight.REFUSAL and give_up_seconds:
            self._tell(trouble)

    def _tell(self, trouble: Trouble) -> None:
        """Say once why the wait is long."""
        if trouble.template not in self._told:
            self._told.add(trouble.template)
            self._search.explain(Notice("{trouble} Still trying.", {"trouble": trouble}, warning=True))

    def _refused(self, trouble: Trouble, likely: bool) -> None:
        search = self._search
        if search.address:
            self._note(trouble, self._unless_forever(0) if search.known else 0)
        elif not search.known:
            self._note(trouble, search.patience_seconds if likely else math.inf)

    def _unless_forever(self, seconds: float) -> float:
        return math.inf if self._search.patience_seconds == math.inf else seconds

    def _shown(self, address: str) -> str:
        """An address as the person gave it, if they did."""
        return format_address(*parse_address(self._search.address or address, DEFAULT_PORT))

"""A guest's session: through the door, into the lobby, a game, and the same again for each rematch."""

import asyncio
import math
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from speedmade_p2p.bots import make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Event, Notice, Waiting
from speedmade_p2p.net import ports
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import Code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Seated, Sit, Why, sit_payload
from speedmade_p2p.net.tasks import Changes, either
from speedmade_p2p.node.finding import diagnosis
from speedmade_p2p.node.finding.search import Entrance, Seeker
from speedmade_p2p.node.lobby import players as sitters
from speedmade_p2p.node.lobby.guest import CutOff, GuestLobby, SentAway, SignedTable, after_holds
from speedmade_p2p.node.lobby.players import Sitter
from speedmade_p2p.node.node import Node, free_the_last_game, from_any_thread
from speedmade_p2p.node.race.seat import DEFAULT_LEVEL
from speedmade_p2p.node.serving.router import Reception
from speedmade_p2p.node.ways.rejoin import rejoin
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import GUEST_PATIENCE_SECONDS, MAX_SEATS, PULSE_SECONDS


@dataclass(frozen=True, slots=True)
class Visiting:
    code: Code
    address: str | None
    headless: bool = False
    forever: bool = False

    async def run(self, node: Node) -> None:
        for hint in self.code.hints:
            node.emit(hint)
        with (sitters.lone_bot if self.headless else sitters.person)(node.folder, node.options) as sitter:
            if engine := sitter.settings.engine:
                # Started now, so that a program that is missing spoils nobody's game.
                fallback = make_bot(sitter.settings.level or DEFAULT_LEVEL)
                node.engines.get(sitter.signer.key, engine, sitter.settings.think_seconds, fallback)
            sitter.settings = replace(sitter.settings, guest_name=sitter.name, host_address=self.address)
            guest = self._guest(node, sitter)
            if self.forever:
                await guest.take_seat_back()
            finished = await guest.play(patient=self.forever)
            if self.forever or (finished and not (self.headless or node.options.autopilot)):
                await guest.play_rematches()

    async def stay_for_rematches(self, node: Node, sitter: Sitter) -> None:
        await self._guest(node, sitter).play_rematches()

    def _guest(self, node: Node, sitter: Sitter) -> "_Guest":
        return _Guest(node, sitter, Seeker(node, self.code.text, self.address), self.forever)


class _Stall:
    """Passes a race's events on, and knows from them whether too few seats are left for it to go on."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._stalled = False
        self._changes = Changes()
        self._wake = from_any_thread(self._changes.tell)

    def emit(self, event: Event) -> None:
        if isinstance(event, Waiting):
            self._stalled = bool(event.absent) and not event.can_vote
            self._wake()
        self._node.emit(event)

    async def until(self, stalled: bool) -> None:
        await self._changes.until(lambda: self._stalled == stalled)


class _Guest:
    def __init__(self, node: Node, sitter: Sitter, seeker: Seeker, forever: bool) -> None:
        self._node, self._sitter, self._seeker, self._forever = node, sitter, seeker, forever
        self._keys_tried = 1

    async def play(self, *, patient: bool) -> bool:
        """One game, and whether it was finished. A `patient` guest waits for it if the table is busy."""
        async with Reception(self._node, ports.listen("door", self._node.options.bind)) as reception:
            seats, entry = await self._find_a_game(reception.door.port, patient)
            with seats:
                await reception.open_for_game(self._seeker.code, entry.table.game)
                stall = _Stall(self._node)
                racing = reception.run(reception.prepare_race(seats, emit=stall.emit, entry=entry))
                if self._forever:
                    return bool(await either(racing, self._until_table_moves_on(stall)))
                return await racing

    async def play_rematches(self) -> None:
        while True:
            free_the_last_game()
            if not self._forever:
                await self._node.offer_rematch()
            if not (await self.play(patient=True) or self._forever):
                return

    async def take_seat_back(self) -> None:
        """A bot that is started again goes on with its last game, since its table may be waiting for it."""
        node, key = self._node, self._sitter.signer.key.hex()
        game = next(
            (it for it in node.folder.games() if any(player.key == key for player in it.players)), None
        )
        if game is None or game.log is None or not game.racing:
            return
        for row in game.seats:
            with ExitStack() as held:
                try:
                    store = held.enter_context(node.folder.open_seat(bytes.fromhex(game.game), row))
                except SpeedmadeError:
                    continue
                if (store.signing_secret, store.settings.code) == (self._sitter.secret, self._seeker.code):
                    stall, addresses = _Stall(node), filter(None, [self._seeker.address])
                    racing = rejoin(node, game, [store], list(addresses), stall.emit)
                    await either(racing, self._until_table_moves_on(stall))

    async def _find_a_game(self, door_port: int, patient: bool) -> SignedTable:
        while True:
            channel, answer, _ = await self._enter(patient)
            try:
                with closing(channel):
                    lobby = GuestLobby(self._node, self._sitter, self._seeker, channel, door_port)
                    return await lobby.stay(answer)
            except DoorError:
                self._node.emit(Notice("The link to the host was lost. Looking for the table again.", {}))
            except SentAway as sent:
                self._take_refusal(sent.why)
            except CutOff as cut:
                error = diagnosis.cut_off_at_the_start(cut.game)
                if not self._forever:
                    raise error from cut
                self._node.emit(Notice(error.template, error.values, warning=True))
            except Fault as fault:
                raise SpeedmadeError(
                    "The host proposed a table that cannot be trusted ({fault}). Join another one.",
                    fault=fault,
                ) from fault
            await asyncio.sleep(PULSE_SECONDS)

    async def _enter(self, patient: bool) -> Entrance:
        patience_seconds = math.inf if self._forever else GUEST_PATIENCE_SECONDS
        return await self._seeker.enter(partial(self._request, patient), patience_seconds)

    def _request(self, patient: bool, channel: Channel) -> Sit:
        sitter, signer = self._sitter, self._sitter.signer
        signature = signer.sign(sit_payload(channel.binding))
        return Sit(sitter.name, sitter.colour or "", sitter.settings.bot, patient, signer.key, signature)

    def _take_refusal(self, why: Why) -> None:
        """Returns if it is worth asking again."""
        if why is Why.KEY_SEATED and self._keys_tried < MAX_SEATS:
            self._keys_tried += 1
            self._sitter.take_another_key()
        elif why is Why.CLOSED and self._forever:
            self._node.emit(Notice("The host has closed the table. Waiting for it to come back.", {}))
        else:
            raise diagnosis.refusal(why, self._seeker.code, self._seeker.address)

    async def _until_table_moves_on(self, stall: _Stall) -> None:
        """Nobody comes back to a stalled game if its host was started afresh, or has finished without us."""
        while True:
            await stall.until(stalled=True)
            if await either(self._is_offered_a_chair(), stall.until(stalled=False)):
                self._node.emit(Notice("The table has moved on to a new game. This one is kept.", {}))
                return
            await asyncio.sleep(PULSE_SECONDS)

    async def _is_offered_a_chair(self) -> bool:
        channel, answer, _ = await self._enter(patient=True)
        with closing(channel), suppress(DoorError):
            return isinstance(await after_holds(channel, answer), Seated)
        return False

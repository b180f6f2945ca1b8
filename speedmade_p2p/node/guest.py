"""A guest's session: through the door, into the lobby, a game, and the same again for each rematch."""

import asyncio
import math
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import NamedTuple

from speedmade_p2p.bots import make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import LobbyChanged, Notice
from speedmade_p2p.net import door
from speedmade_p2p.net.codes import Code, parse_code
from speedmade_p2p.net.door_channel import Channel
from speedmade_p2p.net.door_keys import DoorError
from speedmade_p2p.node import sitters, troubles
from speedmade_p2p.node.messages import (
    Hold,
    Message,
    Prepare,
    Propose,
    Refused,
    Seated,
    Signed,
    Sit,
    Start,
    Why,
    receive,
    send,
    sit_payload,
)
from speedmade_p2p.node.names import stems_from
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.race_seat import DEFAULT_LEVEL
from speedmade_p2p.node.reception import Reception
from speedmade_p2p.node.roster import members
from speedmade_p2p.node.seats import Signing, seen_at
from speedmade_p2p.node.seeker import Seeker
from speedmade_p2p.node.sitters import Sitter
from speedmade_p2p.referee import board_of, referee
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import GUEST_PATIENCE_SECONDS, MAX_SEATS, PULSE_SECONDS
from speedmade_protocol.tree import Tree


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
            guest = _Guest(node, sitter, Seeker(node, self.code.text, self.address), self.forever)
            await guest.play(patient=self.forever)
            while self.forever or not (self.headless or node.options.autopilot):
                if not self.forever:
                    await node.offer_rematch()
                await guest.play(patient=True)


class _Game(NamedTuple):
    seats: Signing
    entry: TableEntry


class _SentAway(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class _Guest:
    def __init__(self, node: Node, sitter: Sitter, seeker: Seeker, forever: bool) -> None:
        self._node, self._sitter, self._seeker, self._forever = node, sitter, seeker, forever
        self._keys_tried = 1

    async def play(self, *, patient: bool) -> None:
        """One game. A `patient` guest waits for it if the table is busy."""
        async with Reception(self._node, door.listen(self._node.options.bind)) as reception:
            seats, entry = await self._find_a_game(reception.door.port, patient)
            with seats:
                await reception.open_for_game(self._seeker.code, entry.table.game)
                await reception.run(reception.prepare_race(seats, entry=entry))

    async def _find_a_game(self, door_port: int, patient: bool) -> _Game:
        sitter = self._sitter

        def request(channel: Channel) -> Sit:
            signature = sitter.signer.sign(sit_payload(channel.binding))
            return Sit(
                sitter.name, sitter.colour or "", sitter.settings.bot, patient, sitter.signer.key, signature
            )

        while True:
            entrance = await self._seeker.enter(
                request, math.inf if self._forever else GUEST_PATIENCE_SECONDS
            )
            try:
                with closing(entrance.channel):
                    return await self._sit(entrance.channel, entrance.answer, door_port)
            except DoorError:
                self._node.emit(Notice("The link to the host was lost. Looking for the table again.", {}))
            except _SentAway as sent:
                self._take_refusal(sent.why)
            except Fault as fault:
                raise SpeedmadeError(
                    "The host proposed a table that cannot be trusted ({fault}). Join another one.",
                    fault=fault,
                ) from fault
            await asyncio.sleep(PULSE_SECONDS)

    def _take_refusal(self, why: Why) -> None:
        """Returns if it is worth asking again."""
        if why is Why.KEY_SEATED and self._keys_tried < MAX_SEATS:
            self._keys_tried += 1
            self._sitter.take_another_key()
        elif why is Why.CLOSED and self._forever:
            self._node.emit(Notice("The host has closed the table. Waiting for it to come back.", {}))
        else:
            raise troubles.refusal(why, self._seeker.code, self._seeker.address)

    async def _sit(self, channel: Channel, message: Message, door_port: int) -> _Game:
        lobby: Seated | None = None
        held = False
        while True:
            match message:
                case Hold():
                    if not held:
                        self._node.emit(Notice("Waiting for the host to offer a seat.", {}))
                    held = True
                case Seated():
                    self._show(lobby := message)
                case Prepare(nonce) if lobby:
                    outcome = await self._sign(channel, lobby, nonce, door_port)
                    if isinstance(outcome, _Game):
                        return outcome
                    message = outcome
                    continue
                case Refused(why):
                    raise _SentAway(why)
                case _:
                    raise Fault(Reason.ENCODING, "a message came out of turn")
            message = await receive(channel)

    def _show(self, lobby: Seated) -> None:
        own = next((chair for chair in lobby.chairs if chair.id == lobby.you), None)
        if own is None or own.key != self._sitter.signer.key or not stems_from(own.name, self._sitter.name):
            raise Fault(Reason.BAD_SEATS, "our own chair has another name or key")
        ids, names, colours, _, keys = zip(*lobby.chairs, strict=True)
        if any(len(set(column)) < len(column) for column in (ids, names, colours, keys)):
            raise Fault(Reason.BAD_SEATS, "two chairs are alike")
        self._seeker.code = parse_code(lobby.code).text
        shown = members(lobby.chairs, [lobby.you])
        self._node.emit(LobbyChanged(shown, lobby.seats or None, False, board_of(lobby.board)))

    async def _sign(self, channel: Channel, lobby: Seated, nonce: bytes, door_port: int) -> _Game | Message:
        """The game, or else the message with which the host called the signing off."""
        with ExitStack() as unless_begun:
            signing = unless_begun.enter_context(Signing(self._node.folder, self._node.options.bind, nonce))
            send(channel, signing.offer(self._sitter, door_port))
            proposal = await receive(channel)
            if not isinstance(proposal, Propose):
                return proposal
            table = signing.table(board_of(lobby.board), lobby.chairs, proposal.offers)
            # The first chair is the host's, and its bots are behind the same door.
            hosts_door = proposal.offers[0].door_port, proposal.offers[0].hosts
            offers = [
                seen_at(offer, channel.host) if (offer.door_port, offer.hosts) == hosts_door else offer
                for offer in proposal.offers
            ]
            (signature,) = signing.sign(table, offers, self._seeker.code).values()
            send(channel, Signed(nonce, signature))
            try:
                start = await receive(channel)
            except DoorError as error:
                # The others may hold every signature and be playing, so the seat is kept.
                trouble = troubles.cut_off_at_the_start(table.game)
                if not self._forever:
                    raise trouble from error
                self._node.emit(Notice(trouble.template, trouble.values, warning=True))
                raise
            if not isinstance(start, Start):
                signing.discard()
                return start
            entry = TableEntry(table, start.signatures)
            Tree(entry, referee)
            unless_begun.pop_all()
            return _Game(signing, entry)

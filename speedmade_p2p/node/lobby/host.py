"""The host's lobby: guests come and go until the table is ready, and then all sign one Table.

A guest that goes, stalls or misbehaves while they sign loses its chair. The others are sent the lobby
again, which calls that signing off, and the next one has a new nonce and new seeds.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from speedmade_p2p.actions import Action, AddBot, Begin, TurnAway
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import LobbyChanged, Notice
from speedmade_p2p.net.door import messages
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Message, Offer, Refused, Signed, Sit, Why, receive, send
from speedmade_p2p.net.tasks import Changes, either
from speedmade_p2p.node.lobby import players as sitters
from speedmade_p2p.node.lobby.invitation import Placard
from speedmade_p2p.node.lobby.players import Sitter
from speedmade_p2p.node.lobby.signing import Signing, seen_at
from speedmade_p2p.node.lobby.state import Roster, members
from speedmade_p2p.node.node import Node
from speedmade_p2p.referee import board_value
from speedmade_p2p.rules import Board
from speedmade_protocol.crypto import Verifier, is_sound_key
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.limits import MAX_SEATS, MIN_SEATS, SIGNING_SECONDS

_Answer = TypeVar("_Answer", Offer, Signed)


class _Awaiting(Enum):
    GUESTS = auto()
    SIGNATURES = auto()
    END_OF_GAME = auto()
    REMATCH = auto()
    NOTHING = auto()


@dataclass(eq=False, slots=True)
class _Guest:
    channel: Channel
    answer: Message | None = None
    dismissed: asyncio.Event = field(default_factory=asyncio.Event)


class _CalledOff(Exception):
    """A guest dropped out of the signing."""


class Lobby:
    """Serves every game of one table. The host's own chairs stay, and guests come through the door anew."""

    def __init__(self, node: Node, placard: Placard, board: Board, seats: int | None) -> None:
        self._node, self._placard, self._board, self._seats = node, placard, board, seats
        self._roster = Roster()
        self._sitters: dict[int, Sitter] = {}
        self._guests: dict[int, _Guest] = {}
        self._awaiting = _Awaiting.REMATCH
        self._begun_by_hand = False
        self._changes = Changes()

    def add_sitter(self, sitter: Sitter) -> None:
        """The lobby closes it."""
        chair = self._roster.add(sitter.name, sitter.colour, sitter.settings.bot, sitter.signer.key)
        self._sitters[chair] = sitter

    async def gather(self) -> tuple[Signing, TableEntry]:
        """Take guests until all have signed a Table. The caller closes the seats, and calls `start`."""
        self._placard.show()
        with self._node.acting(self._act):
            while True:
                self._set(_Awaiting.GUESTS)
                self._show()
                # The table may have changed again by the time that the wait has been wound up.
                while not self._is_ready():
                    await either(self._changes.until(self._is_ready), self._placard.keep_current())
                self._set(_Awaiting.SIGNATURES)
                with suppress(_CalledOff), ExitStack() as unless_signed:
                    signing = Signing(self._node.folder, self._node.options.bind, secrets.token_bytes(32))
                    unless_signed.callback(signing.discard)
                    entry = await self._sign(signing)
                    unless_signed.pop_all()
                    return signing, entry
                self._node.emit(Notice("A guest dropped out as the game was starting.", {}, warning=True))

    def start(self, entry: TableEntry) -> None:
        """Hand out the signatures, once the host has stored them."""
        self._set(_Awaiting.END_OF_GAME)
        for chair in list(self._guests):
            self._dismiss(chair, messages.Start(entry.signatures))

    def game_over(self) -> None:
        self._set(_Awaiting.REMATCH)

    def close(self) -> None:
        self._set(_Awaiting.NOTHING)
        for chair in list(self._guests):
            self._dismiss(chair, Refused(Why.CLOSED))
        for sitter in self._sitters.values():
            sitter.close()

    async def seat(self, channel: Channel, sit: Sit) -> None:
        """Attend to one guest for as long as it stays."""
        payload = messages.sit_payload(channel.binding)
        if not (is_sound_key(sit.key) and Verifier().check(sit.key, payload, sit.signature)):
            raise DoorError("the guest does not hold the key that it names")
        if why := await self._wait_for_a_chair(channel, sit):
            send(channel, Refused(why))
            return
        chair = self._roster.add(sit.name, sit.colour or None, sit.bot, sit.key)
        self._guests[chair] = guest = _Guest(channel)
        self._show()
        try:
            await either(guest.dismissed.wait(), self._listen_to(guest))
        finally:
            if chair in self._guests:
                self._dismiss(chair)

    async def _wait_for_a_chair(self, channel: Channel, sit: Sit) -> Why | None:
        def obstacle() -> Why | None:
            if self._awaiting is _Awaiting.NOTHING:
                return Why.CLOSED
            if self._awaiting is _Awaiting.END_OF_GAME and not sit.patient:
                return Why.BEGUN
            if self._awaiting is not _Awaiting.GUESTS:
                return Why.BUSY
            if self._roster.holder_of(sit.key) is not None:
                return Why.KEY_SEATED
            if self._is_full():
                return Why.BUSY if sit.patient or self._is_ready() else Why.FULL
            return None

        while (why := obstacle()) in (Why.BUSY, Why.KEY_SEATED):
            if why is Why.KEY_SEATED and sit.key not in self._keys_of_guests():
                break
            send(channel, Hold())
            if why is Why.BUSY:
                await channel.quiet_during(self._changes.until(lambda: obstacle() is not Why.BUSY))
            elif await channel.quiet_during(self._is_alive(self._keys_of_guests()[sit.key])):
                break
        return why

    def _keys_of_guests(self) -> dict[bytes, _Guest]:
        return {self._roster.chairs[chair].key: guest for chair, guest in self._guests.items()}

    async def _is_alive(self, guest: _Guest) -> bool:
        """A laptop that has slept comes back while the lobby may still hold its dead connection."""
        guest.channel.heard.clear()
        await either(guest.channel.heard.wait(), guest.dismissed.wait())
        return not guest.dismissed.is_set()

    async def _listen_to(self, guest: _Guest) -> None:
        while True:
            guest.answer = await receive(guest.channel)
            self._changes.tell()
            await asyncio.sleep(0)

    async def _sign(self, signing: Signing) -> TableEntry:
        chairs = list(self._roster.chairs.values())
        guests = dict(self._guests)
        self._tell_guests(messages.Prepare(signing.nonce))
        offers = {chair: signing.offer(sitter, self._placard.port) for chair, sitter in self._sitters.items()}
        for chair, offer in (await self._answers(guests, Offer, signing.nonce)).items():
            offers[chair] = seen_at(offer, guests[chair].channel.host)
        links = Counter(offer.link for offer in offers.values())
        self._require(guests, lambda chair: links[offers[chair].link] == 1)

        in_order = tuple(offers[chair.id] for chair in chairs)
        table = signing.table(self._board, chairs, in_order)
        self._tell_guests(messages.Propose(in_order))
        ours = signing.sign(table, in_order, self._placard.code)
        signed = await self._answers(guests, Signed, signing.nonce)
        keys = {chair.id: chair.key for chair in chairs}
        self._require(
            guests, lambda chair: Verifier().check(keys[chair], table.payload, signed[chair].signature)
        )
        signatures = (ours.get(row) or signed[chair.id].signature for row, chair in enumerate(chairs))
        return TableEntry(table, tuple(signatures))

    async def _answers(
        self, guests: dict[int, _Guest], kind: type[_Answer], nonce: bytes
    ) -> dict[int, _Answer]:
        def answers() -> dict[int, _Answer]:
            given = ((chair, guest.answer) for chair, guest in guests.items())
            return {chair: it for chair, it in given if isinstance(it, kind) and it.nonce == nonce}

        with suppress(TimeoutError):
            async with asyncio.timeout(SIGNING_SECONDS):
                await self._changes.until(lambda: len(answers()) == len(guests) or self._guests != guests)
        if self._guests != guests:
            raise _CalledOff
        self._require(guests, answers().__contains__)
        return answers()

    def _require(self, guests: dict[int, _Guest], holds: Callable[[int], bool]) -> None:
        if failing := [chair for chair in guests if not holds(chair)]:
            for chair in failing:
                self._dismiss(chair)
            raise _CalledOff

    def _act(self, action: Action) -> None:
        match action:
            # Also while they sign, or a guest that stalls each time could never be sent away.
            case TurnAway(chair) if chair in self._guests:
                self._dismiss(chair, Refused(Why.TURNED_AWAY))
                self._placard.change_code(keep=[guest.channel for guest in self._guests.values()])
                self._show()
            case _ if self._awaiting is not _Awaiting.GUESTS:
                pass
            case AddBot() if self._is_full():
                self._node.emit(Notice("Every seat is taken, so there is none for a bot.", {}))
            case AddBot(level) if level is None or level in LEVELS:
                self._add_bot(level)
            case TurnAway(chair) if chair in self._sitters and self._sitters[chair].settings.bot:
                self._sitters.pop(chair).close()
                self._roster.remove(chair)
                self._show()
            case Begin() if len(self._roster.chairs) < MIN_SEATS:
                self._node.emit(Notice("A game needs two players. Wait for a guest, or add a bot.", {}))
            case Begin():
                self._begun_by_hand = True
                self._changes.tell()

    def _add_bot(self, level: str | None) -> None:
        try:
            self.add_sitter(sitters.house_bot(self._node.folder, self._node.options, level))
        except SpeedmadeError as error:
            self._node.emit(Notice(error.template, error.values, warning=True))
        self._show()

    def _dismiss(self, chair: int, last_word: Message | None = None) -> None:
        guest = self._guests.pop(chair)
        self._roster.remove(chair)
        if last_word is None:
            self._show()
        else:
            send(guest.channel, last_word)
        guest.dismissed.set()
        self._changes.tell()

    def _show(self) -> None:
        if self._awaiting is _Awaiting.GUESTS:
            chairs, board = tuple(self._roster.chairs.values()), board_value(self._board)
            for chair, guest in self._guests.items():
                send(
                    guest.channel, messages.Seated(self._placard.code, chair, self._seats or 0, board, chairs)
                )
            self._node.emit(LobbyChanged(members(chairs, self._sitters), self._seats, True, self._board))
            # A start that was asked for meant the players who were there then.
            self._begun_by_hand = False
            self._changes.tell()

    def _tell_guests(self, message: Message) -> None:
        for guest in self._guests.values():
            send(guest.channel, message)

    def _set(self, awaiting: _Awaiting) -> None:
        self._awaiting = awaiting
        self._changes.tell()

    def _is_full(self) -> bool:
        return len(self._roster.chairs) >= (self._seats or MAX_SEATS)

    def _is_ready(self) -> bool:
        return self._begun_by_hand or len(self._roster.chairs) == self._seats

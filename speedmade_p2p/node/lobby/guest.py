"""A guest in the host's lobby, up to the signed Table. Whatever a host cannot honestly say is a `Fault`."""

from contextlib import ExitStack
from typing import NamedTuple

from speedmade_p2p.events import LobbyChanged, Notice
from speedmade_p2p.names import stems_from
from speedmade_p2p.net.door import messages
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import parse_code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Message, Seated, Why, receive, send
from speedmade_p2p.node.finding.search import Seeker
from speedmade_p2p.node.lobby.players import Sitter
from speedmade_p2p.node.lobby.signing import Signing, seen_at
from speedmade_p2p.node.lobby.state import members
from speedmade_p2p.node.node import Node
from speedmade_p2p.referee import board_of, referee
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.tree import Tree


class SignedTable(NamedTuple):
    seats: Signing
    entry: TableEntry


class SentAway(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class CutOff(Exception):
    """The host was lost after we had signed. The others may be playing, so the seat is kept."""

    def __init__(self, game: bytes) -> None:
        self.game = game


class GuestLobby:
    """One stay, on one channel. It tells the `seeker` of a new code."""

    def __init__(self, node: Node, sitter: Sitter, seeker: Seeker, channel: Channel, door_port: int) -> None:
        self._node, self._sitter, self._seeker = node, sitter, seeker
        self._channel, self._door_port = channel, door_port

    async def stay(self, message: Message) -> SignedTable:
        """Go on from the door's first answer."""
        if isinstance(message, messages.Hold):
            self._node.emit(Notice("Waiting for the host to offer a seat.", {}))
            message = await after_holds(self._channel, message)
        while isinstance(lobby := message, Seated):
            self._show(lobby)
            message = await receive(self._channel)
            if isinstance(message, messages.Prepare):
                outcome = await self._sign(lobby, message.nonce)
                if isinstance(outcome, SignedTable):
                    return outcome
                message = outcome
        if isinstance(message, messages.Refused):
            raise SentAway(message.why)
        raise Fault(Reason.ENCODING, "a message came out of turn")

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

    async def _sign(self, lobby: Seated, nonce: bytes) -> SignedTable | Message:
        """The Table, or else the message with which the host called the signing off."""
        channel = self._channel
        with ExitStack() as unless_begun:
            signing = unless_begun.enter_context(Signing(self._node.folder, self._node.options.bind, nonce))
            send(channel, signing.offer(self._sitter, self._door_port))
            proposal = await receive(channel)
            if not isinstance(proposal, messages.Propose):
                return proposal
            table = signing.table(board_of(lobby.board), lobby.chairs, proposal.offers)
            # The first chair is the host's, and its bots are behind the same door.
            hosts_door = proposal.offers[0].door_port, proposal.offers[0].hosts
            offers = [
                seen_at(offer, channel.host) if (offer.door_port, offer.hosts) == hosts_door else offer
                for offer in proposal.offers
            ]
            (signature,) = signing.sign(table, offers, self._seeker.code).values()
            send(channel, messages.Signed(nonce, signature))
            try:
                start = await receive(channel)
            except DoorError as error:
                raise CutOff(table.game) from error
            if not isinstance(start, messages.Start):
                signing.discard()
                return start
            entry = TableEntry(table, start.signatures)
            Tree(entry, referee)
            unless_begun.pop_all()
            return SignedTable(signing, entry)


async def after_holds(channel: Channel, message: Message) -> Message:
    while isinstance(message, messages.Hold):
        message = await receive(channel)
    return message

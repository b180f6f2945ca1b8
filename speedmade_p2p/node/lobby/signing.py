"""One player's part in signing a Table, at the host or as a guest. A lie of the host's is a `Fault`."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from speedmade_p2p.log.referee import make_table, read_settings, referee
from speedmade_p2p.names import stems_from
from speedmade_p2p.net.addresses import dialable, format_address, local_addresses
from speedmade_p2p.net.door.messages import Message, Offer, Prepare, Propose, Seated, Signed
from speedmade_p2p.net.mesh.network import Endpoint
from speedmade_p2p.node.lobby.players import LocalPlayer
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.rules import Board
from speedmade_p2p.storage import Settings
from speedmade_protocol.dice import Seed, commit
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.judge import check_table
from speedmade_protocol.limits import MAX_ADDRESSES
from speedmade_protocol.table import Row, Table


class Signing:
    """Answers the host for one player, and adds the signed seat to `seats`. Each attempt has a new seed.

    Without a `door_port` the game stays in this process, and no port is opened. A guest gives the address
    at which it reached the `host`.
    """

    def __init__(self, player: LocalPlayer, seats: Seats, door_port: int, host: str | None = None) -> None:
        self.lobby: Seated | None = None
        self.table: Table | None = None
        """Set once it is stored and signed."""
        self._player, self._seats, self._door_port, self._host = player, seats, door_port, host
        self._attempt: tuple[bytes, Endpoint, Offer] | None = None

    def answer(self, message: Message) -> Message | None:
        match message:
            case Seated():
                self.call_off()
                self.lobby = self._checked(message)
                return None
            case Prepare(nonce) if self.lobby and not self._attempt:
                return self._offer(nonce)
            case Propose(offers) if self.lobby and self._attempt and not self.table:
                return self._sign(self.lobby, offers, *self._attempt)
        raise Fault(Reason.ENCODING, "a message came out of turn")

    def call_off(self, *, may_have_begun: bool = False) -> None:
        """Give up this attempt. A seat whose game may have begun stays on disk, for `resume`."""
        if self._attempt:
            endpoint = self._attempt[1]
            endpoint.close()
            if store := self._seats.stores.pop(endpoint, None):
                (store.close if may_have_begun else store.discard)()
        self._attempt = self.table = None

    def _checked(self, lobby: Seated) -> Seated:
        own = next((member for member in lobby.members if member.id == lobby.you), None)
        if own is None or own.key != self._player.signer.key or not stems_from(own.name, self._player.name):
            raise Fault(Reason.BAD_SEATS, "our own chair has another name or key")
        ids, names, colours, _, keys, _ = zip(*lobby.members, strict=True)
        if any(len(set(column)) < len(column) for column in (ids, names, colours, keys)):
            raise Fault(Reason.BAD_SEATS, "two chairs are alike")
        return lobby

    def _offer(self, nonce: bytes) -> Offer:
        random_bytes = secrets.token_bytes(32)
        seed = Seed(random_bytes)
        endpoint = self._seats.network.listen(seed.link_secret(), 0 if self._door_port else None)
        commitment = commit(nonce, self._player.signer.key, seed.first_secret())
        # One place is left for the address that the other side of the door sees.
        hosts = tuple(local_addresses(self._seats.bind)[: MAX_ADDRESSES - 1]) if self._door_port else ()
        offer = Offer(nonce, endpoint.key, commitment, endpoint.port, self._door_port, hosts)
        self._attempt = random_bytes, endpoint, offer
        return offer

    def _sign(
        self, lobby: Seated, offers: Sequence[Offer], seed: bytes, endpoint: Endpoint, own: Offer
    ) -> Signed:
        """Store the seat durably, and only then sign for it."""
        player, table = self._player, table_of(lobby, own.nonce, offers)
        check_table(table, referee)
        row = [member.id for member in lobby.members].index(lobby.you)
        if (offers[row].link, offers[row].commitment) != (own.link, own.commitment):
            raise Fault(Reason.BAD_SEATS, "our own row is not as we offered it")
        settings = self._reachable(lobby, own, offers, row) if self._door_port else player.settings
        self._seats.stores[endpoint] = player.folder.create_seat(
            table.game,
            row,
            signing_secret=player.secret,
            seed=seed,
            table_body=table.payload,
            settings=replace(settings, table_seats=lobby.seats),
        )
        self.table = table
        return Signed(own.nonce, player.signer.sign(table.payload))

    def _reachable(self, lobby: Seated, own: Offer, offers: Sequence[Offer], own_row: int) -> Settings:
        def addresses(offer: Offer, port: int) -> tuple[str, ...]:
            # The first member is the host's, and its other players are behind the same door.
            if (offer.door_port, offer.hosts) == (offers[0].door_port, offers[0].hosts):
                offer = seen_at(offer, self._host)
            return tuple(dialable((format_address(host, port) for host in offer.hosts), self._seats.bind))

        peers = {row: offer for row, offer in enumerate(offers) if row != own_row}
        doors = [address for peer in peers.values() for address in addresses(peer, peer.door_port)]
        return replace(
            self._player.settings,
            code=lobby.code,
            door_port=own.door_port,
            mesh_port=own.mesh_port,
            addresses={row: addresses(peer, peer.mesh_port) for row, peer in peers.items()},
            doors=tuple(dict.fromkeys(doors)),
        )


def table_of(lobby: Seated, nonce: bytes, offers: Sequence[Offer]) -> Table:
    """Build the Table of a lobby. Every seat does so itself, so nobody signs what they were not shown."""
    if len(lobby.members) != len(offers):
        raise Fault(Reason.BAD_SEATS, "the offers do not match the chairs")
    board, head_starts = terms_of(lobby)
    rows = [
        Row(member.name, member.colour, member.key, offer.link, offer.commitment)
        for member, offer in zip(lobby.members, offers, strict=True)
    ]
    return make_table(board, nonce, rows, head_starts)


def terms_of(lobby: Seated) -> tuple[Board, tuple[int, ...]]:
    """The board with its house rules, and each member's head start."""
    return read_settings(lobby.board, lobby.settings, len(lobby.members))


def seen_at(offer: Offer, host: str | None) -> Offer:
    """Put first the address at which the offer's sender is known to be reachable from here."""
    return offer._replace(hosts=tuple(dict.fromkeys([host, *offer.hosts]))[:MAX_ADDRESSES]) if host else offer

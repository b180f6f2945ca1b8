"""The files and sockets of this node's seats in one game, and how they come to be by signing a Table."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace

from speedmade_p2p.net.addresses import dialable, format_address, local_addresses
from speedmade_p2p.net.door.messages import Offer
from speedmade_p2p.net.mesh.network import Endpoint
from speedmade_p2p.node.lobby.players import Sitter
from speedmade_p2p.node.lobby.state import Chair
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.referee import make_table, referee
from speedmade_p2p.rules import Board
from speedmade_p2p.storage import DataFolder, Settings
from speedmade_protocol.dice import Seed, commit
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.judge import check_table
from speedmade_protocol.limits import MAX_ADDRESSES
from speedmade_protocol.table import Row, Table


class Signing(Seats):
    """One attempt at a Table. Its seeds are new, and serve no other."""

    def __init__(self, folder: DataFolder, bind: str | None, nonce: bytes) -> None:
        super().__init__(bind)
        self.nonce = nonce
        self._folder = folder
        self._prepared: list[tuple[Sitter, bytes, Endpoint, Offer]] = []

    def offer(self, sitter: Sitter, door_port: int | None) -> Offer:
        """Without a `door_port` the game stays in this process, and no port is opened."""
        random_bytes = secrets.token_bytes(32)
        seed = Seed(random_bytes)
        endpoint = self.network.listen(seed.link_secret(), None if door_port is None else 0)
        commitment = commit(self.nonce, sitter.signer.key, seed.first_secret())
        # One place is left for the address that the other side of the door sees.
        hosts = () if door_port is None else tuple(local_addresses(self.bind)[: MAX_ADDRESSES - 1])
        offer = Offer(self.nonce, endpoint.key, commitment, endpoint.port, door_port or 0, hosts)
        self._prepared.append((sitter, random_bytes, endpoint, offer))
        return offer

    def table(self, board: Board, chairs: Sequence[Chair], offers: Sequence[Offer]) -> Table:
        """Built by every node from the lobby that it showed, so nobody signs what they have not seen."""
        if len(chairs) != len(offers):
            raise Fault(Reason.BAD_SEATS, "the offers do not match the chairs")
        rows = [
            Row(chair.name, chair.colour, chair.key, offer.link, offer.commitment)
            for chair, offer in zip(chairs, offers, strict=True)
        ]
        table = make_table(board, self.nonce, rows)
        check_table(table, referee)
        return table

    def sign(self, table: Table, offers: Sequence[Offer], code: str | None) -> dict[int, bytes]:
        """Store each of our seats durably, and only then sign for it. The signatures go by row."""
        rows = {(row.key, row.link, row.commitment): number for number, row in enumerate(table.rows)}
        signatures = {}
        for sitter, seed, endpoint, offer in self._prepared:
            row = rows.get((sitter.signer.key, offer.link, offer.commitment))
            if row is None:
                raise Fault(Reason.BAD_SEATS, "our own row is not as we offered it")
            peers = {number: other for number, other in enumerate(offers) if number != row}
            settings = (
                sitter.settings if code is None else self._reachable(sitter.settings, code, offer, peers)
            )
            store = self._folder.create_seat(
                table.game,
                row,
                signing_secret=sitter.secret,
                seed=seed,
                table_body=table.payload,
                settings=settings,
            )
            self.stores[endpoint] = store
            signatures[row] = sitter.signer.sign(table.payload)
        return signatures

    def discard(self) -> None:
        """The game will never be played, so close and keep nothing of it."""
        with self:
            for store in self.stores.values():
                store.discard()

    def _reachable(self, settings: Settings, code: str, own: Offer, peers: Mapping[int, Offer]) -> Settings:
        def addresses(offer: Offer, port: int) -> tuple[str, ...]:
            return tuple(dialable((format_address(host, port) for host in offer.hosts), self.bind))

        doors = [address for peer in peers.values() for address in addresses(peer, peer.door_port)]
        return replace(
            settings,
            code=code,
            door_port=own.door_port,
            mesh_port=own.mesh_port,
            addresses={row: addresses(peer, peer.mesh_port) for row, peer in peers.items()},
            doors=tuple(dict.fromkeys(doors)),
        )


def seen_at(offer: Offer, host: str) -> Offer:
    """With the address first at which the offer's sender is known to be reachable from here."""
    return offer._replace(hosts=tuple(dict.fromkeys([host, *offer.hosts]))[:MAX_ADDRESSES])

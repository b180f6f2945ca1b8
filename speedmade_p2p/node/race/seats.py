"""The files and sockets of this node's seats in one game."""

from contextlib import AbstractContextManager

from speedmade_p2p.net.mesh.network import Endpoint, Network
from speedmade_p2p.storage import SeatStore


class Seats(AbstractContextManager["Seats"]):
    """What a `Race` runs on. Closing it keeps every seat on disk for `resume`."""

    def __init__(self, bind: str | None) -> None:
        self.bind = bind
        self.network = Network(bind)
        self.stores: dict[Endpoint, SeatStore] = {}

    def __exit__(self, *_: object) -> None:
        with self.network:
            for store in self.stores.values():
                store.close()

"""Keys, settings, logs and proofs on disk. Only `forget` is public."""

from speedmade_p2p.storage.catalogue import StoredGame as StoredGame
from speedmade_p2p.storage.folder import DataFolder as DataFolder
from speedmade_p2p.storage.folder import forget
from speedmade_p2p.storage.seat_files import SeatInUse as SeatInUse
from speedmade_p2p.storage.seat_files import SeatStore as SeatStore
from speedmade_p2p.storage.settings import Settings as Settings

__all__ = ["forget"]

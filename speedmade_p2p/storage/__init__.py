"""Keys, settings, logs and proofs on disk."""

from speedmade_p2p.storage.catalogue import StoredGame
from speedmade_p2p.storage.folder import DataFolder, forget
from speedmade_p2p.storage.identities import Identity
from speedmade_p2p.storage.logs import LogStore
from speedmade_p2p.storage.seat_files import SeatInUse, SeatStore
from speedmade_p2p.storage.settings import Profile, Settings

__all__ = [
    "DataFolder",
    "Identity",
    "LogStore",
    "Profile",
    "SeatInUse",
    "SeatStore",
    "Settings",
    "StoredGame",
    "forget",
]

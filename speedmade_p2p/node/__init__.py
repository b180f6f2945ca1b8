"""Play, host, join, watch and resume games.

Each call checks its arguments at once, and returns a `Session` that has not started.
"""

from speedmade_p2p.net.door.codes import Code, parse_code
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.node.hosting import host, play
from speedmade_p2p.node.joining import NearbyTable, bot, join, nearby_tables
from speedmade_p2p.node.lobby.choices import last_choices
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.resuming import resume
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.watching import watch

__all__ = [
    "DEFAULT_PORT",
    "Code",
    "NearbyTable",
    "Options",
    "Session",
    "bot",
    "host",
    "join",
    "last_choices",
    "nearby_tables",
    "parse_code",
    "play",
    "resume",
    "watch",
]

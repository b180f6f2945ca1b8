"""Play, host, join, watch and resume games. Each returns a `Session`, with events out and actions in."""

from speedmade_p2p.net.door.codes import Code, parse_code
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.session import Session
from speedmade_p2p.node.ways.sessions import NearbyTable, bot, host, join, nearby_tables, play, resume, watch

__all__ = [
    "DEFAULT_PORT",
    "Code",
    "NearbyTable",
    "Options",
    "Session",
    "bot",
    "host",
    "join",
    "nearby_tables",
    "parse_code",
    "play",
    "resume",
    "watch",
]

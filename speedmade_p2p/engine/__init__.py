"""An outside program as a bot, and a bot as such a program."""

from speedmade_p2p.engine.engine import DEFAULT_START_SECONDS, DEFAULT_THINK_SECONDS, Engine
from speedmade_p2p.engine.requests import read_request, serve
from speedmade_p2p.engine.trial import Trial, try_engine

__all__ = [
    "DEFAULT_START_SECONDS",
    "DEFAULT_THINK_SECONDS",
    "Engine",
    "Trial",
    "read_request",
    "serve",
    "try_engine",
]

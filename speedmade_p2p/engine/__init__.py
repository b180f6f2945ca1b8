"""An outside program as a bot."""

from speedmade_p2p.engine.engine import DEFAULT_THINK_SECONDS, Engine

__all__ = ["DEFAULT_THINK_SECONDS", "Engine"]

"""An outside program as a bot."""

from speedmade_p2p.engine.engine import DEFAULT_THINK_SECONDS, Engine
from speedmade_p2p.engine.trial import Trial, try_engine

__all__ = ["DEFAULT_THINK_SECONDS", "Engine", "Trial", "try_engine"]

"""The full-screen view. It turns a session's events into pictures, and keys into actions."""

from speedmade_cli.screen.app import run_menu, run_replay, run_session
from speedmade_cli.screen.appearance import Appearance

__all__ = ["Appearance", "run_menu", "run_replay", "run_session"]

"""Opens the full screen on a session, a replay or the menu."""

import asyncio
import gc
import sys
from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.app import SpeedmadeApp
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.signals import on_signals
from speedmade_p2p.node import Options
from speedmade_p2p.replay import Replay

_SIGNALLED = 128
_SWITCH_SECONDS = 0.0005
# A collection stops every thread. The young generations are kept so small that it takes a few milliseconds,
# and the oldest, which the node collects between games, is seldom due.
_COLLECTION_THRESHOLDS = 2000, 1, 500


def run_session(hub: Hub, look: Look, *, linger: bool = True) -> int:
    """Return the exit code, as all of these do. Without `linger` nobody has to dismiss the podium."""
    return _run(lambda: TableScreen(hub, look, linger=linger), look)


def run_replay(replay: Replay, look: Look) -> int:
    from speedmade_cli.screen.replay import ReplayScreen

    return _run(lambda: ReplayScreen(replay, look), look)


def run_menu(options: Options, look: Look, make_hub: Callable[..., Hub]) -> int:
    from speedmade_cli.screen.menu.main import MenuScreen

    return _run(lambda: MenuScreen(options, look, make_hub), look)


def _run(first: Callable[[], Screen[Any]], look: Look) -> int:
    app = SpeedmadeApp(first, look)
    # The node's thread gives way to the screen's sooner, and no collection walks through all that is loaded.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)

    async def run() -> None:
        loop = asyncio.get_running_loop()
        # A signal ends the application in the orderly way, which puts the terminal back as it was.
        with on_signals(lambda number: loop.call_soon_threadsafe(app.exit, None, _SIGNALLED + number)):
            await app.run_async()

    asyncio.run(run())
    return app.return_code or 0

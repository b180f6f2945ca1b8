"""Opens the screen, and leaves the terminal with the result in it."""

import asyncio
import gc
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from textual.screen import Screen

from speedmade_cli import output
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.screen.app import INTERRUPTED, SpeedmadeApp
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.menu.main import MenuScreen
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.screen.visit import Visit
from speedmade_cli.wording import verdict
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.node import Options, Session
from speedmade_p2p.replay import Replay

_SIGNALLED = 128
_SWITCH_SECONDS = 0.0005


def run_session(session: Session, look: Look, *, linger: bool = True) -> SpeedmadeError | None:
    """Start a session, show it and close it. Without `linger` nobody has to dismiss the podium."""
    visit = Visit(session)
    _run(lambda paints: TableScreen(visit, look, paints, linger=linger), look, [visit])
    return visit.closed.error


def run_replay(replay: Replay, look: Look) -> None:
    _run(lambda paints: ReplayScreen(replay, look, paints), look, [])
    output.say(verdict.sentence(replay.report))


def run_menu(options: Options, look: Look) -> None:
    visits: list[Visit] = []
    _run(lambda paints: MenuScreen(options, look, paints, visits), look, visits)


def _run(first: Callable[[Paints], Screen[Any]], look: Look, visits: Sequence[Visit]) -> None:
    paints = look.paints()
    app = SpeedmadeApp(lambda: first(paints), paints)
    # The node's thread gives way to the screen's sooner, and no collection walks through all that is loaded.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    try:
        asyncio.run(_until_signalled(app))
    finally:
        results = {}
        for visit in visits:
            visit.close()
            results.update(visit.results)
        reporter = Reporter()
        for event in chain.from_iterable(results.values()):
            reporter.report(event)
    if app.return_code == INTERRUPTED:
        raise KeyboardInterrupt
    if app.return_code:
        raise SystemExit(app.return_code)


async def _until_signalled(app: SpeedmadeApp) -> None:
    """A signal ends the application in the orderly way, which puts the terminal back as it was."""
    loop = asyncio.get_running_loop()

    def stop(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(lambda: app.exit(return_code=_SIGNALLED + number))

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        await app.run_async()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

"""Keeps the computer awake while others depend on it. Its idle timer counts keys, not sockets."""

import asyncio
import threading

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.table import TableState
from speedmade_p2p.net.tasks import in_thread


async def stay_awake(hub: Hub) -> None:
    """From when it serves a page or is at a networked table, until cancelled."""
    await hub.until(is_needed)
    done = threading.Event()

    def hold() -> None:
        from wakepy import keep

        # `keep.running` would let the screen go dark, and with it the board and the QR code.
        with keep.presenting(on_fail="pass"):
            done.wait()

    # Asking the system may block, and a mode must end in the thread in which it began.
    holding = in_thread(hold, "awake")
    try:
        await asyncio.shield(holding)
    finally:
        done.set()
        await holding


def is_needed(state: TableState) -> bool:
    elsewhere = state.game and len(state.game.started.local) < len(state.game.players)
    return bool(state.phones or state.invitation or elsewhere or (state.lobby and not state.lobby.hosting))

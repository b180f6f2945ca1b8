"""Lets phones and tablets play at a table, in their browsers."""

import asyncio
import threading
from concurrent.futures import Future
from typing import Self

from speedmade_cli.model.hub import Hub
from speedmade_cli.web.live import stored
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.tasks import either


class Phones:
    """Serves the page from `start` to `stop`, in its own thread. It tells the hub `PhonesChanged`.

    With `resuming` it waits until the hub knows the game, and then serves that game's page as it was.
    With `watching` the page only shows.
    """

    def __init__(
        self,
        hub: Hub,
        *,
        data_dir: stored.DataDir = None,
        bind: str | None = None,
        resuming: bool = False,
        watching: bool = False,
    ) -> None:
        self._hub, self._data_dir, self._bind = hub, data_dir, bind
        self._resuming, self._watching = resuming, watching
        self._stopped: Future[None] = Future()
        self._stopped.set_running_or_notify_cancel()
        self._thread = threading.Thread(target=self._run, name="phones", daemon=True)

    def start(self) -> Self:
        self._thread.start()
        return self

    def stop(self) -> None:
        """Send each page the last state, and close the port."""
        if not self._stopped.done():
            self._stopped.set_result(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except SpeedmadeError as error:
            self._hub.tell(Notice.of(error))

    async def _serve(self) -> None:
        from speedmade_cli.web.live.server import Server

        if self._resuming:
            loop, known = asyncio.get_running_loop(), asyncio.Event()
            follower = self._hub.follow(
                lambda state: state.stage == "opening" or loop.call_soon_threadsafe(known.set), ()
            )
            await either(known.wait(), asyncio.wrap_future(self._stopped))
            self._hub.unfollow(follower)
        if not self._stopped.done():
            server = Server(self._hub, self._data_dir, self._bind, watching=self._watching)
            await server.serve(until=asyncio.wrap_future(self._stopped))


def had_phones(data_dir: stored.DataDir, game: str) -> bool:
    """Whether somebody played this game on a phone."""
    return any(device.people for device in stored.load(data_dir, game).devices)

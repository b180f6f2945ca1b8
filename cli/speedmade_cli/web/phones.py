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
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.tracebacks import with_details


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
        self._failed = False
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
            # Windows's default loop closes a listener if a connection is reset before it is accepted.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._serve())
        except SpeedmadeError as error:
            self._hub.tell(Notice.of(error))
        except Exception as error:
            self._report(error)

    def _report(self, error: Exception) -> None:
        """Only the first, since a page that tries again would bring the same one every second."""
        if not self._failed:
            self._failed = True
            failure = SpeedmadeError(
                "The page for phones met an unexpected error ({error}). The game goes on.", error=repr(error)
            )
            self._hub.tell(Notice.of(with_details(failure, error, DataFolder(self._data_dir))))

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
            server = Server(self._hub, self._data_dir, self._bind, self._report, watching=self._watching)
            await server.serve(until=asyncio.wrap_future(self._stopped))


def had_phones(data_dir: stored.DataDir, game: str) -> bool:
    """Whether somebody played this game on a phone."""
    return any(device.people for device in stored.load(data_dir, game).devices)

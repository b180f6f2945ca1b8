"""Lets phones and tablets play at a table, in their browsers."""

import importlib

from speedmade_cli.model.hub import Hub
from speedmade_cli.web.live import stored
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.tasks import in_thread
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.tracebacks import with_details


async def serve_phones(
    hub: Hub,
    *,
    data_dir: stored.DataDir = None,
    bind: str | None = None,
    resuming: bool = False,
    watching: bool = False,
) -> None:
    """Serve the page from the hub's first `OpenPhones` until cancelled, and tell it `PhonesChanged`.

    With `resuming` it waits until the hub knows the game, and then serves that game's page as it was.
    With `watching` the page only shows.
    """
    failed = False

    def report(error: Exception) -> None:
        """Only the first, since a page that tries again would bring the same one every second."""
        nonlocal failed
        if not failed:
            failed = True
            failure = SpeedmadeError(
                "The page for phones met an unexpected error ({error}). The game goes on.", error=repr(error)
            )
            hub.tell(Notice.of(with_details(failure, error, DataFolder(data_dir))))

    await hub.until(lambda state: state.phones_wanted and not (resuming and state.stage == "opening"))
    # Importing aiohttp takes so long that a game which is under way would stutter.
    await in_thread(lambda: importlib.import_module("speedmade_cli.web.live.server"), "import")
    from speedmade_cli.web.live.server import Server

    try:
        await Server(hub, data_dir, bind, report, watching=watching).serve()
    except SpeedmadeError as error:
        hub.tell(Notice.of(error))
    except Exception as error:
        report(error)

"""Announcing and finding tables and seats on the local network, as the node calls it."""

import asyncio
import importlib
import secrets
from typing import Self

from speedmade_p2p.net.addresses import bind_address
from speedmade_p2p.net.discovery.announcements import Announcement, FoundTable, Heard, make_tag, seat_tag
from speedmade_p2p.net.tasks import Changes, cancel, in_thread, spawn

_RETRY_SECONDS = 4.5


class Discovery:
    """Announces and browses in a task, from its first use to its exit. No call fails for the network."""

    def __init__(self, bind: str | None = None) -> None:
        self.heard: Heard | None = None
        """None until it browses and has begun to listen, or has failed to."""
        self.changes = Changes()
        """Told whenever `heard` is another."""
        self._bind = bind
        self._announcements: dict[int, Announcement] = {}
        self._browsing = False
        self._news = asyncio.Event()
        self._salt = secrets.token_bytes(16)
        self._task: asyncio.Future[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Take back every announcement."""
        if self._task:
            await cancel(self._task)

    def announce_table(self, name: str, port: int, game: bytes | None = None) -> None:
        """Announce the door at `port`: of an open table, or with `game` of that running game."""
        if game is None:
            self._announce(Announcement("table", make_tag("table", self._salt, port), port, name))
        else:
            self._announce(Announcement("door", make_tag("door", game, 0), port, name))

    def announce_seat(self, game: bytes, seat: int, port: int) -> None:
        self._announce(Announcement("seat", seat_tag(game, seat), port))

    def withdraw(self, port: int) -> None:
        if self._announcements.pop(port, None):
            self._wake()

    def browse(self) -> None:
        """Keep asking for announcements."""
        self._browsing = True
        self._wake()

    def tables(self) -> list[FoundTable]:
        return self.heard.tables() if self.heard else []

    def seat_addresses(self, game: bytes, seat: int) -> list[str]:
        return self.heard.seat_addresses(game, seat) if self.heard else []

    def seat_tags(self) -> set[str]:
        """The tags of the seats that others announce."""
        heard = (
            {each.tag for each in self.heard.announcements if each.kind == "seat"} if self.heard else set()
        )
        return heard.difference(each.tag for each in self._announcements.values())

    def _announce(self, announcement: Announcement) -> None:
        self._announcements[announcement.port] = announcement
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        if self._task is None:
            bind_address(self._bind)
            self._task = spawn(self._run())

    async def _run(self) -> None:
        # Importing zeroconf takes a tenth of a second, which the loop should not wait for.
        await in_thread(lambda: importlib.import_module(f"{__package__}.mdns"), "import")
        from speedmade_p2p.net.discovery.mdns import Station

        while True:
            try:
                async with Station(self._bind, self._news) as station:
                    while await station.is_usable():
                        await station.announce(set(self._announcements.values()))
                        if self._browsing:
                            self._report(await station.listen())
            except Exception as error:  # What zeroconf raises without a usable network has no narrower base.
                self._report(Heard(trouble=getattr(error, "strerror", None) or str(error) or repr(error)))
                await asyncio.sleep(_RETRY_SECONDS)

    def _report(self, heard: Heard) -> None:
        if heard != self.heard:
            self.heard = heard
            self.changes.tell()

"""Multicast DNS through zeroconf, on the running loop.

Left alone, zeroconf's browser believes in a killed table for twenty minutes and soon stops asking. A guest
who waits for a host needs both to take seconds, so a new browser asks afresh every few.
"""

import asyncio
import re
import secrets
import time
from contextlib import suppress
from typing import Any, Self, cast, get_args

import zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from speedmade_p2p.net.addresses import (
    announced_addresses,
    dialable,
    format_address,
    is_confined,
    is_loopback,
    multicast_interfaces,
)
from speedmade_p2p.net.discovery.announcements import TAG_BYTES, Announcement, Heard, Kind
from speedmade_p2p.net.interfaces import interfaces
from speedmade_p2p.net.tasks import now
from speedmade_p2p.text import printable
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_ANNOUNCEMENTS, MAX_NAME_CHARACTERS

SERVICE = "_speedmade._tcp.local."

_PTR, _TXT, _INTERNET = 12, 16, 1
_TAG = re.compile(rb"[0-9a-f]{%d}" % (2 * TAG_BYTES))
_LIFETIME_SECONDS = 16
_ASK_SECONDS = 4.5
_CHECK_SECONDS = 2
_SLEEP_SECONDS = 10


def to_service(announcement: Announcement, hosts: list[str]) -> zeroconf.ServiceInfo:
    """The records of an announcement, under random names: the computer's own often holds its owner's."""
    label = f"speedmade-{secrets.token_hex(6)}"
    properties = {"kind": announcement.kind, "tag": announcement.tag}
    if announcement.name:
        properties["name"] = printable(announcement.name)[:MAX_NAME_CHARACTERS]
    return zeroconf.ServiceInfo(
        SERVICE,
        f"{label}.{SERVICE}",
        server=f"{label}.local.",
        port=announcement.port,
        properties=properties,
        parsed_addresses=[host.partition("%")[0] for host in hosts],
        host_ttl=_LIFETIME_SECONDS,
        other_ttl=_LIFETIME_SECONDS,
    )


def from_service(service: zeroconf.ServiceInfo, bind: str | None) -> Announcement | None:
    """What a stranger's records announce, or None if they are not usable."""
    properties = service.properties
    kind = (properties.get(b"kind") or b"").decode(errors="replace")
    tag = properties.get(b"tag") or b""
    name = printable((properties.get(b"name") or b"").decode(errors="replace"))
    port = service.port or 0
    hosts = sorted(service.parsed_addresses()[: 2 * MAX_ADDRESSES])
    addresses = dialable((format_address(host, port) for host in hosts), bind)
    if kind not in get_args(Kind) or not _TAG.fullmatch(tag) or not addresses:
        return None
    return Announcement(cast(Kind, kind), tag.decode(), port, name[:MAX_NAME_CHARACTERS], tuple(addresses))


class _LoopbackZeroconf(zeroconf.Zeroconf):
    """Answers nobody outside this computer. zeroconf listens on all addresses, whatever it is told."""

    def async_send(self, out: Any, addr: str | None = None, *args: Any, **options: Any) -> None:
        if addr is None or is_loopback(addr):
            super().async_send(out, addr, *args, **options)


class Station(zeroconf.RecordUpdateListener):
    """Serves one set of interfaces. `news` is set by its owner and by what it hears, and ends its waits."""

    def __init__(self, bind: str | None, news: asyncio.Event) -> None:
        super().__init__()
        self._bind, self._news = bind, news
        self._interfaces = tuple(interfaces())
        self._hosts = announced_addresses(bind)
        kind = _LoopbackZeroconf if is_confined(bind) else zeroconf.Zeroconf
        self._zeroconf = kind(multicast_interfaces(bind))
        self._mdns = AsyncZeroconf(zc=self._zeroconf)
        self._services: dict[Announcement, tuple[zeroconf.ServiceInfo, asyncio.Future[Any]]] = {}
        self._names: dict[str, None] = {}
        self._browser: AsyncServiceBrowser | None = None
        self._ask_at = 0.0
        self._checked_at: float | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._browser:
            await self._browser.async_cancel()
        # One goodbye, without zeroconf's slow repeats: if it is lost, the records soon expire.
        for _service, broadcasts in self._services.values():
            broadcasts.cancel()
        if goodbye := self._zeroconf.generate_unregister_all_services():
            self._zeroconf.async_send(goodbye)
        await self._mdns.async_close()

    def async_update_records(
        self, zc: zeroconf.Zeroconf, now: float, records: list[zeroconf.RecordUpdate]
    ) -> None:
        """Note the names of our kind of service among all the records that zeroconf hears."""
        for record in (update.new for update in records if "speedmade" in update.new.key):
            self._news.set()
            if record.type == _TXT and record.key.endswith("." + SERVICE):
                self._names.pop(record.key, None)
                self._names[record.key] = None
                if len(self._names) > MAX_ANNOUNCEMENTS:
                    del self._names[next(iter(self._names))]

    async def is_usable(self) -> bool:
        """Wait until there may be something to do. False means that a new station must take over."""
        if self._checked_at is None:
            # Cancelled in this wait, zeroconf could not close its sockets any more.
            await asyncio.shield(self._zeroconf.async_wait_for_start())
            self._zeroconf.async_add_listener(self, None)
            self._checked_at = time.time()
            return True
        # Gathers the records of one burst, and keeps a flood from taking a whole core.
        await asyncio.sleep(0.02)
        pause_seconds = min(_CHECK_SECONDS, self._ask_at - now()) if self._browser else _CHECK_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(pause_seconds):
                await self._news.wait()
        self._news.clear()
        # The wall clock, since it alone runs on in sleep, after which the sockets may be deaf.
        elapsed_seconds = abs(time.time() - self._checked_at)
        if elapsed_seconds < _CHECK_SECONDS:
            return True
        self._checked_at = time.time()
        return elapsed_seconds <= _SLEEP_SECONDS and tuple(interfaces()) == self._interfaces

    async def listen(self) -> Heard:
        """Ask again if that is due, and return what has been heard."""
        if now() >= self._ask_at:
            await self._ask()
        return Heard(self._read(), self._interfaces)

    async def announce(self, wanted: set[Announcement]) -> None:
        for announcement in self._services.keys() - wanted:
            service, broadcasts = self._services.pop(announcement)
            broadcasts.cancel()
            await self._mdns.async_unregister_service(service)
        for announcement in wanted - self._services.keys():
            service = to_service(announcement, self._hosts)
            # A random name needs no probing for a conflict, which would take a second.
            repeats = await self._mdns.async_register_service(service, cooperating_responders=True)
            self._services[announcement] = service, asyncio.ensure_future(repeats)

    async def _ask(self) -> None:
        """Start a new browser, which asks at once and again a second later."""
        # The first also takes a unicast answer, which is not held back as a multicast one may be.
        manner = zeroconf.DNSQuestionType.QM if self._browser else None
        if self._browser:
            await self._browser.async_cancel()
        # A browser lists the answers that it knows, and those would then not be renewed.
        cache = self._zeroconf.cache
        cache.async_remove_records(cache.async_all_by_details(SERVICE, _PTR, _INTERNET))
        self._browser = AsyncServiceBrowser(self._zeroconf, SERVICE, [lambda **_: None], question_type=manner)
        self._ask_at = now() + _ASK_SECONDS

    def _read(self) -> tuple[Announcement, ...]:
        announcements, cache = {}, self._zeroconf.cache
        self._names = {name: None for name in self._names if cache.async_entries_with_name(name)}
        for name in self._names:
            # The name comes from a stranger, and zeroconf refuses some.
            with suppress(zeroconf.BadTypeInNameException):
                service = zeroconf.ServiceInfo(SERVICE, name)
                known = service.load_from_cache(self._zeroconf)
                if known and (heard := from_service(service, self._bind)):
                    announcements[name] = heard
        # An answer that was under way can outlive its goodbye, so a door is what it was last heard to be.
        kinds = {(each.addresses, each.name): each.kind for each in announcements.values()}
        in_order = (each for _, each in sorted(announcements.items()))
        return tuple(each for each in in_order if kinds[each.addresses, each.name] == each.kind)

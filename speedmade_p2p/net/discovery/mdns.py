"""Discovery's thread: keeps zeroconf in step with what is to be announced and with the interfaces.

zeroconf's own browser is not used. It believes in a killed table for twenty minutes and soon stops
asking, where a guest who waits for a host needs both to take seconds.
"""

import asyncio
import itertools
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast, get_args

import zeroconf
from zeroconf import DNSOutgoing, DNSQuestion  # type: ignore[attr-defined]
from zeroconf.asyncio import AsyncZeroconf

from speedmade_p2p.net.addresses import (
    LOOPBACK,
    announced_addresses,
    bind_address,
    dialable,
    format_address,
    is_confined,
    is_loopback,
)
from speedmade_p2p.net.discovery.service import TAG_BYTES, Announcement, Discovery, Heard, Kind
from speedmade_p2p.net.interfaces import Interface, interfaces
from speedmade_p2p.text import printable
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_ANNOUNCEMENTS, MAX_NAME_CHARACTERS

SERVICE = "_speedmade._tcp.local."

_ALL_SERVICES = "_services._dns-sd._udp.local."
_QUERY, _PTR, _TXT, _INTERNET, _UNICAST_ANSWER = 0, 12, 16, 1, 0x8000
_TAG = re.compile(rb"[0-9a-f]{%d}" % (2 * TAG_BYTES))
_LIFETIME_SECONDS = 16
_ASK_SECONDS = 5
_CHECK_SECONDS = 2
_SLEEP_SECONDS = 10


def serve(discovery: Discovery) -> None:
    """Run until `discovery` is closed."""
    # zeroconf is best tested on the selector loop, which is not the default on Windows.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_serve(discovery))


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


async def _serve(discovery: Discovery) -> None:
    news = asyncio.Event()
    loop = asyncio.get_running_loop()
    discovery.poke = lambda: loop.call_soon_threadsafe(news.set)
    while not discovery.closed:
        try:
            station = _Station(discovery, news)
        except (OSError, RuntimeError) as error:
            discovery.report(Heard(trouble=getattr(error, "strerror", None) or str(error)))
            await _wait(news, _ASK_SECONDS)
        else:
            await station.run()


async def _wait(news: asyncio.Event, timeout_seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(news.wait(), timeout_seconds)
    news.clear()


class _Station(zeroconf.RecordUpdateListener):
    """Multicast DNS on one set of interfaces. When they change, a new station takes over."""

    def __init__(self, discovery: Discovery, news: asyncio.Event) -> None:
        super().__init__()
        self._discovery = discovery
        self._news = news
        self._interfaces = tuple(interfaces())
        self._hosts = announced_addresses(discovery.bind)
        self._mdns = AsyncZeroconf(interfaces=_multicast_hosts(discovery.bind, self._interfaces))
        self._zeroconf = self._mdns.zeroconf
        self._services: dict[Announcement, tuple[zeroconf.ServiceInfo, asyncio.Future[Any]]] = {}
        self._names: dict[str, None] = {}
        self._senders: set[str] = set()
        self._ask_at = 0.0
        self._pauses = itertools.chain([1, 1], itertools.repeat(_ASK_SECONDS))

    async def run(self) -> None:
        try:
            await self._zeroconf.async_wait_for_start()
            for reader in self._zeroconf.engine.readers:
                inner = cast(asyncio.DatagramProtocol, reader.transport.get_protocol())
                reader.transport.set_protocol(_Sieve(inner, self._is_for_us))
            self._zeroconf.async_add_listener(self, None)
            await self._follow()
        except zeroconf.NotRunningException:
            await _wait(self._news, _ASK_SECONDS)
        finally:
            # One goodbye, without zeroconf's slow repeats: if it is lost, the records soon expire.
            for _, broadcasts in self._services.values():
                broadcasts.cancel()
            if goodbye := self._zeroconf.generate_unregister_all_services():
                self._zeroconf.async_send(goodbye)
            await self._mdns.async_close()

    def async_update_records(
        self, zc: zeroconf.Zeroconf, now: float, records: list[zeroconf.RecordUpdate]
    ) -> None:
        """zeroconf calls this with all that it hears."""
        for update in records:
            if update.new.type == _TXT and update.new.key.endswith("." + SERVICE):
                self._names.pop(update.new.key, None)
                self._names[update.new.key] = None
                if len(self._names) > MAX_ANNOUNCEMENTS:
                    del self._names[next(iter(self._names))]
        self._news.set()

    async def _follow(self) -> None:
        """Announce, ask and report, until we are closed or the network is no longer the same."""
        checked_at = time.time()
        while not self._discovery.closed:
            await self._announce(set(self._discovery.announced.values()))
            pause_seconds: float = _CHECK_SECONDS
            if self._discovery.browsing:
                self._ask()
                pause_seconds = min(pause_seconds, self._ask_at - time.monotonic())
                self._discovery.report(Heard(self._read(), self._interfaces, frozenset(self._senders)))
            # Gathers the records of one burst, and keeps a flood from taking a whole core.
            await asyncio.sleep(0.02)
            await _wait(self._news, pause_seconds)
            # The wall clock, since it alone runs on in sleep, after which the sockets may be deaf.
            elapsed_seconds = abs(time.time() - checked_at)
            if elapsed_seconds >= _CHECK_SECONDS:
                if elapsed_seconds > _SLEEP_SECONDS or tuple(interfaces()) != self._interfaces:
                    return
                checked_at = time.time()

    async def _announce(self, wanted: set[Announcement]) -> None:
        for announcement in self._services.keys() - wanted:
            service, broadcasts = self._services.pop(announcement)
            broadcasts.cancel()
            await self._mdns.async_unregister_service(service)
        for announcement in wanted - self._services.keys():
            service = to_service(announcement, self._hosts)
            # A random name needs no probing for a conflict, which would take a second.
            repeats = await self._mdns.async_register_service(service, cooperating_responders=True)
            self._services[announcement] = service, asyncio.ensure_future(repeats)

    def _ask(self) -> None:
        if time.monotonic() < self._ask_at:
            return
        questions = [(SERVICE, _INTERNET)]
        if not self._ask_at:
            # A multicast answer may be held back for a second. This one comes at once, if a firewall lets it.
            questions.insert(0, (SERVICE, _INTERNET | _UNICAST_ANSWER))
        if self._discovery.surveying:
            questions.append((_ALL_SERVICES, _INTERNET))
        for name, flags in questions:
            query = DNSOutgoing(_QUERY)
            query.add_question(DNSQuestion(name, _PTR, flags))
            self._zeroconf.async_send(query)
        self._ask_at = time.monotonic() + next(self._pauses)

    def _read(self) -> tuple[Announcement, ...]:
        announcements = {}
        for name in self._names:
            # The name comes from a stranger, and zeroconf refuses some.
            with suppress(zeroconf.BadTypeInNameException):
                service = zeroconf.ServiceInfo(SERVICE, name)
                known = service.load_from_cache(self._zeroconf)
                if known and (heard := from_service(service, self._discovery.bind)):
                    announcements[name] = heard
        # An answer that was under way can outlive its goodbye, so a door is what it was last heard to be.
        kinds = {(each.addresses, each.name): each.kind for each in announcements.values()}
        in_order = (each for _, each in sorted(announcements.items()))
        return tuple(each for each in in_order if kinds[each.addresses, each.name] == each.kind)

    def _is_for_us(self, packet: bytes, sender: str) -> bool:
        # zeroconf listens on all addresses whatever it is told, and would answer a stranger's question.
        if is_confined(self._discovery.bind) and not is_loopback(sender):
            return False
        if len(self._senders) < MAX_ANNOUNCEMENTS:
            self._senders.add(sender)
        # Otherwise we would parse and remember the chatter of every television in the house.
        return b"speedmade" in packet.lower()


class _Sieve(asyncio.DatagramProtocol):
    """Passes on only the packets that `passes` lets through."""

    def __init__(self, inner: asyncio.DatagramProtocol, passes: Callable[[bytes, str], bool]) -> None:
        self._inner = inner
        self._passes = passes

    def datagram_received(self, data: bytes, addr: tuple[Any, ...]) -> None:
        if self._passes(data, addr[0]):
            self._inner.datagram_received(data, addr)


def _multicast_hosts(bind: str | None, ours: tuple[Interface, ...]) -> list[str]:
    """One address for each interface to speak on: over IPv4, unless the only real network has none."""
    if is_confined(bind):
        return [LOOPBACK]
    if host := bind_address(bind):
        return [host]
    real = [each for each in ours if not each.virtual]
    if real and all(":" in each.address for each in real):
        return list({each.name: each.address for each in real}.values())
    return [*{each.name: each.address for each in ours if ":" not in each.address}.values(), LOOPBACK]

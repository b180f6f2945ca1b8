"""What every connection and request must pass before the page's routes see it."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable
from typing import cast

from aiohttp import web

from speedmade_cli.web.live import limits
from speedmade_cli.web.live.devices import Room
from speedmade_cli.wording.i18n import LANGUAGES, _, explain, speaking
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.addresses import format_address, is_loopback
from speedmade_p2p.net.door.throttle import Allowance
from speedmade_p2p.net.tasks import now
from speedmade_protocol.limits import MAX_REMEMBERED_ADDRESSES

Route = Callable[[web.Request], Awaitable[web.StreamResponse]]

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n"
    b"Too many connections to this laptop are open. Close some tabs, and try again.\n"
)


class Guards:
    def __init__(self, room: Room, report: Callable[[Exception], None]) -> None:
        """`report` gets any error of ours that a request runs into."""
        self._room, self._report = room, report
        self._busy_at: dict[asyncio.Transport, float] = {}
        self._allowances: dict[str, Allowance] = {}

    def connect(self, transport: asyncio.Transport) -> bool:
        """Whether there is room for this connection. If not, it is told so and closed."""
        self._busy_at = {each: at for each, at in self._busy_at.items() if not each.is_closing()}
        same = sum(peer(each) == peer(transport) for each in self._busy_at)
        if len(self._busy_at) >= limits.MAX_CONNECTIONS or same >= limits.MAX_CONNECTIONS_PER_ADDRESS:
            transport.write(_FULL)
            transport.close()
            return False
        self.busy(transport)
        return True

    def busy(self, transport: asyncio.Transport | None) -> None:
        if transport:
            self._busy_at[transport] = now()

    def drop_silent(self) -> None:
        """Close each connection that has neither begun a request nor taken what was sent to it."""
        for transport, busy_at in list(self._busy_at.items()):
            if now() - busy_at > limits.SILENCE_SECONDS:
                del self._busy_at[transport]
                transport.abort()

    @web.middleware
    async def check(self, request: web.Request, handler: Route) -> web.StreamResponse:
        """Refuse what comes from elsewhere or too fast, and answer the rest in the device's language."""
        self.busy(request.transport)
        wishes = request.query.get("lang") or request.headers.get("Accept-Language", "")
        codes = (wish.strip()[:2].lower() for wish in wishes.split(","))
        with speaking(next((code for code in codes if code in LANGUAGES), "en")):
            if not self._allowance(request).take(now()):
                raise web.HTTPTooManyRequests(text=_("Too many requests. Wait a moment."))
            if request.headers.get("Host") not in _own_names(request):
                raise web.HTTPForbidden(text=_("Open this page at the address that the laptop shows."))
            origin = f"http://{request.host}"
            if request.headers.get("Origin", origin if request.method == "GET" else None) != origin:
                raise web.HTTPForbidden(text=_("Only the game's own page may ask for that."))
            try:
                return await handler(request)
            except SpeedmadeError as error:
                raise web.HTTPConflict(text=explain(error)) from None
            except Exception as error:
                if not isinstance(error, web.HTTPException | ConnectionError):
                    self._report(error)
                raise

    def _allowance(self, request: web.Request) -> Allowance:
        token = request.query.get("device", "")
        key = token if token in self._room.devices else peer(request.transport)
        allowance = self._allowances.pop(key, None)
        self._allowances[key] = allowance or Allowance(limits.REQUESTS_AT_ONCE, limits.REQUEST_GAP_SECONDS)
        if len(self._allowances) > MAX_REMEMBERED_ADDRESSES:
            del self._allowances[next(iter(self._allowances))]
        return self._allowances[key]


class Doorway(asyncio.Protocol):
    """Hands a new connection to aiohttp, if the guards have room for it."""

    def __init__(self, guards: Guards, http: Callable[[], asyncio.Protocol]) -> None:
        self._guards, self._http = guards, http

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if self._guards.connect(cast(asyncio.Transport, transport)):
            transport.set_protocol(protocol := self._http())
            protocol.connection_made(transport)


def peer(transport: asyncio.BaseTransport | None) -> str:
    return str(((transport and transport.get_extra_info("peername")) or ("",))[0])


def _own_names(request: web.Request) -> list[str]:
    """The address that a request came in at. A name could be a stranger's that only points here."""
    host, port, *_rest = request.get_extra_info("sockname", ("0.0.0.0", 0))
    address = ipaddress.ip_address(host)
    host = str(getattr(address, "ipv4_mapped", None) or address)
    return [format_address(name, port) for name in [host, *["localhost"] * is_loopback(host)]]

"""The page's HTTP: the page itself, one stream of events down, and a few small POSTs up.

Only `/` and `/enter` are open to a stranger, and neither tells anything of the table.
"""

import asyncio
import json
from contextlib import suppress

from aiohttp import web

from speedmade_cli.web.live import limits, race, shell
from speedmade_cli.web.live.devices import Device, Room, Tab
from speedmade_cli.web.live.guards import HEADERS, Guards, peer
from speedmade_cli.web.live.snapshot import snapshot
from speedmade_cli.web.live.stored import TOKEN
from speedmade_cli.web.live.told import for_phones
from speedmade_cli.web.markup import compact
from speedmade_cli.wording.i18n import _, explain, language
from speedmade_p2p.bots import hint
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import MoveWanted
from speedmade_p2p.net.door.throttle import Throttle
from speedmade_p2p.net.tasks import now
from speedmade_p2p.rules import COLOURS

_KINDS = ("iPhone", "iPad", "Android")


class Routes:
    def __init__(self, room: Room, guards: Guards) -> None:
        self._room, self._guards, self._throttle = room, guards, Throttle()

    def application(self) -> web.Application:
        async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)

        application = web.Application(middlewares=[self._guards.check], client_max_size=limits.MAX_BODY_BYTES)
        application.on_response_prepare.append(add_headers)
        application.router.add_get("/", self._page)
        application.router.add_get("/events", self._events, allow_head=False)
        for route in (self._enter, self._here, self._board, self._sit, self._claim, self._answer, self._hint):
            application.router.add_post(route.__name__.replace("_", "/"), route)
        return application

    async def _page(self, _request: web.Request) -> web.Response:
        text, policy = shell.render(language())
        headers = {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
        response = web.Response(text=text, content_type="text/html", headers=headers)
        response.enable_compression()
        return response

    async def _enter(self, request: web.Request) -> web.Response:
        """Let a device in if it has been in before, or knows the QR code's secret or the words."""
        token, (secret, words) = request.query.get("device", ""), await _fields(request, "secret", "words")
        if not TOKEN.fullmatch(token):
            raise _malformed()
        if words:
            await self._try_words(peer(request.transport), words)
        elif not (token in self._room.devices or self._room.has_secret(secret)):
            raise _stranger()
        agent = request.headers.get("User-Agent", "")
        self._room.admit(token, next((kind for kind in _KINDS if kind in agent), "Browser"))
        return web.json_response({})

    async def _try_words(self, address: str, words: str) -> None:
        try:
            allowance = await asyncio.wait_for(self._throttle.turn(address), limits.WORDS_QUEUE_SECONDS)
        except TimeoutError:
            raise web.HTTPTooManyRequests(text=_("Too many wrong words were tried. Wait a moment.")) from None
        with suppress(SpeedmadeError):
            if self._room.has_words(words):
                return allowance.give_back()
        raise web.HTTPForbidden(text=_("Those are not the three words beside the laptop's QR code."))

    async def _here(self, request: web.Request) -> web.Response:
        self._device(request)
        return web.json_response({})

    async def _board(self, request: web.Request) -> web.Response:
        self._device(request)
        if not (game := self._room.hub.state.game):
            raise SpeedmadeError("No game has begun.")
        response = web.json_response({"game": game.started.game, "html": race.lawn(game)})
        response.enable_compression()
        return response

    async def _sit(self, request: web.Request) -> web.Response:
        name, colour, before = await _fields(request, "name", "colour", "before")
        if colour not in ("", *COLOURS):
            raise _malformed()
        self._room.sit(self._device(request), name, colour or None, before or None)
        return web.json_response({})

    async def _claim(self, request: web.Request) -> web.Response:
        (who,) = await _fields(request, "name")
        self._room.claim(self._device(request), who or None)
        return web.json_response({})

    async def _answer(self, request: web.Request) -> web.Response:
        (token,) = await _fields(request, "answer")
        if refusal := self._device(request).follower.answer(token):
            raise web.HTTPConflict(text=explain(refusal))
        return web.json_response({})

    async def _hint(self, request: web.Request) -> web.Response:
        device, wanted = self._device(request), self._room.hub.state.wanted
        if not (isinstance(wanted, MoveWanted) and wanted.who in device.people):
            raise SpeedmadeError("There is no move of yours to give a hint for.")
        advice = await asyncio.to_thread(hint, wanted.position, wanted.die)
        return web.json_response({"move": advice.move, "reason": explain(advice.reason)})

    async def _events(self, request: web.Request) -> web.StreamResponse:
        device, tab = self._device(request), Tab()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        device.tabs.append(tab)
        for old in device.tabs[: -limits.MAX_STREAMS_PER_DEVICE]:
            old.dismiss("replaced")
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                await self._stream(request, response, device, tab)
        finally:
            device.tabs.remove(tab)
            self._room.changed.set()
        return response

    async def _stream(self, request: web.Request, out: web.StreamResponse, device: Device, tab: Tab) -> None:
        async def send(kind: str, data: object) -> None:
            await out.write(f"event: {kind}\ndata: {compact(data)}\n\n".encode())
            self._guards.busy(request.transport)

        sent: dict[str, object] = {}
        ping_at = now() + limits.PING_SECONDS
        while tab.farewell in (None, "paused"):
            tab.stale.clear()
            last = tab.farewell
            for kind, part in snapshot(self._room.viewer(device)).items():
                if part != sent.get(kind):
                    sent[kind] = part
                    await send(kind, part)
            if refusal := tab.refusal:
                tab.refusal = None
                await send("refusal", for_phones(refusal) or _("That did not work."))
            if last:
                break
            while not tab.stale.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(ping_at):
                        await tab.stale.wait()
                if now() >= ping_at:
                    ping_at = now() + limits.PING_SECONDS
                    await send("ping", None)
        await send("farewell", tab.farewell)

    def _device(self, request: web.Request) -> Device:
        device = self._room.devices.get(request.query.get("device", ""))
        if device is None:
            raise _stranger()
        if not device.connected:
            self._room.changed.set()
        device.heard_at = now()
        return device


async def _fields(request: web.Request, *names: str) -> list[str]:
    """These strings of a JSON object. One that is left out is empty."""
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError, web.RequestPayloadError):
        raise _malformed() from None
    if not (isinstance(body, dict) and all(isinstance(value, str) for value in body.values())):
        raise _malformed()
    return [body.get(name, "") for name in names]


def _malformed() -> web.HTTPException:
    return web.HTTPBadRequest(text=_("The laptop did not understand that. Reload the page."))


def _stranger() -> web.HTTPException:
    return web.HTTPForbidden(text=_("This device has not been let in. Scan the laptop's QR code."))

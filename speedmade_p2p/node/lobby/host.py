"""Runs the host's `Lobby`: brings it the guests, this node's players, the view's actions and the time."""

import asyncio
import time
from contextlib import suppress

from speedmade_p2p.actions import Action, AddBot, Begin, TurnAway
from speedmade_p2p.errors import Refusal, SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Refused, Seated, Sit, receive, send, sit_payload
from speedmade_p2p.net.tasks import either
from speedmade_p2p.node.lobby.invitation import Invitation
from speedmade_p2p.node.lobby.players import LocalPlayer, Players
from speedmade_p2p.node.lobby.signing import Signing
from speedmade_p2p.node.lobby.state import Awaiting, Lobby, Visitor
from speedmade_p2p.node.race.seats import Seats
from speedmade_p2p.node.serving.router import Router
from speedmade_protocol.crypto import Verifier, is_sound_key
from speedmade_protocol.entries import TableEntry


class Host:
    """Without a `router` there is no door, and only this node's players sit."""

    def __init__(self, players: Players, lobby: Lobby, router: Router | None) -> None:
        self._session, self._players, self._lobby = players.session, players, lobby
        self._invitation = Invitation(self._session, router) if router else None
        self._door_port = router.door.port if router else 0
        self._channels: dict[Visitor, Channel] = {}
        self._own: dict[LocalPlayer, tuple[Visitor, Signing]] = {}

    async def gather(self, seats: Seats) -> TableEntry:
        """Take guests until all have signed a Table. The caller stores it, and then calls `start`."""
        lobby, self._own = self._lobby, {}
        showing = [self._invitation.keep_showing()] if self._invitation else []
        try:
            with self._session.acting(self._act, AddBot, TurnAway, Begin):
                self._serve_own(seats)
                lobby.open()
                while True:
                    self._serve_own(seats)
                    lobby.tick(time.monotonic())
                    if lobby.entry:
                        return lobby.entry
                    self._deliver()
                    if not any(visitor.outbox for visitor, _ in self._own.values()):
                        with suppress(TimeoutError):
                            async with asyncio.timeout(lobby.deadline and lobby.deadline - time.monotonic()):
                                await self._session.changes.next()
        except BaseException:
            for _, signing in self._own.values():
                signing.call_off()
            raise
        finally:
            for task in showing:
                task.cancel()

    def start(self, entry: TableEntry) -> None:
        self._lobby.start(entry)
        self._deliver()

    def close(self) -> None:
        self._lobby.close()
        self._deliver()

    async def admit(self, channel: Channel, sit: Sit) -> None:
        """Attend to one guest for as long as it stays."""
        payload = sit_payload(channel.binding)
        if not (is_sound_key(sit.key) and Verifier().check(sit.key, payload, sit.signature)):
            raise DoorError("the guest does not hold the key that it names")
        guest = Visitor(sit, channel.host or "?")

        def heard() -> None:
            self._lobby.heard(guest)
            self._deliver()

        async def listen() -> None:
            while True:
                self._deliver()
                await asyncio.sleep(0)
                self._lobby.receive(guest, await receive(channel))

        self._channels[guest], channel.on_frame = channel, heard
        try:
            self._lobby.knock(guest)
            await either(listen(), self._session.changes.until(lambda: guest.gone))
        finally:
            self._lobby.remove(guest)
            self._deliver()
            del self._channels[guest]

    def _serve_own(self, seats: Seats) -> None:
        """Bring the lobby up to date with this node's players, and answer it for them."""
        for player in self._own.keys() - self._players.all:
            visitor, signing = self._own.pop(player)
            signing.call_off()
            self._lobby.remove(visitor)
        for player in self._players.all:
            while player not in self._own or self._own[player][0].gone:
                if player in self._own:
                    del player.secret
                visitor = Visitor(player.request(b"", patient=True))
                self._own[player] = visitor, Signing(player, seats, self._door_port)
                self._lobby.knock(visitor)
        self._deliver()
        for player, (visitor, signing) in self._own.items():
            while visitor.outbox:
                message = visitor.outbox.popleft()
                if isinstance(message, Seated):
                    self._players.book(player, False)
                if not isinstance(message, Hold | Refused) and (answer := signing.answer(message)):
                    self._lobby.receive(visitor, answer)

    def _send(self) -> None:
        for guest, channel in self._channels.items():
            while guest.outbox:
                send(channel, guest.outbox.popleft())

    def _deliver(self) -> None:
        lobby = self._lobby
        self._send()
        while lobby.news:
            if isinstance(news := lobby.news.popleft(), Notice):
                self._session.emit(news)
            # A game at home whose players are all given shows no lobby.
            elif self._invitation or len(news.members) != lobby.seats:
                self._session.emit(self._players.describe(news, hosting=True))
        self._session.changes.tell()

    def _act(self, action: Action) -> None:
        try:
            match action:
                case AddBot() if self._lobby.is_full or self._lobby.awaiting is not Awaiting.MEMBERS:
                    raise Refusal("Every seat is taken, so there is none for a bot.")
                case AddBot(level):
                    self._players.add_bot(level)
                case TurnAway(member):
                    self._turn_away(member)
                case Begin():
                    self._lobby.begin()
        except SpeedmadeError as refusal:
            if action.who or isinstance(action, TurnAway):
                raise
            # Callers that know nothing of `ActionRefused` have always been told this way.
            self._session.emit(Notice(refusal.template, refusal.values))

    def _turn_away(self, number: int) -> None:
        lobby = self._lobby
        visitor = next((visitor for visitor, member in lobby.members.items() if member.id == number), None)
        bots = [it for it, (own, _) in self._own.items() if own is visitor and it.settings.bot]
        if bots:
            self._players.remove(*bots)
        elif visitor and visitor.address and self._invitation:
            lobby.turn_away(visitor, new_code().text)
            self._send()
            seated = [self._channels[member] for member in lobby.members if member.address]
            self._invitation.change_code(lobby.code, seated)
        else:
            raise Refusal("Only a guest or a bot can be turned away.")

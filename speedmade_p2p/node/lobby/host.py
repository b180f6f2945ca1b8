"""Runs the host's `Lobby`: brings it the guests, this node's players, the view's actions and the time."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from speedmade_p2p.actions import (
    Action,
    AddBot,
    Begin,
    ChangePerson,
    SetBoard,
    SetHeadStart,
    SetRules,
    TurnAway,
    UseChoices,
)
from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import Notice
from speedmade_p2p.names import check_name, fold_name
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import Code, new_code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Hold, Refused, Seated, Sit, receive, send, sit_payload
from speedmade_p2p.net.tasks import either, now
from speedmade_p2p.node.lobby.choices import as_flags, last_choices, remember_table
from speedmade_p2p.node.lobby.players import LocalPlayer, Players
from speedmade_p2p.node.lobby.signing import Signing
from speedmade_p2p.node.lobby.state import Awaiting, Lobby, Visitor
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.node.router import Router
from speedmade_p2p.rules import MAX_SEATS, Board, load_board
from speedmade_protocol.crypto import Verifier, is_sound_key
from speedmade_protocol.entries import TableEntry

_ACTIONS = AddBot, ChangePerson, TurnAway, SetBoard, SetRules, SetHeadStart, UseChoices, Begin
_NO_LIMIT_SECONDS = 2**32


class Host:
    """The I/O around a `Lobby`. Without a `router` there is no door, and only this node's players sit."""

    def __init__(self, players: Players, lobby: Lobby, router: Router | None) -> None:
        self.session, self.players, self.lobby, self.router = players.session, players, lobby, router
        self._named = tuple(players.people)
        self._offered = not self.session.options.attended
        lobby.makes_room = self.session.options.attended
        clocks = [self.session.options.clock_seconds, *(each.settings.clock_seconds for each in players.all)]
        lobby.clock = tuple(int(min(each, _NO_LIMIT_SECONDS)) for each in clocks if each is not None)[:1]
        self._channels: dict[Visitor, Channel] = {}
        self._own: dict[LocalPlayer, tuple[Visitor, Signing]] = {}

    async def gather(self, seats: Seats) -> TableEntry:
        """Take guests until all have signed a Table. The caller stores it, and then calls `start`."""
        lobby, self._own = self.lobby, {}
        inviting = self.router and asyncio.create_task(self.router.keep_inviting(self.router.invite()))
        try:
            with self.session.acting(self._act, *_ACTIONS):
                self._serve_own(seats)
                lobby.open()
                self._offer_last_choices()
                while True:
                    self._serve_own(seats)
                    if self._make_room():
                        continue
                    lobby.tick(now())
                    if lobby.entry:
                        return lobby.entry
                    self._deliver()
                    if not any(visitor.outbox for visitor, _ in self._own.values()):
                        with suppress(TimeoutError):
                            async with asyncio.timeout(lobby.deadline and lobby.deadline - now()):
                                await self.session.changes.next()
        except BaseException:
            for _, signing in self._own.values():
                signing.call_off()
            raise
        finally:
            if inviting:
                inviting.cancel()

    def start(self, entry: TableEntry) -> None:
        self.session.start_notices += self.lobby.unused()
        signed = next(signing.lobby for _, signing in self._own.values() if signing.table and signing.lobby)
        remember_table(self.session.options, self.players.describe(signed, hosting=True), self._named)
        for player, (visitor, _) in self._own.items():
            if visitor in self.lobby.members:
                player.colour = self.lobby.members[visitor].colour
        self.lobby.start(entry)
        # One for whom there was no room asks again at the rematch, like the others.
        self.lobby.remove(*(visitor for visitor, _ in self._own.values()))
        self._deliver()

    def close(self) -> None:
        self.lobby.close()
        self._deliver()

    async def admit(self, channel: Channel, sit: Sit) -> None:
        """Attend to one guest for as long as it stays."""
        payload = sit_payload(channel.binding)
        if not (is_sound_key(sit.key) and Verifier().check(sit.key, payload, sit.signature)):
            raise DoorError("the guest does not hold the key that it names")
        guest = Visitor(sit, channel.host or "?")

        def heard() -> None:
            self.lobby.heard(guest)
            self._deliver()

        async def listen() -> None:
            while True:
                self._deliver()
                await asyncio.sleep(0)
                self.lobby.receive(guest, await receive(channel))

        self._channels[guest], channel.on_frame = channel, heard
        try:
            self.lobby.knock(guest)
            await either(listen(), self.session.changes.until(lambda: guest.gone))
        finally:
            self.lobby.remove(guest)
            self._deliver()
            del self._channels[guest]

    def _serve_own(self, seats: Seats) -> None:
        """Bring the lobby up to date with this node's players, and answer it for them."""
        for player in self._own.keys() - self.players.all:
            visitor, signing = self._own.pop(player)
            signing.call_off()
            self.lobby.remove(visitor)
        for player in self.players.all:
            while player not in self._own or self._own[player][0].gone:
                if player in self._own:
                    del player.secret
                player.settings = replace(player.settings, roster=self.lobby.roster is not None)
                visitor = Visitor(player.request(None, patient=True))
                self._own[player] = visitor, Signing(player, seats, self.session.door_port)
                self.lobby.knock(visitor)
        self._deliver()
        for player, (visitor, signing) in self._own.items():
            while visitor.outbox:
                message = visitor.outbox.popleft()
                if isinstance(message, Seated):
                    self.players.book(player, False)
                if not isinstance(message, Hold | Refused) and (answer := signing.answer(message)):
                    self.lobby.receive(visitor, answer)

    def _make_room(self) -> bool:
        """Take a bot from a full table at which a person of this node waits. Return whether one went."""
        members, people = self.lobby.members, self.players.people
        bots = {
            members[visitor].colour: it
            for it, (visitor, _) in self._own.items()
            if visitor in members and it.settings.bot
        }
        if not (bots and self.players.booked and len(members) == MAX_SEATS):
            return False
        self.players.remove(bots.get(people[self.players.booked[0]].colour or "") or bots.popitem()[1])
        return True

    def _send(self) -> None:
        for guest, channel in self._channels.items():
            while guest.outbox:
                send(channel, guest.outbox.popleft())

    def _deliver(self) -> None:
        lobby = self.lobby
        self._send()
        while lobby.news:
            if isinstance(news := lobby.news.popleft(), Notice):
                self.session.emit(news)
            # A game at home whose players are all given shows no lobby.
            elif self.router or len(news.members) != lobby.seats:
                self.session.emit(self.players.describe(news, hosting=True))
        self.session.changes.tell()

    def _offer_last_choices(self) -> None:
        """Offer last time's rules and head starts, once, if none have been chosen for this table."""
        lobby, offered, self._offered = self.lobby, self._offered, True
        chosen = lobby.board.rules or lobby.head_starts
        if not (offered or chosen) and (last := last_choices(self.session.options)):
            self._deliver()
            if offer := last if lobby.awaiting is Awaiting.MEMBERS else as_flags(self.session.folder):
                self.session.emit(offer)

    def _act(self, action: Action) -> None:
        lobby = self.lobby
        match action:
            case AddBot() if lobby.is_full or lobby.awaiting is not Awaiting.MEMBERS:
                raise Refusal("Every seat is taken, so there is none for a bot.")
            case AddBot(level):
                self.players.add_bot(level)
            case TurnAway(member):
                self._turn_away(member)
            case ChangePerson(name, who=str(who)):
                # `Players` has checked the name, and made the change.
                self._move_head_start(who, check_name(name))
            case SetBoard(board):
                self._choose_what_fits(load_board(board).with_rules(lobby.board.rules), lobby.head_starts)
            case SetRules(names):
                lobby.choose(lobby.board.with_rules(names), lobby.head_starts)
            case SetHeadStart(member, point):
                name = lobby.members[self._visitor(member)].name
                lobby.choose(lobby.board, lobby.head_starts | {name: point})
            case UseChoices() if last := last_choices(self.session.options):
                self._choose_what_fits(lobby.board.with_rules(last.rules), last.head_starts)
            case UseChoices():
                raise Refusal("That cannot be done now.")
            case Begin():
                lobby.begin()

    def _choose_what_fits(self, board: Board, head_starts: Mapping[str, int]) -> None:
        self.lobby.choose(
            board, {name: at for name, at in head_starts.items() if at in board.head_start_points}
        )

    def _move_head_start(self, who: str, name: str) -> None:
        lobby = self.lobby
        seated = {it.settings.who: lobby.members.get(visitor) for it, (visitor, _) in self._own.items()}
        if member := seated.get(who):
            lobby.head_starts = {
                name if fold_name(old) == fold_name(member.name) else old: at
                for old, at in lobby.head_starts.items()
            }

    def _visitor(self, number: int) -> Visitor:
        for visitor, member in self.lobby.members.items():
            if member.id == number:
                return visitor
        raise Refusal("That player is no longer in the lobby.")

    def _turn_away(self, number: int) -> None:
        lobby, visitor = self.lobby, self._visitor(number)
        bots = [it for it, (own, _) in self._own.items() if own is visitor and it.settings.bot]
        if bots:
            self.players.remove(*bots)
        elif visitor.address and self.router:
            lobby.turn_away(visitor, new_code(Code(lobby.code).language).text)
            self._send()
            seated = [self._channels[member] for member in lobby.members if member.address]
            self.router.door.change_code(lobby.code, seated)
            self.session.emit(Notice("The table has a new code, so that guest cannot come back.", {}))
            self.router.invite()
        else:
            raise Refusal("Only a guest or a bot can be turned away.")

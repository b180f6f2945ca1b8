"""This node's players in a host's lobby, each on a connection of its own, up to the signed Table."""

import asyncio
import math
from contextlib import closing
from dataclasses import replace
from functools import partial

from speedmade_p2p.actions import ConfirmTable, Leave
from speedmade_p2p.errors import Refusal, SpeedmadeError
from speedmade_p2p.events import LobbyChanged, Notice, TableChanged
from speedmade_p2p.log.referee import referee
from speedmade_p2p.net.door import messages
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import parse_code
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Message, Seated, Why, receive, send
from speedmade_p2p.net.tasks import cancel, either, now
from speedmade_p2p.node import diagnosis
from speedmade_p2p.node.lobby.players import LocalPlayer, Players
from speedmade_p2p.node.lobby.seen import Seen
from speedmade_p2p.node.lobby.signing import Signing, terms_of
from speedmade_p2p.node.race.local_seat import Seats
from speedmade_p2p.node.search import Search
from speedmade_p2p.storage.boards import keep_board
from speedmade_protocol.entries import TableEntry
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import MAX_SEATS, PULSE_SECONDS
from speedmade_protocol.tree import Tree

CONFIRM_SECONDS = 15.0
"""For a person to accept a changed table. Then she gives up her place, before the host would take it."""


class CutOff(SpeedmadeError):
    """A guest has signed a Table, and does not know whether its game began."""


class Guests:
    """Seats the players for one game. If they are `patient`, they wait for a table that is busy."""

    def __init__(self, players: Players, search: Search, seats: Seats, patient: bool) -> None:
        self._session, self._players, self._search = search.session, players, search
        self._seats, self._patient, self._emit = seats, patient, search.session.emit
        self._one_search = asyncio.Lock()
        self._inside: dict[LocalPlayer, Signing] = {}
        self._seen: dict[LocalPlayer, Seen] = {}
        self._question = TableChanged((), ())
        self._lobby: Seated | None = None
        self._shown: LobbyChanged | None = None
        self._entry: TableEntry | None = None
        self._keys_tried = 1

    async def gather(self) -> TableEntry:
        """Return the signed Table, with the seats of those who are in it added to `seats`."""
        with self._session.acting(self._confirm, ConfirmTable):
            entry = await self._until_signed()
        if self._lobby and self._players.people:
            keep_board(self._session.folder.path, terms_of(self._lobby)[0])
        rows = {row.key: row for row in entry.table.rows}
        for player in self._players.all:
            row = rows.get(player.signer.key)
            self._players.book(player, row is None)
            if row is None:
                values: dict[str, object] = {"name": player.name}
                self._session.start_notices.append(Notice("This game has no seat for {name}.", values, True))
            else:
                player.colour, player.last_lobby = row.colour, self._lobby
        for store in self._seats.stores.values():
            if store.settings.who not in (None, *self._players.people):
                store.save_settings(replace(store.settings, autopilot=True, left=True))
        return entry

    async def _until_signed(self) -> TableEntry:
        """Keep a stay running for each player, as people come and go."""
        stays: dict[LocalPlayer, asyncio.Task[None]] = {}
        try:
            while self._entry is None:
                # Latecomers ask first, before those who played have filled the table and begun.
                booked = self._players.booked
                for player in sorted(self._players.all, key=lambda it: it.settings.who not in booked):
                    if player not in stays:
                        self._seen[player] = Seen(player.last_lobby)
                        stays[player] = asyncio.create_task(self._stay(player))
                        stays[player].add_done_callback(lambda _: self._session.changes.tell())
                # One who has signed is in the game, unless the host calls it off.
                staying = [*self._players.all, *(it for it, signing in self._inside.items() if signing.table)]
                for player, stay in stays.items():
                    if stay.done() and not stay.cancelled():
                        stay.result()
                    elif not (player in staying or stay.cancelling()):
                        stay.cancel()
                self._ask(self._unanswered())
                if self._players.all:
                    await self._session.changes.next()
                else:
                    self._emit(Notice("Nobody on this computer has a seat. Add a person, or leave.", {}))
                    await self._session.changes.until(lambda: self._players.all or self._entry)
            self._ask({})
            return self._entry
        finally:
            await cancel(*stays.values())

    async def _stay(self, player: LocalPlayer) -> None:
        """Sit down, and again whenever the link is lost, until the game starts."""
        player.settings = replace(player.settings, guest_name=player.name, host_address=self._search.address)
        while self._entry is None and player in self._players.all:
            await self._session.changes.until(lambda: not self._seen[player].question)
            async with self._one_search:
                request = partial(player.request, patient=self._patient or bool(self._inside))
                channel, answer, _ = await self._search.enter(request)
            self._inside[player] = signing = Signing(
                player, self._seats, self._session.door_port, channel.host
            )
            try:
                with closing(channel):
                    await self._converse(player, channel, answer)
            except DoorError as error:
                if signing.table:
                    raise CutOff(
                        "The link to the host was lost just as the game began. "
                        "If the others are playing, type `speedmade resume {game}`; if not, join again.",
                        game=signing.table.game.hex()[:8],
                    ) from error
                if len(self._inside) == 1:
                    self._emit(Notice("The link to the host was lost. Looking for the table again.", {}))
            except Fault as fault:
                raise SpeedmadeError(
                    "The host proposed a table that cannot be trusted ({fault}). Join another one.",
                    fault=fault,
                ) from fault
            finally:
                del self._inside[player]
                if self._entry is None or signing.table != self._entry.table:
                    signing.call_off(may_have_begun=True)
                if self._entry is None:
                    self._show()
            await asyncio.sleep(PULSE_SECONDS)

    async def _converse(self, player: LocalPlayer, channel: Channel, message: Message) -> None:
        signing = self._inside[player]
        if isinstance(message, messages.Hold) and len(self._inside) == 1:
            self._emit(Notice("Waiting for the host to offer a seat.", {}))
        while self._entry is None:
            match message:
                case messages.Hold() if signing.lobby is None:
                    self._players.book(player, len(self._inside) > 1)
                case messages.Refused(why):
                    signing.call_off()
                    self._take_refusal(player, why)
                    return
                case messages.Seated():
                    self._search.code = parse_code(message.code).text
                    signing.answer(message._replace(code=self._search.code))
                    self._players.book(player, False)
                    self._show()
                case messages.Start(signatures) if signing.table:
                    Tree(entry := TableEntry(signing.table, signatures), referee)
                    self._entry = entry
                    self._session.changes.tell()
                    return
                case messages.Prepare() if self._must_ask(player):
                    try:
                        async with asyncio.timeout(CONFIRM_SECONDS):
                            accepted = self._session.changes.until(lambda: not self._seen[player].question)
                            news = await either(receive(channel), accepted)
                    except TimeoutError:
                        self._players.book(player, True)
                        self._emit(
                            Notice("{name} has stood up, and sits again on a yes.", {"name": player.name})
                        )
                        return
                    message = message if news is None else news
                    continue
                # The view follows one connection, and nobody signs another lobby than the one that it shows.
                case messages.Propose() if signing.lobby and signing.lobby._replace(you=0) != self._lobby:
                    pass
                case _ if answer := signing.answer(message):
                    send(channel, answer)
            message = await receive(channel)

    def _show(self) -> None:
        lobby = next((signing.lobby for signing in self._inside.values() if signing.lobby), None)
        shown = self._shown
        for seen in self._seen.values():
            seen.show(lobby and lobby._replace(you=0), now())
        if lobby:
            self._lobby = lobby._replace(you=0)
            shown = self._players.describe(lobby, hosting=False)
        elif shown and not self._players.all:
            shown = replace(shown, members=tuple(member for member in shown.members if not member.local))
        if shown and shown != self._shown:
            self._emit(shown)
        self._shown = shown
        self._session.changes.tell()

    def _must_ask(self, player: LocalPlayer) -> bool:
        """Whether to hold back her offer, because the lobby is not the one that she has seen."""
        lobby, settings = self._inside[player].lobby, player.settings
        if lobby and self._session.options.attended and not (settings.bot or settings.autopilot):
            no_news = [it.signer.key for it in self._seen if it is player or it not in self._players.all]
            self._seen[player].check(lobby, no_news, now())
            self._session.changes.tell()
        return bool(self._seen[player].question)

    def _unanswered(self) -> dict[str, Seen]:
        people = self._players.people.items()
        return {who: seen for who, player in people if (seen := self._seen.get(player)) and seen.question}

    def _ask(self, people: dict[str, Seen]) -> None:
        changes = {str(change): change for seen in people.values() for change in seen.question}
        if (question := TableChanged(tuple(people), tuple(changes.values()))) != self._question:
            self._question = question
            self._emit(question)

    def _confirm(self, action: ConfirmTable) -> None:
        people = [self._players.people[who] for who in self._unanswered() if action.who in (None, who)]
        if not people:
            raise Refusal("That cannot be done now.")
        for player in people:
            if action.accept:
                self._seen[player].accept(now())
            else:
                self._players.remove(player)
        if not self._players.all:
            self._session.do(Leave())

    def _take_refusal(self, player: LocalPlayer, why: Why) -> None:
        """Raise the reason, unless there is more to try."""
        reason, players = diagnosis.refusal(why, self._search.code, self._search.address), self._players.all
        one_of_several = len(players) > 1 and player in players
        if why is Why.KEY_SEATED and self._keys_tried < MAX_SEATS * len(players):
            self._keys_tried += 1
            del player.secret
        elif why is Why.TURNED_AWAY and one_of_several:
            self._players.remove(player)
            self._emit(Notice("The host turned {name} away.", {"name": player.name}, warning=True))
        elif why in (Why.UNLISTED, Why.MISNAMED) and one_of_several:
            self._players.remove(player)
            self._emit(Notice("{name} gets no seat. {reason}", {"name": player.name, "reason": reason}, True))
        elif why is Why.CLOSED and self._search.patience_seconds == math.inf:
            self._emit(Notice("The host has closed the table. Waiting for it to come back.", {}))
        else:
            raise reason

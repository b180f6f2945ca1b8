"""The people and bots that this node brings to a table. Each keeps its key from game to game."""

import gc
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property

from speedmade_p2p.actions import Action, AddPerson, ChangePerson, Leave, Rematch
from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import Booked, LobbyChanged, Member, RematchOffered
from speedmade_p2p.log.referee import board_of, read_settings
from speedmade_p2p.names import (
    BOT_NAME,
    bot_name,
    check_name,
    free_name,
    is_fit_name,
    letters,
    login_name,
)
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.messages import Seated, Sit, sit_payload
from speedmade_p2p.node.options import Options
from speedmade_p2p.node.race.local_seat import DEFAULT_LEVEL
from speedmade_p2p.node.session import Session
from speedmade_p2p.rules import COLOURS, MAX_SEATS
from speedmade_p2p.storage import DataFolder, Settings
from speedmade_protocol.crypto import SigningKey, fingerprint


@dataclass(eq=False)
class LocalPlayer:
    """A person or bot of this node. `name` and `colour` are only wishes."""

    folder: DataFolder
    name: str
    colour: str | None
    settings: Settings
    identities: ExitStack = field(default_factory=ExitStack)
    last_lobby: Seated | None = None
    """The one that a guest last signed."""
    key_name: str | None = None
    """The name whose key it takes, if that is not its own."""

    @cached_property
    def secret(self) -> bytes:
        """The first free key of this name. Delete it to take the next, if a copy of ours is at the table."""
        identity = self.folder.claim_identity(self.key_name or self.name, self.settings.bot)
        return self.identities.enter_context(identity).secret

    @property
    def signer(self) -> SigningKey:
        return SigningKey(self.secret)

    def request(self, channel: Channel | None, *, patient: bool) -> Sit:
        """Ask for a seat at the door on this channel, or with None in this node's own lobby."""
        signature = self.signer.sign(sit_payload(channel.binding)) if channel else b""
        return Sit(self.name, self.colour or "", self.settings.bot, patient, self.signer.key, signature)


class Players:
    """This node's players, for a whole session. People come with `AddPerson` and go with `Leave`."""

    def __init__(self, session: Session) -> None:
        self.all: list[LocalPlayer] = []
        self.session = session
        self.booked: tuple[str, ...] = ()
        session.resources.enter_context(session.acting(self._act, AddPerson, ChangePerson, Leave))

    @property
    def people(self) -> dict[str, LocalPlayer]:
        return {player.settings.who: player for player in self.all if player.settings.who}

    def add(
        self,
        name: str,
        colour: str | None,
        settings: Settings,
        secret: bytes = b"",
        key_name: str | None = None,
    ) -> LocalPlayer:
        """Add a player, who without a `secret` claims a key of this name."""
        who = None if settings.bot else free_name(settings.who or name, self.people)
        player = LocalPlayer(self.session.folder, name, colour, replace(settings, who=who), key_name=key_name)
        self.session.resources.enter_context(player.identities)
        player.secret = secret or player.secret
        if settings.engine and not secret:
            self.session.engines.get(player.signer.key, settings)
        self.all.append(player)
        return player

    def add_people(self, names: Sequence[str], engine: str | None = None) -> None:
        """Add these people, or with no names the one at this computer. An `engine` plays for the first."""
        options, folder = self.session.options, self.session.folder
        colour = options.colour
        if not names:
            names, remembered = [usual_name(options)], folder.profile().colour
            colour = colour or (remembered if remembered in COLOURS else None)
            folder.remember(name=options.name, colour=options.colour)
        self.add(names[0], colour, options.settings(Settings(engine=engine)))
        for name in names[1:]:
            self.add(name, None, options.settings())

    def add_bot(
        self,
        level: str | None = None,
        seated: Sequence[str] = (),
        *,
        engine: str | None = None,
        name: str = "",
    ) -> None:
        """Add a bot. Without a `name` it gets one unlike those of this node's players and the `seated`."""
        options = self.session.options
        options = replace(options, autopilot=False, level=level or options.level, engine=None)
        shown = name or bot_name(dict.fromkeys([*seated, *(player.name for player in self.all)]))
        # That name depends on who else plays, but its key must not, or no roster could list it beforehand.
        self.add(shown, None, options.settings(Settings(bot=True, engine=engine)), key_name=name or BOT_NAME)

    def remove(self, player: LocalPlayer) -> None:
        self.all.remove(player)
        self.book(player, False)
        player.identities.close()

    def book(self, player: LocalPlayer, waiting: bool) -> None:
        """Note whether a person is waiting for a seat."""
        who = player.settings.who
        if who and waiting != (who in self.booked):
            self.booked = (*self.booked, who) if waiting else tuple(it for it in self.booked if it != who)
            self.session.emit(Booked(self.booked))

    def describe(self, lobby: Seated, *, hosting: bool) -> LobbyChanged:
        here = {player.signer.key: player.settings for player in self.all}
        board, head_starts = read_settings(lobby.board, lobby.settings, len(lobby.members))
        members, marks = [], letters(member.name for member in lobby.members)
        for (number, name, colour, bot, key, computer), point, letter in zip(
            lobby.members, head_starts, marks, strict=True
        ):
            own = here.get(key, Settings())
            level = (own.level or DEFAULT_LEVEL) if own.bot and not own.engine else None
            members.append(
                Member(
                    number,
                    name,
                    colour,
                    bot,
                    key in here,
                    fingerprint(key),
                    own.who,
                    level,
                    point,
                    letter,
                    computer,
                )
            )
        return LobbyChanged(tuple(members), lobby.seats or None, hosting, board, *lobby.clock)

    async def offer_rematch(self) -> Rematch:
        """Return the first `Rematch`."""
        answers: list[Rematch] = []
        with self.session.acting(answers.append, Rematch):
            self.session.emit(RematchOffered(tuple(self.people)))
            await self.session.changes.until(lambda: answers)
        return answers[0]

    def _act(self, action: Action) -> None:
        if not isinstance(action, AddPerson | ChangePerson):
            return self.remove(self._person(action.who))
        name, before = (
            check_name(action.name),
            None if isinstance(action, AddPerson) else self._person(action.who),
        )
        options = replace(self.session.options, colour=action.colour, autopilot=False)
        others = [who for who, player in self.people.items() if player is not before]
        if free_name(name, others) != name:
            raise Refusal("Someone here is called {name} already. Choose another name.", name=name)
        if len(others) >= MAX_SEATS:
            raise Refusal("Every seat is taken, so there is none for {name}.", name=name)
        if before:
            self.remove(before)
        return self.book(self.add(name, options.colour, options.settings()), True)

    def _person(self, who: str | None) -> LocalPlayer:
        if who not in self.people:
            raise Refusal("Nobody here is called {name}.", name=repr(who))
        return self.people[who]


def usual_name(options: Options) -> str:
    """The name of the person at this computer: the one given now, or last time, or the login's."""
    remembered = options.name or DataFolder(options.data_dir).profile().name
    return remembered if remembered and is_fit_name(remembered) else login_name()


def free_the_last_game() -> None:
    """Free the moves that a board remembers, and the log, which is a cycle, so a series does not grow."""
    board_of.cache_clear()
    gc.collect()

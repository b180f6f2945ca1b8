"""The people and bots that this node brings to a table. Each keeps its key from game to game."""

import gc
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property

from speedmade_p2p.actions import Action, AddPerson, Leave, Rematch
from speedmade_p2p.errors import Refusal
from speedmade_p2p.events import Booked, LobbyChanged, Member, RematchOffered
from speedmade_p2p.names import BOT_NAME, check_name, free_name, is_fit_name, login_name
from speedmade_p2p.net.door.messages import Seated, Sit, sit_payload
from speedmade_p2p.node.race.seat import DEFAULT_LEVEL
from speedmade_p2p.node.session import Session
from speedmade_p2p.referee import board_of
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

    @cached_property
    def secret(self) -> bytes:
        """The first free key of this name. Delete it to take the next, if a copy of ours is at the table."""
        return self.identities.enter_context(self.folder.claim_identity(self.name, self.settings.bot)).secret

    @property
    def signer(self) -> SigningKey:
        return SigningKey(self.secret)

    def request(self, binding: bytes, *, patient: bool) -> Sit:
        signature = self.signer.sign(sit_payload(binding))
        return Sit(self.name, self.colour or "", self.settings.bot, patient, self.signer.key, signature)


class Players:
    """All of them, for as long as the session lasts. People come with `AddPerson` and go with `Leave`."""

    def __init__(self, session: Session) -> None:
        self.all: list[LocalPlayer] = []
        self.session = session
        self._booked: tuple[str, ...] = ()
        session.resources.enter_context(session.acting(self._act, AddPerson, Leave))

    @property
    def people(self) -> dict[str, LocalPlayer]:
        return {player.settings.who: player for player in self.all if player.settings.who}

    def add(self, name: str, colour: str | None, settings: Settings, secret: bytes = b"") -> LocalPlayer:
        """Without a `secret`, claim a key of this name."""
        who = None if settings.bot else free_name(settings.who or name, self.people)
        player = LocalPlayer(self.session.folder, name, colour, replace(settings, who=who))
        self.session.resources.enter_context(player.identities)
        player.secret = secret or player.secret
        self.all.append(player)
        return player

    def add_people(self, names: Sequence[str]) -> None:
        """Without names, add the person at this computer, with the name and colour of now or last time."""
        options, folder = self.session.options, self.session.folder
        colour = options.colour
        if not names:
            profile = folder.profile()
            remembered = profile.name if profile.name and is_fit_name(profile.name) else login_name()
            names = [options.name or remembered]
            colour = colour or (profile.colour if profile.colour in COLOURS else None)
            folder.remember(name=options.name, colour=options.colour)
        for number, name in enumerate(names):
            self.add(name, None if number else colour, options.settings())

    def add_bot(self, level: str | None = None) -> None:
        options = replace(self.session.options, autopilot=False, level=level or self.session.options.level)
        self.add(BOT_NAME, None, options.settings(Settings(bot=True)))

    def remove(self, player: LocalPlayer) -> None:
        self.all.remove(player)
        self.book(player, False)
        player.identities.close()

    def book(self, player: LocalPlayer, waiting: bool) -> None:
        """Note whether a person is waiting for a seat."""
        who = player.settings.who
        if who and waiting != (who in self._booked):
            self._booked = (*self._booked, who) if waiting else tuple(it for it in self._booked if it != who)
            self.session.emit(Booked(self._booked))

    def describe(self, lobby: Seated, *, hosting: bool) -> LobbyChanged:
        here = {player.signer.key: player.settings for player in self.all}
        members = []
        for number, name, colour, bot, key in lobby.members:
            settings = here.get(key, Settings())
            level = (settings.level or DEFAULT_LEVEL) if settings.bot and not settings.engine else None
            member = Member(number, name, colour, bot, key in here, fingerprint(key), settings.who, level)
            members.append(member)
        return LobbyChanged(tuple(members), lobby.seats or None, hosting, board_of(lobby.board))

    async def offer_rematch(self) -> None:
        """Return once someone here wants to play again, and every other person has answered or left."""
        keen: set[str | None] = set()
        told = None
        with self.session.acting(lambda action: keen.add(self._checked(action.who)), Rematch):
            while None not in keen:
                keen.update(self._booked)
                asked = tuple(who for who in self.people if who not in keen)
                if keen and not asked:
                    return
                if asked != told:
                    self.session.emit(RematchOffered(told := asked))
                await self.session.changes.next()

    def _act(self, action: Action) -> None:
        if not isinstance(action, AddPerson):
            return self.remove(self.people[self._checked(action.who) or ""])
        name = check_name(action.name)
        options = replace(self.session.options, colour=action.colour, autopilot=False)
        if free_name(name, self.people) != name:
            raise Refusal("Someone here is called {name} already. Choose another name.", name=name)
        if len(self.all) >= MAX_SEATS:
            raise Refusal("Every seat is taken, so there is none for {name}.", name=name)
        return self.book(self.add(name, options.colour, options.settings()), True)

    def _checked(self, who: str | None) -> str | None:
        if who is not None and who not in self.people:
            raise Refusal("Nobody here is called {name}.", name=repr(who))
        return who


def free_the_last_game() -> None:
    """A board remembers every move worked out on it, and a log is a cycle. A long series keeps neither."""
    board_of.cache_clear()
    gc.collect()

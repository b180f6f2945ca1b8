"""The people and bots that this node brings to a table. Each keeps its key from game to game."""

from dataclasses import replace
from typing import Self

from speedmade_p2p.names import BOT_NAME, is_fit_name, login_name
from speedmade_p2p.node.options import Options
from speedmade_p2p.rules import COLOURS
from speedmade_p2p.storage import DataFolder, Settings
from speedmade_protocol.crypto import SigningKey


class Sitter:
    """Holds one of the data folder's identities until `close`. `name` and `colour` are only wishes."""

    def __init__(self, folder: DataFolder, name: str, colour: str | None, settings: Settings) -> None:
        self.name = name
        self.colour = colour
        self.settings = settings
        self._folder = folder
        self._identities = [folder.claim_identity(name, bot=settings.bot)]

    @property
    def secret(self) -> bytes:
        return self._identities[-1].secret

    @property
    def signer(self) -> SigningKey:
        return SigningKey(self.secret)

    def take_another_key(self) -> None:
        """For when a copy of this data folder has brought our key to the table already."""
        self._identities.append(self._folder.claim_identity(self.name, bot=self.settings.bot))

    def close(self) -> None:
        while self._identities:
            self._identities.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def person(folder: DataFolder, options: Options) -> Sitter:
    """The person at this computer, under the name and colour that they gave now or last time."""
    profile = folder.profile()
    remembered_name = profile.name if profile.name and is_fit_name(profile.name) else login_name()
    colour = options.colour or (profile.colour if profile.colour in COLOURS else None)
    if options.name or options.colour:
        folder.remember(name=options.name, colour=options.colour)
    return Sitter(folder, options.name or remembered_name, colour, settings_of(options))


def lone_bot(folder: DataFolder, options: Options) -> Sitter:
    settings = replace(settings_of(options), bot=True, engine=options.engine)
    return Sitter(folder, options.name or BOT_NAME, options.colour, settings)


def house_bot(folder: DataFolder, options: Options, level: str | None = None) -> Sitter:
    """A bot on a person's node."""
    settings = replace(settings_of(options), bot=True, autopilot=False, level=level or options.level)
    return Sitter(folder, BOT_NAME, None, settings)


def settings_of(options: Options, earlier: Settings | None = None) -> Settings:
    """The `earlier` settings, with those that `options` gives anew. No seat gains an engine here."""
    settings = earlier or Settings()
    names = "level", "pace_seconds", "grace_seconds", "think_seconds", "clock_seconds"
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    engine = settings.engine and (options.engine or settings.engine)
    return replace(settings, autopilot=settings.autopilot or options.autopilot, engine=engine, **given)

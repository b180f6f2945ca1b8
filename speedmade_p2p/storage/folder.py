"""The data folder: the one way in to keys, settings and games."""

import os
from contextlib import ExitStack
from pathlib import Path

import platformdirs

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import settings as settings_file
from speedmade_p2p.storage.catalogue import StoredGame, describe
from speedmade_p2p.storage.disk import lock_first_free
from speedmade_p2p.storage.documents import SeatSecrets
from speedmade_p2p.storage.identities import Identity
from speedmade_p2p.storage.layout import NAME_DIGITS, PRIVATE, GameFolders
from speedmade_p2p.storage.logs import LogStore
from speedmade_p2p.storage.seats import SeatStore
from speedmade_p2p.storage.settings import Profile, Settings


class DataFolder:
    """`path`, else SPEEDMADE_DATA_DIR, else the platform's. It is made at the first write.

    Any number of processes may use one at once. Every failure is a SpeedmadeError.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = (
            path or os.environ.get("SPEEDMADE_DATA_DIR") or platformdirs.user_data_dir("speedmade", False)
        )
        self.path = Path(os.path.abspath(os.path.expanduser(chosen)))
        self._profile_path = self.path / PRIVATE / "profile.json"

    def profile(self) -> Profile:
        return settings_file.load(self._profile_path, Profile)

    def remember(self, name: str | None = None, colour: str | None = None) -> None:
        """Keep a person's choices for next time. What is not given stays as it was."""
        before = self.profile()
        after = Profile(name or before.name, colour or before.colour)
        if after != before:
            settings_file.save(self._profile_path, after)

    def claim_identity(self, name: str, bot: bool = False) -> Identity:
        return Identity(self.path / PRIVATE / "keys", name, bot=bot)

    def create_seat(
        self,
        game: bytes,
        seat: int,
        *,
        signing_secret: bytes,
        seed: bytes,
        table_body: bytes,
        settings: Settings,
    ) -> SeatStore:
        """To be called before the seat signs the Table, whose encoded body is `table_body`."""
        secrets = SeatSecrets(signing_secret, seed, table_body, bytes([seat]))
        return SeatStore.create(GameFolders.of(self.path, game), game, seat, secrets, settings)

    def open_seat(self, game: bytes, seat: int) -> SeatStore:
        """Raises SeatInUse while another node holds it."""
        return SeatStore.open(GameFolders.of(self.path, game), game, seat)

    def spectator_log(self, game: bytes) -> LogStore:
        """A copy that no other spectator is writing, with whatever an earlier one left in it."""
        folders = GameFolders.of(self.path, game)
        name, lock = lock_first_free(folders.private, "spectator")
        with ExitStack() as held:
            held.callback(lock.release)
            return LogStore(folders, name, held)

    def games(self, start_of_id: str = "") -> list[StoredGame]:
        """The latest first."""
        start = start_of_id.lower()
        named = (each for each in GameFolders.all_in(self.path) if each.name.startswith(start[:NAME_DIGITS]))
        found = (game for game in map(describe, named) if game and game.game.startswith(start))
        return sorted(found, key=lambda game: game.played, reverse=True)

    def find_game(self, start_of_id: str) -> StoredGame:
        game = self._only_game(start_of_id)
        if game is None:
            raise SpeedmadeError(
                "No stored game has an id that begins with {start}. `speedmade games` lists them.",
                start=start_of_id,
            )
        return game

    def find_log(self, argument: str) -> Path:
        """A path that exists, or else the highest-ranked copy of the game whose id begins so."""
        if os.path.exists(argument):
            return Path(argument)
        game = self._only_game(argument)
        if game is None:
            raise SpeedmadeError(
                "{argument} is neither a file nor the start of a stored game's id. "
                "`speedmade games` lists the games and their files.",
                argument=argument,
            )
        if game.log is None:
            raise SpeedmadeError(
                "No readable log of game {start} is here. `speedmade resume {start}` fetches one from the "
                "other players.",
                start=argument,
            )
        return game.log

    def _only_game(self, start_of_id: str) -> StoredGame | None:
        games = self.games(start_of_id) if start_of_id else []
        if len(games) > 1:
            raise SpeedmadeError(
                "{count} stored games have an id that begins with {start}. Give more of it.",
                count=len(games),
                start=start_of_id,
            )
        return games[0] if games else None

"""The data folder: the one way in to keys, settings and games."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import platformdirs

from speedmade_p2p.disk import lock_first_free, remove_file, try_lock, write_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import history, undelivered
from speedmade_p2p.storage import settings as settings_file
from speedmade_p2p.storage.catalogue import StoredGame, describe, finished_unchanged
from speedmade_p2p.storage.documents import SeatSecrets, read_secrets
from speedmade_p2p.storage.identities import Identity, first_secret
from speedmade_p2p.storage.layout import NAME_DIGITS, PRIVATE, GameFolders
from speedmade_p2p.storage.logs import LogStore
from speedmade_p2p.storage.seat_files import SeatInUse, SeatStore, lock_seat
from speedmade_p2p.storage.settings import Kind, Profile, Remembered, Settings
from speedmade_protocol.table import RowNumber

# Another process holds a game only while it opens the seats, unless it has been frozen just then.
_TAKING_SECONDS = 10.0


class DataFolder:
    """The data folder at `path`, else at SPEEDMADE_DATA_DIR, else the platform's. The first write makes it.

    Any number of processes may use one at once. Every failure is a SpeedmadeError.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = (
            path or os.environ.get("SPEEDMADE_DATA_DIR") or platformdirs.user_data_dir("speedmade", False)
        )
        self.path = Path(os.path.abspath(os.path.expanduser(chosen)))

    def load(self, kind: type[Kind]) -> Kind:
        """Read a private document. What is missing or does not fit has its default."""
        return settings_file.load(self.path / PRIVATE, kind)

    def save(self, document: Remembered) -> None:
        settings_file.save(self.path / PRIVATE, document)

    def profile(self) -> Profile:
        return self.load(Profile)

    def remember(self, name: str | None = None, colour: str | None = None) -> None:
        """Keep a person's choices for next time. What is not given stays as it was."""
        before = self.profile()
        after = Profile(name or before.name, colour or before.colour)
        if after != before:
            self.save(after)

    def claim_identity(self, name: str, bot: bool = False) -> Identity:
        return Identity(self.path / PRIVATE / "keys", name, bot=bot)

    def first_secret(self, name: str, bot: bool = False) -> bytes:
        return first_secret(self.path / PRIVATE / "keys", name, bot=bot)

    def create_seat(
        self,
        game: bytes,
        row: int,
        *,
        signing_secret: bytes,
        seed: bytes,
        table_body: bytes,
        settings: Settings,
    ) -> SeatStore:
        """Store a new seat, before it signs the Table whose encoded body is `table_body`."""
        secrets = SeatSecrets(signing_secret, seed, table_body, bytes([row]))
        return SeatStore.create(GameFolders.of(self.path, game), game, RowNumber(row), secrets, settings)

    def open_seat(self, game: bytes, row: RowNumber) -> SeatStore:
        """Open one stored seat. Raises SeatInUse while another node holds it."""
        folders = GameFolders.of(self.path, game)
        if row not in folders.rows():
            raise SpeedmadeError(
                "{path} holds no such seat of that game. Resume it on the computer where you played it.",
                path=self.path,
            )
        with lock_seat(folders.seat(row)) as held:
            return SeatStore(folders, game, row, held)

    def row_of(self, game: StoredGame, signing_secret: bytes) -> RowNumber | None:
        """The stored seat that plays with this key. No seat is opened, so no other process is kept out."""
        for row, path in game.folders.seat_files().items():
            if (
                secrets := read_secrets(Path(path), SeatSecrets)
            ) and secrets.signing_secret == signing_secret:
                return row
        return None

    def open_seats(self, game: StoredGame, held: ExitStack) -> tuple[list[SeatStore], list[SpeedmadeError]]:
        """Open a game's free seats until `held` closes, and return them with the errors of damaged ones.

        Two callers never split the seats, and a game that was played without a network is taken whole or not
        at all. Raises if no seat can be had.
        """
        stores, damage, rows = [], [], game.folders.rows()
        with _lock_game(game.folders), ExitStack() as opened:
            for row in rows:
                try:
                    stores.append(opened.enter_context(self.open_seat(bytes.fromhex(game.game), row)))
                except SeatInUse:
                    continue
                except SpeedmadeError as error:
                    damage.append(error)
            if damage and not stores:
                raise damage[0]
            offline = len(rows) == len(game.players) and not any(store.settings.code for store in stores)
            if not stores or (offline and len(stores) + len(damage) < len(rows)):
                raise _game_in_use()
            held.push(opened.pop_all())
        return stores, damage

    def spectator_log(self, game: bytes) -> LogStore:
        """Open a copy that no other spectator is writing, with whatever an earlier one left in it."""
        folders = GameFolders.of(self.path, game)
        remove_file(folders.forgotten)
        name, lock = lock_first_free(Path(folders.private), "spectator")
        with lock:
            return LogStore(folders, name, lock)

    def games(self, start_of_id: str = "") -> list[StoredGame]:
        """The games whose ids begin so, the one played last first."""
        start = start_of_id.lower()
        named = (each for each in GameFolders.all_in(self.path) if each.name.startswith(start[:NAME_DIGITS]))
        return [game for game in self._latest_first(named) if game.game.startswith(start)]

    def resumable(self) -> list[StoredGame]:
        """Our games, the latest first: the unfinished, those with undelivered ends, the last finished."""
        order, wanted, finished = history.order(self.path), [], {}
        noted = {folders.name for folders in undelivered.games_in(self.path)}
        for folders in GameFolders.all_in(self.path):
            match None if folders.name in noted else finished_unchanged(folders):
                case None:
                    wanted.append(folders)
                case True, played_seconds:
                    finished[folders] = order.get(folders.name, 0), played_seconds
        wanted += sorted(finished, key=finished.__getitem__)[-1:]
        return [game for game in self._latest_first(wanted) if game.local]

    def with_undelivered_ends(self) -> list[StoredGame]:
        """The finished games whose end another computer may lack. The latest first."""
        noted = undelivered.games_in(self.path)
        return [game for game in self._latest_first(noted) if game.local and game.finished] if noted else []

    def forget(self, game: StoredGame | str) -> StoredGame:
        """Take a game, given by the start of its id, out of every list and of `resume`.

        Nothing is deleted, so its journals still say what each key has signed.
        """
        game = self.find_game(game) if isinstance(game, str) else game
        with _lock_game(game.folders) as held:
            for row in game.folders.rows():
                held.push(lock_seat(game.folders.seat(row)))
            write_file(game.folders.forgotten, b"")
        return game

    def find_game(self, start_of_id: str) -> StoredGame:
        game = self._only_game(start_of_id)
        if game is None:
            raise SpeedmadeError(
                "No stored game has an id that begins with {start}. `speedmade games` lists them.",
                start=start_of_id,
            )
        return game

    def find_log(self, argument: str) -> Path:
        """The path `argument` if it exists, or else the best copy of the game whose id begins so."""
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

    def _latest_first(self, folders: Iterable[GameFolders]) -> list[StoredGame]:
        """In the history's order. Games that it lacks, as those of version 1.0, go by their files' times."""
        order, games = history.order(self.path), filter(None, map(describe, folders))
        return sorted(games, key=lambda game: (order.get(game.folders.name, 0), game.played), reverse=True)

    def _only_game(self, start_of_id: str) -> StoredGame | None:
        games = self.games(start_of_id) if start_of_id else []
        if len(games) > 1:
            raise SpeedmadeError(
                "{count} stored games have an id that begins with {start}. Give more of it.",
                count=len(games),
                start=start_of_id,
            )
        return games[0] if games else None


def forget(game: str, data_dir: str | os.PathLike[str] | None = None) -> str:
    """Take the game whose id begins so out of `games`, `resume` and `standings`. Return its whole id."""
    return DataFolder(data_dir).forget(game).game


def _lock_game(folders: GameFolders) -> ExitStack:
    lock = try_lock(Path(folders.private, "seats.lock"), _TAKING_SECONDS)
    if lock is None:
        raise _game_in_use()
    return lock


def _game_in_use() -> SeatInUse:
    return SeatInUse("Every seat of that game is in use in another window. Go on there, or close it.")

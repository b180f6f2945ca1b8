"""Signing keys that last from game to game."""

import secrets
import unicodedata
from hashlib import sha256
from pathlib import Path
from typing import Self

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage.disk import lock_first_free
from speedmade_p2p.storage.documents import KeySecret, read_secrets, write_secrets

_SECRET_BYTES = 32


class Identity:
    """The first key of this name that no running seat holds, made if need be, and held until `close`.

    Keys go by name, so people who share a computer each keep their own, and a bot never gets a person's.
    Only the holder of a key's lock writes the key, so processes that start together cannot race.
    """

    def __init__(self, folder: Path, name: str, *, bot: bool) -> None:
        # Hashed, because a name can hold anything and a file name cannot.
        spelling = unicodedata.normalize("NFKC", name).casefold().encode(errors="replace")
        stem = f"{'bot' if bot else 'person'}-{sha256(spelling).hexdigest()[:12]}"
        free, self._lock = lock_first_free(folder, stem)
        try:
            self.secret = _load_or_make(folder / f"{free}.key")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _load_or_make(path: Path) -> bytes:
    if not path.exists():
        write_secrets(path, KeySecret(secrets.token_bytes(_SECRET_BYTES)))
    key = read_secrets(path, KeySecret)
    if key is None:
        raise SpeedmadeError(
            "The key in {path} is damaged. Restore it from a backup, or delete it to play with a new key.",
            path=path,
        )
    return key.secret

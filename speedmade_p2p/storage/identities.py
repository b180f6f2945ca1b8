"""Signing keys that last from game to game."""

import secrets
import unicodedata
from hashlib import sha256
from pathlib import Path
from typing import Self

from speedmade_p2p.disk import lock_first_free
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage.documents import KeySecret, read_secrets, write_secrets

_SECRET_BYTES = 32


class Identity:
    """A name's signing key, locked until `close`. It is the first that no running seat holds, or a new one.

    Keys go by name, so people who share a computer each keep their own, and a bot never gets a person's.
    Only the holder of a key's lock writes the key, so processes that start together cannot race.
    """

    def __init__(self, folder: Path, name: str, *, bot: bool) -> None:
        free, lock = lock_first_free(folder, _stem(name, bot))
        with lock:
            self.secret = _load_or_make(folder / f"{free}.key")
            self._lock = lock.pop_all()

    def close(self) -> None:
        self._lock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def first_secret(folder: Path, name: str, *, bot: bool) -> bytes:
    """The key that this name plays with when it plays once at a time, even while a seat holds it."""
    first = folder / f"{_stem(name, bot)}-1.key"
    if first.exists():
        return _load_or_make(first)
    with Identity(folder, name, bot=bot) as identity:
        # If another process held the first key's lock, it has made that key meanwhile.
        return _load_or_make(first) if first.exists() else identity.secret


def _stem(name: str, bot: bool) -> str:
    # Hashed, because a name can hold anything and a file name cannot.
    spelling = unicodedata.normalize("NFKC", name).casefold().encode(errors="replace")
    return f"{'bot' if bot else 'person'}-{sha256(spelling).hexdigest()[:12]}"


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

"""Commitments, the secrets behind them, and the dice that the secrets make."""

import hmac
from collections.abc import Iterator, Sequence
from itertools import count

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from speedmade_protocol.codec import Value, pack
from speedmade_protocol.crypto import digest


def commit(nonce: bytes, key: bytes, secret: bytes) -> bytes:
    """Bound to the table and the seat, so that a copied commitment can never be opened."""
    return digest("speedmade commitment", nonce, key, secret)


def roll_die(game: bytes, secrets: Sequence[bytes]) -> int:
    return 1 + _below(6, _stream("speedmade die", game, secrets))


def draw_order(game: bytes, secrets: Sequence[bytes], seats: int) -> tuple[int, ...]:
    """A uniform permutation of the seats, by Fisher and Yates's shuffle."""
    stream = _stream("speedmade draw", game, secrets)
    order = list(range(seats))
    for last in range(seats - 1, 0, -1):
        chosen = _below(last + 1, stream)
        order[last], order[chosen] = order[chosen], order[last]
    return tuple(order)


def _stream(tag: str, game: bytes, secrets: Sequence[bytes]) -> Iterator[int]:
    for block in count():
        yield from digest(tag, game, tuple(secrets), block)


def _below(bound: int, stream: Iterator[int]) -> int:
    """Rejection sampling: the bytes that would favour the low results are skipped."""
    fair = 256 - 256 % bound
    return next(byte for byte in stream if byte < fair) % bound


class Seed:
    """The 32 random bytes from which a seat derives all that it keeps secret in one game.

    A seed serves one Table. Since every secret is derived, a restart can never change a die.
    """

    def __init__(self, random_bytes: bytes) -> None:
        self._bytes = random_bytes

    def first_secret(self) -> bytes:
        return self._derive("speedmade secret")

    def secret(self, *statement: Value) -> bytes:
        """The secret for the commitment that a statement makes, which these values single out."""
        return self._derive("speedmade secret", *statement)

    def link_secret(self) -> bytes:
        """The seat's CURVE secret key."""
        return self._derive("speedmade link")

    def link_key(self) -> bytes:
        return X25519PrivateKey.from_private_bytes(self.link_secret()).public_key().public_bytes_raw()

    def _derive(self, *values: Value) -> bytes:
        return hmac.digest(self._bytes, pack(values), "sha256")

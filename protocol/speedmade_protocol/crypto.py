"""SHA-256 and Ed25519, with the one verification rule of the spec."""

from functools import lru_cache
from hashlib import sha256
from typing import Protocol

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from speedmade_protocol.codec import Value, pack
from speedmade_protocol.limits import MAX_CHECKED_SIGNATURES

_PRIME = 2**255 - 19
_ORDER_8_Y = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_YS = frozenset({0, 1, _PRIME - 1, _ORDER_8_Y, _PRIME - _ORDER_8_Y})


def digest(tag: str, *values: Value) -> bytes:
    return sha256(pack((tag, *values))).digest()


def fingerprint(key: bytes) -> str:
    """Eighty bits of a key's hash, in groups that people can compare aloud."""
    digits = digest("speedmade fingerprint", key).hex()
    return "-".join(digits[start : start + 4] for start in range(0, 20, 4))


def is_sound_key(key: bytes) -> bool:
    """False for a key of small order, under which one signature fits many messages, or a padded one."""
    y = int.from_bytes(key, "little") & (2**255 - 1)
    return y < _PRIME and y not in _SMALL_ORDER_YS


class Signer(Protocol):
    @property
    def key(self) -> bytes: ...

    def sign(self, payload: bytes) -> bytes: ...


class SigningKey:
    """A player's Ed25519 key, from its 32 secret bytes."""

    def __init__(self, secret: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, payload: bytes) -> bytes:
        return self._private.sign(payload)


_public_key = lru_cache(maxsize=64)(Ed25519PublicKey.from_public_bytes)


class Verifier:
    """Checks signatures, counts the checks, and remembers the latest good ones."""

    def __init__(self) -> None:
        self.checks = 0
        self._good: dict[tuple[bytes, bytes, bytes], None] = {}

    def holds(self, key: bytes, payload: bytes, signature: bytes) -> bool:
        if (key, payload, signature) in self._good:
            return True
        self.checks += 1
        if not self.check(key, payload, signature):
            return False
        self.remember(key, payload, signature)
        return True

    def remember(self, key: bytes, payload: bytes, signature: bytes) -> None:
        """Take a signature as good: one just checked, or just made with our own key."""
        self._good[key, payload, signature] = None
        if len(self._good) > MAX_CHECKED_SIGNATURES:
            del self._good[next(iter(self._good))]

    def check(self, key: bytes, payload: bytes, signature: bytes) -> bool:
        try:
            _public_key(key).verify(signature, payload)
        except InvalidSignature:
            return False
        return True

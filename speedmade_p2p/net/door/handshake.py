"""The door's handshake and encryption, as pure functions of bytes. protocol/DOOR.md specifies them.

- Neither side sends anything from which the code could be guessed offline.
- The guest confirms the key first, so the door knows of every guess before the guesser knows the answer.
- Whatever a peer sends, the only errors are `DoorError` and its kinds.
"""

import hmac
from typing import Literal

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from speedmade_p2p.net.door.codes import clean

VERSION = 3
"""Two programs play together only if theirs are equal."""
HELLO_BYTES = 8
DOOR_ID_BYTES = 16
OFFER_BYTES = 33
CONFIRMATION_BYTES = 32
LENGTH_BYTES = 4
REFUSAL = bytes(CONFIRMATION_BYTES)

_MAGIC = b"SMDOOR"
_TAG_BYTES = 16
_NONCE_BYTES = 12

Side = Literal["guest", "door"]


class DoorError(Exception):
    """The connection is of no more use: it was lost, or the peer broke the protocol."""


class WrongCode(DoorError):
    """The two sides hold different codes."""


class OtherVersion(DoorError):
    def __init__(self, version: int) -> None:
        super().__init__(f"door version {version}")
        self.version = version


def hello() -> bytes:
    return _MAGIC + VERSION.to_bytes(2, "big")


def check_hello(greeting: bytes) -> None:
    if len(greeting) != HELLO_BYTES or not greeting.startswith(_MAGIC):
        raise DoorError("not a speedmade door")
    if greeting != hello():
        raise OtherVersion(int.from_bytes(greeting.removeprefix(_MAGIC), "big"))


class Handshake:
    """One side of SPAKE2, good for one connection and so for one guess."""

    def __init__(self, side: Side, code: str, door_id: bytes) -> None:
        # Importing it does curve arithmetic, which a game without a door should not wait for.
        from spake2 import SPAKE2_A, SPAKE2_B

        kind = SPAKE2_A if side == "guest" else SPAKE2_B
        self._side = side
        self._spake = kind(clean(code).encode(), idA=hello(), idB=hello() + door_id)
        self.offer: bytes = self._spake.start()

    def finish(self, their_offer: bytes) -> "Keys":
        if len(their_offer) != OFFER_BYTES:
            raise DoorError("a SPAKE2 message of the wrong length")
        try:
            return Keys(self._side, self._spake.finish(their_offer))
        except Exception as error:  # The library's errors for a bad point share no narrower base.
            raise DoorError("a bad SPAKE2 message") from error


class Keys:
    """What one side derives from the shared secret. A frame opens only once, in order, at the other side."""

    def __init__(self, side: Side, secret: bytes) -> None:
        def derive(label: str) -> bytes:
            return HKDF(SHA256(), 32, salt=None, info=f"speedmade door {label}".encode()).derive(secret)

        other = "door" if side == "guest" else "guest"
        self.confirmation = derive(f"{side} confirms")
        self.binding = derive("binding")
        """Names this connection, so that a signature over it is worth nothing on another."""
        self._their_confirmation = derive(f"{other} confirms")
        self._sealing = ChaCha20Poly1305(derive(f"{side} sends"))
        self._opening = ChaCha20Poly1305(derive(f"{other} sends"))
        self._sealed = self._opened = 0

    def check(self, their_confirmation: bytes) -> None:
        if not hmac.compare_digest(their_confirmation, self._their_confirmation):
            raise WrongCode

    def seal(self, plain: bytes) -> bytes:
        """A whole frame, with its length."""
        sealed = self._sealing.encrypt(self._sealed.to_bytes(_NONCE_BYTES, "big"), plain, None)
        self._sealed += 1
        return len(sealed).to_bytes(LENGTH_BYTES, "big") + sealed

    def open(self, sealed: bytes) -> bytes:
        """The content of a frame, given without its length."""
        try:
            plain = self._opening.decrypt(self._opened.to_bytes(_NONCE_BYTES, "big"), sealed, None)
        except InvalidTag:
            raise DoorError("a frame that was altered, replayed or is out of order") from None
        self._opened += 1
        return plain


def frame_length(header: bytes, max_content_bytes: int) -> int:
    """How many bytes follow this header. It is checked before any of them is read."""
    length = int.from_bytes(header, "big")
    if not _TAG_BYTES <= length <= _TAG_BYTES + max_content_bytes:
        raise DoorError("a frame that is too long or too short")
    return length

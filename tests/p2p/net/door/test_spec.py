"""A guest written from protocol/DOOR.md, sharing only the curve's arithmetic with ours, gets a seat."""

import re
import secrets
import socket
from hashlib import sha256
from pathlib import Path

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from spake2.ed25519_basic import Base, L, bytes_to_element

from tests.p2p.node.parties import Party

SPEC = (Path(__file__).parents[4] / "protocol" / "DOOR.md").read_text(encoding="utf-8")
M, N = (bytes_to_element(bytes.fromhex(point)) for point in re.findall(r"^[MN] = (\w+)$", SPEC, re.MULTILINE))
HELLO = b"SMDOOR\0\3"


def hkdf(key, info, length=32):
    return HKDF(SHA256(), length, None, info).derive(key)


def shake_hands(door, read, code):
    door.sendall(HELLO)
    greeting = read(24)
    w, x = int.from_bytes(hkdf(code, b"SPAKE2 pw", 48), "big") % L, secrets.randbelow(L)
    ours = Base.scalarmult(x).add(M.scalarmult(w)).to_bytes()
    door.sendall(b"A" + ours)
    theirs = read(33).removeprefix(b"B")
    shared = bytes_to_element(theirs).add(N.scalarmult(L - w)).scalarmult(x).to_bytes()
    hashes = b"".join(sha256(part).digest() for part in (code, HELLO, greeting))
    secret = sha256(hashes + ours + theirs + shared).digest()

    def derive(label):
        return hkdf(secret, b"speedmade door " + label)

    door.sendall(derive(b"guest confirms"))
    assert read(32) == derive(b"door confirms")
    return derive


def test_a_guest_written_from_the_spec_is_seated():
    with Party() as party:
        party.host(code="Maple-Otter-Über")
        host, port = party.address.split(":")
        with socket.create_connection((host, port)) as door, door.makefile("rb") as stream:
            derive = shake_hands(door, stream.read, "maple otter über".encode())
            key = Ed25519PrivateKey.generate()
            public = key.public_key().public_bytes_raw()
            signature = key.sign(msgpack.packb(["speedmade sit", derive(b"binding")]))
            sit = msgpack.packb(["sit", "Ben", "white", 0, 0, public, signature])
            sealed = ChaCha20Poly1305(derive(b"guest sends")).encrypt(bytes(12), sit, None)
            door.sendall(len(sealed).to_bytes(4, "big") + sealed)

            opening, count, answer = ChaCha20Poly1305(derive(b"door sends")), 0, b""
            while not answer:
                frame = stream.read(int.from_bytes(stream.read(4), "big"))
                answer, count = opening.decrypt(count.to_bytes(12, "big"), frame, None), count + 1
    tag, code, you, seats, board, chairs, _settings, _clock = msgpack.unpackb(answer)
    assert (tag, code, seats, board) == ("seated", "maple otter über", 0, ["tiny", 20, [], []])
    assert chairs[1] == [you, "Ben", "white", 0, public, 0]

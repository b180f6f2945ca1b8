"""What a seat can sign. Each body is a tag, the game, the signer, a head, and the fields of its kind."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import ClassVar, NamedTuple, Self

from speedmade_protocol import codec
from speedmade_protocol.codec import Value
from speedmade_protocol.crypto import Signer, Verifier
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_MOVE_BYTES, MAX_SEATS
from speedmade_protocol.table import Table


class Head(NamedTuple):
    """The last entry of a log."""

    number: int
    hash: bytes

    @classmethod
    def read(cls, value: object) -> "Head":
        number, digest = codec.array(value, 2)
        return cls(codec.number(number), codec.bytes32(digest))


class AttemptNumber(NamedTuple):
    """Ordered by count, then by the opener's seat."""

    tally: int
    opener: int


NO_ATTEMPT = AttemptNumber(0, 0)


class Resignation(NamedTuple):
    """A Resign as an attempt holds it."""

    seat: int
    head: Head
    signature: bytes

    @classmethod
    def read(cls, value: object) -> "Resignation":
        seat, head, signature = codec.array(value, 3)
        return cls(codec.number(seat), Head.read(head), codec.signature(signature))

    def statement(self, game: bytes) -> "Resign":
        return Resign(game, self.seat, self.head, signature=self.signature)


class Attempt(NamedTuple):
    """A proposal that only `stay` go on. `secrets` are those of all who go, in seat order, or none."""

    number: AttemptNumber
    stay: tuple[int, ...]
    resigns: tuple[Resignation, ...]
    secrets: tuple[bytes, ...]

    @classmethod
    def read(cls, value: object) -> "Attempt":
        number, stay, resigns, secrets = codec.array(value, 4)
        return cls(
            AttemptNumber(*map(codec.number, codec.array(number, 2))),
            codec.each(stay, codec.number, MAX_SEATS),
            codec.each(resigns, Resignation.read, MAX_SEATS),
            codec.each(secrets, codec.bytes32, MAX_SEATS),
        )


@dataclass(frozen=True)
class Statement:
    """Two statements are equal if their bodies are: a signer can make many signatures of one body."""

    TAG: ClassVar[str]

    game: bytes
    seat: int
    head: Head
    signature: bytes = field(default=b"", kw_only=True, compare=False)
    payload: bytes = field(init=False, compare=False, repr=False)
    """What is signed. Every statement is verified or signed, so it is encoded at once."""

    def __post_init__(self) -> None:
        self.__dict__["payload"] = codec.pack(self.body)

    def fields(self) -> tuple[Value, ...]:
        return ()

    @property
    def body(self) -> Value:
        return self.TAG, self.game, self.seat, self.head, *self.fields()

    @property
    def digest(self) -> bytes:
        return sha256(self.payload).digest()

    @property
    def wire(self) -> Value:
        return self.body, self.signature

    def signed(self, signer: Signer) -> Self:
        signature = signer.sign(self.payload)
        copy = object.__new__(type(self))
        # Unlike dataclasses.replace, this does not encode the payload again.
        copy.__dict__.update(self.__dict__, signature=signature)
        return copy

    def verify(self, table: Table, verifier: Verifier) -> None:
        if self.game != table.game:
            raise Fault(Reason.WRONG_GAME, "it belongs to another game")
        if self.seat >= len(table.rows):
            raise Fault(Reason.WRONG_SIGNERS, "its signer has no seat at this table")
        if not verifier.holds(table.rows[self.seat].key, self.payload, self.signature):
            raise Fault(Reason.BAD_SIGNATURE, f"the signature of seat {self.seat} does not hold")


@dataclass(frozen=True)
class Share(Statement):
    """Opens the seat's commitment on this head, and makes the one for the next roll."""

    TAG = "speedmade share"

    secret: bytes
    commitment: bytes

    def fields(self) -> tuple[Value, ...]:
        return self.secret, self.commitment


@dataclass(frozen=True)
class Turn(Statement):
    """The secret and next commitment of each racing seat, and the move. The Order's move is empty."""

    TAG = "speedmade turn"

    shares: tuple[tuple[bytes, bytes], ...]
    move: Value

    def fields(self) -> tuple[Value, ...]:
        return self.shares, self.move

    @cached_property
    def made(self) -> Head:
        return Head(self.head.number + 1, self.digest)


@dataclass(frozen=True)
class Yes(Statement):
    """Agrees to an attempt. `commitment` is a fresh one if the roll is redone, and empty if it stands."""

    TAG = "speedmade yes"

    attempt: Attempt
    commitment: bytes

    def fields(self) -> tuple[Value, ...]:
        return self.attempt, self.commitment

    @property
    def opens(self) -> bool:
        return self.seat == self.attempt.number.opener


@dataclass(frozen=True)
class Resign(Statement):
    """Gives up the seat, on this head and its descendants."""

    TAG = "speedmade resign"


@dataclass(frozen=True)
class Pulse(Statement):
    """Says that the seat is there, holds this head and wishes these seats out. It binds nobody.

    It is signed so that any node can pass it on. `beat` is the seat's count of starts and of pulses since.
    """

    TAG = "speedmade pulse"

    beat: tuple[int, int]
    wishes: tuple[int, ...]
    addresses: tuple[str, ...]

    def fields(self) -> tuple[Value, ...]:
        return self.beat, self.wishes, self.addresses


def fresh_commitment(value: object) -> bytes:
    return codec.blob(value, 0, 32)


def read_statement(value: object) -> Statement:
    body, signature = codec.array(value, 2)
    return read_body(body, codec.signature(signature))


def read_body(body: object, signature: bytes) -> Statement:
    tag, rest = codec.tagged(body)
    game, seat, head = codec.array(rest[:3], 3)
    start = codec.bytes32(game), codec.number(seat), Head.read(head)
    match tag, rest[3:]:
        case Share.TAG, (secret, commitment):
            return Share(*start, codec.bytes32(secret), codec.bytes32(commitment), signature=signature)
        case Turn.TAG, (shares, move):
            pairs = codec.each(shares, _read_pair, MAX_SEATS)
            return Turn(*start, pairs, _read_move(move), signature=signature)
        case Yes.TAG, (attempt, commitment):
            return Yes(*start, Attempt.read(attempt), fresh_commitment(commitment), signature=signature)
        case Resign.TAG, ():
            return Resign(*start, signature=signature)
        case Pulse.TAG, (beat, wishes, addresses):
            starts, pulses = map(codec.number, codec.array(beat, 2))
            return Pulse(
                *start,
                (starts, pulses),
                codec.each(wishes, codec.number, MAX_SEATS),
                codec.each(addresses, codec.text, MAX_ADDRESSES),
                signature=signature,
            )
    raise codec.malformed("a statement")


def _read_move(value: object) -> Value:
    move = codec.plain(value)
    if len(codec.pack(move)) > MAX_MOVE_BYTES:
        raise codec.malformed(f"a move of at most {MAX_MOVE_BYTES} bytes")
    return move


def _read_pair(value: object) -> tuple[bytes, bytes]:
    secret, commitment = codec.array(value, 2)
    return codec.bytes32(secret), codec.bytes32(commitment)

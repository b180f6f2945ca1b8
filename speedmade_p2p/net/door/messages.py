"""What is said through a door once the code is proved. protocol/DOOR.md specifies it.

Reading is a pure function of bytes, and proves the type and size of every field.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from speedmade_p2p.names import is_fit_name
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.rules import COLOURS
from speedmade_protocol import codec
from speedmade_protocol.codec import Value
from speedmade_protocol.entries import Entry, read_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_BATCH_ENTRIES, MAX_SEATS
from speedmade_protocol.proofs import claim, read_claim
from speedmade_protocol.witness import Proof

_T = TypeVar("_T")

# A guest's first message is one of these three.


class Sit(NamedTuple):
    """Asks for a seat. A `patient` guest would rather wait for the next game than be refused."""

    name: str
    colour: str
    bot: bool
    patient: bool
    key: bytes
    signature: bytes


class Watch(NamedTuple):
    """Asks for the log of `game`, or with no bytes of whichever game is played here."""

    game: bytes


class Where(NamedTuple):
    """Asks for the mesh ports of this node's seats in `game`."""

    game: bytes


# Answers.


class Why(StrEnum):
    FULL = "full"
    BEGUN = "begun"
    KEY_SEATED = "key-seated"
    TURNED_AWAY = "turned-away"
    CLOSED = "closed"
    ELSEWHERE = "elsewhere"
    BUSY = "busy"
    UNLISTED = "unlisted"
    MISNAMED = "misnamed"


class Refused(NamedTuple):
    why: Why


class Hold(NamedTuple):
    """The real answer follows when there is one."""


class Here(NamedTuple):
    """Pairs of a row of the Table and its mesh port."""

    ports: tuple[tuple[int, int], ...]


# The lobby, and the signing of the Table.


class WireMember(NamedTuple):
    """A `Member` of the lobby as the host sends it."""

    id: int
    name: str
    colour: str
    bot: bool
    key: bytes
    computer: int = 0
    """The same number for those who sit at one computer, as far as the host can tell."""


class Seated(NamedTuple):
    """The lobby as it is now. `seats` is 0 if the host says when to start. It calls off any signing."""

    code: str
    you: int
    seats: int
    board: Value
    members: tuple[WireMember, ...]
    settings: Value
    clock: tuple[int, ...] = ()
    """The host's seconds for each roll, rounded down, if it has chosen any."""


class Prepare(NamedTuple):
    nonce: bytes


class Offer(NamedTuple):
    """A seat's fresh part of its row, and where it can be reached."""

    nonce: bytes
    link: bytes
    commitment: bytes
    mesh_port: int
    door_port: int
    hosts: tuple[str, ...]


class Propose(NamedTuple):
    """Every seat's offer, in the order of the members."""

    offers: tuple[Offer, ...]


class Signed(NamedTuple):
    nonce: bytes
    signature: bytes


class Start(NamedTuple):
    signatures: tuple[bytes, ...]


# For a spectator.


class Doors(NamedTuple):
    """Where else the game can be watched."""

    addresses: tuple[str, ...]


class Entries(NamedTuple):
    """Each follows an entry that was sent before it."""

    entries: tuple[Entry, ...]


class Claim(NamedTuple):
    """A proof, whose logs were sent before it."""

    proof: Proof


class Awaited(NamedTuple):
    """For each awaited seat: its place in the turn order, the seconds, and if it is idle."""

    seats: tuple[tuple[int, int, bool], ...]
    can_vote: bool
    wishing: tuple[int, ...] = ()
    undecided: tuple[int, ...] = ()


Message: TypeAlias = (
    Sit | Watch | Where | Refused | Hold | Here | Seated | Prepare | Offer | Propose | Signed | Start
) | (Doors | Entries | Claim | Awaited)


def sit_payload(binding: bytes) -> bytes:
    """What a guest signs to show that its key is its own. No statement of a game looks like it."""
    return codec.pack(("speedmade sit", binding))


def encode(message: Message) -> bytes:
    fields: tuple[Value, ...]
    match message:
        case Entries(entries):
            fields = (tuple(entry.wire for entry in entries),)
        case Claim(proof):
            fields = (claim(proof),)
        case _:
            fields = _plain(message)
    return codec.pack((_tag(type(message)), *fields))


def decode(data: bytes) -> Message:
    try:
        tag, fields = codec.tagged(codec.unpack(data))
        if tag not in _KINDS:
            raise codec.malformed("a message of the door")
        return _read(_KINDS[tag], fields)
    except Fault as fault:
        raise DoorError(str(fault)) from fault


def send(channel: Channel, message: Message) -> None:
    channel.send(encode(message))


async def receive(channel: Channel) -> Message:
    return decode(await channel.receive())


def _tag(kind: type) -> str:
    return kind.__name__.lower()


def _plain(value: Any) -> Any:
    """The encoding has no true and false."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return int(value) if isinstance(value, bool) else value


def _read(kind: type[_T], value: object) -> _T:
    readers = _FIELDS[kind]
    return kind(*(read(field) for read, field in zip(readers, codec.array(value, len(readers)), strict=True)))


def _such(read: Callable[[object], _T], holds: Callable[[_T], bool], expected: str) -> Callable[[object], _T]:
    def checked(value: object) -> _T:
        if not holds(result := read(value)):
            raise codec.malformed(expected)
        return result

    return checked


def _up_to(most: int, read: Callable[[object], object]) -> Callable[[object], object]:
    return lambda value: codec.each(value, read, most)


def _flag(value: object) -> bool:
    return bool(_such(codec.number, lambda number: number <= 1, "0 or 1")(value))


def _why(value: object) -> Why:
    return Why(_such(codec.text, list(Why).__contains__, "a reason")(value))


def _row_and_port(value: object) -> tuple[int, int]:
    row, port = codec.array(value, 2)
    return _such(codec.number, lambda number: number < MAX_SEATS, "a row")(row), _port(port)


def _absence(value: object) -> tuple[int, int, bool]:
    seat, seconds, idle = codec.array(value, 3)
    return codec.number(seat), _such(codec.number, lambda it: it < 2**32, "seconds")(seconds), _flag(idle)


_name = _such(codec.text, is_fit_name, "a printable name")
_colour = _such(codec.text, COLOURS.__contains__, "a colour")
_wish = _such(codec.text, ("", *COLOURS).__contains__, "a colour or none")
_port = _such(codec.number, lambda port: 0 < port <= 65535, "a port")
_seats = _such(codec.number, lambda seats: seats <= MAX_SEATS, "a number of seats")

_FIELDS: dict[type, tuple[Callable[[object], object], ...]] = {
    Sit: (_name, _wish, _flag, _flag, codec.bytes32, codec.signature),
    Watch: (lambda game: codec.blob(game, 0, 32),),
    Where: (codec.bytes32,),
    Refused: (_why,),
    Hold: (),
    Here: (_up_to(MAX_SEATS, _row_and_port),),
    WireMember: (codec.number, _name, _colour, _flag, codec.bytes32, codec.number),
    Seated: (
        codec.text,
        codec.number,
        _seats,
        codec.plain,
        _up_to(MAX_SEATS, lambda it: _read(WireMember, it)),
        codec.plain,
        _up_to(1, codec.number),
    ),
    Prepare: (codec.bytes32,),
    Offer: (codec.bytes32, codec.bytes32, codec.bytes32, _port, _port, _up_to(MAX_ADDRESSES, codec.text)),
    Propose: (_up_to(MAX_SEATS, lambda it: _read(Offer, it)),),
    Signed: (codec.bytes32, codec.signature),
    Start: (_up_to(MAX_SEATS, codec.signature),),
    Doors: (_up_to(MAX_SEATS * MAX_ADDRESSES, codec.text),),
    Entries: (_up_to(MAX_BATCH_ENTRIES, read_entry),),
    Claim: (read_claim,),
    Awaited: (_up_to(MAX_SEATS, _absence), _flag, *[_up_to(MAX_SEATS, codec.number)] * 2),
}
_KINDS: dict[str, type[Message]] = {_tag(kind): kind for kind in _FIELDS if kind is not WireMember}

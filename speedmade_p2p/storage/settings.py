"""What is remembered about a person and about a seat. People may edit these files, so no value is trusted.

To store one more setting, add a field with a default: files that lack it still open. A field may hold a
bool, str, int or float (never negative), another such dataclass, `X | None`, `tuple[X, ...]` or `dict[K, X]`.
`Annotated[X, test]` takes only the values that pass the test.
"""

import math
import os
from dataclasses import Field, asdict, dataclass, field, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, Union, get_args, get_origin, get_type_hints

from speedmade_p2p.bots import LEVELS
from speedmade_p2p.names import is_fit_name
from speedmade_p2p.storage.documents import read_document, write_document
from speedmade_protocol.limits import MAX_SEATS, MIN_SEATS

LONGEST_WAIT_SECONDS = 365 * 24 * 60 * 60
"""Beyond a year a wait is surely a slip, and the system's timers overflow not far above it."""

_Level = Annotated[str, lambda level: level in LEVELS]
_Name = Annotated[str, is_fit_name]
_Port = Annotated[int, lambda port: port <= 65535]
_Pause = Annotated[float, lambda seconds: seconds <= LONGEST_WAIT_SECONDS]
_TimeLimit = Annotated[float, lambda seconds: seconds <= LONGEST_WAIT_SECONDS or seconds == math.inf]
_SeatCount = Annotated[int, lambda seats: seats == 0 or MIN_SEATS <= seats <= MAX_SEATS]


class Remembered(Protocol):
    """A dataclass whose fields all have defaults, and which is stored under the name `FILE`."""

    FILE: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


Kind = TypeVar("Kind", bound=Remembered)


@dataclass(frozen=True, slots=True)
class Profile:
    """The name and colour that the person at this computer last chose."""

    FILE: ClassVar[str] = "profile.json"

    name: str | None = None
    colour: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """What `resume` needs in order to run a seat as before. None is the default."""

    FILE: ClassVar[str] = "settings.json"

    bot: bool = False
    autopilot: bool = False
    level: _Level | None = None
    pace_seconds: _Pause | None = None
    grace_seconds: _TimeLimit | None = None
    clock_seconds: _TimeLimit | None = None
    engine: str | None = None
    think_seconds: _TimeLimit | None = None
    start_seconds: _TimeLimit | None = None
    code: str | None = None
    door_port: _Port | None = None
    mesh_port: _Port | None = None
    addresses: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """Where each peer was last reached, by its row in the Table."""
    doors: tuple[str, ...] = ()
    """Where the peers' doors were when the game began."""
    guest_name: _Name | None = None
    host_address: str | None = None
    """The name and the address with which a guest asked for its seat, and would for a rematch."""
    who: _Name | None = None
    """A person's name on this node, which the table may have numbered."""
    left: bool = False
    """She has gone and left the seat to the autopilot, so she takes no rematch."""
    table_seats: _SeatCount | None = None
    """The number of seats at which the table starts by itself, or 0 if its host says when."""
    roster: bool = False
    """On the host's node: only listed keys sat, so a rematch after `resume` seats only the same ones."""


def save(folder: Path, remembered: Remembered) -> None:
    write_document(folder / remembered.FILE, asdict(remembered))


def load(folder: Path, kind: type[Kind]) -> Kind:
    """Read a dataclass from a document. A value that is missing or does not fit falls back to its default."""
    return kind(**_fitting(read_document(folder / kind.FILE), kind))


def _fitting(document: dict[str, Any], kind: Any) -> dict[str, Any]:
    values = {}
    for name, hint in get_type_hints(kind, include_extras=True).items():
        try:
            values[name] = _convert(document[name], hint)
        except (KeyError, TypeError, ValueError):
            continue
    return values


def _convert(value: object, hint: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        if not parts[1](converted := _convert(value, parts[0])):
            raise ValueError(value)
        return converted
    if origin in (Union, UnionType):
        return None if value is None else _convert(value, parts[0])
    if origin is tuple and isinstance(value, list):
        return tuple(_convert(item, parts[0]) for item in value)
    if origin is dict and isinstance(value, dict):
        return {parts[0](key): _convert(item, parts[1]) for key, item in value.items()}
    if isinstance(hint, type) and is_dataclass(hint) and isinstance(value, dict):
        return hint(**_fitting(value, hint))
    fits = type(value) is hint or (hint is float and type(value) is int)
    if not fits or (isinstance(value, int | float) and not 0 <= value <= math.inf):
        raise ValueError(value)
    if isinstance(value, str):
        # JSON can spell half of a character, which could never be written or shown. This raises for it.
        os.fsencode(value)
    return value

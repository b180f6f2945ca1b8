"""What is remembered about a person and about a seat. People may edit these files, so no value is trusted.

To store one more setting, add a field with a default: files that lack it still open. A field may hold a
bool, str, int or float (never negative), another such dataclass, `X | None`, `tuple[X, ...]` or `dict[K, X]`.
"""

import math
from dataclasses import Field, asdict, dataclass, field, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, ClassVar, Protocol, TypeVar, get_args, get_origin, get_type_hints

from speedmade_p2p.storage.documents import read_document, write_document


class Remembered(Protocol):
    """A dataclass whose fields all have defaults, and which is stored under the name `FILE`."""

    FILE: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


Kind = TypeVar("Kind", bound=Remembered)
_T = TypeVar("_T")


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
    level: str | None = None
    pace_seconds: float | None = None
    grace_seconds: float | None = None
    clock_seconds: float | None = None
    engine: str | None = None
    think_seconds: float | None = None
    code: str | None = None
    door_port: int | None = None
    mesh_port: int | None = None
    addresses: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """Where each peer was last reached, by its row in the Table."""
    doors: tuple[str, ...] = ()
    """Where the peers' doors were when the game began."""
    guest_name: str | None = None
    host_address: str | None = None
    """The name and the address with which a guest asked for its seat, and would for a rematch."""
    who: str | None = None
    """A person's name on this node, which the table may have numbered."""
    left: bool = False
    """She has gone and left the seat to the autopilot, so she takes no rematch."""
    table_seats: int | None = None
    """The number of seats at which the table starts by itself, or 0 if its host says when."""
    roster: bool = False
    """On the host's node: only listed keys sat, so a rematch after `resume` seats only the same ones."""


def save(folder: Path, remembered: Remembered) -> None:
    write_document(folder / remembered.FILE, asdict(remembered))


def load(folder: Path, kind: type[Kind]) -> Kind:
    return read(folder / kind.FILE, kind)


def read(path: Path, kind: type[_T]) -> _T:
    """Read a dataclass from a document. A value that is missing or does not fit falls back to its default."""
    return kind(**_fitting(read_document(path), kind))


def _fitting(document: dict[str, Any], kind: Any) -> dict[str, Any]:
    values = {}
    for name, hint in get_type_hints(kind).items():
        try:
            values[name] = _convert(document[name], hint)
        except (KeyError, TypeError, ValueError):
            continue
    return values


def _convert(value: object, hint: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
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
    return value

"""The data folder's small private files: JSON objects that begin with a format version."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from speedmade_p2p.disk import open_at_once, read_start, write_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_protocol.limits import MAX_DOCUMENT_BYTES

FORMAT = 1


def newer_format(path: Path, theirs: int, ours: int) -> SpeedmadeError:
    return SpeedmadeError(
        "{path} has format {theirs}, and this speedmade reads format {ours}. "
        "Update speedmade on this computer.",
        path=path,
        theirs=theirs,
        ours=ours,
    )


def write_document(path: Path, fields: Mapping[str, object]) -> None:
    write_file(path, json.dumps({"format": FORMAT, **fields}, indent=1).encode() + b"\n")


def read_document(path: Path) -> dict[str, Any]:
    """Read a document's fields. One that is missing or damaged has none."""
    if not os.path.exists(path):
        return {}
    try:
        fields = json.loads(read_start(path, MAX_DOCUMENT_BYTES))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(fields, dict) or type(version := fields.pop("format", None)) is not int:
        return {}
    if version > FORMAT:
        raise newer_format(path, version, FORMAT)
    return fields


def write_cache(path: str, fields: Mapping[str, object]) -> None:
    """Store what could be worked out again, so that a full or read-only disk does without it."""
    with suppress(SpeedmadeError):
        write_document(Path(path), fields)


def read_cache(path: str) -> Any:
    """Read what `write_cache` stored, or give no fields. It makes few system calls, for it runs per game."""
    try:
        with open(path, "rb", buffering=0, opener=open_at_once) as file:
            fields = json.loads(file.read(MAX_DOCUMENT_BYTES).decode())
        return fields if fields["format"] == FORMAT else {}
    except (OSError, ValueError, RecursionError, KeyError, TypeError):
        return {}


class KeySecret(NamedTuple):
    secret: bytes


class SeatSecrets(NamedTuple):
    signing_secret: bytes
    seed: bytes
    table_body: bytes
    seat: bytes
    """The row of the Table, as one byte."""


_Secrets = TypeVar("_Secrets", KeySecret, SeatSecrets)


def write_secrets(path: Path, secrets: KeySecret | SeatSecrets) -> None:
    """Store secrets with a checksum: a seat that went on with a changed seed would be proved a cheat."""
    fields = {name: value.hex() for name, value in secrets._asdict().items()}
    write_document(path, {**fields, "check": _checksum(secrets)})


def read_secrets(path: Path, kind: type[_Secrets]) -> _Secrets | None:
    """Read what `write_secrets` stored. Return None if it is missing or damaged."""
    fields = read_document(path)
    try:
        secrets = kind(*(bytes.fromhex(fields[name]) for name in kind._fields))
    except (KeyError, TypeError, ValueError):
        return None
    return secrets if fields.get("check") == _checksum(secrets) else None


def _checksum(values: tuple[bytes, ...]) -> str:
    return sha256(b"".join(values)).hexdigest()[:16]

"""Compares the copies of one game: which ranks highest, and which cheats they show together."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from speedmade_p2p.disk import open_to_read
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.log.reader import Reading
from speedmade_p2p.log.referee import referee
from speedmade_protocol.chain import Link, Rank
from speedmade_protocol.limits import MAX_FILE_BYTES
from speedmade_protocol.statements import Yes
from speedmade_protocol.witness import Proof, Witness


def digest(path: str | Path) -> str | None:
    """The hash of a file's bytes, or None if it is unreadable or too large to be ours."""
    with suppress(SpeedmadeError), open_to_read(path) as file:
        if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def distinct(paths: Iterable[Path]) -> list[Path]:
    """The files whose bytes no earlier one has. The copies of a finished game are mostly the same."""
    first: dict[str | Path, Path] = {}
    for path in paths:
        first.setdefault(digest(path) or path, path)
    return list(first.values())


def ranks(readings: Mapping[Path, Reading]) -> dict[Path, tuple[bool, Rank]]:
    """How the logs among these files of one game rank, given the cheats that all the files show together."""
    logs = {path: found.link for path, found in readings.items() if found.link and not found.is_proof}
    convicting = {yes for found in readings.values() for _, proof in found.proofs for yes in proof.yeses}
    for one, other in combinations({link.head: link for link in logs.values()}.values(), 2):
        convicting.update(*(proof.yeses for proof in conflicts(one, other)))
    return {path: (discredited(link, convicting) is None, link.rank) for path, link in logs.items()}


def discredited(link: Link, convicting: Set[Yes]) -> Link | None:
    """The log's first Regroup that only cheats agreed to: each of its Yeses is part of a proof."""
    made = (on.number + 1 for on, regroup in link.regroups() if convicting >= set(regroup.yeses()))
    return next(map(link.ancestor, made), None)


def fork(one: Link, other: Link) -> int:
    """The number of the first entry that two logs of one game do not share."""
    return sum(mine.head == theirs.head for mine, theirs in zip(one.since(), other.since(), strict=False))


def conflicts(one: Link, other: Link) -> list[Proof]:
    """The cheats that two logs of one game show together."""
    if one.contains(other.head) or other.contains(one.head):
        return []
    links = {link.head: link for link in (*one.since(), *other.since())}
    witness = Witness(links.__getitem__, referee)
    for link in links.values():
        for statement in link.statements:
            witness.note(statement, links[statement.head], in_entry=True)
    return witness.proofs

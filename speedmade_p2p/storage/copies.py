"""Compares the copies of one game: which ranks highest, and which cheats they show together."""

from collections.abc import Mapping, Set
from itertools import combinations
from pathlib import Path

from speedmade_p2p.referee import referee
from speedmade_p2p.storage.reader import Reading
from speedmade_protocol.chain import Link, Rank
from speedmade_protocol.statements import Yes
from speedmade_protocol.witness import Proof, Witness


def ranks(readings: Mapping[Path, Reading]) -> dict[Path, tuple[bool, Rank]]:
    """How the logs among these files of one game rank, given the cheats that all the files show together."""
    logs = {path: found.link for path, found in readings.items() if found.link and not found.is_proof}
    convicting = {yes for found in readings.values() for _, proof in found.proofs for yes in proof.yeses}
    for one, other in combinations({link.head: link for link in logs.values()}.values(), 2):
        convicting.update(*(proof.yeses for proof in conflicts(one, other)))
    return {path: (discredited(link, convicting) is None, link.rank) for path, link in logs.items()}


def discredited(link: Link, convicting: Set[Yes]) -> Link | None:
    """The log's first Regroup of which every Yes convicts."""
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

"""A vector: a file or a pair of logs, and the outcome that the spec prescribes for it."""

from typing import NamedTuple

from tests.vectors.forge import NAMES, log_file


class Case(NamedTuple):
    name: str
    about: str
    contents: tuple[bytes, ...]
    expected: dict
    proofs: tuple[bytes, ...] = ()


def sound(name, about, verdict, link, data=None):
    rows = link.table.rows
    expected = {
        "verdict": verdict,
        "game": link.table.game.hex(),
        "head": link.head.hash.hex(),
        "entries": link.number + 1,
        "order": link.order and [rows[row].name for row in link.order],
        "dice": "".join(str(step.die) for step in link.since() if step.die),
        "places": [rows[row].name for row in link.standing.places],
    }
    return Case(f"logs/{name}", about, (data or log_file(link),), _outcome(None, None, ()) | expected)


def invalid(reason, variant, about, entry, data):
    name = f"invalid/{reason}--{variant}" if variant else f"invalid/{reason}"
    return Case(name, about, (data,), {"verdict": "invalid", **_outcome(entry, reason, ())})


def cheated(name, about, entry, reason, culprits, *contents):
    return Case(name, about, contents, {"verdict": "cheated", **_outcome(entry, reason, culprits)})


def _outcome(entry, reason, culprits):
    return {"entry": entry, "reason": reason, "culprits": [NAMES[row] for row in sorted(culprits)]}

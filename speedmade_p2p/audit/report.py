"""What an audit says of one file. Seats are numbered as `Report.players` lists them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import Literal, TypeAlias

from speedmade_p2p.audit.reasons import UNSIGNED, explanation
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice, Player, Removed
from speedmade_p2p.log.narrator import players_of, removals_of, seats_of, variant_of
from speedmade_p2p.log.reader import Reading, read_file
from speedmade_p2p.log.referee import standing_of
from speedmade_p2p.log.variant import Variant
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.faults import Reason
from speedmade_protocol.vote import roll_stands
from speedmade_protocol.witness import Proof

Verdict: TypeAlias = Literal["finished", "unfinished", "invalid", "cheated"]
"""From the best news to the worst."""

UNREADABLE = "unreadable"
"""The one reason that is not the format's: the system does not let us read the file."""

# A usual game fits in one batch. A forged file is read for at most one batch beyond its good entries.
_BATCH_SIGNATURES = 2048


@dataclass(frozen=True, slots=True)
class Flaw:
    """Why reading stopped. `entry` is None if the file is refused as a whole."""

    entry: int | None
    reason: str
    explanation: Notice

    @property
    def in_entry(self) -> bool:
        """Whether one entry is bad, so that another player's copy may be good."""
        return self.entry is not None and self.reason not in (Reason.NEWER_FORMAT, Reason.NEWER_RULES)


@dataclass(frozen=True, slots=True)
class Conviction:
    """`cheat` is "C1" to "C7". `other` is the file that shows it, alone or together with this one."""

    culprit: int
    cheat: str
    entry: int
    other: Path | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """The audit of one file. Every field but `fault` describes only the entries that hold."""

    file: Path
    is_proof: bool = False
    game: str | None = None
    head: str | None = None
    entries: int = 0
    signatures: int = 0
    board: str | None = None
    players: tuple[Player, ...] = ()
    """In turn order, or as the Table lists them if the file ends before the draw."""
    places: tuple[int, ...] = ()
    removals: tuple[Removed, ...] = ()
    over: bool = False
    cut: bool = False
    """The file ends in the middle of an entry."""
    fault: Flaw | None = None
    convictions: tuple[Conviction, ...] = ()
    """One for each culprit."""
    outranked_by: Path | None = None
    """Another of the audited logs, which goes further or which the table took in place of this one."""
    redone: tuple[int, ...] = ()
    """The entries at which a seat left without its secret, so that the coming roll was made anew."""
    to_roll: int | None = None
    """Whose turn it is where an unfinished log ends. None before the draw."""
    elsewhere: tuple[Conviction, ...] = ()
    """Further cheats in this game, which only other files of the audit prove."""
    strangers: tuple[int, ...] | None = None
    """The seats whose key and name the roster does not list. None without a roster."""
    in_page: bool = False
    """The file is a web page, and only the log inside it was checked."""
    signed: bool = True
    """False only in the replay of a recorded game, where nothing but the moves could be checked."""
    variant: Variant = field(default_factory=Variant)

    @property
    def convicted(self) -> tuple[int, ...]:
        """The seats that any file of the audit proves to have cheated in this game."""
        return tuple(sorted(each.culprit for each in (*self.convictions, *self.elsewhere)))

    @property
    def fair(self) -> bool:
        """Whether all holds, nobody is convicted or was voted out, and no roll was made anew."""
        voted_out = any(len(removal.seats) > len(removal.resigned) for removal in self.removals)
        return self.signed and not (self.fault or self.convicted or self.redone or voted_out)

    @property
    def verdict(self) -> Verdict:
        if self.convictions:
            return "cheated"
        if self.fault:
            return "invalid"
        return "finished" if self.over else "unfinished"

    def to_json(self) -> dict[str, object]:
        """Scripts rely on these keys, so they may grow but never change."""
        record: dict[str, object] = {
            "file": str(self.file),
            "verdict": self.verdict,
            "game": self.game,
            "head": self.head,
            "entries": self.entries,
            "signatures": self.signatures,
            "board": self.board,
            **self.variant.to_json(),
            "seats": seats_json(self.players),
            "places": list(self.places),
            "removed": [seat for removal in self.removals for seat in removal.seats],
            "removals": [
                {"entry": each.entry, "seats": [*each.seats], "resigned": [*each.resigned], "by": [*each.by]}
                for each in self.removals
            ],
            "redone": list(self.redone),
            "convicted": list(self.convicted),
            "to_roll": self.to_roll if self.verdict == "unfinished" else None,
        }
        if self.strangers is not None:
            record["strangers"] = list(self.strangers)
        if self.outranked_by:
            record["outranked_by"] = str(self.outranked_by)
        if self.convictions:
            first = self.convictions[0]
            reason = self.fault.reason if self.fault and self.fault.entry == first.entry else first.cheat
            record |= {"entry": first.entry, "reason": reason, "culprit": first.culprit, "cheat": first.cheat}
            record["culprits"] = [conviction.culprit for conviction in self.convictions]
            if first.other:
                record["conflicts_with"] = str(first.other)
        elif self.fault:
            record |= {"entry": self.fault.entry, "reason": self.fault.reason, "culprit": None}
        return record


def by_game(reports: Iterable[Report]) -> list[list[Report]]:
    games: dict[str | None, list[Report]] = {}
    for report in reports:
        games.setdefault(report.game, []).append(report)
    return list(games.values())


def best_copy(copies: Iterable[Report]) -> Report:
    """The one that stands for the game, among an audit's reports on it."""
    return max(copies, key=lambda it: (it.signed, not it.is_proof, not it.outranked_by, it.entries))


def seats_json(players: Sequence[Player]) -> list[dict[str, str]]:
    """What the Table says of each player, as every command's `seats` gives it."""
    return [
        {"name": each.name, "colour": each.colour, "key": each.key, "fingerprint": each.fingerprint}
        for each in players
    ]


def with_culprits(
    report: Report, link: Link, proofs: Sequence[Proof], entry: int, other: Path | None
) -> Report:
    """Add the culprits of these proofs to a report. `link` is the report's log."""
    convictions = {conviction.culprit: conviction for conviction in report.convictions}
    for proof in proofs:
        (culprit,) = seats_of(link, [proof.culprit])
        convictions.setdefault(culprit, Conviction(culprit, proof.cheat.value, entry, other))
    return replace(report, convictions=tuple(convictions.values()))


class _Batching(Verifier):
    """Takes signatures on trust and checks them in batches, which suits the processor's caches.

    What was read with it counts only if `all_hold` is true afterwards.
    """

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[tuple[bytes, bytes, bytes], None] = {}
        self._sound = True

    def holds(self, key: bytes, payload: bytes, signature: bytes) -> bool:
        self._waiting[key, payload, signature] = None
        return len(self._waiting) < _BATCH_SIGNATURES or self.all_hold()

    def all_hold(self) -> bool:
        self.checks += len(self._waiting)
        self._sound = self._sound and all(starmap(self.check, self._waiting))
        self._waiting.clear()
        return self._sound


def examine(path: Path) -> tuple[Report, Reading]:
    """Check every hash, signature, reveal, die and move of one file."""
    try:
        batching = _Batching()
        found = read_file(path, batching)
        verifier: Verifier = batching
        if not batching.all_hold():
            # Only checking each signature in its place tells which entry is the first bad one.
            found = read_file(path, verifier := Verifier())
    except SpeedmadeError as error:
        return Report(path, fault=Flaw(None, UNREADABLE, Notice(error.template, error.values))), Reading()
    return report_on(path, found, verifier.checks), found


def report_on(path: Path, found: Reading, signatures: int) -> Report:
    fault = None
    if found.fault:
        why = UNSIGNED if found.unsigned else explanation(found.fault)
        fault = Flaw(found.fault_at, found.fault.reason.value, why)
    report = Report(
        path, found.is_proof, signatures=signatures, cut=found.cut, fault=fault, in_page=found.in_page
    )
    if (link := found.link) is None:
        return report
    position = standing_of(link).position
    report = replace(
        report,
        game=link.table.game.hex(),
        head=link.head.hash.hex(),
        entries=link.number + 1,
        board=position.board.name,
        variant=variant_of(link),
        players=players_of(link),
        places=position.places,
        removals=tuple(removals_of(link)),
        over=link.over,
        redone=_redone(link),
        to_roll=None if link.order is None else position.seat,
    )
    for entry, proof in found.proofs:
        report = with_culprits(report, link, [proof], entry, None)
    return report


def _redone(link: Link) -> tuple[int, ...]:
    """No roll follows a Regroup that ends the game, so that one makes none anew."""
    entries = (on.number + 1 for on, regroup in link.regroups() if not roll_stands(on, regroup.attempt))
    return tuple(entry for entry in entries if not link.ancestor(entry).over)

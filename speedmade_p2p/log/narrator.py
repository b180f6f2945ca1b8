"""Tells a checked log as events. Live play, spectators and replays all hear it from here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from speedmade_p2p.events import CheatProved, Ended, Event, Moved, Player, Removed, Reveal, Started, TurnBegan
from speedmade_p2p.log.referee import referee, standing_of
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.names import letters
from speedmade_p2p.rules import Move
from speedmade_p2p.rules.terms import SeatNumber
from speedmade_p2p.text import printable
from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import fingerprint
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.proofs import proof_name
from speedmade_protocol.table import RowNumber
from speedmade_protocol.witness import Proof

LIVE_ENTRIES = 3
"""More new entries than this at once were played while the node was away."""


def players_of(link: Link) -> tuple[Player, ...]:
    """The players in turn order, or as the Table lists them if the log ends before the draw."""
    rows = link.table.rows
    players = [
        Player(printable(row.name), row.colour, row.key.hex(), fingerprint(row.key), letter=letter)
        for row, letter in zip(rows, letters(row.name for row in rows), strict=True)
    ]
    return tuple(players[row] for row in standing_of(link).order)


def variant_of(link: Link) -> Variant:
    return Variant.at_start(referee(link.table, standing_of(link).order).position, players_of(link))


def seat_of(link: Link, row: int) -> SeatNumber:
    """The place in the turn order of this row of the Table."""
    return SeatNumber(standing_of(link).order.index(row))


def row_of(link: Link, seat: int) -> RowNumber | None:
    """The row of the Table at this place in the turn order, or None if there is no such place."""
    order = standing_of(link).order
    return RowNumber(order[seat]) if seat in range(len(order)) else None


def seats_of(link: Link, rows: Iterable[int]) -> tuple[SeatNumber, ...]:
    """The places in the turn order of these rows of the Table, in rising order."""
    return tuple(sorted(seat_of(link, row) for row in rows))


def removals_of(link: Link) -> list[Removed]:
    return [event for step in link.since() if (event := _removed(step, link))]


def ended(link: Link, log: Path) -> Ended:
    places = tuple(map(SeatNumber, standing_of(link).position.places))
    return Ended(
        "finished" if link.over else "unfinished", link.table.game.hex(), places, link.head.hash.hex(), log
    )


class Narrator:
    """Tells one game, each event once. `local` has the `Player.who` and level of this node's rows."""

    def __init__(self, local: Mapping[RowNumber, tuple[str | None, str | None]] | None = None) -> None:
        self._local = local or {}
        self._told: Link | None = None
        self._followed: Link | None = None
        self._culprits: set[int] = set()

    def tell(self, link: Link, *, missed: bool = False, last: bool = False) -> list[Event]:
        """What is new in this log. Before the draw numbers the seats, only a `last` call tells anything."""
        if link.order is None and not (last or link.over):
            return []
        told, self._told = self._told, link
        events: list[Event] = []
        if told is None or not link.contains(told.head):
            events.append(self._started(link))
            missed, told = missed or told is not None, link.ancestor(0)
        for step in link.since(told.number):
            if event := _moved(step, missed) or _removed(step, link):
                events.append(event)
        return events

    def follow(self, link: Link) -> list[Event]:
        """For a game that is being played: what is new in its log, and then whose turn it is."""
        before, self._followed = self._followed, link
        if before and before.head == link.head:
            return []
        events = self.tell(link, missed=not before or link.number - before.number > LIVE_ENTRIES)
        if link.order is not None and link.roller is not None:
            events.append(TurnBegan(link.number + 1, seat_of(link, link.roller)))
        return events

    def cheats(self, link: Link, proofs: Iterable[Proof], path_of: Callable[[str], Path]) -> Iterator[Event]:
        """The first proof against each seat, once. `path_of` says where a proof of that name is stored."""
        for proof in proofs:
            if proof.culprit not in self._culprits:
                self._culprits.add(proof.culprit)
                seat = seat_of(link, proof.culprit)
                yield CheatProved(
                    seat, players_of(link)[seat].name, proof.cheat.value, path_of(proof_name(proof))
                )

    def _started(self, link: Link) -> Started:
        players = list(players_of(link))
        for row, (who, level) in self._local.items():
            seat = seat_of(link, row)
            players[seat] = replace(players[seat], who=who, level=level)
        local = seats_of(link, self._local)
        people = tuple(seat for seat in local if players[seat].who)
        start = referee(link.table, standing_of(link).order).position
        return Started(link.table.game.hex(), tuple(players), start, local, people, link.order is not None)


def _moved(link: Link, missed: bool) -> Moved | None:
    parent = link.parent
    if parent is None or link.die is None or not isinstance(link.entry, TurnEntry):
        return None
    turn, before = link.entry.turn, standing_of(parent)
    secrets = {
        row: secret for row, (secret, _) in zip(parent.racing, turn.shares, strict=True)
    } | parent.carried
    opened = parent.commitments | {row: parent.commitment_to(row, secrets[row]) for row in parent.carried}
    reveals = tuple(
        [Reveal(seat_of(parent, row), opened[row].hex(), secrets[row].hex()) for row in sorted(secrets)]
    )
    move = cast(Move, turn.move)
    seat = seat_of(parent, turn.seat)
    return Moved(
        link.number, seat, link.die, move, before.position, standing_of(link).position, reveals, missed
    )


def _removed(link: Link, last: Link) -> Removed | None:
    """The removal in this entry, if any. Its seats count as in `last`, since it may precede the draw."""
    if link.parent is None or not isinstance(link.entry, Regroup):
        return None
    attempt = link.entry.attempt
    out = vote.going(link.parent, attempt.stay)
    if not out:
        return None
    after = standing_of(link)
    if link.order != last.order:
        gone = [row for row in range(len(link.table.rows)) if row not in attempt.stay]
        after = referee(link.table, standing_of(last).order).without(gone)
    resigned = seats_of(last, [resign.seat for resign in attempt.resigns])
    return Removed(link.number, seats_of(last, out), resigned, seats_of(last, attempt.stay), after.position)

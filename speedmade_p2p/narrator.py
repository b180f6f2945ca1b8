"""Tells a checked log as events. Live play, spectators and replays all hear it from here."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import cast

from speedmade_p2p.events import CheatProved, Ended, Event, Moved, Player, Removed, Reveal, Started
from speedmade_p2p.referee import referee, standing_of
from speedmade_p2p.rules import Move
from speedmade_p2p.text import printable
from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import fingerprint
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.witness import Proof


def players_of(link: Link) -> tuple[Player, ...]:
    """In turn order, or as the Table lists them if the log ends before the draw."""
    rows = [link.table.rows[row] for row in standing_of(link).order]
    return tuple(Player(printable(row.name), row.colour, row.key.hex(), fingerprint(row.key)) for row in rows)


def seats_of(link: Link, rows: Iterable[int]) -> tuple[int, ...]:
    """The numbers that events give to these rows of the Table, in rising order."""
    return tuple(sorted(map(standing_of(link).order.index, rows)))


def removals_of(link: Link) -> list[Removed]:
    return [event for step in link.since() if (event := _removed(step, link))]


def ended(link: Link, log: Path) -> Ended:
    places = standing_of(link).position.places
    return Ended(
        "finished" if link.over else "unfinished", link.table.game.hex(), places, link.head.hash.hex(), log
    )


def cheat_proved(link: Link, proof: Proof, path: Path) -> CheatProved:
    (seat,) = seats_of(link, [proof.culprit])
    return CheatProved(seat, players_of(link)[seat].name, proof.cheat.value, path)


class Narrator:
    """Remembers how far it has told. `local` and `people` are rows of the Table."""

    def __init__(self, local: Collection[int] = (), people: Collection[int] = ()) -> None:
        self.told: Link | None = None
        self._local, self._people = local, people

    def tell(self, link: Link, *, missed: bool = False, last: bool = False) -> list[Event]:
        """What is new in this log. Before the draw numbers the seats, only a `last` call tells anything."""
        if link.order is None and not (last or link.over):
            return []
        told, self.told = self.told, link
        events: list[Event] = []
        if told is None or not link.contains(told.head):
            start = referee(link.table, standing_of(link).order).position
            local, people = seats_of(link, self._local), seats_of(link, self._people)
            events.append(Started(link.table.game.hex(), players_of(link), start, local, people))
            missed, told = missed or told is not None, link.ancestor(0)
        for step in link.since(told.number):
            if event := _moved(step, missed) or _removed(step, link):
                events.append(event)
        return events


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
        [Reveal(before.order.index(row), opened[row].hex(), secrets[row].hex()) for row in sorted(secrets)]
    )
    move = cast(Move, turn.move)
    seat = before.order.index(turn.seat)
    return Moved(
        link.number, seat, link.die, move, before.position, standing_of(link).position, reveals, missed
    )


def _removed(link: Link, last: Link) -> Removed | None:
    """`last` settles how seats are numbered, even for a Regroup that came before the draw."""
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

"""A log as a chain of links: each checked entry with the state that it leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from speedmade_protocol.dice import commit
from speedmade_protocol.entries import Entry, Regroup
from speedmade_protocol.referee import Standing
from speedmade_protocol.statements import NO_ATTEMPT, AttemptNumber, Head, Statement
from speedmade_protocol.table import Table

Rank: TypeAlias = tuple[AttemptNumber, int]


@dataclass(eq=False, repr=False, slots=True)
class Link:
    """The log that ends with `entry`. Only `judge` makes links, and none changes afterwards."""

    parent: "Link | None"
    entry: Entry
    head: Head
    table: Table
    statements: Sequence[Statement]
    """Every statement that the entry holds."""
    standing: Standing
    order: tuple[int, ...] | None
    """The seats in turn order, once it is drawn."""
    commitments: dict[int, bytes]
    """The open commitment of each racing seat."""
    carried: dict[int, bytes]
    """Secrets of seats that have left, which still count for the coming die."""
    voters: frozenset[int]
    """Who raced after the last Turn and has not resigned since."""
    regroup: AttemptNumber = NO_ATTEMPT
    """The number of the last Regroup."""
    openers: tuple[int, ...] = ()
    """Who opened each Regroup of this log."""
    die: int | None = None
    """The die of this entry, if it is a Turn after the Order."""
    _jump: "Link" = field(init=False)

    def __post_init__(self) -> None:
        # Myers's skew-binary jumps reach any ancestor in a logarithmic number of steps.
        parent = self.parent
        if parent is None:
            self._jump = self
            return
        far = parent._jump
        even = parent.number - far.number == far.number - far._jump.number
        self._jump = far._jump if even else parent

    @property
    def number(self) -> int:
        return self.head.number

    @property
    def racing(self) -> tuple[int, ...]:
        return self.standing.racing

    @property
    def roller(self) -> int | None:
        return self.standing.roller

    @property
    def over(self) -> bool:
        return self.standing.roller is None

    @property
    def rank(self) -> Rank:
        return self.regroup, self.head.number

    def commitment_to(self, seat: int, secret: bytes) -> bytes:
        return commit(self.table.nonce, self.table.rows[seat].key, secret)

    def opens(self, seat: int, secret: bytes) -> bool:
        return self.commitment_to(seat, secret) == self.commitments[seat]

    def all_secrets(self, secrets: Sequence[bytes]) -> list[bytes]:
        """The input of the coming die: the racing seats' `secrets` and the carried ones, in seat order."""
        by_seat = dict(zip(self.racing, secrets, strict=True)) | self.carried
        return [by_seat[seat] for seat in sorted(by_seat)]

    def ancestor(self, number: int) -> "Link":
        """The link of that entry number, or this one if the log is no longer."""
        link = self
        while link.parent is not None and link.head.number > number:
            link = link._jump if link._jump.head.number >= number else link.parent
        return link

    def contains(self, head: Head) -> bool:
        return head == self.head or self.ancestor(head.number).head == head

    def since(self, number: int = -1) -> list["Link"]:
        """The links after that entry number, oldest first. By default the whole log."""
        links = []
        link: Link | None = self
        while link is not None and link.head.number > number:
            links.append(link)
            link = link.parent
        return links[::-1]

    def regroups(self) -> Iterator[tuple["Link", Regroup]]:
        """Each Regroup, oldest first, with the link that it was made on."""
        for link in self.since():
            if isinstance(link.entry, Regroup) and link.parent is not None:
                yield link.parent, link.entry

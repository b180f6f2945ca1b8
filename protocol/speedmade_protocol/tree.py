"""Every checked log of one game, their ranks, and the cheats that they show together."""

from collections.abc import Iterator

from speedmade_protocol.chain import Link
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import Entry, Regroup, TableEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.judge import SignedFault, judge
from speedmade_protocol.limits import (
    MAX_BRANCHES,
    MAX_KNOWN_ENTRIES,
    MAX_KNOWN_REGROUPS,
    MAX_OUTRANKING_BRANCHES,
)
from speedmade_protocol.referee import Referee
from speedmade_protocol.statements import Head, Share
from speedmade_protocol.witness import Proof, Witness


class Tree:
    """Made from a log's first entry. Whatever is refused raises a Fault and adds no link."""

    def __init__(self, first: Entry, referee: Referee, verifier: Verifier | None = None) -> None:
        self.verifier = verifier or Verifier()
        self.root = judge(None, first, referee, self.verifier)
        self.table = self.root.table
        self.witness = Witness(self.chain, referee)
        self.tips = {self.root.head: self.root}
        self._referee = referee
        self._links = {self.root.head: self.root}
        self._regroup_count = 0
        self._credited: tuple[int, dict[Head, Link]] = 0, {}

    def find(self, head: Head) -> Link | None:
        return self._links.get(head)

    def chain(self, head: Head) -> Link:
        if head not in self._links:
            raise Fault(Reason.CANNOT_JUDGE, "the log that a statement names is missing")
        return self._links[head]

    def add(self, entry: Entry, *, own: bool = False) -> Link:
        """Take an entry of any branch. One that is known already is not checked again.

        Others cannot crowd out a seat's `own` entry, which its journal binds it to.
        """
        if known := self._links.get(entry.made):
            return known
        parent = None if isinstance(entry, TableEntry) else self._links.get(entry.parent)
        if parent is None:
            raise Fault(Reason.WRONG_PARENT, "the entry before it is missing")
        return self.extend(parent, entry, own=own)

    def extend(self, parent: Link, entry: Entry, *, own: bool = False) -> Link:
        """Check `entry` in full as the one after `parent`, as the reader of a log file must."""
        try:
            link = judge(parent, entry, self._referee, self.verifier)
        except SignedFault as fault:
            false_reveal = isinstance(fault.statement, Share)
            self.witness.charge(Cheat.FALSE_REVEAL if false_reveal else Cheat.ILLEGAL_MOVE, fault.statement)
            raise
        if known := self._links.get(link.head):
            return known
        if not (own or self._has_room(parent, link)):
            # A full tree must not hide a cheat. Once that is proved, there is no need to keep more.
            for statement in link.statements:
                if statement.seat not in self.witness.culprits:
                    self.witness.note(statement, self._links[statement.head])
            raise Fault(Reason.TOO_LARGE, "this game has too many branches")
        self._links[link.head] = link
        self._regroup_count += isinstance(entry, Regroup)
        self.tips.pop(parent.head, None)
        self.tips[link.head] = link
        for statement in link.statements:
            self.witness.note(statement, self._links[statement.head], in_entry=True)
        return link

    def accept(self, proof: Proof) -> None:
        """Check someone else's proof against the logs that are here, and keep it if it is news."""
        for statement in proof.statements:
            statement.verify(self.table, self.verifier)
        if not self.witness.charge(proof.cheat, *proof.statements):
            raise Fault(Reason.NO_CHEAT, f"its statements do not show {proof.cheat}")

    def credited(self, link: Link) -> Link:
        """The log up to its first Regroup of which every Yes convicts. What follows ranks below all."""
        convicting = self.witness.convicting_yeses
        if not convicting:
            return link
        count, known = self._credited
        if count != len(convicting) or len(known) > 2 * MAX_BRANCHES:
            known = {}
            self._credited = len(convicting), known
        if link.head not in known:
            discredited = (on for on, regroup in link.regroups() if convicting.issuperset(regroup.yeses()))
            known[link.head] = next(discredited, link)
        return known[link.head]

    def candidates(self) -> Iterator[Link]:
        """The longest credited log of each branch."""
        return map(self.credited, self.tips.values())

    def best(self) -> Link:
        """The table's log, as far as is known here."""
        return max(self.candidates(), key=lambda link: link.rank)

    def _has_room(self, parent: Link, link: Link) -> bool:
        if isinstance(link.entry, Regroup) and self._regroup_count >= MAX_KNOWN_REGROUPS:
            return False
        branches = 0 if parent.head in self.tips else len(self.tips)
        return len(self._links) < MAX_KNOWN_ENTRIES and (
            branches < MAX_BRANCHES or (branches < MAX_OUTRANKING_BRANCHES and link.rank > self.best().rank)
        )

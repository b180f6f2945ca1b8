"""Keeps a seat's knowledge level with its peers': takes in, passes on, and resends what they lack.

Whatever is new goes at once to the peers that do not hear its signer themselves. Whatever is lost is
found missing at the next Status. Nothing here signs, and nothing here decides.
"""

from collections import Counter
from contextlib import suppress

from speedmade_protocol.budget import Budget, Cost
from speedmade_protocol.chain import Link
from speedmade_protocol.entries import Entry, Regroup, TableEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.journal import Journal
from speedmade_protocol.limits import MAX_ARRAY_ITEMS, MAX_BATCH_ENTRIES, MAX_ENTRIES, MAX_RELAYS
from speedmade_protocol.messages import MARK_BYTES, Batch, Message, News, Remind, Reminder, Status, Want, mark
from speedmade_protocol.outbox import Item, Outbox
from speedmade_protocol.pool import Pool
from speedmade_protocol.presence import Presence
from speedmade_protocol.recall import Recall
from speedmade_protocol.statements import Head, Pulse, Share, Statement, Yes
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

_LONGEST_CLOCK_SECONDS = 2**32


class Gossip:
    def __init__(self, seat: int, tree: Tree, journal: Journal, outbox: Outbox) -> None:
        self.tree = tree
        self.pool = Pool(tree)
        self.presence = Presence()
        self.budget = Budget(len(tree.table.rows))
        self.best = tree.root
        """The highest-ranked log seen, leaving out those in which we race but which lack our anchor."""
        self.recall: Recall | None = None
        """Set while the journal is in doubt."""
        self._seat = seat
        self._peers = [peer for peer in range(len(tree.table.rows)) if peer != seat]
        self._journal = journal
        self._outbox = outbox
        self._asked: set[int] = set()
        self._relayed: Counter[int] = Counter()
        self._unplaced = [*journal.newest.values(), *journal.followed.values()]

    def receive(self, peer: int, message: Message) -> None:
        if self.presence.heard_from(peer):
            self._outbox.send(peer, self._status())
        match message:
            case News():
                self._take_news(peer, message)
            case Status():
                self._answer_status(peer, message)
            case Want():
                self._answer_want(peer, message)
            case Batch():
                self._take_batch(peer, message)
            case Remind():
                self._answer_remind(peer)
            case Reminder():
                self._take_reminder(peer, message)

    def doubt(self) -> Recall:
        """Stop trusting the journal, until the other racers have said what they hold."""
        if not self._journal.in_doubt:
            self._outbox.journal(self._journal.doubt())
        self.recall = self.recall or Recall(self.presence.now)
        return self.recall

    def report(self) -> None:
        self._asked.clear()
        self._relayed.clear()
        status = self._status()
        # A lost log may have been on a branch that no peer holds for the best, and so none offers.
        lost = None if self.tree.find(self._journal.anchor) else self._want(self._journal.missing_head())
        for peer in self._peers:
            self._outbox.send(peer, status)
            if lost:
                self._outbox.send(peer, lost)
            if self.recall and not self.best.over:
                self._outbox.send(peer, Remind())

    def broadcast(self, item: Item) -> None:
        for peer in self._peers:
            self._outbox.tell(peer, item)

    def add_entry(self, entry: Entry) -> Link:
        """Take an entry, and then whatever waited for it."""
        # Dead branches must not keep us from a Regroup of our own. But a cheat could vary one without end.
        stay = entry.attempt.stay if isinstance(entry, Regroup) else ()
        awaited = self._seat in stay and self.tree.witness.culprits.keys().isdisjoint(stay)
        link = self.tree.add(entry, own=awaited)
        self.budget.grant(Cost.ROLL)
        self.settle(link)
        return link

    def settle(self, link: Link) -> None:
        """Follow up a link that is in the tree: our own later entries may have outlived our log."""
        links = [link]
        for parent in links:
            for statement in parent.statements:
                self._check_remembered(statement)
            links += [self.tree.add(entry, own=True) for entry in self._journal.entries.pop(parent.head, ())]
        self.rank()
        for parent in links:
            own = [statement for statement in self._unplaced if statement.head == parent.head]
            for statement in own + self.pool.release(parent.head):
                with suppress(Fault):
                    self.add_statement(statement)

    def add_statement(self, statement: Statement) -> bool:
        """Take a verified statement, and say whether it is news."""
        if self._check_remembered(statement):
            self.rank()
        return self.pool.add(statement, self.best)

    def rank(self) -> None:
        """Find the best log again, after a new link or proof."""
        anchor = self._journal.anchor
        lost = self.tree.find(anchor) is None
        best = max(
            (
                link
                for link in self.tree.candidates()
                if lost or self._seat not in link.racing or link.contains(anchor)
            ),
            key=lambda link: link.rank,
            default=self.best,
        )
        if best is not self.best:
            self.best = best
            self.pool.prune(best)

    def _check_remembered(self, statement: Statement) -> bool:
        """Take up a statement of our own that the journal lacks, and say whether it was one."""
        if forgotten := statement.seat == self._seat and not self._journal.holds(statement):
            self.doubt().note_statement(self.presence.now)
            self._outbox.journal(self._journal.take_up(statement))
        return forgotten

    def _answer_remind(self, peer: int) -> None:
        # A seat that has lost its log does not know yet what it holds.
        if self.tree.find(self._journal.anchor):
            pulse = self.presence.pulses.get(peer)
            held = *self.pool.signed_by(peer, self.best), *([pulse] if pulse else [])
            self.budget.spend(peer, len(held) * Cost.STATEMENT)
            self._outbox.send(peer, Reminder(self.best.head, held))

    def _take_reminder(self, peer: int, reminder: Reminder) -> None:
        if self.recall is None:
            return
        for statement in reminder.statements:
            if statement.seat != self._seat or not self.budget.spend(peer, Cost.YES):
                return
            with suppress(Fault):
                statement.verify(self.tree.table, self.tree.verifier)
                if isinstance(statement, Pulse):
                    self.recall.note_pulse(statement.beat, self.presence.now)
                else:
                    self.add_statement(statement)
        if self.tree.find(reminder.head):
            self.recall.note_answer(peer, self.presence.now)

    def _take_news(self, peer: int, news: News) -> None:
        for entry in news.entries:
            if self.tree.find(entry.made) or isinstance(entry, TableEntry):
                continue
            if not self.tree.find(entry.parent):
                self._ask(peer, entry.made)
                continue
            with suppress(Fault):
                link = self._take_entry(peer, entry)
                self._pass_on(entry, link.statements[-1].seat, peer)
        for statement in news.statements:
            if not self.budget.spend(peer, Cost.YES if isinstance(statement, Yes) else Cost.STATEMENT):
                return
            with suppress(Fault):
                if self._take_statement(statement):
                    self._relay(statement, peer)
                elif isinstance(statement, Yes):
                    # Its signer waits, which we could not tell without the log that it names.
                    self._ask(peer, statement.head)
        for proof in news.proofs:
            if self.budget.spend(peer, Cost.PROOF):
                self._take_proof(peer, proof)

    def _take_entry(self, peer: int, entry: Entry) -> Link:
        """Take an unknown entry. Only one that is refused is paid for, so catching up is free."""
        if not self.budget.spend(peer, 0):
            raise Fault(Reason.TOO_LARGE, "this peer has sent too much")
        try:
            return self.add_entry(entry)
        except Fault:
            self.budget.spend(peer, Cost.REFUSED_ENTRY)
            raise

    def _take_statement(self, statement: Statement) -> bool:
        if not isinstance(statement, Pulse):
            statement.verify(self.tree.table, self.tree.verifier)
            return self.add_statement(statement)
        if statement.seat == self._seat or not self.presence.is_new(statement):
            return False
        statement.verify(self.tree.table, self.tree.verifier)
        self.presence.add(statement)
        return True

    def _take_proof(self, peer: int, proof: Proof) -> None:
        try:
            self.tree.accept(proof)
        except Fault as fault:
            if fault.reason is Reason.CANNOT_JUDGE:
                # The peer offers the proof again for as long as our Status shows that we lack it.
                for statement in proof.statements:
                    self._ask(peer, statement.head)
        else:
            for statement in proof.statements:
                self._check_remembered(statement)

    def _relay(self, statement: Statement, sender: int) -> None:
        """Pass on a new statement. A flood goes no further, or it would use up our budget with the others."""
        self._relayed[statement.seat] += not isinstance(statement, Share)
        if self._relayed[statement.seat] <= MAX_RELAYS:
            self._pass_on(statement, statement.seat, sender)

    def _pass_on(self, item: Item, origin: int, sender: int) -> None:
        for peer in self.presence.cut_off_from(origin):
            if peer != sender:
                self._outbox.tell(peer, item)

    def _status(self) -> Status:
        marks = [mark(statement.digest) for statement in self.pool.current(self.best)]
        marks += dict.fromkeys(item for proof in self.tree.witness.proofs for item in _proof_marks(proof))
        clocks = tuple(int(min(max(left, 0), _LONGEST_CLOCK_SECONDS)) for left in self.presence.clocks)
        neighbours, away = self.presence.neighbours(), int(self.presence.away)
        return Status(self.best.head, neighbours, tuple(marks[:MAX_ARRAY_ITEMS]), clocks, away)

    def _answer_status(self, peer: int, status: Status) -> None:
        self.presence.note_status(peer, status, self._seat)
        self._ask(peer, status.head)
        held = set(status.marks)
        if status.head == self.best.head:
            for statement in self.pool.current(self.best):
                if mark(statement.digest) not in held and self.budget.spend(peer, Cost.STATEMENT):
                    self._outbox.tell(peer, statement)
        for proof in self.tree.witness.proofs:
            if not held.issuperset(_proof_marks(proof)) and self.budget.spend(peer, Cost.STATEMENT):
                self._outbox.tell(peer, proof)

    def _ask(self, peer: int, head: Head) -> None:
        """At most once between two reports, apart from going on after a Batch."""
        if peer in self._asked or head.number >= MAX_ENTRIES or self.tree.find(head):
            return
        self._asked.add(peer)
        self._outbox.send(peer, self._want(head))

    def _want(self, head: Head) -> Want:
        # Ever longer steps back find the fork in a few heads. Tips let a broken-off catch-up go on.
        number = self.best.number
        steps = (self.best.ancestor(max(0, number - 2**power)) for power in range(number.bit_length() + 1))
        known = dict.fromkeys([self.best.head, *(link.head for link in steps), *self.tree.tips])
        return Want(head, tuple(known)[:MAX_ARRAY_ITEMS])

    def _answer_want(self, peer: int, want: Want) -> None:
        if tip := self.tree.find(want.head):
            last = max((head.number for head in want.known if tip.contains(head)), default=-1)
            links = tip.ancestor(last + MAX_BATCH_ENTRIES).since(last)
            self.budget.spend(peer, len(links) // Cost.ENTRIES_FOR_ONE)
            self._outbox.send(peer, Batch(want.head, tuple(link.entry for link in links)))

    def _take_batch(self, peer: int, batch: Batch) -> None:
        with suppress(Fault):
            links = [self.tree.find(entry.made) or self._take_entry(peer, entry) for entry in batch.entries]
            if links and not self.tree.find(batch.head):
                self._asked.add(peer)
                self._outbox.send(peer, Want(batch.head, (links[-1].head,)))
            elif links:
                self._outbox.send(peer, self._status())


def _proof_marks(proof: Proof) -> list[bytes]:
    """Two proofs say the same if they convict the same seat by the same Yeses."""
    return [proof.culprit.to_bytes(MARK_BYTES), *sorted(mark(yes.digest) for yes in proof.yeses)]

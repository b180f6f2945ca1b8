"""One seat's state machine: inputs in, an Outbox out. It has no socket, file, clock or randomness.

Invariants, from which G6 follows:

- Whatever the seat signs is in the same Outbox's journal write, which comes before any send.
- It signs only on a log that holds its anchor, so all its Shares, Turns and its Resign lie on one chain.
- Its Yeses have rising numbers, and after one it signs nothing else until a Regroup settles the vote.
- While its journal is in doubt it signs nothing, and takes up what its peers hold of its statements.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TypeVar

from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.codec import Value
from speedmade_protocol.crypto import Signer
from speedmade_protocol.dice import roll_die
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.faults import Fault
from speedmade_protocol.gossip import Gossip
from speedmade_protocol.journal import Journal
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_ENTRIES, PULSE_SECONDS
from speedmade_protocol.messages import Message
from speedmade_protocol.outbox import Outbox, WriteLog, WriteProof
from speedmade_protocol.proofs import encode_proof, proof_name
from speedmade_protocol.statements import Attempt, Pulse, Resign, Share, Statement, Turn, Yes
from speedmade_protocol.tree import Tree
from speedmade_protocol.voter import Pace, Voter

S = TypeVar("S", bound=Statement)


class Seat:
    """One player's state machine. `held` is the last entry on disk, or None for a seat with no log yet.

    A `restored` journal is not the file that this seat last wrote.
    """

    def __init__(
        self,
        number: int,
        signer: Signer,
        journal: Journal,
        tree: Tree,
        held: Link | None,
        now: float,
        *,
        restored: bool = False,
    ) -> None:
        self.number = number
        self.tree = tree
        self.journal = journal
        self.outbox = Outbox()
        self.held = held or tree.root
        """The log that this seat stores and shows."""
        self.addresses: Sequence[str] = ()
        """Where peers can reach this seat. They are passed on in its Pulses, and mean nothing here."""
        self._signer = signer
        self._gossip = Gossip(number, tree, journal, self.outbox)
        self.pool, self.presence, self.budget = self._gossip.pool, self._gossip.presence, self._gossip.budget
        self.tick(now)
        self._wished: frozenset[int] = frozenset()
        self._resigning = False
        self._rolled: bytes | None = None
        """Our commitment in the roll that the player has asked for."""
        # Reading the files can convict by other statements than the stored proofs do, so all are stored.
        self._proofs_stored = 0
        self._pulse: Pulse | None = None
        self._report_at = 0.0
        self._pace = Pace(now)
        self.outbox.journal(journal.start())
        if restored or journal.in_doubt:
            self._gossip.doubt()
        if held is None:
            self.outbox.writes.append(WriteLog([tree.root], replace=True, journalled=False))
        for tip in list(tree.tips.values()):
            for link in tip.since():
                self._gossip.settle(link)

    # What the seat knows.

    @property
    def best(self) -> Link:
        return self._gossip.best

    @property
    def has_twin(self) -> bool:
        """Whether another process signs for this seat, so that this one never will."""
        return self._gossip.recall is not None and self._gossip.recall.has_twin

    @property
    def yet_to_remind(self) -> list[int]:
        """The racers that have yet to say what they hold, while the journal is in doubt."""
        recall, best = self._gossip.recall, self.best
        return recall.awaited(vote.going(best, [self.number, *self.pool.resigns_on(best)])) if recall else []

    @property
    def may_act(self) -> bool:
        """Whether it may sign a Share, Turn or Resign on `held`."""
        return (
            self.held is self.best
            and self._may_sign()
            and not vote.must_wait(self.held, self.journal.newest_yes)
        )

    @property
    def die(self) -> int | None:
        """The die of the coming Turn, once every Share is here."""
        link = self.held
        shares = self.pool.shares_on(link)
        if link.order is None or link.over or len(shares) < len(link.racing):
            return None
        return roll_die(link.table.game, link.all_secrets([shares[seat].secret for seat in link.racing]))

    @property
    def wishes(self) -> tuple[int, ...]:
        """Whom it would go on without: those its player named, who resigned, and who are proved cheats."""
        best, culprits = self.best, self.tree.witness.culprits
        if not (self._wished or culprits or self.pool.resigns):
            return ()
        out = self._wished.union(self.pool.resigns_on(best), culprits)
        return tuple(seat for seat in best.racing if seat in out and seat != self.number)

    @property
    def voter(self) -> Voter:
        """The vote as this seat sees it now."""
        presence = self.presence
        wishes = {seat: pulse.wishes for seat, pulse in presence.pulses.items() if presence.is_present(seat)}
        wishes[self.number] = self.wishes
        culprits = self.tree.witness.culprits
        return Voter(
            self.number, self.best, wishes, culprits, self.pool, self.journal, self._pace, presence.now
        )

    # Inputs. Each takes effect at the next `step`.

    def receive(self, peer: int, message: Message) -> None:
        self._gossip.receive(peer, message)

    def tick(self, now: float) -> None:
        """Tell the time, in seconds that never run backwards."""
        self.budget.refill(now - self.presence.now)
        self.presence.now = now

    def roll(self) -> None:
        """The player rolls: reveal as soon as all others have. It lasts for as long as this roll stands."""
        self._rolled = self.held.commitments.get(self.number)

    def wish(self, seats: Collection[int]) -> None:
        self._wished = frozenset(seats)

    def resign(self) -> None:
        self._resigning = True

    def play(self, move: Value) -> bool:
        """Make the Turn, if it is ours and the die is known. An illegal move is the caller's error."""
        self.step()
        link, die = self.held, self.die
        if die is None or link.roller != self.number or not self.may_act:
            return False
        if link.standing.after(die, move) is None:
            raise ValueError(f"{move!r} is not a legal move for a {die}")
        self._make_turn(move)
        self.step()
        return True

    def step(self) -> None:
        """Adopt what may be adopted and sign what is due."""
        self._store_proofs()
        self._follow()
        self._end_doubt()
        while self._regroup() or self._vote() or self._act():
            self._follow()
        self._report()

    # The log.

    def _store_proofs(self) -> None:
        proofs = self.tree.witness.proofs
        for proof in proofs[self._proofs_stored :]:
            self.outbox.writes.append(WriteProof(proof_name(proof), encode_proof(proof, self.tree)))
            self._gossip.broadcast(proof)
            self._gossip.rank()
        self._proofs_stored = len(proofs)

    def _follow(self, *, journalled: bool = False) -> None:
        target, held = self.best, self.held
        if target is held:
            return
        anchor = self.tree.find(self.journal.anchor)
        has_a_say = self.number in target.voters and not target.over
        if anchor and has_a_say and vote.must_wait(target, self.journal.newest_yes):
            # Our vote may yet undo this log's last entries, even one that puts us out.
            target = held if target.contains(held.head) and held.contains(anchor.head) else anchor
        if target is not held:
            replace = not target.contains(held.head)
            links = target.since(-1 if replace else held.number)
            self.outbox.writes.append(
                WriteLog(links, replace, journalled and not replace and len(links) == 1)
            )
            self.held = target

    def _end_doubt(self) -> None:
        recall = self._gossip.recall
        if recall and not (self.best.over or recall.has_twin or self.yet_to_remind):
            self.outbox.journal(self.journal.end_doubt(max(self.journal.starts, recall.beat[0]) + 1))
            self._gossip.recall = None

    def _make(self, entry: TurnEntry | Regroup) -> None:
        self.outbox.journal(self.journal.make(entry))
        link = self._gossip.add_entry(entry)
        self._gossip.broadcast(entry)
        # A seat that has finished may never be started again, so its log must not depend on its journal.
        self._follow(journalled=link.parent is self.held and self.number in link.racing)

    # A roll.

    def _may_sign(self) -> bool:
        best, journal = self.best, self.journal
        return (
            self.number in best.racing
            and not journal.silent
            and not journal.in_doubt
            and best.number + 1 < MAX_ENTRIES
            and best.contains(journal.anchor)
        )

    def _act(self) -> bool:
        link = self.held
        shares = self.pool.shares_on(link)
        nothing_due = self.number in shares and link.order is not None and not self._resigning
        if nothing_due or not self.may_act:
            return False
        if self._resigning:
            # If our Share reached the roller alone, it could choose whether the roll stands.
            if self.number in shares:
                self._gossip.broadcast(shares[self.number])
            self._publish(Resign(link.table.game, self.number, link.head))
        elif self.number not in shares and self._share_is_due(len(shares)):
            self._share(list(shares.values()))
        elif link.order is None and link.roller == self.number and len(shares) == len(link.racing):
            self._make_turn(())
        else:
            return False
        return True

    def _share_is_due(self, others: int) -> bool:
        link = self.held
        if link.roller != self.number:
            return True
        rolled = self._rolled == link.commitments[self.number]
        return others == len(link.racing) - 1 and (rolled or link.order is None)

    def _share(self, others: list[Share]) -> None:
        """The roller sends the others' Shares again with its own, so that whoever gets it has the die."""
        link = self.held
        match self.outbox.writes:
            # A new entry and the Share on it take one durable write, not two.
            case [*_, WriteLog([_], replace=False, journalled=False) as write] if isinstance(
                link.entry, TurnEntry
            ):
                write.journalled = True
                self.outbox.journal(*self.journal.hold([link.entry]))
        if link.roller == self.number:
            self.outbox.journal(self.journal.see((link.commitments[one.seat], one.secret) for one in others))
            for share in others:
                self._gossip.broadcast(share)
        secret = self.journal.secret_for(link.commitments[self.number])
        commitment = self.journal.commit(Share, link.head)
        self._publish(Share(link.table.game, self.number, link.head, secret, commitment))

    def _make_turn(self, move: Value) -> None:
        link = self.held
        held = self.pool.shares_on(link)
        shares = [held[seat] for seat in link.racing]
        pairs = tuple([(share.secret, share.commitment) for share in shares])
        turn = self._sign(Turn(link.table.game, self.number, link.head, pairs, move))
        entry = TurnEntry(turn, tuple([share.signature for share in shares]))
        self.tree.add(entry, own=True)
        self._make(entry)

    def _sign(self, statement: S) -> S:
        signed = statement.signed(self._signer)
        self.tree.verifier.remember(self._signer.key, signed.payload, signed.signature)
        return signed

    def _publish(self, statement: Statement) -> None:
        signed = self._sign(statement)
        self.outbox.journal(self.journal.sign(signed))
        self._gossip.add_statement(signed)
        self._gossip.broadcast(signed)

    # Leaving.

    def _regroup(self) -> bool:
        for yeses in self.pool.completed() if self.pool.yeses else ():
            if self.tree.find((regroup := Regroup.of(yeses)).made):
                continue
            with suppress(Fault):  # Its Yeses were checked, so only a limit can refuse it.
                self._gossip.add_entry(regroup)
                self._make(regroup)
                return True
        return False

    def _vote(self) -> bool:
        if not vote.must_wait(self.best, self.journal.newest_yes):
            self._pace.settle()
            if not (self.pool.yeses or self.wishes):
                return False
        if not self._may_sign() or (attempt := (voter := self.voter).next_attempt()) is None:
            return False
        followed = voter.followed_by(attempt)
        self._say_yes(attempt)
        # Whoever gets our Yes can then see that we did not make up its count, even after our restart.
        if followed:
            self.outbox.journal(self.journal.follow(followed))
            self._gossip.broadcast(followed)
        return True

    def _say_yes(self, attempt: Attempt) -> None:
        best = self.best
        fresh = (
            b"" if vote.roll_stands(best, attempt) else self.journal.commit(Yes, best.head, attempt.number)
        )
        # While we wait the log is not stored. A restart must not leave this Yes on a head that nobody holds.
        for item in self.journal.hold(link.entry for link in _beyond(self.held, best)):
            self.outbox.journal(item)
        self._publish(Yes(best.table.game, self.number, best.head, attempt, fresh))
        self._pace.note(attempt, self.number, self.presence.now)

    # Presence.

    def _report(self) -> None:
        last, wishes, held = self._pulse, self.wishes, self.held
        # A Pulse of ours would hide those of a twin. Once the game is over, a twin can do no harm.
        silent = self.journal.in_doubt and not held.over
        urgent = last is None or last.wishes != wishes or (held.over and last.head != held.head)
        if (urgent and not silent) or self.presence.now >= self._report_at:
            if not silent:
                self._send_pulse(wishes)
            self._gossip.report()
            self._report_at = self.presence.now + PULSE_SECONDS

    def _send_pulse(self, wishes: tuple[int, ...]) -> None:
        last, held = self._pulse, self.held
        beat = self.journal.starts, last.beat[1] + 1 if last else 0
        pulse = Pulse(
            held.table.game, self.number, held.head, beat, wishes, tuple(self.addresses[:MAX_ADDRESSES])
        )
        self._pulse = pulse.signed(self._signer)
        self._gossip.broadcast(self._pulse)


def _beyond(stored: Link, tip: Link) -> list[Link]:
    """The links of the log that ends with `tip` which the `stored` log lacks, oldest first."""
    fork = tip
    while fork.parent and not stored.contains(fork.head):
        fork = fork.parent
    return tip.since(fork.number)

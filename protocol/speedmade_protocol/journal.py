"""What a seat has signed, and what that forbids. The records are stored before anything is sent.

A record is one step's items. Besides its statements a seat keeps what it must not forget even if its
log is lost: the entries that it made, Shared on at once or said Yes on, the secrets that made a die which
it revealed, and the Yeses that its own followed.
"""

from collections import Counter
from collections.abc import Iterable

from speedmade_protocol import codec
from speedmade_protocol.cheats import tie
from speedmade_protocol.codec import Value
from speedmade_protocol.dice import Seed, commit
from speedmade_protocol.entries import Entry, Regroup, TurnEntry, read_entry
from speedmade_protocol.statements import (
    NO_ATTEMPT,
    AttemptNumber,
    Head,
    Resign,
    Share,
    Statement,
    Turn,
    Yes,
    read_statement,
)
from speedmade_protocol.table import Table


class Journal:
    def __init__(self, table: Table, seat: int, seed: Seed, records: Iterable[bytes]) -> None:
        self.starts = 0
        self.in_doubt = False
        """The seat may have signed more than these records say, and has yet to hear from its peers."""
        self.anchor = Head(0, table.game)
        """The last head that the seat Shared on, resigned on or made. It signs only on logs with it."""
        self.newest_yes = NO_ATTEMPT
        self.yes_counts: Counter[tuple[int, ...]] = Counter()
        """How many Yeses it has signed, by who would stay."""
        self.followed: dict[int, Statement] = {}
        """Each other seat's last Yes that one of ours answered or counted on from."""
        self.resigned = False
        self.silent = False
        """After a Resign, or a Yes as sole stayer, the seat signs nothing more."""
        self.newest: dict[type[Statement], Statement] = {}
        """The last statement of each kind, which is sent again after a restart."""
        self.entries: dict[Head, list[TurnEntry | Regroup]] = {}
        """Entries from the stored records, by their parent."""
        self.seen_secrets: dict[bytes, bytes] = {}
        """The others' secrets in the last die that the seat revealed, by their commitments."""
        self._game, self._nonce, self._key, self._seed = table.game, table.nonce, table.rows[seat].key, seed
        self._signed: set[bytes] = set()
        self._held: set[Head] = set()
        self._secrets = {table.rows[seat].commitment: seed.first_secret()}
        for record in records:
            for item in codec.array(codec.unpack(record)):
                self._replay(item)

    def holds(self, statement: Statement) -> bool:
        return statement.digest in self._signed

    def missing_head(self) -> Head:
        """The head from which the stored entries lead to the anchor."""
        parents = {entry.made: parent for parent, entries in self.entries.items() for entry in entries}
        head = self.anchor
        while head in parents:
            head = parents[head]
        return head

    def secret_for(self, commitment: bytes) -> bytes:
        return self._secrets[commitment]

    def commit(self, kind: type[Share | Yes], head: Head, number: AttemptNumber = NO_ATTEMPT) -> bytes:
        """The commitment for such a statement. A seat signs one at most, so no secret is committed twice."""
        secret = self._seed.secret(self._game, head, kind.TAG, number)
        commitment = commit(self._nonce, self._key, secret)
        self._secrets[commitment] = secret
        return commitment

    def start(self) -> Value:
        self.starts += 1
        return ("start",)

    def doubt(self) -> Value:
        self.in_doubt = True
        return ("doubt",)

    def end_doubt(self, starts: int) -> Value:
        """Pulses count on from `starts`, which must be above that of any that the seat had forgotten."""
        self.in_doubt, self.starts = False, starts
        return "sure", starts

    def take_up(self, statement: Statement) -> Value:
        """A statement that the seat signed earlier, with the secret that it committed to."""
        if isinstance(statement, Share):
            self.commit(Share, statement.head)
        elif isinstance(statement, Yes):
            self.commit(Yes, statement.head, statement.attempt.number)
        return self.sign(statement)

    def sign(self, statement: Statement) -> Value:
        self._note(statement)
        return "signed", statement.wire

    def make(self, entry: TurnEntry | Regroup) -> Value:
        if isinstance(entry, TurnEntry):
            self._note(entry.turn)
        return "made", entry.wire

    def hold(self, entries: Iterable[Entry]) -> list[Value]:
        """Other seats' entries that a statement rests on, while the log does not safely have them."""
        new = [entry for entry in entries if entry.made not in self._held]
        self._held.update(entry.made for entry in new)
        return [("held", entry.wire) for entry in new]

    def see(self, secrets: Iterable[tuple[bytes, bytes]]) -> Value:
        """Commitments of other seats, each with its secret."""
        self.seen_secrets = dict(secrets)
        return "seen", tuple(self.seen_secrets.items())

    def follow(self, yes: Statement) -> Value:
        self.followed[yes.seat] = yes
        return "followed", yes.wire

    def _note(self, statement: Statement) -> None:
        """Statements that are taken up come in any order, so only a later one replaces an earlier."""
        self._signed.add(statement.digest)
        kind = type(statement)
        self.newest[kind] = max(statement, self.newest.get(kind, statement), key=_age)
        if isinstance(statement, Share | Turn | Resign):
            self.anchor = max(tie(statement), self.anchor, key=lambda head: head.number)
        if isinstance(statement, Resign):
            self.resigned = self.silent = True
        if isinstance(statement, Yes):
            self.newest_yes = max(self.newest_yes, statement.attempt.number)
            self.yes_counts[statement.attempt.stay] += 1
            self.silent |= len(statement.attempt.stay) == 1

    def _replay(self, item: object) -> None:
        match codec.tagged(item):
            case "start", ():
                self.start()
            case "doubt", ():
                self.doubt()
            case "sure", (starts,):
                self.end_doubt(codec.number(starts))
            case "signed", (wire,):
                self.take_up(read_statement(wire))
            case "made", (wire,) if isinstance(entry := read_entry(wire), TurnEntry | Regroup):
                self.make(entry)
                self.entries.setdefault(entry.parent, []).append(entry)
            case "held", (wire,) if isinstance(entry := read_entry(wire), TurnEntry | Regroup):
                self._held.add(entry.made)
                self.entries.setdefault(entry.parent, []).append(entry)
            case "followed", (wire,):
                self.follow(read_statement(wire))
            case "seen", (pairs,):
                self.see(
                    (codec.bytes32(commitment), codec.bytes32(secret))
                    for commitment, secret in (codec.array(pair, 2) for pair in codec.array(pairs))
                )
            case _:
                raise codec.malformed("an item of a journal")


def _age(statement: Statement) -> tuple[int, ...]:
    """Rises from each statement of an honest seat to its next of the same kind."""
    return statement.attempt.number if isinstance(statement, Yes) else (statement.head.number,)

"""The oracle's own idea of a log. It shares no code with the protocol: only the rules are borrowed."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import count
from typing import NamedTuple

import msgpack

pack = msgpack.Packer().pack
NO_REGROUP = (0, 0)


def unpack(data):
    return msgpack.unpackb(data, use_list=False)


def hashed(*values):
    return sha256(pack(values)).digest()


def draws(tag, game, secrets, bounds):
    stream = (byte for block in count() for byte in hashed(tag, game, secrets, block))
    return [next(byte % bound for byte in stream if byte < 256 // bound * bound) for bound in bounds]


class Said(NamedTuple):
    """A signed body."""

    kind: str
    seat: int
    head: tuple[int, bytes]
    fields: tuple
    hash: bytes

    @classmethod
    def read(cls, payload):
        tag, _, seat, head, *fields = unpack(payload)
        return cls(tag.removeprefix("speedmade "), seat, head, tuple(fields), sha256(payload).digest())

    @property
    def tie(self):
        return (self.head[0] + 1, self.hash) if self.kind == "turn" else self.head

    @property
    def attempt_number(self):
        return self.fields[0][0]

    @property
    def stay(self):
        return self.fields[0][1]

    def __str__(self):
        more = f" to {self.attempt_number}, {self.stay} stay," if self.kind == "yes" else ""
        return f"seat {self.seat}'s {self.kind.title()}{more} on {show(self.head)}"


def show(head):
    return f"{head[0]}:{head[1].hex()[:4]}"


@dataclass(eq=False)
class Log:
    """A log that the signatures made so far allow, whether or not any seat has put it together."""

    path: tuple[bytes, ...]
    standing: object
    inputs: dict[int, bytes]
    """The commitments whose secrets make the coming die."""
    voters: frozenset[int]
    members: tuple[int, ...]
    """The seats that had a part in the last entry."""
    last_turn: bytes
    drawn: bool = False
    regroup: tuple[int, int] = NO_REGROUP
    shares: dict[int, set] = field(default_factory=dict)

    @property
    def head(self):
        return len(self.path) - 1, self.path[-1]

    @property
    def rank(self):
        return self.regroup, len(self.path)

    @property
    def over(self):
        return self.standing.roller is None

    def holds(self, head):
        return head[0] < len(self.path) and self.path[head[0]] == head[1]

    def then(self, entry_hash, **changes):
        return replace(self, path=(*self.path, entry_hash), shares={}, **changes)


class Model:
    """Every log that can be made of the statements given to `add`."""

    def __init__(self, table, referee, honest):
        self._table, self._referee, self._honest = table, referee, honest
        seats = tuple(range(len(table.rows)))
        inputs = {seat: row.commitment for seat, row in enumerate(table.rows)}
        root = Log((table.game,), referee(table, seats), inputs, frozenset(seats), seats, table.game)
        self.logs = {root.head: root}
        self.secrets = {}
        self._resigns = set()
        self._yeses = {}

    def commitment(self, seat, secret):
        return hashed("speedmade commitment", self._table.nonce, self._table.rows[seat].key, secret)

    def opens(self, log, seat, secret):
        return self.commitment(seat, secret) == log.inputs.get(seat)

    def die(self, log):
        """None while a secret is hidden."""
        secrets = self._secrets_of(log)
        return None if None in secrets else 1 + draws("speedmade die", self._table.game, secrets, [6])[0]

    def add(self, said, log):
        """The log that this statement completes, if any."""
        made = None
        if said.kind == "share" and said.seat in log.standing.racing:
            if self.opens(log, said.seat, said.fields[0]):
                self.secrets[log.inputs[said.seat]] = said.fields[0]
                log.shares.setdefault(said.seat, set()).add(said.fields)
        elif said.kind == "resign":
            self._resigns.add((said.seat, said.head))
        elif said.kind == "turn" and said.seat == log.standing.roller:
            made = self._turn(said, log)
        elif said.kind == "yes" and not log.over:
            made = self._yes(said, log)
        if made:
            self.logs[made.head] = made
        return made

    def _secrets_of(self, log):
        return [self.secrets.get(log.inputs[seat]) for seat in sorted(log.inputs)]

    def _turn(self, said, log):
        pairs, move = said.fields
        racing = log.standing.racing
        shares = dict(zip(racing, pairs, strict=False))
        if len(pairs) != len(racing) or any(shares[seat] not in log.shares.get(seat, ()) for seat in racing):
            return None
        standing = log.standing.after(self.die(log), move) if log.drawn else self._draw(log, move)
        if standing is None:
            return None
        return log.then(
            said.hash,
            standing=standing,
            inputs={seat: shares[seat][1] for seat in standing.racing},
            voters=frozenset(standing.racing),
            members=racing,
            last_turn=said.hash,
            drawn=True,
        )

    def _draw(self, log, move):
        order = list(range(len(self._table.rows)))
        bounds = range(len(order), 1, -1)
        picks = draws("speedmade draw", self._table.game, self._secrets_of(log), bounds)
        for bound, pick in zip(bounds, picks, strict=True):
            order[bound - 1], order[pick] = order[pick], order[bound - 1]
        gone = [seat for seat in order if seat not in log.standing.racing]
        return None if move else self._referee(self._table, tuple(order)).without(gone)

    def _yes(self, said, log):
        attempt, fresh = said.fields
        number, stay, resigns, secrets = attempt
        given = self._yeses.setdefault((said.head, attempt), {})
        given[said.seat] = fresh
        if any(seat not in given for seat in stay):
            return None
        out = [seat for seat in log.standing.racing if seat not in stay]
        resigned = {seat for seat, head, _ in resigns if (seat, head) in self._resigns and log.holds(head)}
        voters = log.voters - resigned
        lawful = len(resigned) == len(resigns) and (resigned == set(out) or 2 * len(stay) > len(voters))
        # What an honest seat agreed to counts even if unlawful, so that the harm it does is seen.
        if not lawful and self._honest.isdisjoint(stay):
            return None
        commitments = tuple(given[seat] for seat in stay)
        return log.then(
            hashed("speedmade regroup", self._table.game, said.head, attempt, commitments),
            standing=log.standing.without(out),
            inputs=log.inputs if secrets or not out else dict(zip(stay, commitments, strict=True)),
            voters=voters,
            members=stay,
            regroup=number,
        )

    def cheat_in(self, said):
        log = self.logs[said.head]
        if said.kind == "share" and said.seat in log.standing.racing:
            return None if self.opens(log, said.seat, said.fields[0]) else "C4"
        return "C5" if said.kind == "turn" and said.tie not in self.logs else None

    def cheat_between(self, one, other):
        """For two different statements of one seat, in this order."""
        if one.kind != "yes":
            return "C1" if one.kind == other.kind != "resign" and one.head[0] == other.head[0] else None
        if other.kind == "yes":
            if one.attempt_number == other.attempt_number:
                return "C2"
            return "C7" if len(one.stay) == 1 and other.attempt_number > one.attempt_number else None
        if self.logs[one.head].holds(other.tie):
            return "C6" if other.kind == "resign" else None
        return "C3" if self.logs[other.head].regroup < one.attempt_number else None

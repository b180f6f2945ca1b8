"""Holds every key of a table and signs whatever it is asked to, so that a test can make any log or lie."""

from dataclasses import replace
from hashlib import sha256

from speedmade_p2p.log.referee import make_table, referee, standing_of
from speedmade_p2p.rules import COLOURS, Bay, Board
from speedmade_protocol import codec, files
from speedmade_protocol.crypto import SigningKey, Verifier
from speedmade_protocol.dice import Seed, roll_die
from speedmade_protocol.entries import Regroup, TableEntry, TurnEntry, encode_entry
from speedmade_protocol.judge import judge
from speedmade_protocol.statements import (
    NO_ATTEMPT,
    Attempt,
    AttemptNumber,
    Resign,
    Resignation,
    Share,
    Turn,
    Yes,
)
from speedmade_protocol.table import Row
from speedmade_protocol.vote import going, roll_stands

NAMES = ("Ann", "Ben", "Cem", "Dot", "Eve", "Fay")
ANN, BEN, CEM, DOT, EVE, FAY = range(6)
YARD = Board("yard", 20, (4, 13), (Bay("orange", 3, (6, 9)), Bay("grün", 12, (15, 17))))


def fixed(*words):
    """Thirty-two bytes that are the same in every run."""
    return sha256(repr(words).encode()).digest()


class Forge:
    """`changes` replace fields of the Table before it is signed. Another `label` gives another game."""

    def __init__(self, seats=3, label="", board=YARD, names=NAMES, head_starts=(), **changes):
        self.keys = [SigningKey(fixed("key", seat)) for seat in range(seats)]
        self.seeds = [Seed(fixed("seed", label, seat)) for seat in range(seats)]
        nonce = fixed("nonce", label)
        rows = [Row.make(names[n], COLOURS[n], self.keys[n].key, self.seeds[n], nonce) for n in range(seats)]
        self.table = replace(make_table(board, nonce, rows, head_starts), **changes)
        self.game = self.table.game
        self._secrets = {
            row.commitment: seed.first_secret() for row, seed in zip(rows, self.seeds, strict=True)
        }

    def table_entry(self, table=None):
        table = table or self.table
        return TableEntry(table, tuple(key.sign(table.payload) for key in self.keys[: len(table.rows)]))

    def add(self, link, entry):
        return judge(link, entry, referee, Verifier())

    def play(self, turns=10_000, link=None):
        """The log after that many more entries, of which the Order is one, or at the game's end."""
        link = link or self.add(None, self.table_entry())
        for _ in range(turns):
            if not link.over:
                link = self.add(link, self.turn(link))
        return link

    def play_until(self, wanted, link=None):
        link = link or self.play(1)
        while not wanted(link):
            link = self.add(link, self.turn(link))
        return link

    def sign(self, statement):
        return statement.signed(self.keys[statement.seat])

    def secret(self, link, seat):
        return self._secrets[link.commitments[seat]]

    def die(self, link):
        return roll_die(self.game, link.all_secrets([self.secret(link, seat) for seat in link.racing]))

    def moves(self, link):
        return sorted(standing_of(link).position.moves(self.die(link)), key=repr)

    def share(self, link, seat, **changes):
        share = Share(self.game, seat, link.head, self.secret(link, seat), self._commit(link, seat, Share))
        return self.sign(replace(share, **changes))

    def turn(self, link, instead=(), **changes):
        """The roller's next entry. The Shares in `instead` take the place of those seats' honest ones."""
        others = {share.seat: share for share in instead}
        shares = [others.get(seat) or self.share(link, seat) for seat in link.racing]
        moves = [()] if link.order is None else self.moves(link)
        pairs = tuple((share.secret, share.commitment) for share in shares)
        turn = Turn(self.game, link.roller, link.head, pairs, moves[link.head.hash[0] % len(moves)])
        return TurnEntry(self.sign(replace(turn, **changes)), tuple(share.signature for share in shares))

    def resign(self, link, seat):
        return self.sign(Resign(self.game, seat, link.head))

    def attempt(self, link, stay, count=1, resigns=(), carry=False):
        return Attempt(
            AttemptNumber(count, stay[0]),
            tuple(stay),
            tuple(Resignation(resign.seat, resign.head, resign.signature) for resign in resigns),
            tuple(self.secret(link, seat) for seat in going(link, stay)) if carry else (),
        )

    def yes(self, link, seat, attempt, **changes):
        fresh = b"" if roll_stands(link, attempt) else self._commit(link, seat, Yes, attempt.number)
        return self.sign(replace(Yes(self.game, seat, link.head, attempt, fresh), **changes))

    def regroup(self, link, attempt, **changes):
        return Regroup.of([self.yes(link, seat, attempt, **changes) for seat in attempt.stay])

    def vote(self, link, stay, **terms):
        """The log after a Regroup in which these seats stay."""
        return self.add(link, self.regroup(link, self.attempt(link, stay, **terms)))

    def _commit(self, link, seat, kind, number=NO_ATTEMPT):
        secret = self.seeds[seat].secret(self.game, link.head, kind.TAG, number)
        commitment = link.commitment_to(seat, secret)
        self._secrets[commitment] = secret
        return commitment


def records(link):
    return [encode_entry(step.entry) for step in link.since()] if link else []


def log_file(link, *more):
    """A log, followed by entries or raw records that nobody has judged."""
    extra = [item if isinstance(item, bytes) else encode_entry(item) for item in more]
    return files.header("log") + files.frame([*records(link), *extra])


def proof_file(cheat, statements, *chains, more=()):
    entries = dict.fromkeys(record for link in chains for record in records(link))
    claim = codec.pack(("speedmade proof", cheat, tuple(statement.wire for statement in statements)))
    return files.header("proof") + files.frame([*entries, *map(encode_entry, more), claim])


def flip(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)

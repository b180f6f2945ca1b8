"""The one judge of entries. Live play, catch-up, resume, audit and replay all come through here.

The order of the checks is part of the format, since it decides which reason a bad entry gets.
"""

from collections.abc import Sequence

from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.dice import draw_order, roll_die
from speedmade_protocol.entries import Entry, Regroup, TableEntry, TurnEntry
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_ENTRIES, MAX_REGROUPS
from speedmade_protocol.referee import Referee, Standing
from speedmade_protocol.statements import Statement, Turn
from speedmade_protocol.table import Table


class SignedFault(Fault):
    """A fault that lies in a statement whose signature holds."""

    def __init__(self, reason: Reason, detail: str, statement: Statement) -> None:
        super().__init__(reason, detail)
        self.statement = statement


def check_table(table: Table, referee: Referee) -> Standing:
    """All that can be said of a Table before it is signed. Until the draw, seats rank as listed."""
    table.check_rows()
    return referee(table, tuple(range(len(table.rows))))


def judge(parent: Link | None, entry: Entry, referee: Referee, verifier: Verifier) -> Link:
    """The log that `entry` makes of `parent`, or a Fault."""
    if parent is None:
        if not isinstance(entry, TableEntry):
            raise Fault(Reason.NO_TABLE, "a log must begin with a Table")
        return _judge_table(entry, referee, verifier)
    if isinstance(entry, TableEntry):
        raise Fault(Reason.WRONG_PARENT, "only the first entry may be a Table")
    if entry.game != parent.table.game:
        raise Fault(Reason.WRONG_GAME, "it belongs to another game")
    if entry.parent != parent.head:
        raise Fault(Reason.WRONG_PARENT, "it does not follow the entry before it")
    if parent.over:
        raise Fault(Reason.AFTER_THE_END, "the game was already over")
    if entry.made.number >= MAX_ENTRIES:
        raise Fault(Reason.TOO_LARGE, f"a log has at most {MAX_ENTRIES} entries")
    if isinstance(entry, TurnEntry):
        return _judge_turn(parent, entry, referee, verifier)
    return _judge_regroup(parent, entry, verifier)


def outcome(
    parent: Link, turn: Turn, referee: Referee
) -> tuple[Standing | None, tuple[int, ...], int | None]:
    """The standing after a Turn (None if its move is illegal), the turn order, and the Turn's die."""
    table = parent.table
    secrets = parent.all_secrets([secret for secret, _ in turn.shares])
    if parent.order is not None:
        die = roll_die(table.game, secrets)
        return parent.standing.after(die, turn.move), parent.order, die
    order = draw_order(table.game, secrets, len(table.rows))
    gone = [seat for seat in order if seat not in parent.racing]
    return referee(table, order).without(gone) if turn.move == () else None, order, None


def _judge_table(entry: TableEntry, referee: Referee, verifier: Verifier) -> Link:
    table = entry.table
    standing = check_table(table, referee)
    _count_signers(table.rows, entry.signatures)
    for seat, (row, signature) in enumerate(zip(table.rows, entry.signatures, strict=True)):
        if not verifier.holds(row.key, table.payload, signature):
            raise Fault(Reason.BAD_SIGNATURE, f"the signature of seat {seat} does not hold")
    commitments = {seat: row.commitment for seat, row in enumerate(table.rows)}
    return Link(None, entry, entry.made, table, (), standing, None, commitments, {}, frozenset(commitments))


def _judge_turn(parent: Link, entry: TurnEntry, referee: Referee, verifier: Verifier) -> Link:
    table, turn = parent.table, entry.turn
    turn.verify(table, verifier)
    if turn.seat != parent.roller:
        raise SignedFault(Reason.OUT_OF_TURN, "it was another seat's turn", turn)
    _count_signers(parent.racing, turn.shares, entry.share_signatures)
    shares = entry.shares(parent.racing)
    for share in shares:
        share.verify(table, verifier)
        if not parent.opens(share.seat, share.secret):
            raise SignedFault(Reason.FALSE_REVEAL, "a secret is not the one that was committed to", share)
    standing, order, die = outcome(parent, turn, referee)
    if standing is None:
        raise SignedFault(Reason.ILLEGAL_MOVE, "the rules do not allow its move", turn)
    return Link(
        parent,
        entry,
        entry.made,
        table,
        (*shares, turn),
        standing,
        order,
        commitments={share.seat: share.commitment for share in shares if share.seat in standing.racing},
        carried={},
        voters=frozenset(standing.racing),
        regroup=parent.regroup,
        openers=parent.openers,
        die=die,
    )


def _judge_regroup(parent: Link, entry: Regroup, verifier: Verifier) -> Link:
    table, attempt = parent.table, entry.attempt
    vote.check_attempt(parent, attempt, verifier)
    _count_signers(attempt.stay, entry.commitments, entry.signatures)
    yeses = entry.yeses()
    for yes in yeses:
        yes.verify(table, verifier)
        vote.check_yes(parent, yes)
    if len(parent.openers) >= MAX_REGROUPS:
        raise Fault(Reason.TOO_LARGE, f"a log has at most {MAX_REGROUPS} Regroups")
    out = vote.going(parent, attempt.stay)
    if vote.roll_stands(parent, attempt):
        commitments = {seat: parent.commitments[seat] for seat in attempt.stay}
        carried = parent.carried | dict(zip(out, attempt.secrets, strict=True))
    else:
        commitments = {yes.seat: yes.commitment for yes in yeses}
        carried = {}
    resigns = [resign.statement(table.game) for resign in attempt.resigns]
    return Link(
        parent,
        entry,
        entry.made,
        table,
        (*resigns, *yeses),
        parent.standing.without(out),
        parent.order,
        commitments,
        carried,
        voters=parent.voters - {resign.seat for resign in resigns},
        regroup=attempt.number,
        openers=(*parent.openers, attempt.number.opener),
    )


def _count_signers(signers: Sequence[object], *lists: Sequence[object]) -> None:
    if any(len(items) != len(signers) for items in lists):
        raise Fault(Reason.WRONG_SIGNERS, f"it needs the part and the signature of {len(signers)} seats")

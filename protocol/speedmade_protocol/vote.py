"""The vote: which attempts are valid. To be read beside the spec's "Leaving".

Voting a seat out races with that seat's late Turn, so attempts are numbered like Paxos ballots:

- Those who stay are a majority of the voters, so any two valid attempts share a signer.
- A seat says Yes only on a log that holds all that it has signed, and to ever higher numbers.
- After a Yes it signs nothing else until its log has a Regroup of at least that number.

So at most one side of a split can go on, and it is the one with the higher-ranked log.
"""

from collections.abc import Collection, Sequence

from speedmade_protocol.chain import Link
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.statements import Attempt, AttemptNumber, Yes


def going(link: Link, stay: Collection[int]) -> tuple[int, ...]:
    return tuple(seat for seat in link.racing if seat not in stay)


def roll_stands(link: Link, attempt: Attempt) -> bool:
    return bool(attempt.secrets) or attempt.stay == link.racing


def enough_stay(link: Link, stay: Collection[int], resigned: Collection[int]) -> bool:
    """The majority rule. `resigned` are among those who go."""
    return len(resigned) == len(going(link, stay)) or 2 * len(stay) > len(link.voters) - len(resigned)


def must_wait(link: Link, newest_yes: AttemptNumber) -> bool:
    """Whether a seat's newest Yes still forbids it to sign a Share, Turn or Resign on this log."""
    return link.regroup < newest_yes


def may_carry(link: Link, out: Sequence[int], secrets: Sequence[bytes]) -> bool:
    return link.roller not in out and len(secrets) == len(out) and all(map(link.opens, out, secrets))


def check_attempt(link: Link, attempt: Attempt, verifier: Verifier) -> None:
    number, stay, resigns, secrets = attempt
    if number.tally == 0 or number <= link.regroup:
        raise Fault(Reason.STALE_ATTEMPT, "its number is not above that of the last Regroup")
    if number.opener not in stay or stay != tuple(seat for seat in link.racing if seat in stay):
        raise Fault(
            Reason.BAD_STAYERS, "those who stay must be racing, in seat order, and include the opener"
        )
    out = going(link, stay)
    resigned = [resign.seat for resign in resigns]
    if resigned != [seat for seat in out if seat in resigned]:
        raise Fault(Reason.BAD_RESIGN, "its Resigns must be of seats that go, in seat order")
    for resign in resigns:
        if not link.contains(resign.head):
            raise Fault(Reason.BAD_RESIGN, "a Resign names a head that is not in this log")
        resign.statement(link.table.game).verify(link.table, verifier)
    if not enough_stay(link, stay, resigned):
        raise Fault(Reason.NO_MAJORITY, "those who stay are not more than half")
    if secrets and not may_carry(link, out, secrets):
        raise Fault(Reason.BAD_SECRETS, "it may carry only the secrets of all who go, if the roller stays")


def check_yes(link: Link, yes: Yes) -> None:
    """For a Yes whose attempt is valid."""
    if yes.seat not in yes.attempt.stay:
        raise Fault(Reason.WRONG_SIGNERS, "only a seat that stays says Yes")
    if bool(yes.commitment) == roll_stands(link, yes.attempt):
        raise Fault(Reason.BAD_COMMITMENT, "a Yes has a fresh commitment exactly if the roll is redone")

"""The closed list of cheats, C1 to C7. No honest seat can sign statements that fit one."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeAlias

from speedmade_protocol.chain import Link
from speedmade_protocol.judge import outcome
from speedmade_protocol.referee import Referee
from speedmade_protocol.statements import Head, Resign, Share, Statement, Turn, Yes

Act: TypeAlias = Share | Turn | Resign
"""The statements that tie a seat to one log."""


class Cheat(StrEnum):
    TWO_FOR_ONE_ENTRY = "C1"
    TWO_FOR_ONE_ATTEMPT = "C2"
    BROKEN_YES = "C3"
    FALSE_REVEAL = "C4"
    ILLEGAL_MOVE = "C5"
    YES_AFTER_RESIGN = "C6"
    YES_AFTER_SOLE_STAY = "C7"

    @property
    def needs_chains(self) -> bool:
        return self not in (Cheat.TWO_FOR_ONE_ENTRY, Cheat.TWO_FOR_ONE_ATTEMPT, Cheat.YES_AFTER_SOLE_STAY)


def tie(act: Act) -> Head:
    """The head that an act ties its signer to."""
    return act.made if isinstance(act, Turn) else act.head


def shows(
    cheat: Cheat, statements: Sequence[Statement], chain: Callable[[Head], Link], referee: Referee
) -> bool:
    """Whether verified statements of one game, in this order, are that cheat. `chain` may raise."""
    if len({statement.seat for statement in statements}) != 1:
        return False
    match cheat, statements:
        case Cheat.TWO_FOR_ONE_ENTRY, (Share() | Turn() as one, other):
            return type(one) is type(other) and one.head.number == other.head.number and one != other
        case Cheat.TWO_FOR_ONE_ATTEMPT, (Yes() as one, Yes() as other):
            return one.attempt.number == other.attempt.number and one != other
        case Cheat.BROKEN_YES, (Yes() as yes, Share() | Turn() | Resign() as act):
            voted_on, acted_on = chain(yes.head), chain(act.head)
            return acted_on.regroup < yes.attempt.number and not voted_on.contains(tie(act))
        case Cheat.FALSE_REVEAL, (Share() as share,):
            link = chain(share.head)
            return share.seat in link.racing and not link.opens(share.seat, share.secret)
        case Cheat.ILLEGAL_MOVE, (Turn() as turn,):
            return _is_illegal(chain(turn.head), turn, referee)
        case Cheat.YES_AFTER_RESIGN, (Yes() as yes, Resign() as resign):
            return chain(yes.head).contains(resign.head)
        case Cheat.YES_AFTER_SOLE_STAY, (Yes() as sole, Yes() as later):
            return sole.attempt.stay == (sole.seat,) and later.attempt.number > sole.attempt.number
    return False


def _is_illegal(link: Link, turn: Turn, referee: Referee) -> bool:
    if turn.seat != link.roller:
        return not link.over
    return len(turn.shares) == len(link.racing) and outcome(link, turn, referee)[0] is None

"""Which seats owe the game something that they could sign. To be read beside the spec's "Holding up".

One seat can make an honest one owe, but only what it pays at once. So a debt counts only once it has stood.
"""

from collections.abc import Collection, Mapping

from speedmade_protocol.entries import Regroup
from speedmade_protocol.limits import DEBT_SECONDS, REMOVAL_SECONDS
from speedmade_protocol.seat import Seat
from speedmade_protocol.vote import enough_stay, going
from speedmade_protocol.voter import Voter, is_plain


def debts(seat: Seat) -> dict[int, float]:
    """The seats that owe, each with the seconds for which that debt must stand before it counts."""
    voter, link = seat.voter, seat.best
    owed = _to_the_majority(voter) | (_of_the_roll(voter) or _of_the_vote(voter))
    # A cheat can bind honest seats to different logs, where each seems to withhold its part from the others.
    involved = {*link.racing, *(statement.seat for statement in link.statements)}
    if cheats := involved.intersection(seat.tree.witness.culprits):
        return {row: seconds for row, seconds in owed.items() if row in cheats}
    return owed


def outvoted(voter: Voter, wishes: Mapping[int, Collection[int]]) -> set[int]:
    """The racers that a majority wishes out, by these wishes. Those that go unasked are not listed."""
    racers = going(voter.link, voter.resigns)
    wishing = {row: [other for other in racers if row in wishes.get(other, ())] for row in racers}
    return {
        row
        for row, stay in wishing.items()
        if row not in voter.culprits and row not in stay and enough_stay(voter.link, stay, voter.resigns)
    }


def _to_the_majority(voter: Voter) -> dict[int, float]:
    """The wish, and then the Yes, of each seat that would stay when a majority wishes others out."""
    if not (out := outvoted(voter, voter.wishes)):
        return {}
    stay, yeses = going(voter.link, [*out, *voter.resigns]), voter.pool.yeses
    owing = [row for row in stay if not out.issubset(voter.wishes.get(row, ()))]
    own = yeses.get(voter.seat)
    if not owing and own and own.attempt.stay == stay and voter.is_seconded(own):
        owing = [row for row in stay if row not in yeses or yeses[row].attempt.number < own.attempt.number]
    return dict.fromkeys(owing, DEBT_SECONDS)


def _of_the_roll(voter: Voter) -> dict[int, float]:
    """The missing Shares, or else the Turn, of seats that no Yes or Resign keeps from signing them."""
    link, shares = voter.link, voter.pool.shares_on(voter.link)
    missing = [row for row in link.racing if row != link.roller and row not in shares]
    due = missing or [row for row in link.racing if row == link.roller]
    # A seat gains no time by interrupting its own debt with a Regroup.
    interrupted = isinstance(link.entry, Regroup) and link.parent and link.parent.racing == link.racing
    opener = link.regroup.opener if interrupted else None
    return {
        row: 0.0 if row == opener else DEBT_SECONDS
        for row in due
        if row not in voter.pool.yeses and row not in voter.resigns
    }


def _of_the_vote(voter: Voter) -> dict[int, float]:
    """The answers to the highest attempt if nobody could refuse it, or else a better attempt."""
    link = voter.link
    waiting = [
        yes for row, yes in voter.pool.yeses.items() if row in link.racing and row not in voter.resigns
    ]
    if not waiting:
        return {}
    top = max(waiting, key=lambda yes: (yes.attempt.number, yes.opens))
    if top.head == link.head and not is_plain(link, top.attempt):
        return {voter.who_sees_through(top): 2 * REMOVAL_SECONDS}
    if top.opens and voter.deserves_answer(top):
        # A seat that only watches cannot tell whether the others are putting off a repeat.
        can_tell = voter.seat in link.racing or voter.is_seconded(top)
        return dict.fromkeys(voter.yet_to_answer(top) if can_tell else (), DEBT_SECONDS)
    return {voter.who_sees_through(top): DEBT_SECONDS}

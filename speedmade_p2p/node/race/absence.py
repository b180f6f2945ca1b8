"""Tells who is awaited, and asks the people here whether to go on without them."""

from collections.abc import Callable, Sequence

from speedmade_p2p.events import Absence, Event, Notice, VoteWanted, Waiting
from speedmade_p2p.log.narrator import players_of, seat_of, seats_of
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_p2p.numbering import RowNumber
from speedmade_p2p.text import N_
from speedmade_protocol import vote
from speedmade_protocol.patience import Patience
from speedmade_protocol.seat import Seat

ASK_AFTER_SECONDS = 15.0
"""Long enough for a laptop to wake or a node to be started again, so that nobody is asked for nothing."""

REMIND_SECONDS = 5.0


class Absences(Patience[LocalSeat]):
    """A node's `Patience`, told as events."""

    def __init__(self, seats: Sequence[LocalSeat], emit: Callable[[Event], None], patient: bool) -> None:
        super().__init__(seats, patient=patient)
        self.seconds_alone = 0.0
        """For how long no racer of another node has been within reach."""
        self.stalled = False
        """Seats are awaited, and those that are here are too few to go on without them."""
        self._told_alone = False
        self._emit = emit
        self._here = {local.row for local in seats}
        self._told: tuple[object, ...] = ((), (), ())
        self._asked: tuple[tuple[RowNumber, ...], bool] = (), False
        self._remind_at = 0.0

    def update(self, seat: Seat, now: float) -> None:
        super().update(seat, now)
        self._tell(seat, now)
        others = set(seat.held.racing) - self._here - seat.pool.resigns_on(seat.held).keys()
        self.seconds_alone = min(self.absent.values(), default=0.0) if self.absent.keys() == others else 0.0
        if self.seconds_alone >= ASK_AFTER_SECONDS and not (self.seen - self._here or self._told_alone):
            self._told_alone = True
            template = N_(
                "No other player has been reached yet. They come back with `speedmade resume`."
                " If they have finished without you, `speedmade resume {game}` on their computer"
                " sends you the end."
            )
            self._emit(Notice(template, {"game": seat.held.table.game.hex()[:8]}))

    def _tell(self, seat: Seat, now: float) -> None:
        link, presence, awaited = seat.held, seat.presence, self.awaited
        undecided = [local for local in self.voters if not self.votes[local.row] >= awaited.keys()]
        others = (row for row in presence.pulses if row not in self._here and presence.is_present(row))
        wishes = {row: presence.pulses[row].wishes for row in others} | (self.votes if undecided else {})
        wishing = [row for row in link.racing if awaited.keys() & wishes.get(row, ())]
        idle = self.idle.keys() - self.absent.keys()
        state = tuple(awaited), tuple(wishing), tuple(sorted(idle))
        if state == self._told and not (awaited and now >= self._remind_at):
            return
        self._told, self._remind_at = state, now + REMIND_SECONDS
        players = players_of(link)
        absences = tuple(
            Absence(seat_of(link, row), players[seat_of(link, row)].name, seconds, idle=row in idle)
            for row, seconds in awaited.items()
        )
        resigned = seat.pool.resigns_on(link)
        stay = vote.going(link, [*awaited, *resigned])
        can_vote = bool(awaited and self._here.intersection(stay)) and vote.enough_stay(link, stay, resigned)
        names = tuple(players[number].name for number in seats_of(link, wishing))
        self.stalled = bool(awaited) and not can_vote
        self._emit(Waiting(absences, can_vote, names))
        overdue = all(row in self.idle or seconds >= ASK_AFTER_SECONDS for row, seconds in awaited.items())
        question = tuple(map(RowNumber, awaited))
        if question != self._asked[0]:
            self._asked = (), False
        # Another's yes is worth asking once more for, however often it is given and taken back.
        if can_vote and undecided and (wishing or overdue) and self._asked < (question, bool(wishing)):
            self._asked = question, bool(wishing)
            self._emit(VoteWanted(absences, tuple(local.who for local in undecided if local.who)))

"""Who is awaited, for how long, and whom this node's seats therefore wish out."""

from collections.abc import Callable, Collection, Iterable, Sequence

from speedmade_p2p.events import Absence, Event, Notice, VoteWanted, Waiting
from speedmade_p2p.narrator import players_of, seat_of, seats_of
from speedmade_p2p.node.race.seat import LocalSeat
from speedmade_protocol import vote
from speedmade_protocol.limits import ABSENT_SECONDS
from speedmade_protocol.seat import Seat

ASK_AFTER_SECONDS = 15.0
"""Long enough for a laptop to wake or a node to be started again, so that nobody is asked for nothing."""

IDLE_SECONDS = 300.0
"""A seat that is there may take its time. After this long people are asked; a bot never decides it."""

REMIND_SECONDS = 5.0


class Absences:
    """A `patient` node starts a seat's grace only once it has seen that seat."""

    def __init__(self, seats: Sequence[LocalSeat], emit: Callable[[Event], None], patient: bool) -> None:
        self.seconds_alone = 0.0
        """For how long no racer of another node has been within reach."""
        self.stalled = False
        """Seats are awaited, and those that are here are too few to go on without them."""
        self._told_alone = False
        self._seats, self._emit, self._patient = seats, emit, patient
        self._here = {local.row for local in seats}
        self._seen: set[int] = set()
        self._heard_at: dict[int, float] = {}
        self._progress: tuple[object, ...] = ()
        self._progress_at = 0.0
        self._idle: list[int] = []
        self._votes: dict[int, set[int]] = {local.row: set() for local in seats}
        self._told: tuple[object, ...] = ((), ())
        self._asked: tuple[object, ...] = ()
        self._remind_at = 0.0

    def vote_out(self, voters: Iterable[LocalSeat], rows: Collection[int]) -> None:
        """Take the answer of these people."""
        for voter in voters:
            self._votes[voter.row] = set(rows)

    def update(self, seat: Seat, now: float) -> None:
        absent = self._seconds_absent(seat, now)
        idle = self._seconds_idle(seat, now, bool(absent))
        people = [local for local in self._seats if not local.automatic and local.row not in idle]
        # One who is out of the race may have left the room, so she decides only if nobody else can.
        voters = [local for local in people if local.row in seat.held.racing] or people
        awaited = absent or (idle if voters else {})
        for vote_cast in self._votes.values():
            vote_cast.intersection_update(awaited)
        agreed = set(awaited).intersection(*(self._votes[voter.row] for voter in voters))
        for local in self._seats:
            if local.seat:
                followed = agreed if voters else self._overdue(absent, local.grace_seconds)
                own = self._votes[local.row]
                local.seat.wish((own if local in voters else own.union(followed)) - {local.row})
        self._tell(seat, awaited, now, [it for it in voters if not self._votes[it.row] >= awaited.keys()])
        alone = absent.keys() == set(seat.held.racing) - self._here - seat.pool.resigns_on(seat.held).keys()
        self.seconds_alone = min(absent.values(), default=0.0) if alone else 0.0
        if self.seconds_alone >= ASK_AFTER_SECONDS and not (self._seen - self._here or self._told_alone):
            self._told_alone = True
            self._emit(
                Notice(
                    "No other player has been reached yet. They come back with `speedmade resume`."
                    " If they have finished without you, `speedmade resume {game}` on their computer"
                    " sends you the end.",
                    {"game": seat.held.table.game.hex()[:8]},
                )
            )

    def _seconds_absent(self, seat: Seat, now: float) -> dict[int, float]:
        # Only a seat's own link shows that it is back: anyone can pass on yesterday's Pulses.
        self._seen.update(seat.presence.neighbours())
        absent = {}
        resigned = seat.pool.resigns_on(seat.held)
        for row in seat.held.racing:
            if row in self._here or row in resigned:
                continue
            if seat.presence.is_present(row):
                self._heard_at[row] = now - ABSENT_SECONDS
            elif (seconds := now - self._heard_at.setdefault(row, now)) >= ABSENT_SECONDS:
                absent[row] = seconds
        return absent

    def _seconds_idle(self, seat: Seat, now: float, anyone_absent: bool) -> dict[int, float]:
        progress = seat.held.head, len(seat.pool.shares_on(seat.held))
        if anyone_absent or progress != self._progress:
            self._progress, self._progress_at, self._idle = progress, now, []
        seconds = now - self._progress_at
        if seconds >= IDLE_SECONDS and not self._idle:
            bots_here = [local.row for local in self._seats if local.automatic]
            self._idle = [row for row in _due(seat) if row not in bots_here]
        return dict.fromkeys(self._idle, seconds)

    def _overdue(self, absent: dict[int, float], grace_seconds: float) -> list[int]:
        counted = (row for row in absent if row in self._seen or not self._patient)
        return [row for row in counted if absent[row] >= grace_seconds]

    def _tell(
        self, seat: Seat, awaited: dict[int, float], now: float, undecided: Sequence[LocalSeat]
    ) -> None:
        link, presence = seat.held, seat.presence
        others = (row for row in presence.pulses if row not in self._here and presence.is_present(row))
        wishes = {row: presence.pulses[row].wishes for row in others} | (self._votes if undecided else {})
        wishing = [row for row in link.racing if awaited.keys() & wishes.get(row, ())]
        state = tuple(awaited), tuple(wishing)
        if state == self._told and not (awaited and now >= self._remind_at):
            return
        self._told, self._remind_at = state, now + REMIND_SECONDS
        players = players_of(link)
        absences = tuple(
            Absence(seat_of(link, row), players[seat_of(link, row)].name, seconds, idle=row in self._idle)
            for row, seconds in awaited.items()
        )
        resigned = seat.pool.resigns_on(link)
        stay = vote.going(link, [*awaited, *resigned])
        can_vote = bool(awaited and self._here.intersection(stay)) and vote.enough_stay(link, stay, resigned)
        names = tuple(players[number].name for number in seats_of(link, wishing))
        self.stalled = bool(awaited) and not can_vote
        self._emit(Waiting(absences, can_vote, names))
        if not awaited:
            self._asked = ()
        elif can_vote and undecided:
            question = tuple(awaited), bool(wishing)
            if question != self._asked and (wishing or min(awaited.values()) >= ASK_AFTER_SECONDS):
                self._asked = question
                self._emit(VoteWanted(absences, tuple(local.who for local in undecided if local.who)))


def _due(seat: Seat) -> list[int]:
    """The seats from which the game needs something next: a Yes, a Share, or else the roller's Turn."""
    link = seat.held
    if numbers := {row: yes.attempt.number for row, yes in seat.pool.yeses.items()}:
        return [row for row in link.racing if numbers.get(row) != max(numbers.values())]
    missing = [row for row in link.racing if row != link.roller and row not in seat.pool.shares_on(link)]
    return missing or [row for row in link.racing if row == link.roller]

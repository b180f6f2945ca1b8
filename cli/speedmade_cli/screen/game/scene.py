"""All that the screen shows of a game. It follows the events, and may lag a little behind them."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from speedmade_cli.screen.art.maggots import Maggot
from speedmade_cli.screen.art.palette import CONES, KERB, initials
from speedmade_cli.screen.art.race import Moment, Shout
from speedmade_cli.screen.game.choice import Choice
from speedmade_cli.wording import words
from speedmade_p2p import events
from speedmade_p2p.rules import Step

_FEED_LINES = 20


class News(NamedTuple):
    seat: int | None
    text: str


class Scene:
    def __init__(self, started: events.Started) -> None:
        self.players = started.players
        self.local = started.local
        self.people = started.people
        letters = initials(player.name for player in self.players)
        self.maggots = tuple(
            Maggot(letter, CONES.get(player.colour, KERB))
            for letter, player in zip(letters, self.players, strict=True)
        )
        self.position = started.position
        self.cones = started.position.cones
        """Where the cones are drawn, which is on the way to their `position` while they move."""
        self.seat = started.position.seat
        self.die: int | None = None
        self.die_seat = self.seat
        self.rolled_entry: int | None = None
        """The entry whose die is shown, until its move is made."""
        self.tumbling = False
        self.last_mover: int | None = None
        self.traced: Step | None = None
        self.shout: Shout | None = None
        self.roll_wanted: events.RollWanted | None = None
        self.choice: Choice | None = None
        self.waiting = events.Waiting((), can_vote=False, wishing=())
        self.voted_out: tuple[int, ...] = ()
        """The absent seats that the people here want to go on without."""
        self.autopilot = False
        self.may_leave = False
        self.cheats: list[events.CheatProved] = []
        self.rolls = 0
        self.feed: deque[News] = deque(maxlen=_FEED_LINES)
        self._tell(started)

    @property
    def racing_people(self) -> list[int]:
        return [seat for seat in self.people if seat in self.position.racing]

    @property
    def bots_hold_up_others(self) -> bool:
        """Bots of this node still race against players elsewhere, who would have to wait for them."""
        racing = set(self.position.racing)
        return bool(racing.intersection(self.local).difference(self.people) and racing.difference(self.local))

    def apply(self, event: events.Event) -> None:
        match event:
            case events.TurnBegan():
                self._drop_question()
                self.seat, self.rolled_entry = event.seat, None
            case events.RollWanted():
                self._drop_question()
                self.roll_wanted, self.rolled_entry = event, None
                self.seat = self.die_seat = event.seat
                self.die = None
            case events.Rolled():
                self._drop_question()
                self.show_die(event.entry, event.seat, event.die)
            case events.MoveWanted():
                self._drop_question()
                self.show_die(event.entry, event.seat, event.die)
                self.choice = Choice(event)
            case events.Moved() | events.Removed():
                self._drop_question()
                self.position, self.cones = event.after, event.after.cones
                self.seat, self.rolled_entry, self.traced = event.after.seat, None, None
                if isinstance(event, events.Moved):
                    self.die, self.die_seat, self.last_mover = event.die, event.seat, event.seat
                    self.rolls += 1
                else:
                    absent = tuple(seat for seat in self.waiting.absent if seat.seat not in event.seats)
                    self.waiting = replace(self.waiting, absent=absent, wishing=())
            case events.Waiting():
                back = self.waiting.absent and not event.absent
                self.waiting = event
                self.voted_out = tuple(each.seat for each in event.absent if each.seat in self.voted_out)
                # While someone is away that is shown all the time, so only the return is news.
                if not back:
                    return
            case events.AutopilotChanged():
                self.autopilot = event.on
                if event.on:
                    self._drop_question()
            case events.MayLeave():
                self.may_leave = True
                return
            case events.CheatProved():
                self.cheats.append(event)
        self._tell(event)

    def show_die(self, entry: int, seat: int, die: int) -> None:
        self.rolled_entry, self.die, self.shout = entry, die, None
        self.seat = self.die_seat = seat

    def moment(self) -> Moment:
        cones, traced = self.cones, self.traced
        offers: tuple[Step, ...] = ()
        if choice := self.choice:
            cones = choice.cones
            offers = tuple(choice.outcome(move).steps[-1] for move in choice.options if move != choice.chosen)
            traced = offers[choice.selected] if choice.selected < len(offers) else None
        names = tuple(player.name for player in self.players)
        return Moment(self.position.board, names, self.maggots, cones, self.seat, offers, traced, self.shout)

    def _drop_question(self) -> None:
        self.roll_wanted = self.choice = None

    def _tell(self, event: events.Event) -> None:
        if text := " ".join(words.sentences(event, self.players)):
            self.feed.append(News(event.seat if isinstance(event, events.Moved) else None, text))

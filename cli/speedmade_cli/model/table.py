"""The table as it stands. This is the only place in which the views' events are folded into state."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeVar

from speedmade_cli.model.game import Game
from speedmade_cli.model.phones import AgreeToGoOn, Device, OpenBigScreen, OpenPhones, PhonesChanged
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action
from speedmade_p2p.audit import Report
from speedmade_p2p.events import Event
from speedmade_p2p.names import letters
from speedmade_p2p.rules import MAX_SEATS, Board
from speedmade_p2p.standings import Scoreboard

_Seated = TypeVar("_Seated", events.Member, events.Player)

NEWS_KEPT = 20
NOBODY_AWAITED = events.Waiting((), can_vote=False, wishing=())

Stage = Literal["opening", "lobby", "race", "podium"]
Offer = events.TableChanged | events.CodeSuggested | events.WatchOffered | events.ForgetOffered
_News = (
    events.Notice
    | events.Started
    | events.Moved
    | events.Removed
    | events.CheatProved
    | events.AutopilotChanged
)


@dataclass(frozen=True, slots=True)
class Audited(Event):
    """The hub's audit of a game's log. It comes just before `Ended`."""

    report: Report


@dataclass(frozen=True, slots=True)
class Tallied(Event):
    """The evening's standings after this game. It comes after `Ended` if many games had to be audited."""

    game: str
    evening: Scoreboard


@dataclass(frozen=True, slots=True)
class Scored(Event):
    """The standings over all evenings. They are worked out only for the phones."""

    scoreboard: Scoreboard


class TableState(NamedTuple):
    """People are given by their `who`. Every event copies it, which is cheap only for a tuple."""

    cause: Event | Action = Event()
    """The event or the action that led to this state."""
    stage: Stage = "opening"
    invitation: events.TableOpened | None = None
    phones: PhonesChanged | None = None
    phones_wanted: bool = False
    """The page has been asked for. `phones` follows once it is served."""
    big_screens: int = 0
    """How often this computer's browser was asked for."""
    scoreboard: Scoreboard | None = None
    lobby: events.LobbyChanged | None = None
    boards: Mapping[str, Board] = MappingProxyType({})
    """Those that this computer can offer, by name."""
    booked: tuple[str, ...] = ()
    """The people here who wait for a seat at the next game."""
    last_choices: events.ChoicesOffered | None = None
    offer: Offer | None = None
    """What the node has asked about getting to a table, or giving one up."""
    game: Game | None = None
    """Set during the race and on the podium."""
    games_ended: int = 0
    letters: Mapping[str, str] = MappingProxyType({})
    """By name, for all who have sat here and whose letter nobody has taken since."""
    rolled: events.Rolled | None = None
    """The die whose move is being chosen."""
    wanted: events.RollWanted | events.MoveWanted | None = None
    autopilot: frozenset[str] = frozenset()
    waiting: events.Waiting = NOBODY_AWAITED
    seconds_left: Mapping[str, int] = MappingProxyType({})
    """For the people whose time is running out."""
    to_vote: frozenset[str] = frozenset()
    """The people who are asked whether to go on without the awaited."""
    voted: frozenset[str] = frozenset()
    """The people who want to."""
    away_elsewhere: tuple[int, ...] = ()
    """The seats of other nodes whose phones are away."""
    going_on: frozenset[str] = frozenset()
    """The people who would go on without the `awaited_phone`."""
    may_leave: bool = False
    cheats: tuple[events.CheatProved, ...] = ()
    rematch_offered: bool = False
    rematch_taken: bool = False
    news: tuple[Event, ...] = ()
    """The latest events of this stage that are worth a sentence, the oldest first."""
    leaving: bool = False
    closed: events.Closed | None = None

    @property
    def seated(self) -> tuple[events.Member, ...] | tuple[events.Player, ...]:
        return self.game.players if self.game else self.lobby.members if self.lobby else ()

    @property
    def people(self) -> tuple[str, ...]:
        """All people of this node, seated or booked."""
        return tuple(dict.fromkeys([*(each.who for each in self.seated if each.who), *self.booked]))

    @property
    def devices(self) -> tuple[Device, ...]:
        return self.phones.devices if self.phones else ()

    @property
    def at_keyboard(self) -> tuple[str, ...]:
        return tuple(who for who in self.people if not self.device_of(who))

    @property
    def away(self) -> tuple[str, ...]:
        """The people whose device is not connected. The keyboard may take their turns."""
        return self._on_devices(connected=False)

    @property
    def on_phones(self) -> tuple[str, ...]:
        """The people whose device is connected."""
        return self._on_devices(connected=True)

    @property
    def awaited_phone(self) -> str | None:
        """The person whose turn it is, if her device is away."""
        return self.wanted.who if self.wanted and self.wanted.who in self.away else None

    @property
    def board(self) -> Board | None:
        return self.game.position.board if self.game else self.lobby.board if self.lobby else None

    @property
    def has_room(self) -> bool:
        """Whether there is a lobby with a free seat."""
        return self.lobby is not None and len(self.lobby.members) < (self.lobby.seats or MAX_SEATS)

    @property
    def notices(self) -> list[events.Notice]:
        return [event for event in self.news if isinstance(event, events.Notice)]

    def wanted_from(self, people: Collection[str] | None) -> events.RollWanted | events.MoveWanted | None:
        """What is wanted, if one of these people can answer it, or with None the keyboard."""
        people = (*self.at_keyboard, *self.away) if people is None else people
        return self.wanted if self.wanted and self.wanted.who in people else None

    def device_of(self, who: str | None) -> Device | None:
        return next((each for each in self.devices if who in each.people), None)

    def name_of(self, who: str) -> str:
        """The name that the table shows for a person here, such as "Sam 2"."""
        return next((each.name for each in self.seated if each.who == who), who)

    def after(self, *causes: Event | Action) -> "TableState":
        """The state after these events of the node and actions of the views."""
        for cause in causes:
            if isinstance(cause, Action):
                self = _acted(self._replace(cause=cause), cause)
            else:
                self = _with_news(self, _heard(self._replace(cause=cause), cause))
        return self

    def _on_devices(self, *, connected: bool) -> tuple[str, ...]:
        held = {who for device in self.devices if device.connected is connected for who in device.people}
        return tuple(who for who in self.people if who in held) if held else ()


def _heard(state: TableState, event: Event) -> TableState:
    match event:
        case events.TableOpened():
            return state._replace(invitation=event)
        case PhonesChanged():
            state = state._replace(phones=event)
            return state if state.awaited_phone else state._replace(going_on=frozenset())
        case Scored():
            return state._replace(scoreboard=event.scoreboard)
        case events.LobbyChanged():
            lobby = replace(event, members=_with_letters(event.members, state.letters))
            state = state if state.stage == "lobby" else _begin(state, "lobby")
            return _lettered(state._replace(lobby=lobby))
        case events.Booked():
            return state._replace(booked=event.who)
        case events.ChoicesOffered():
            return state._replace(last_choices=event)
        case events.TableChanged(who=()):
            return state._replace(offer=None)
        case events.TableChanged() | events.CodeSuggested() | events.WatchOffered() | events.ForgetOffered():
            return state._replace(offer=event)
        case events.Started():
            game = Game(replace(event, players=_with_letters(event.players, state.letters)))
            return _lettered(_begin(state, "race")._replace(game=game, lobby=None))
        case events.Waiting():
            # A vote is about exactly those who were awaited when it was cast.
            if _seats(event) == _seats(state.waiting) and event.can_vote:
                return state._replace(waiting=event)
            moot = isinstance(state.offer, events.ForgetOffered) and not event.absent
            offer = None if moot else state.offer
            voted = state.voted if event.absent and _seats(event) <= _seats(state.waiting) else frozenset()
            to_vote = state.to_vote if event.absent and event.can_vote else frozenset()
            return state._replace(waiting=event, to_vote=to_vote, voted=voted, offer=offer)
        case events.Away(seats):
            return state._replace(away_elsewhere=seats)
        case events.TimeLeft(who, seconds):
            others = {name: left for name, left in state.seconds_left.items() if name != who}
            return state._replace(seconds_left=others if seconds is None else others | {who: seconds})
        case events.VoteWanted():
            waiting = replace(state.waiting, absent=event.absent, can_vote=True)
            return state._replace(waiting=waiting, to_vote=frozenset(event.who or state.people))
        case events.AutopilotChanged():
            return _piloted(state, event.on, event.who or state.people)
        case events.MayLeave():
            return state._replace(may_leave=True)
        case events.CheatProved():
            return state._replace(cheats=(*state.cheats, event))
        case events.RematchOffered():
            return state._replace(rematch_offered=True)
        case events.Closed():
            return state._replace(closed=event, wanted=None, offer=None, rematch_offered=False)
    return _raced(state, state.game, event) if state.game else state


def _raced(state: TableState, game: Game, event: Event) -> TableState:
    match event:
        case events.TurnBegan():
            return state._replace(wanted=None, rolled=None, going_on=frozenset())
        case events.RollWanted():
            return state._replace(wanted=None if event.who in state.autopilot else event, rolled=None)
        case events.Rolled():
            return state._replace(wanted=None, rolled=event)
        case events.MoveWanted():
            rolled = events.Rolled(event.entry, event.seat, event.die)
            return state._replace(wanted=None if event.who in state.autopilot else event, rolled=rolled)
        case events.Moved():
            return state._replace(game=game._replace(steps=(*game.steps, event)), wanted=None, rolled=None)
        case events.Removed():
            absent = tuple(each for each in state.waiting.absent if each.seat not in event.seats)
            state = _heard(state, replace(state.waiting, absent=absent, wishing=(), undecided=()))
            return state._replace(game=game._replace(steps=(*game.steps, event)), wanted=None, rolled=None)
        case Audited():
            return state._replace(game=game._replace(report=event.report))
        case Tallied() if event.game == game.started.game:
            return state._replace(game=game._replace(evening=event.evening))
        case events.Ended():
            game = game._replace(ended=event, cheats=state.cheats, with_phones=state.phones_wanted)
            return _begin(state, "podium")._replace(game=game, games_ended=state.games_ended + 1)
    return state


def _begin(state: TableState, stage: Stage) -> TableState:
    """Enter a stage, with only what outlasts the one before."""
    if stage == "race" and state.stage != "podium":
        # What the log does not tell may come before `Started`, and still holds if that is told again.
        warnings = tuple(notice for notice in state.notices if notice.warning and state.stage != "lobby")
        return state._replace(stage=stage, news=warnings, wanted=None, rolled=None, offer=None)
    hosting = isinstance(state.cause, events.LobbyChanged) and state.cause.hosting
    return TableState(
        state.cause,
        stage,
        state.invitation,
        state.phones,
        state.phones_wanted,
        state.big_screens,
        state.scoreboard,
        boards=state.boards,
        booked=state.booked,
        last_choices=state.last_choices if stage == "lobby" else None,
        games_ended=state.games_ended,
        letters=state.letters,
        autopilot=state.autopilot if stage == "race" else frozenset(),
        news=state.news if hosting and state.stage == "opening" else (),
        leaving=state.leaving,
    )


def _acted(state: TableState, action: Action) -> TableState:
    """Close the question that an action answers at once, so that no view answers it a second time."""
    people = state.people if action.who is None else (action.who,)
    match action:
        case actions.Roll() | actions.Play():
            return state._replace(wanted=None)
        case actions.SetAutopilot():
            return _piloted(state, action.on, people)
        case actions.VoteOut():
            voted = state.voted.union(people) if action.seats else state.voted.difference(people)
            return state._replace(voted=voted, to_vote=state.to_vote.difference(people))
        case actions.Resign() if state.wanted and state.wanted.who in people:
            return state._replace(wanted=None) if action.seat in (None, state.wanted.seat) else state
        case actions.Leave(who=None) | actions.Forget():
            return state._replace(leaving=True, wanted=None, offer=None, rematch_offered=False)
        case actions.Rematch() if state.rematch_offered:
            return state._replace(rematch_offered=False, rematch_taken=True)
        case AgreeToGoOn(agrees):
            return state._replace(going_on=state.going_on.union(people) if agrees else frozenset())
        case actions.ConfirmTable() if isinstance(state.offer, events.TableChanged):
            left = tuple(who for who in state.offer.who if who not in people)
            return state._replace(offer=replace(state.offer, who=left) if left else None)
        case actions.UseCode() | actions.WatchUntilRematch():
            return state._replace(offer=None)
        case OpenPhones():
            opened = state.big_screens + isinstance(action, OpenBigScreen)
            return state._replace(phones_wanted=True, big_screens=opened)
        case actions.UseChoices():
            return state._replace(last_choices=None)
    return state


def _piloted(state: TableState, on: bool, people: tuple[str, ...]) -> TableState:
    autopilot = state.autopilot.union(people) if on else state.autopilot.difference(people)
    wanted = None if state.wanted and state.wanted.who in autopilot else state.wanted
    return state._replace(autopilot=autopilot, wanted=wanted)


def _with_news(before: TableState, state: TableState) -> TableState:
    event = state.cause
    if isinstance(event, events.Waiting) and event.absent:
        # "Everyone is here again" is no longer true.
        return state._replace(news=tuple(old for old in state.news if not isinstance(old, events.Waiting)))
    # While someone is away that is shown all the time, so only the return is news.
    back = isinstance(event, events.Waiting) and before.waiting.absent
    if isinstance(event, Event) and (back or isinstance(event, _News)):
        return state._replace(news=(*state.news[1 - NEWS_KEPT :], event))
    return state


def _with_letters(players: Sequence[_Seated], held: Mapping[str, str]) -> tuple[_Seated, ...]:
    """The players, each with the letter that she has `held` so far, else her own, else a free one."""
    kept = {each.name: held[each.name] for each in players if each.name in held}
    own = {each.name: each.letter for each in players if each.letter not in kept.values()}
    given = letters((each.name for each in players), own | kept)
    return tuple(replace(each, letter=letter) for each, letter in zip(players, given, strict=True))


def _lettered(state: TableState) -> TableState:
    """Note the letters of those who are seated, so that each keeps hers when others come and go."""
    seated = {each.name: each.letter for each in state.seated}
    absent = {name: letter for name, letter in state.letters.items() if letter not in seated.values()}
    return state._replace(letters=absent | seated)


def _seats(waiting: events.Waiting) -> set[int]:
    return {absence.seat for absence in waiting.absent}

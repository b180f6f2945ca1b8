"""The questions that are open at a table, with the actions that answer them.

They follow from the state alone, so every view offers the same. Their texts are in the present language.
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from speedmade_cli.model import phones, texts
from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.rules import HOUSE_RULES, MIN_SEATS


@dataclass(frozen=True, slots=True)
class Answer:
    """`word` is what one types for it, in every language. It sends `actions`, or leads to `then`."""

    word: str
    label: str
    actions: tuple[Action, ...] = ()
    then: "Question | None" = None
    harmless: bool = False
    """It changes nothing, so it is the default."""


@dataclass(frozen=True, slots=True)
class Question:
    kind: str
    title: str
    answers: Sequence[Answer]
    text: str = ""
    pressing: bool = False
    """A view puts it by itself. The other questions wait until someone calls them up."""

    def answer(self, word: str | None) -> Answer | None:
        return next((answer for answer in self.answers if answer.word == word), None)

    def all_answers(self) -> Iterator[Answer]:
        for answer in self.answers:
            yield from answer.then.all_answers() if answer.then else [answer]


def questions(state: TableState, people: Collection[str] | None = None) -> dict[str, Question]:
    """The open questions by kind, the most urgent first: those for `people`, or with None the keyboard's.

    Any time: `confirm`, `code`, `watch`, `forget`, `leave`, `phones`.
    In the lobby: `start`, `bot`, `remove`, `rule`, `head-start`.
    In the race: `roll`, `move`, `vote`, `autopilot`. On the podium: `rematch`.
    """
    if state.leaving or state.closed:
        return {}
    asker = _Asker(state, people)
    parts = asker.offer, asker.lobby, asker.remove, asker.race, asker.rematch, asker.leave, asker.phones
    return {question.kind: question for part in parts for question in part() if question.answers}


def token(state: TableState, answer: Answer) -> str:
    """A name for what an answer does. In another game, or at another roll, it names nothing."""
    game = state.game.started.game if state.game else state.games_ended
    return hashlib.sha256(repr((game, answer.actions)).encode()).hexdigest()[:16]


class _Asker:
    def __init__(self, state: TableState, people: Collection[str] | None) -> None:
        self.state = state
        self.keyboard = people is None
        self.mine = state.at_keyboard if people is None else [who for who in state.people if who in people]

    def actors(self, people: Collection[str]) -> list[str | None]:
        """Those of `people` for whom this view acts. The keyboard of a node without phones acts for all."""
        own: list[str | None] = [who for who in self.mine if who in people]
        return [None] if own and self.keyboard and len(own) == len(self.state.people) else own

    def offer(self) -> Iterator[Question]:
        leave, text = Answer("no", _("Leave"), (actions.Leave(),)), ""
        match self.state.offer:
            case events.TableChanged(people, changes) if actors := self.actors(people):
                yes, no = (tuple(actions.ConfirmTable(ok, who=who) for who in actors) for ok in (True, False))
                kind, title = "confirm", _("The table has changed. Do you still want to play?")
                answers = [Answer("yes", _("Play at this table"), yes), Answer("no", _("Leave"), no)]
                text = " ".join(map(explain, changes))
            case events.CodeSuggested(code) if self.keyboard:
                kind, title = "code", _("Did you mean '{code}'?").format(code=code)
                take = (actions.UseCode(code),)
                answers = [Answer("yes", _("Yes, take that code"), take, harmless=True), leave]
            case events.WatchOffered() if self.keyboard:
                kind, title = "watch", _("The game has begun. Watch it, and play the next one?")
                text = _("If one of its seats is yours, leave and type `speedmade resume`.")
                watch = (actions.WatchUntilRematch(),)
                answers = [Answer("yes", _("Watch, and then sit down"), watch, harmless=True), leave]
            case events.ForgetOffered() if self.keyboard:
                kind, title = "forget", _("Nobody seems to come back. Forget this game?")
                # Not "yes", which may be meant for a vote that is open at the same time.
                forget = Answer("forget", _("Forget this game"), (actions.Forget(),))
                answers = [Answer("keep", _("Keep waiting"), harmless=True), forget]
                text = _("A forgotten game is no longer listed, and cannot be resumed.")
            case _:
                return
        yield Question(kind, title, answers, text, pressing=True)

    def lobby(self) -> Iterator[Question]:
        lobby = self.state.lobby
        if not (lobby and lobby.hosting and (self.keyboard or self.mine)):
            return
        members, board = lobby.members, lobby.board
        if len(members) >= MIN_SEATS:
            yield Question("start", _("Start"), [Answer("", _("Start the game"), (actions.Begin(),))])
        if self.state.has_room:
            levels = [Answer(level, words.level(level), (actions.AddBot(level),)) for level in LEVELS]
            usual = Answer("", _("The usual level"), (actions.AddBot(),))
            yield Question("bot", _("Add a bot"), [usual, *levels])
        rules = []
        for rule, meaning in HOUSE_RULES.items():
            label = f"[{'x' if rule in board.rules else ' '}] {rule}: {_(meaning)}"
            switched = tuple(sorted({rule}.symmetric_difference(board.rules)))
            rules.append(Answer(rule, label, (actions.SetRules(switched),)))
        if last := self.state.last_choices:
            label = _("As last time: {choices}").format(choices=words.choices(last.rules, last.head_starts))
            rules.append(Answer("again", label, (actions.UseChoices(),)))
        yield Question("rule", _("House rules"), rules)
        starters = []
        for number, member in enumerate(members, 1):
            title = _("Where do the cones of {name} begin?").format(name=member.name)
            starts = [
                Answer(str(point), words.place(point or "home"), (actions.SetHeadStart(member.id, point),))
                for point in (0, *board.head_start_points)
            ]
            starters.append(Answer(str(number), member.name, then=Question("point", title, starts)))
        yield Question("head-start", _("Who gets a head start?"), starters)

    def remove(self) -> Iterator[Question]:
        if not (lobby := self.state.lobby):
            return
        answers = []
        for number, member in enumerate(lobby.members, 1):
            if member.who and self.keyboard and (len(self.state.people) > 1 or self.state.phones):
                answers.append(Answer(str(number), member.name, (actions.Leave(who=member.who),)))
            elif lobby.hosting and not member.who and (self.keyboard or (member.bot and self.mine)):
                answers.append(Answer(str(number), member.name, (actions.TurnAway(member.id),)))
        guests = lobby.hosting and not all(member.local for member in lobby.members)
        text = _("If you turn a guest away, the table gets a new code.") if guests else ""
        yield Question("remove", _("Who has to leave?"), answers, text)

    def race(self) -> Iterator[Question]:
        state, game = self.state, self.state.game
        if not game or game.ended:
            return
        if wanted := state.wanted_from(None if self.keyboard else self.mine):
            turn = _turn(game, wanted)
            away = self.keyboard and wanted.who in state.away and turn.kind == "roll"
            yield replace(turn, text=" ".join(texts.away_phones(state))) if away else turn
        awaited = tuple(sorted(absence.seat for absence in state.waiting.absent))
        voters = [who for who, seat in game.racing_people.items() if seat not in awaited]
        if awaited and state.waiting.can_vote and (actors := self.actors(voters)):
            names = words.listed(absence.name for absence in state.waiting.absent)
            wait, out = (tuple(actions.VoteOut(seats, who=who) for who in actors) for seats in ((), awaited))
            answers = [
                Answer("no", _("Keep waiting"), wait, harmless=True),
                Answer("yes", _("Go on without {names}").format(names=names), out),
            ]
            text = _("Whoever is voted out cannot come back into this game. Everyone who stays must agree.")
            title = _("Go on without {names}?").format(names=names)
            yield Question("vote", title, answers, text, not state.to_vote.isdisjoint(self.mine))
        answers = []
        if own := [who for who in game.racing_people if who in self.mine]:
            on = not state.autopilot.issuperset(own)
            switch = tuple(actions.SetAutopilot(on, who=who) for who in self.actors(self.mine if on else own))
            answers.append(Answer("", _("Autopilot") if on else _("Take over"), switch))
        each = list(game.racing_people) if self.keyboard else own
        if each != own[:1]:
            answers += map(self.autopilot_for, each)
        yield Question("autopilot", _("Autopilot"), answers)

    def autopilot_for(self, who: str) -> Answer:
        on = who not in self.state.autopilot
        line = _("The autopilot plays for {name}") if on else _("{name} takes over from the autopilot")
        name = self.state.name_of(who)
        return Answer(name.lower(), line.format(name=name), (actions.SetAutopilot(on, who=who),))

    def rematch(self) -> Iterator[Question]:
        if (asked := self.state.to_rematch) is None:
            return
        # The keyboard answers for the whole node, also when only phones play on it.
        if actors := [None] if self.keyboard else self.actors(asked):
            yes = Answer("yes", _("Rematch"), tuple(actions.Rematch(who=who) for who in actors))
            no = Answer("no", _("Leave"), tuple(actions.Leave(who=who) for who in actors))
            yield Question("rematch", _("Play again?"), [yes, no], pressing=True)

    def leave(self) -> Iterator[Question]:
        """The keyboard is asked only if leaving costs something. Otherwise it just sends `Leave`."""
        game = self.state.game
        if game and not game.ended and (game.racing_people or game.bots_hold_up_others):
            yield self.leave_race(game)
        elif not self.keyboard and self.state.to_rematch is None:
            line = _("{name} gets up from the table")
            answers = [
                Answer(who.lower(), line.format(name=self.state.name_of(who)), (actions.Leave(who=who),))
                for who in self.mine
            ]
            yield Question("leave", _("Leave"), answers)

    def leave_race(self, game: Game) -> Question:
        own = {who: seat for who, seat in game.racing_people.items() if who in self.mine}
        answers, text = [], []
        if self.keyboard:
            answers.append(Answer("pause", _("Pause and leave"), (actions.Leave(),)))
            text.append(_("A paused game is kept. You can go on with it any day."))
            if len(game.started.local) < len(game.players):
                text.append(_("The others will wait for you, or may vote to go on without you."))
            if game.bots_hold_up_others:
                line = _(
                    "Careful: your bots ({names}) stop when you leave, and the others must wait for them."
                )
                text.append(line.format(names=words.names(game.racing_bots, game.players)))
            if len(own) < len(game.racing_people):
                text.append(_("The phones stop too, until you resume."))
        if own:
            resign: tuple[Action, ...] = tuple(actions.Resign(who=who) for who in self.actors(self.mine))
            if self.keyboard and not game.racing_bots and len(own) == len(game.racing_people):
                answers.append(Answer("resign", _("Resign for good and leave"), (*resign, actions.Leave())))
            else:
                answers.append(Answer("resign", _("Resign for good, and watch the others race"), resign))
        several = own if len(own) > 1 else {}
        for who, seat in several.items():
            name, line = game.players[seat].name, _("Only {name} resigns, and the others here play on")
            deed = actions.Resign(seat, who=who)
            answers.append(Answer(f"resign {name.lower()}", line.format(name=name), (deed,)))
        if answers:
            answers.append(Answer("stay", _("Stay in the game"), harmless=True))
        answers += [self.autopilot_for(who) for who in several if who not in self.state.autopilot]
        return Question("leave", _("Leave the game?"), answers, " ".join(text))

    def phones(self) -> Iterator[Question]:
        state, served = self.state, self.state.phones
        if not (self.keyboard and served):
            return
        answers = [Answer("back", _("Back"), harmless=True)]
        if served.other_addresses:
            answers.append(Answer("address", _("Show another address"), (phones.NextAddress(),)))
        labels = {each: words.device(each.label, each.people) for each in served.devices}
        for who in state.people:
            name, holder = state.name_of(who), state.device_of(who)
            places = [
                Answer(str(number), labels[each], (phones.HandOver(each.id, who=who),))
                for number, each in enumerate(served.devices, 1)
                if each != holder
            ]
            if holder:
                places.insert(0, Answer("here", _("At this keyboard"), (phones.HandOver(None, who=who),)))
            if state.game and who in state.game.racing_people and not state.game.ended:
                places.append(replace(self.autopilot_for(who), word="autopilot"))
            if places:
                title = _("Where does {name} play?").format(name=name)
                answers.append(Answer(name.lower(), title, then=Question("place", title, places)))
        for number, each in enumerate(served.devices, 1):
            label = _("Turn away {device}").format(device=labels[each])
            answers.append(Answer(f"remove {number}", label, (phones.TurnAwayDevice(each.id),)))
        yield Question("phones", _("Phones"), answers, "\n".join(texts.phone_invitation(state)))


def _turn(game: Game, wanted: events.RollWanted | events.MoveWanted) -> Question:
    name = game.players[wanted.seat].name
    if isinstance(wanted, events.RollWanted):
        roll = Answer("", _("Roll"), (actions.Roll(wanted.entry, who=wanted.who),))
        return Question("roll", roll.label, [roll], pressing=True)
    position, die = wanted.position, wanted.die
    answers = []
    for number, move in enumerate(position.moves(die), 1):
        play = actions.Play(wanted.entry, move, who=wanted.who)
        answers.append(Answer(str(number), words.move(position, die, move, game.players), (play,)))
    title = _("{name}, you rolled a {die}.").format(name=name, die=die)
    return Question("move", title, answers, " ".join(map(words.blocked, position.blocked(die))), True)

"""The questions that are open at a table, with the actions that answer them.

They follow from the state alone, so every view offers the same. Their texts are in the present language.
"""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import replace

from speedmade_cli.model import texts
from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import devices, lobby
from speedmade_cli.model.questions.question import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action

__all__ = ["Answer", "Question", "questions", "token"]


def questions(state: TableState, people: Collection[str] | None = None) -> dict[str, Question]:
    """The open questions by kind, the most urgent first: those for `people`, or with None the keyboard's.

    Any time: `confirm`, `code`, `watch`, `forget`, `claim`, `leave`, `phones`.
    In the lobby: `start`, `bot`, `remove`, `board`, `rule`, `head-start`.
    In the race: `roll`, `move`, `vote`, `autopilot`, `away`. On the podium: `rematch`.
    """
    if state.leaving or state.closed:
        return {}
    asker = _Asker(state, people)
    parts = (
        asker.offer(),
        devices.claim(state, people),
        lobby.questions(state, people),
        asker.race(),
        devices.away(state, people or ()),
        asker.rematch(),
        asker.leave(),
        devices.manage(state) if people is None else (),
    )
    return {question.kind: question for part in parts for question in part if question.answers}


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
        yield Question(kind, title, answers, text, urgent=True)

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
        if awaited and state.waiting.can_vote and self.actors(voters):
            yield self.vote(awaited, voters)
        answers, own = [], [who for who in game.racing_people if who in self.mine]
        # The people who share a tablet act one by one.
        if own and (self.keyboard or len(own) == 1):
            on = not state.autopilot.issuperset(own)
            switch = tuple(actions.SetAutopilot(on, who=who) for who in self.actors(self.mine if on else own))
            answers.append(Answer("", _("Autopilot") if on else _("Take over"), switch))
        each = list(game.racing_people) if self.keyboard else own
        if each != own[:1]:
            answers += (devices.autopilot_for(state, who) for who in each)
        yield Question("autopilot", _("Autopilot"), answers)

    def vote(self, awaited: tuple[int, ...], voters: Collection[str]) -> Question:
        """The last yes of those who are present also speaks for those whose phones are away."""
        state, actors = self.state, self.actors(voters)
        names = words.listed(absence.name for absence in state.waiting.absent)
        deciding = [who for who in voters if who not in state.autopilot]
        away = [] if actors == [None] else [who for who in deciding if who in state.away]
        wait = tuple(actions.VoteOut((), who=who) for who in [*actors, *away])
        answers = [Answer("no", _("Keep waiting"), wait, harmless=True)]
        for group in [actors] if self.keyboard else [[who] for who in actors]:
            last = {*state.voted, *group, *away}.issuperset(deciding)
            out = tuple(actions.VoteOut(awaited, who=who) for who in [*group, *away * last])
            label = _("Go on without {names}").format(names=names)
            if group != actors:
                label = f"{state.name_of(group[0] or '')}: {label}"
            answers.append(Answer("yes", label, out))
        text = [_("Whoever is voted out cannot come back into this game. Everyone who stays must agree.")]
        line = _("The phone of {name} is away, so the others here vote for that seat too.")
        text += (line.format(name=state.name_of(who)) for who in away)
        # If only those who are away have yet to vote, the others are asked once more.
        stalled = state.to_vote and state.to_vote.issubset(away)
        urgent = bool(stalled) or not state.to_vote.isdisjoint(self.mine)
        title = _("Go on without {names}?").format(names=names)
        return Question("vote", title, answers, " ".join(text), urgent)

    def rematch(self) -> Iterator[Question]:
        """The keyboard answers for the whole node, also when only phones play on it."""
        if self.state.rematch_offered and (self.keyboard or self.mine):
            again = actions.Rematch(who=None if self.keyboard else self.mine[0])
            answers = [Answer("yes", _("Play again"), (again,))]
            answers += [Answer("no", _("Leave"), (actions.Leave(),))] * self.keyboard
            yield Question("rematch", _("Play again?"), answers, urgent=True)

    def leave(self) -> Iterator[Question]:
        """The keyboard is asked only if leaving costs something. Otherwise it just sends `Leave`."""
        game = self.state.game
        racing = game.racing_people if game and not game.ended else {}
        if not self.keyboard:
            yield Question(
                "leave", _("Leave the game?"), [self.leave_alone(who, racing) for who in self.mine]
            )
        elif game and not game.ended and (racing or game.bots_hold_up_others):
            yield self.leave_race(game)

    def leave_alone(self, who: str, racing: Collection[str]) -> Answer:
        name = self.state.name_of(who)
        if who not in racing:
            return Answer(
                who, _("{name} gets up from the table").format(name=name), (actions.Leave(who=who),)
            )
        answers = [
            Answer("stay", _("Stay in the game"), harmless=True),
            *([] if who in self.state.autopilot else [devices.autopilot_for(self.state, who)]),
            Answer("resign", _("Give up, and watch the others race"), (actions.Resign(who=who),)),
        ]
        label, title = _("{name} stops playing").format(name=name), _("Leave the game?")
        return Answer(who, label, then=Question("resign", title, answers))

    def leave_race(self, game: Game) -> Question:
        own = {who: seat for who, seat in game.racing_people.items() if who in self.mine}
        answers = [Answer("pause", _("Pause and leave"), (actions.Leave(),))]
        text = [_("A paused game is kept. You can go on with it any day.")]
        if len(game.started.local) < len(game.players):
            text.append(_("The others will wait for you, or may vote to go on without you."))
        if game.bots_hold_up_others:
            line = _("Careful: your bots ({names}) stop when you leave, and the others must wait for them.")
            text.append(line.format(names=words.names(game.racing_bots, game.players)))
        if len(own) < len(game.racing_people):
            text.append(_("The phones stop too, until you resume."))
        if own:
            resign: tuple[Action, ...] = tuple(actions.Resign(who=who) for who in self.actors(self.mine))
            if not game.racing_bots and len(own) == len(game.racing_people):
                answers.append(Answer("resign", _("Resign for good and leave"), (*resign, actions.Leave())))
            else:
                answers.append(Answer("resign", _("Resign for good, and watch the others race"), resign))
        several = own if len(own) > 1 else {}
        for who, seat in several.items():
            name, line = game.players[seat].name, _("Only {name} resigns, and the others here play on")
            deed = actions.Resign(seat, who=who)
            answers.append(Answer(f"resign {name.lower()}", line.format(name=name), (deed,)))
        answers.append(Answer("stay", _("Stay in the game"), harmless=True))
        answers += [
            devices.autopilot_for(self.state, who) for who in several if who not in self.state.autopilot
        ]
        return Question("leave", _("Leave the game?"), answers, " ".join(text))


def _turn(game: Game, wanted: events.RollWanted | events.MoveWanted) -> Question:
    name = game.players[wanted.seat].name
    if isinstance(wanted, events.RollWanted):
        roll = Answer("", _("Roll"), (actions.Roll(wanted.entry, who=wanted.who),))
        return Question("roll", roll.label, [roll], urgent=True)
    position, die = wanted.position, wanted.die
    answers = []
    for number, move in enumerate(position.moves(die), 1):
        play = actions.Play(wanted.entry, move, who=wanted.who)
        answers.append(Answer(str(number), words.move(position, die, move, game.players), (play,)))
    title = _("{name}, you rolled a {die}.").format(name=name, die=die)
    return Question("move", title, answers, " ".join(map(words.blocked, position.blocked(die))), True)

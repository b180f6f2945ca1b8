"""What the plain view asks, and what each answer means. The words to type are English in every language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.rules import Position


class Reply(Enum):
    """An answer that asks nothing of the node."""

    NEVER_MIND = auto()


@dataclass(frozen=True)
class Question:
    """`lines` set the scene, and `prompt` says what to type."""

    lines: list[str]
    prompt: str
    answers: Mapping[str, Action | Reply]


def roll(wanted: events.RollWanted, players: words.Players) -> Question:
    prompt = _("{name}, press Enter to roll.").format(name=players[wanted.seat].name)
    # With "1" among them, a pipe that always takes the first choice plays a whole game.
    return Question([], prompt, dict.fromkeys(("", "r", "roll", "1"), actions.Roll(wanted.entry)))


def move(wanted: events.MoveWanted, players: words.Players) -> Question:
    position, die = wanted.position, wanted.die
    lines = [_("{name}, you rolled a {die}.").format(name=players[wanted.seat].name, die=die)]
    answers: dict[str, Action] = {}
    for number, legal in enumerate(position.moves(die), 1):
        lines.append(f"  {number}. {words.move(position, die, legal, players)}")
        answers[str(number)] = actions.Play(wanted.entry, legal)
    lines += map(words.blocked, position.blocked(die))
    if len(answers) == 1:
        return Question(
            lines, _("Your move: there is only one, so type 1 or press Enter."), {"": answers["1"], **answers}
        )
    prompt = _("Your move: type a number from 1 to {count}, or 'hint'.").format(count=len(answers))
    return Question(lines, prompt, answers)


def vote(absent: Iterable[events.Absence]) -> Question:
    names = words.listed(seat.name for seat in absent)
    return Question(
        [_("Go on without {names}? Whoever is put out cannot come back to this game.").format(names=names)],
        _("Type 'yes' to go on without them. Until you do, the game waits."),
        {
            **dict.fromkeys((*_yes(), "vote"), actions.VoteOut(tuple(seat.seat for seat in absent))),
            **dict.fromkeys((*_no(), "wait"), actions.VoteOut(())),
        },
    )


def rematch() -> Question:
    answers = {
        **dict.fromkeys((*_yes(), "rematch"), actions.Rematch()),
        **dict.fromkeys((*_no(), "", "q", "quit"), actions.Leave()),
    }
    return Question([], _("Play again? Type 'yes', or press Enter to leave."), answers)


def lobby(seated: events.LobbyChanged) -> Question:
    answers: dict[str, Action] = {"bot": actions.AddBot(), "start": actions.Begin(), "s": actions.Begin()}
    answers |= {f"bot {level}": actions.AddBot(level) for level in LEVELS}
    for number, member in enumerate(seated.members, 1):
        if member.bot or not member.local:
            spellings = f"remove {member.name.lower()}", f"remove {number}"
            answers |= dict.fromkeys(spellings, actions.TurnAway(member.id))
    prompt = _("Type 'start' to begin, 'bot' to add a bot, or 'remove' and a number to free that seat.")
    return Question([], prompt, answers)


def leaving(start: events.Started, position: Position) -> Question:
    """Pause or resign, for a node with seats that are still racing."""
    people = [seat for seat in start.people if seat in position.racing]
    bots = [seat for seat in start.local if seat in position.racing and seat not in people]
    choices: list[tuple[str, tuple[str, ...], Action | Reply]] = [
        (_("Pause: leave now, and go on later with 'speedmade resume'."), ("p", "pause"), actions.Leave())
    ]
    if people:
        choices.append((_("Resign: give up this game for good."), ("resign",), actions.Resign()))
    for seat in people if len(people) > 1 else ():
        name = start.players[seat].name
        line = _("Only {name} resigns, and the others here play on.").format(name=name)
        choices.append((line, (f"resign {name.lower()}",), actions.Resign(seat)))
    choices.append((_("Stay in the game."), ("", "stay"), Reply.NEVER_MIND))

    lines = [_("Do you want to leave?")]
    if bots and not set(position.racing) <= set(start.local):
        warning = _("Careful: your bots ({names}) stop when you leave, and the others must wait for them.")
        lines.append(warning.format(names=words.names(bots, start.players)))
    answers: dict[str, Action | Reply] = {}
    for number, (line, spellings, answer) in enumerate(choices, 1):
        lines.append(f"  {number}. {line}")
        answers |= dict.fromkeys((str(number), *spellings), answer)
    prompt = _("Type a number from 1 to {count}, or press Enter to stay.").format(count=len(choices))
    return Question(lines, prompt, answers)


def _yes() -> tuple[str, ...]:
    return "y", "yes", _("yes"), _("yes")[0]


def _no() -> tuple[str, ...]:
    return "n", "no", _("no"), _("no")[0]

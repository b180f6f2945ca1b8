"""The top line of every view: whose turn it is, who is awaited, or who has won."""

from collections.abc import Collection
from typing import NamedTuple

from speedmade_cli.model import texts
from speedmade_cli.model.choice import Choice
from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.events import MoveWanted


class Banner(NamedTuple):
    text: str
    colour: str = ""
    """That of the player whom it is about, if it is about one."""
    calls: bool = False
    """Someone at this view is to roll or to move."""


def banner(state: TableState, people: Collection[str] | None = None, choice: Choice | None = None) -> Banner:
    """For the view of these `people`, or with None for the keyboard, which may be making this `choice`."""
    news = _news(state, people, choice)
    here = (*state.at_keyboard, *state.away) if people is None else people
    # The seconds come first, where a narrow window cannot cut them off.
    warnings = filter(None, (texts.time_left(state, who) for who in here))
    return news._replace(text=" ".join([*warnings, news.text]))


def _news(state: TableState, people: Collection[str] | None, choice: Choice | None) -> Banner:
    game = state.game
    if not game:
        return Banner(texts.lobby_status(state) or _("Who is racing?"))
    if game.ended or game.position.seat is None:
        return ending(game)
    roller = game.players[game.position.seat]
    if wanted := state.wanted_from(people):
        if isinstance(wanted, MoveWanted):
            return Banner(_to_choose(roller.name, choice or Choice(wanted)), roller.colour, calls=True)
        line = _("{name}, you may roll again!") if game.rolls_again else _("{name}, it is your turn!")
        return Banner(line.format(name=roller.name), roller.colour, calls=True)
    if state.waiting.absent:
        return Banner(words.awaited(state.waiting.absent))
    if state.awaited_phone or game.position.seat in state.away_elsewhere:
        return Banner(_("Waiting for {name}, whose phone is away.").format(name=roller.name), roller.colour)
    if state.rolled:
        return Banner(
            _("{name} rolled a {die}.").format(name=roller.name, die=state.rolled.die), roller.colour
        )
    return Banner(turn_of(roller.name), roller.colour)


def turn_of(name: str) -> str:
    return _("It is {name}'s turn.").format(name=name)


def ending(game: Game) -> Banner:
    if game.position.places and (game.position.over or not game.worth_resuming):
        winner = game.players[game.position.places[0]]
        return Banner(_("{name} wins!").format(name=winner.name), winner.colour)
    return Banner(_("The game is paused.") if game.worth_resuming else _("The game is not finished."))


def _to_choose(name: str, choice: Choice) -> str:
    if choice.spare:
        line = ngettext(
            "{name}, you have {count} pip to spare. Who gets it?",
            "{name}, you have {count} pips to spare. Who gets them?",
            choice.spare,
        )
    elif choice.forced:
        line = _("{name}, you rolled a {die}. There is only one move.")
    else:
        line = _("{name}, you rolled a {die}. Pick a move.")
    return line.format(name=name, die=choice.question.die, count=choice.spare)

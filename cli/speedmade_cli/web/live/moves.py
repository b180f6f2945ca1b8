"""Every stage of the model's `Choice`, as a tree that `choice.js` walks without asking the laptop."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from speedmade_cli.model.choice import Choice
from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import Question, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art
from speedmade_cli.web.board.frames import Data, step_data
from speedmade_cli.web.markup import html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.events import MoveWanted
from speedmade_p2p.rules import HOME, PARKED, Move, Step


def moves(state: TableState, game: Game, question: Question) -> Data:
    wanted = state.wanted
    assert isinstance(wanted, MoveWanted)
    answers = dict(zip(wanted.position.moves(wanted.die), question.answers, strict=True))

    def stage(choice: Choice) -> Data:
        line = (
            _("{spare}. Which cone gets them?") if choice.spare else _("Tap a move, or a cone to try it out.")
        )
        return {
            "prompt": line.format(spare=_spare(choice.spare)),
            "cones": choice.cones,
            "options": [option(choice, move) for move in choice.options],
            "blocked": [{"from": cone.origin, "text": words.blocked(cone)} for cone in choice.blocked],
        }

    def option(choice: Choice, move: Move) -> Data:
        shown: Data = {"move": move, "answer": token(state, answers[move]), "text": answers[move].label}
        if move == choice.chosen:
            return shown | {"face": html(tag("b", _("Nobody")))}
        outcome = choice.outcome(move)
        step, line = outcome.steps[-1], ""
        if choice.goes_on(move):
            line = _("This cone goes {route}, with {spare}.")
            shown["next"] = stage(Choice(choice.question, move))
        elif choice.chosen:
            line = _("The spare pips take a cone {route}.")
        if line := line.format(route=words.route(step), spare=_spare(outcome.spare)):
            shown["text"] = " ".join([line, *words.effects(step, game.players)])
        return shown | {"face": html(*_face(step)), "step": step_data(step)}

    first = Choice(wanted)
    return stage(first) | {"forcedSeconds": first.forced_seconds if first.forced else None}


def _spare(count: int) -> str:
    return ngettext("{count} pip to spare", "{count} pips to spare", count).format(count=count)


def _face(step: Step) -> Iterator[Element]:
    """What the button of a move shows: from where, to where, and a sign for each thing that it does."""
    signs = [art.sign("bump") if step.evictions else None, art.sign("booster") if step.boosted else None]
    origin = _("START") if step.origin == HOME else words.place(step.origin)
    yield tag("small", str(step.origin) if isinstance(step.origin, int) else origin)
    yield tag("b", "→", art.sign("star") if step.to == PARKED else str(step.to), *signs)

"""The legal moves and their outcomes, from which `choice.js` puts a move together cone by cone."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import Question, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art
from speedmade_cli.web.board.frames import Data, step_data
from speedmade_cli.web.markup import html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.events import MoveWanted
from speedmade_p2p.rules import HOME, PARKED, Step


def moves(state: TableState, game: Game, question: Question) -> Data:
    wanted = state.wanted
    assert isinstance(wanted, MoveWanted)
    position, die, options = wanted.position, wanted.die, []
    legal = position.moves(die)
    for move, answer in zip(legal, question.answers, strict=True):
        outcome = position.describe(die, move)
        step = outcome.steps[-1]
        option: Data = {"move": move, "answer": token(state, answer), "step": step_data(step)}
        option |= {"face": html(*_face(step)), "text": answer.label}
        if len(move) > 1:
            line = _("The spare pips take a cone {route}.").format(route=words.route(step))
            option["text"] = " ".join([line, *words.effects(step, game.players)])
        if any(other[:-1] == move for other in legal):
            count = ngettext("{count} pip to spare", "{count} pips to spare", outcome.spare)
            spare = count.format(count=outcome.spare)
            line = _("This cone goes {route}, with {spare}.").format(route=words.route(step), spare=spare)
            option["text"] = " ".join([line, *words.effects(step, game.players)])
            option["spare"] = {
                "prompt": _("{spare}. Which cone gets them?").format(spare=spare),
                "cones": position.play(die, move).cones,
                "unused": {"face": html(tag("b", _("Nobody"))), "text": answer.label},
            }
        options.append(option)
    return {
        "prompt": _("Tap a cone to see where it lands."),
        "options": options,
        "blocked": [{"from": cone.origin, "text": words.blocked(cone)} for cone in position.blocked(die)],
    }


def _face(step: Step) -> Iterator[Element]:
    """What the button of a move shows: from where, to where, and a sign for each thing that it does."""
    signs = [art.sign("bump") if step.evictions else None, art.sign("booster") if step.boosted else None]
    origin = _("START") if step.origin == HOME else words.place(step.origin)
    yield tag("small", str(step.origin) if isinstance(step.origin, int) else origin)
    yield tag("b", "→", art.sign("star") if step.to == PARKED else str(step.to), *signs)

"""The model's questions as buttons, and the sheets that slide over the table."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import Answer, Question, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.board.rules import rules
from speedmade_cli.web.live.shared import shared
from speedmade_cli.web.markup import Child, html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import LANGUAGES, _, language
from speedmade_p2p.rules import HOUSE_RULES, Board

_OWN_NAMES = {"en": "English", "de": "Deutsch"}
_IN_THE_TRAY = ("roll", "move")


def answering(state: TableState, answer: Answer, *face: Child, class_: str | None = None) -> Element:
    """A button that gives an answer. One without actions only closes its sheet."""
    sent = token(state, answer) if answer.actions else ""
    return tag("button", *(face or [answer.label]), type="button", data_answer=sent, class_=class_)


def opening(sheet: str, *face: Child, class_: str | None = None) -> Element:
    return tag("button", *face, type="button", data_sheet=sheet, class_=class_)


def sheets(state: TableState, asked: Mapping[str, Question], label: str, *, may_sit: bool) -> dict[str, str]:
    """By name: one for each question, one for each question that follows from it, and the menu's."""
    found = {
        name: sheet
        for kind, question in asked.items()
        if kind not in _IN_THE_TRAY
        for name, sheet in _asking(state, kind, question)
    }
    found["rules"] = _rules(state.board)
    menu = [opening("rules", _("The rules"))]
    if game := state.game:
        found["standings"] = _standings(game)
        menu.append(opening("standings", _("Where everyone stands")))
    for question in filter(None, map(asked.get, ("autopilot", "vote", "leave"))):
        only = question.answers[0] if len(question.answers) == 1 else None
        menu.append(answering(state, only) if only else opening(question.kind, question.title))
    if may_sit:
        menu.append(opening("sit", _("Add a player") if state.lobby else _("Add a player for the next game")))
    menu += [
        tag("button", _OWN_NAMES.get(code, code), type="button", lang=code, data_language=code)
        for code in LANGUAGES
        if code != language()
    ]
    about = tag("small", _("The laptop calls this device {label}.").format(label=label))
    return found | {"menu": _sheet(_("Menu"), tag("div", *menu, class_="answers"), about)}


@shared
def _rules(board: Board | None) -> str:
    return _sheet(_("The rules"), *rules(board))


@shared
def _standings(game: Game) -> str:
    told = (tag("p", line) for line in words.overview(game.position, game.players))
    return _sheet(_("Where everyone stands"), players.ranking(game), *told)


def _asking(state: TableState, name: str, question: Question) -> Iterator[tuple[str, str]]:
    buttons = []
    for answer in question.answers:
        if answer.then:
            yield from _asking(state, f"{name}/{answer.word}", answer.then)
            buttons.append(opening(f"{name}/{answer.word}", answer.label))
        elif question.kind == "rule" and answer.word in HOUSE_RULES:
            meaning = tag("small", _(HOUSE_RULES[answer.word]))
            buttons.append(answering(state, answer, art.icon("tick"), answer.word, meaning))
            chosen = state.board is not None and answer.word in state.board.rules
            buttons[-1].set("aria-pressed", str(chosen).lower())
        elif question.kind == "point" and answer.word != "0":
            buttons.append(answering(state, answer, answer.word, class_="point"))
        else:
            buttons.append(answering(state, answer, class_="main" if answer.harmless else None))
    text = tag("p", question.text) if question.text else None
    yield name, _sheet(question.title, text, tag("div", *buttons, class_="answers"))


def _sheet(title: str, *content: Element | None) -> str:
    return html(tag("h2", title, id="sheet-title"), *content)

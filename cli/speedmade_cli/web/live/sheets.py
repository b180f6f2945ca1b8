"""The model's questions as buttons, and the sheets that slide over the table."""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.model.qr import qr_modules
from speedmade_cli.model.questions import Answer, Question, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.board.rules import rules
from speedmade_cli.web.live.shared import shared
from speedmade_cli.web.live.viewer import Viewer
from speedmade_cli.web.markup import Child, html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import LANGUAGES, _, language
from speedmade_p2p.actions import SetBoard
from speedmade_p2p.rules import HOUSE_RULES, Board
from speedmade_p2p.standings import Scoreboard

_OWN_NAMES = {"en": "English", "de": "Deutsch"}
_NEEDS_NO_SHEET = ("roll", "move", "start", "rematch", "remove")
_SCORES_SHOWN = 20


def answering(state: TableState, answer: Answer, *face: Child, class_: str | None = None) -> Element:
    """A button that gives an answer. One without actions only closes its sheet."""
    sent = token(state, answer) if answer.actions else ""
    return tag("button", *(face or [answer.label]), type="button", data_answer=sent, class_=class_)


def opening(sheet: str, *face: Child, class_: str | None = None) -> Element:
    return tag("button", *face, type="button", data_sheet=sheet, class_=class_)


def claiming(state: TableState, who: str) -> Element:
    """A button that asks for the seat of a person who is here already."""
    label = _("I am {name}").format(name=state.name_of(who))
    return tag("button", label, type="button", data_claim=who, class_="away" if who in state.away else None)


def sheets(view: Viewer) -> dict[str, str]:
    """By name: one for each question, one for each question that follows from it, and the menu's."""
    state, game = view.state, view.state.game
    found = {"menu": _menu(view), "rules": _rules(state.board), "scores": _scores(state.scoreboard)}
    if game:
        found["standings"] = _standings(game)
    for kind, question in view.asked.items():
        if kind not in _NEEDS_NO_SHEET:
            found |= _asking(state, kind, question)
    for answer in view.asked["remove"].answers if "remove" in view.asked else ():
        button = answering(state, answer, _("Remove {name}").format(name=answer.label))
        found[f"remove/{answer.word}"] = _sheet(answer.label, _answers(button))
    if who := view.device.claim:
        title = _("I am {name}").format(name=state.name_of(who))
        text = _("Ask someone at the table to tap Yes on their phone, or at the laptop.")
        cancel = tag("button", _("Cancel"), type="button", data_claim="")
        found["claiming"] = _sheet(title, tag("p", text), _answers(cancel))
    if view.lost in state.people and view.lost:
        title = _("{name} plays on another device now.").format(name=state.name_of(view.lost))
        found["lost"] = _sheet(title, _answers(claiming(state, view.lost)))
    return found


def _menu(view: Viewer) -> str:
    state, asked = view.state, view.asked
    menu = [opening("rules", _("The rules"))]
    if state.game:
        menu.append(opening("standings", _("Where everyone stands")))
    menu += [opening("scores", _("Scoreboard")), opening("invite", _("Invite"))]
    menu += (opening(kind, asked[kind].title) for kind in ("confirm", "claim", "vote") if kind in asked)
    for question in filter(None, map(asked.get, ("autopilot", "leave"))):
        menu += (_button(state, question, answer) for answer in question.answers)
    if view.may_sit:
        menu.append(opening("sit", _("Add a player") if state.lobby else _("Add a player for the next game")))
    if not view.mine:
        menu.append(tag("button", _("Just watch"), type="button", class_="watch"))
    menu += [
        tag("button", _OWN_NAMES.get(code, code), type="button", lang=code, data_language=code)
        for code in LANGUAGES
        if code != language()
    ]
    about = tag("small", _("The laptop calls this device {label}.").format(label=view.device.label))
    return _sheet(_("Menu"), _answers(*menu), about)


@lru_cache(maxsize=4)
def invitation(url: str, address: str, typed: str, _language: str) -> str:
    """How to join: the QR code, or the address and the words that are `typed` there."""
    rows = qr_modules(url, border=4)
    dots = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    size = f"0 0 {len(rows)} {len(rows)}"
    code = tag("svg", tag("path", d=dots), viewBox=size, class_="qr", role="img", aria_label=_("QR code"))
    host, colon, port = address.rpartition(":")
    lines = (
        tag("p", _("Or open"), tag("b", tag("span", host), tag("span", colon + port))),
        tag("p", _("and type"), tag("b", typed)),
    )
    return html(tag("h2", _("Scan to join")), code, tag("div", *lines, class_="by-hand"))


def scores(board: Scoreboard) -> Element:
    head = tag("tr", *(tag("th", each) for each in (_("Name"), _("Wins"), _("Games"))))
    rows = (
        tag("tr", tag("td", tag("bdi", each.name)), tag("td", str(each.wins)), tag("td", str(each.games)))
        for each in board.players[:_SCORES_SHOWN]
    )
    return tag("table", tag("thead", head), tag("tbody", *rows))


@shared
def _scores(board: Scoreboard | None) -> str:
    if not (board and board.players):
        return _sheet(_("Scoreboard"), tag("p", _("No game counts yet.")))
    return _sheet(_("Scoreboard"), tag("p", _("All games that were played with this laptop.")), scores(board))


@shared
def _rules(board: Board | None) -> str:
    return _sheet(_("The rules"), *rules(board))


@shared
def _standings(game: Game) -> str:
    told = (tag("p", line) for line in words.overview(game.position, game.players))
    return _sheet(_("Where everyone stands"), players.ranking(game), *told)


def _asking(state: TableState, name: str, question: Question) -> Iterator[tuple[str, str]]:
    for answer in question.answers:
        if answer.then:
            yield from _asking(state, f"{name}/{answer.word}", answer.then)
    buttons = (_button(state, question, answer) for answer in question.answers)
    yield name, _sheet(question.title, tag("p", question.text) if question.text else None, _answers(*buttons))


def _button(state: TableState, question: Question, answer: Answer) -> Element:
    def ticked(chosen: bool, title: str, meaning: str) -> Element:
        button = answering(state, answer, art.icon("tick"), title, tag("small", meaning))
        button.set("aria-pressed", str(chosen).lower())
        return button

    if answer.then:
        return opening(f"{question.kind}/{answer.word}", answer.label)
    match question.kind, answer.actions, state.board:
        case "rule", _deeds, Board(rules=chosen) if answer.word in HOUSE_RULES:
            return ticked(answer.word in chosen, words.rule(answer.word), _(HOUSE_RULES[answer.word]))
        case "board", [SetBoard(Board() as board)], Board() as present:
            size = _("{count} points").format(count=board.finish)
            return ticked(board == present.with_rules(()), answer.label, size)
        case "point", _deeds, _board if answer.word != "0":
            return answering(state, answer, answer.word, class_="point")
    return answering(state, answer, class_="main" if answer.harmless else None)


def _answers(*buttons: Element) -> Element:
    return tag("div", *buttons, class_="answers")


def _sheet(title: str, *content: Element | None) -> str:
    return html(tag("h2", title, id="sheet-title"), *content)

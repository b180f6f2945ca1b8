"""What a device shows before and after a race: the lobby or the podium, and the buttons below them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from speedmade_cli.model import texts
from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.live import told
from speedmade_cli.web.live.sheets import answering, opening, scores
from speedmade_cli.web.live.viewer import Viewer
from speedmade_cli.web.markup import tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.events import LobbyChanged, Member, Notice
from speedmade_p2p.rules import COLOURS, HOUSE_RULES, MAX_SEATS

_CONFETTI = 18


def room(view: Viewer) -> Iterator[Element]:
    state = view.state
    if state.lobby:
        yield from _lobby(view, state.lobby)
    elif state.game:
        yield from _podium(state, state.game)
    else:
        yield tag("div", *(art.maggot(art.Face("", "", colour)) for colour in COLOURS[:3]), class_="parade")
        yield from _notices(state)
    if state.scoreboard and state.scoreboard.players and state.board:
        yield tag("section", tag("h2", _("Scoreboard")), scores(state.scoreboard), class_="card scores")


def dock(view: Viewer) -> Iterator[Element]:
    """Each button keeps its place for a whole stage. One that is not on offer is greyed out."""
    state, asked, lobby = view.state, view.asked, view.state.lobby
    labels = {"scores": _("Scoreboard"), "invite": _("Invite")}
    if lobby and lobby.hosting:
        changes = {
            "bot": _("Add a bot"),
            "board": _("Board"),
            "rule": _("House rules"),
            "head-start": _("Head start"),
        }
        for kind, label in changes.items():
            yield opening(kind, label) if kind in asked else tag("button", label, disabled="")
    yield from (opening(kind, label) for kind, label in labels.items() if state.board)
    if question := asked.get("start") or asked.get("rematch"):
        yield answering(state, question.answers[0], class_="main")
    elif view.may_sit and not view.mine:
        yield opening("sit", _("Take a seat") if lobby else _("Play in the next game"), class_="main")
    elif lobby and lobby.hosting:
        yield tag("button", _("Start the game"), disabled="", class_="main")
    elif state.rematch_taken:
        yield tag("button", _("Waiting for the host to start."), disabled="", class_="main")


def confetti() -> Element:
    return tag(
        "div", *(tag("i", class_=COLOURS[n % len(COLOURS)]) for n in range(_CONFETTI)), class_="confetti"
    )


def _lobby(view: Viewer, lobby: LobbyChanged) -> Iterator[Element]:
    lanes = [_lane(view, number, member) for number, member in enumerate(lobby.members, 1)]
    sit = _("Add a player") if view.mine else _("Take a seat")
    for free in range((lobby.seats or MAX_SEATS) - len(lanes)):
        button = opening("sit", art.icon("plus"), sit) if view.may_sit and not free else None
        lanes.append(tag("li", button, class_="free"))
    yield tag("ul", *lanes, class_="lanes")
    line = _("The board is {board}, with {count} points.")
    said = [tag("p", line.format(board=lobby.board.name, count=lobby.board.finish))]
    said += (tag("p", tag("b", words.rule(each)), f": {_(HOUSE_RULES[each])}") for each in lobby.board.rules)
    said += (tag("p", line) for line in (*texts.clock(view.state), *texts.shared_computer(view.state)))
    if booked := view.state.booked:
        said.append(tag("p", _("In the next game: {names}.").format(names=words.listed(booked))))
    yield tag("section", *said, *_notices(view.state), class_="card terms")


def _lane(view: Viewer, number: int, member: Member) -> Element:
    """A tap changes one's own name and colour, or offers to remove a bot or someone who is away."""
    state, remove = view.state, view.asked.get("remove")
    elsewhere = _("at the laptop") if member.who in state.at_keyboard else texts.role(state, member)
    note = _("tap to change") if member.who in view.mine else elsewhere
    if member.who in state.away:
        note = _("away")
    elif member.head_start:
        note = _("starts on point {number}").format(number=member.head_start)
    face = [art.maggot(*art.faces([member])), tag("span", tag("bdi", member.name), tag("small", note))]
    if member.who in view.mine:
        lane = tag("button", *face, art.icon("pencil"), type="button", data_change=member.who)
    elif remove and remove.answer(str(number)):
        lane = opening(f"remove/{number}", *face, art.icon("close"))
    else:
        lane = tag("div", *face)
    return tag("li", lane, id=f"member-{member.id}", class_="ahead" if member.head_start else None)


def _podium(state: TableState, game: Game) -> Iterator[Element]:
    faces, places = art.faces(game.players), game.position.places
    if places:
        steps = (
            tag(
                "li",
                art.maggot(faces[seat], crowned=rank == 1),
                tag("bdi", faces[seat].name),
                tag("b", str(rank), class_=f"medal-{rank}"),
            )
            for rank, seat in enumerate(places, 1)
        )
        yield tag("div", confetti(), tag("ol", *steps), class_="podium")
    said = tag("p", line, id="verdict") if (line := texts.result(game, on_phone=True)) else None
    tally = tag("p", line, id="tally") if (line := texts.tally(game)) else None
    yield tag("section", said, tally, *_notices(state), class_="card terms")
    yield tag("section", players.ranking(game), class_="card places")


def _notices(state: TableState) -> list[Element]:
    latest = [event for event in told.news(state) if isinstance(event, Notice)][-2:]
    return [tag("p", explain(notice), class_="notice") for notice in latest]

"""What a device shows before and after a race: the lobby and the podium."""

from collections.abc import Collection, Iterator, Mapping
from xml.etree.ElementTree import Element

from speedmade_cli.model import texts
from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import Question
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.live.sheets import answering, opening
from speedmade_cli.web.live.told import for_phones
from speedmade_cli.web.markup import tag
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.events import AutopilotChanged, CheatProved, Event, LobbyChanged, Member, Notice
from speedmade_p2p.rules import COLOURS, HOUSE_RULES

Asked = Mapping[str, Question]

_CONFETTI = 18


def news(state: TableState) -> Iterator[Event]:
    """Without what is not for phones, and what the seats show anyway."""
    for event in state.news:
        private = isinstance(event, Notice) and not for_phones(event)
        if not (private or isinstance(event, AutopilotChanged | CheatProved)):
            yield event


def opening_room(state: TableState) -> Iterator[Element]:
    yield tag("div", *(art.maggot(art.Face("", "", colour)) for colour in COLOURS[:3]), class_="parade")
    yield from _notices(state)


def lobby_room(
    state: TableState, lobby: LobbyChanged, asked: Asked, mine: Collection[str], *, may_sit: bool
) -> Iterator[Element]:
    drawn = zip(lobby.members, art.faces(lobby.members), strict=True)
    lanes = [_lane(state, member, face, mine) for member, face in drawn]
    if may_sit and state.has_room:
        sit = _("Add a player") if mine else _("Take a seat")
        lanes.append(tag("li", opening("sit", art.icon("plus"), sit), class_="free"))
    yield tag("ul", *lanes, class_="lanes")
    chosen = (tag("p", tag("b", rule), f": {_(HOUSE_RULES[rule])}") for rule in lobby.board.rules)
    line = _("The board is {board}, with {count} points.")
    board = tag("p", line.format(board=lobby.board.name, count=lobby.board.finish))
    yield tag("section", board, *chosen, *_notices(state), class_="card")
    labels = {
        "bot": _("Add a bot"),
        "remove": _("Remove a bot"),
        "rule": _("House rules"),
        "head-start": _("Head start"),
    }
    changes = (opening(kind, label) for kind, label in labels.items() if kind in asked)
    yield tag("div", *changes, class_="pairs")
    if start := asked.get("start"):
        yield tag("footer", answering(state, start.answers[0], class_="main"))


def _lane(state: TableState, member: Member, face: art.Face, mine: Collection[str]) -> Element:
    elsewhere = _("at the laptop") if member.who in state.at_keyboard else texts.role(state, member)
    notes = [_("on this device") if member.who in mine else elsewhere]
    if member.who in state.away:
        notes.append(_("away"))
    if member.head_start:
        notes.append(_("starts on point {number}").format(number=member.head_start))
    name = tag("span", tag("bdi", member.name), tag("small", " · ".join(notes)))
    ahead = "ahead" if member.head_start else None
    return tag("li", art.maggot(face), name, id=f"member-{member.id}", class_=ahead)


def podium_room(state: TableState, game: Game, asked: Asked, *, may_sit: bool) -> Iterator[Element]:
    faces, places = art.faces(game.players), game.position.places
    if game.position.over:
        steps = (
            tag(
                "li",
                art.maggot(faces[seat], crowned=rank == 1),
                tag("bdi", faces[seat].name),
                tag("b", str(rank), class_=f"medal-{rank}"),
            )
            for rank, seat in enumerate(places, 1)
        )
        confetti = (tag("i", class_=COLOURS[n % len(COLOURS)]) for n in range(_CONFETTI))
        yield tag("div", tag("div", *confetti, class_="confetti"), tag("ol", *steps), class_="podium")
    said = tag("p", texts.result(game, on_phone=True), id="verdict") if game.report else None
    tally = tag("p", line, id="tally") if (line := texts.tally(game)) else None
    yield tag("section", said, tally, players.ranking(game), *_notices(state), class_="card")
    if rematch := asked.get("rematch"):
        yield tag("footer", answering(state, rematch.answers[0], class_="main"))
    elif state.rematch_offered and may_sit:
        yield tag("footer", opening("sit", _("Play in the next game"), class_="main"))


def _notices(state: TableState) -> list[Element]:
    latest = [event for event in news(state) if isinstance(event, Notice)][-2:]
    return [tag("p", explain(notice), class_="notice") for notice in latest]

"""All that one device is shown, as data for `live.js`. Nothing else of the table ever reaches a page."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from xml.etree.ElementTree import Element

from speedmade_cli.model import texts
from speedmade_cli.model.banner import banner
from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import Question, questions, token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.board.frames import Data, frame, opening_frame
from speedmade_cli.web.board.picture import pictures
from speedmade_cli.web.live import lobby_and_podium
from speedmade_cli.web.live.moves import moves
from speedmade_cli.web.live.shared import shared
from speedmade_cli.web.live.sheets import answering, opening, sheets
from speedmade_cli.web.markup import html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p.rules import Board

_FRAMES_SENT = 4
"""A page that has missed more steps than these does not act them out."""


def lawn(game: Game) -> str:
    """The pictures of the board, which a page asks for once in a game."""
    return _lawn(game.position.board, tuple(art.faces(game.players)), language())


@lru_cache(maxsize=4)
def _lawn(board: Board, faces: Sequence[art.Face], _language: str) -> str:
    return html(tag("div", *pictures(board, faces), class_="lawn"))


def snapshot(state: TableState, people: Collection[str], label: str, *, watching: bool) -> Data:
    asked, mine = questions(state, people), [who for who in state.people if who in people]
    may_sit = not (watching or state.leaving or state.closed) and state.stage != "opening"
    if state.lobby:
        room = lobby_and_podium.lobby_room(state, state.lobby, asked, mine, may_sit=may_sit)
    elif state.game and state.game.ended:
        room = lobby_and_podium.podium_room(state, state.game, asked, may_sit=may_sit and not mine)
    else:
        room = lobby_and_podium.opening_room(state)
    return {
        "stage": state.stage,
        "banner": banner(state, mine)._asdict(),
        "room": "" if state.stage == "race" else html(*room),
        "sheets": sheets(state, asked, label, may_sit=may_sit),
        "pressing": next((k for k in ("confirm", "vote") if k in asked and asked[k].pressing), None),
        "mine": mine,
        "maySit": may_sit,
        "taken": [member.colour for member in state.lobby.members] if state.lobby else [],
        "race": _race(state, state.game, asked, mine, may_sit=may_sit) if state.game else None,
    }


def _race(
    state: TableState, game: Game, asked: Mapping[str, Question], mine: Collection[str], *, may_sit: bool
) -> Data:
    return _for_all(state) | {
        "own": [seat for seat, player in enumerate(game.players) if player.who in mine],
        "note": html(*_note(state, game, asked, mine, may_sit=may_sit)),
        "roll": token(state, asked["roll"].answers[0]) if "roll" in asked else None,
        "moves": moves(state, game, asked["move"]) if "move" in asked else None,
    }


@shared
def _for_all(state: TableState) -> Data:
    game, rolled = state.game, state.rolled
    assert game is not None
    notes: dict[int, str] = {each.seat: _("away") for each in state.waiting.absent if not each.idle}
    for seat, player in enumerate(game.players):
        if player.who in state.autopilot:
            notes[seat] = _("autopilot")
        elif player.who in state.away:
            notes[seat] = _("away")
    told = list(lobby_and_podium.news(state))[-1:]
    return {
        "game": game.started.game,
        "colours": [player.colour for player in game.players],
        "seats": html(players.seats(game, notes)),
        "draw": html(*_draw(game)) if game.started.drawn and len(game.steps) <= _FRAMES_SENT else "",
        "frames": _frames(game),
        "seat": game.position.seat,
        "rolled": rolled and {"entry": rolled.entry, "seat": rolled.seat, "die": rolled.die},
        "news": " ".join(line for event in told for line in words.sentences(event, game.players)),
    }


@shared
def _frames(game: Game) -> list[Data]:
    frames = [
        frame(step) | {"text": " ".join(words.sentences(step, game.players))}
        for step in game.steps[-_FRAMES_SENT - 1 :]
    ]
    return frames if len(frames) > _FRAMES_SENT else [opening_frame(game) | {"text": ""}, *frames]


def _draw(game: Game) -> Iterator[Element]:
    yield tag("h2", _("The lot gave this order"))
    yield tag("ol", *(tag("li", art.maggot(face), tag("bdi", face.name)) for face in art.faces(game.players)))


def _note(
    state: TableState, game: Game, asked: Mapping[str, Question], mine: Collection[str], *, may_sit: bool
) -> Iterator[Element]:
    """What this device should know or may do while it is not asked to play."""
    for cheat in state.cheats:
        line = _("Cheating is proved against {name}. The laptop has the proof.")
        yield tag("small", line.format(name=cheat.name), class_="error")
    if state.waiting.absent:
        yield tag("small", " ".join(texts.waits(replace(state, voted=state.voted.intersection(mine)))[1:]))
    if "vote" in asked:
        yield opening("vote", asked["vote"].title)
    elif "autopilot" in asked and state.autopilot.intersection(mine):
        first, *others = asked["autopilot"].answers
        yield opening("autopilot", _("Autopilot")) if others else answering(state, first)
    elif booked := [who for who in state.booked if who in mine]:
        yield tag("small", _("In the next game: {names}.").format(names=words.listed(booked)))
    elif may_sit and not mine:
        yield opening("sit", _("Play in the next game"))

"""What a device shows of a race."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from speedmade_cli.model import texts
from speedmade_cli.model.game import Game
from speedmade_cli.model.questions import token
from speedmade_cli.model.table import TableState
from speedmade_cli.web.board import art, players
from speedmade_cli.web.board.frames import Data, frame, opening_frame
from speedmade_cli.web.board.picture import pictures
from speedmade_cli.web.live import told
from speedmade_cli.web.live.hall import confetti
from speedmade_cli.web.live.moves import moves
from speedmade_cli.web.live.shared import shared
from speedmade_cli.web.live.sheets import answering, claiming, opening
from speedmade_cli.web.live.viewer import Viewer
from speedmade_cli.web.markup import html, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p.events import Event, Moved, Removed
from speedmade_p2p.rules import Board

_FRAMES_SENT = 4
"""A page that has missed more steps than these does not act them out."""


def lawn(game: Game) -> str:
    """The pictures of the board, which a page asks for once in a game."""
    return _lawn(game.position.board, tuple(art.faces(game.players)), language())


@lru_cache(maxsize=4)
def _lawn(board: Board, faces: Sequence[art.Face], _language: str) -> str:
    return html(tag("div", *pictures(board, faces), class_="lawn"))


def race(view: Viewer, game: Game) -> Data:
    state, asked = view.state, view.asked
    return _for_all(state) | {
        "own": [seat for seat, player in enumerate(game.players) if player.who in view.mine],
        "note": html(*_note(view)),
        "roll": token(state, asked["roll"].answers[0]) if "roll" in asked else None,
        "moves": moves(state, game, asked["move"]) if "move" in asked else None,
    }


@shared
def _for_all(state: TableState) -> Data:
    game, rolled = state.game, state.rolled
    assert game is not None
    latest = list(told.news(state))[-1:]
    news = " ".join(_said(event, game) for event in latest)
    # The die shows the new roll already, and the sentence would seem to be about that.
    if rolled and latest and isinstance(latest[0], Moved):
        news = _("Before that: {news}").format(news=news)
    return _played(game) | {
        "seats": html(players.seats(game, _seat_notes(state, game))),
        "rolled": rolled and {"entry": rolled.entry, "seat": rolled.seat, "die": rolled.die},
        "news": news,
        "unheard": state.wanted.entry if state.wanted and state.awaited_phone else None,
    }


def _said(event: Event, game: Game) -> str:
    """In a family's words, where the log's are "resigned" and "voted out"."""
    if not isinstance(event, Removed):
        return " ".join(words.sentences(event, game.players))
    gave_up, left_out = _("{name} has given up."), _("The race goes on without {name}.")
    return " ".join(
        (gave_up if seat in event.resigned else left_out).format(name=game.players[seat].name)
        for seat in event.seats
    )


def _seat_notes(state: TableState, game: Game) -> dict[int, str]:
    notes: dict[int, str] = {each.seat: _("away") for each in state.waiting.absent if not each.idle}
    notes |= dict.fromkeys(state.away_elsewhere, _("away"))
    for who, seat in game.racing_people.items():
        if who in state.autopilot:
            notes[seat] = _("autopilot")
        elif who in state.away:
            notes[seat] = _("away")
    return notes | {seat: _("out") for seat, cones in enumerate(game.position.cones) if not cones}


@shared
def _played(game: Game) -> Data:
    frames = [frame(step) | {"text": _said(step, game)} for step in game.steps[-_FRAMES_SENT - 1 :]]
    return {
        "game": game.started.game,
        "colours": [player.colour for player in game.players],
        "frames": frames if len(frames) > _FRAMES_SENT else [opening_frame(game) | {"text": ""}, *frames],
        "seat": game.position.seat,
        "splash": _splash(game),
    }


def _splash(game: Game) -> Data | None:
    """The latest thing that nobody should miss: the draw, a place that is won, or someone's going."""
    faces = art.faces(game.players)
    for step in reversed(game.steps):
        if isinstance(step, Removed):
            gone = tag("div", *(art.maggot(faces[seat]) for seat in step.seats), class_="gone")
            return {"entry": step.entry, "html": html(gone, tag("h2", _said(step, game))), "tune": "bump"}
        if step.seat in step.after.places:
            rank = step.after.places.index(step.seat) + 1
            said = tag("h2", words.finishes(faces[step.seat].name, rank))
            cheer = tag("div", art.maggot(faces[step.seat], crowned=rank == 1), class_="cheer")
            return {"entry": step.entry, "html": html(confetti(), cheer, said), "tune": "win"}
    if not game.started.drawn or len(game.steps) > _FRAMES_SENT:
        return None
    order = tag("ol", *(tag("li", art.maggot(face), tag("bdi", face.name)) for face in faces))
    return {"entry": 0, "html": html(tag("h2", _("The lot gave this order")), order), "tune": None}


def _note(view: Viewer) -> Iterator[Element]:
    """What this device should know or may do while it is not asked to play."""
    state, asked, mine = view.state, view.asked, view.mine
    for cheat in state.cheats:
        line = _("Cheating is proved against {name}. The laptop has the proof.")
        yield tag("small", line.format(name=cheat.name), class_="error")
    if state.waiting.absent:
        yield tag("small", " ".join(texts.waits(state._replace(voted=state.voted.intersection(mine)))[1:]))
    if "vote" in asked:
        yield opening("vote", asked["vote"].title)
    elif "away" in asked:
        yield opening("away", _("Do not wait"))
    elif "autopilot" in asked and state.autopilot.intersection(mine):
        first, *others = asked["autopilot"].answers
        yield opening("autopilot", _("Autopilot")) if others else answering(state, first)
    elif "leave" in asked and (
        booked := [each for each in asked["leave"].answers if each.word in state.booked]
    ):
        yield tag(
            "small", _("In the next game: {names}.").format(names=words.listed(each.word for each in booked))
        )
        yield opening("leave", _("Cancel")) if booked[1:] else answering(state, booked[0], _("Cancel"))
    elif view.may_sit and not mine:
        # She may be the one whose phone is missed, with a browser that has forgotten her.
        missed = state.awaited_phone or next(iter(state.away), None)
        yield claiming(state, missed) if missed else opening("sit", _("Play in the next game"))

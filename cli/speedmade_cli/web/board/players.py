"""The players of a game: their seats above the board, and the result."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.web.board.art import faces, maggot, sign
from speedmade_cli.web.markup import tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.events import Removed
from speedmade_p2p.rules import CONES, PARKED


def seats(game: Game, notes: Mapping[int, str] | None = None, *, medals: bool = True) -> Element:
    """In turn order, with a star for each parked cone, or a medal, and a word about those in `notes`.

    A replay steps back to before the places were won, so it takes no `medals`.
    """
    position, rows = game.position, []
    for seat, face in enumerate(faces(game.players)):
        turn, note = seat == position.seat, (notes or {}).get(seat)
        rank = medals and seat in position.places and position.places.index(seat) + 1
        stars = tag("span", *(sign("star") for _cone in range(CONES)), class_="stars")
        rows.append(
            tag(
                "li",
                maggot(face, crowned=rank == 1),
                tag("b", str(rank), class_=f"medal medal-{rank}") if rank else stars,
                tag("bdi", face.name),
                tag("small", note) if note else None,
                class_=face.colour + " turn" * turn + " out" * (not position.cones[seat]),
                aria_current="true" if turn else None,
                data_colour=face.colour,
                data_parked=position.cones[seat].count(PARKED),
            )
        )
    return tag("ol", *rows, class_="seats")


def ranking(game: Game, *, entries: bool = False) -> Element:
    """Everyone, with a medal only for a place that was won, and with what became of the others.

    With `entries` it says at which entry of the log someone went.
    """
    drawn, places = faces(game.players), game.position.places
    rows = (
        tag(
            "li",
            tag("b", str(rank), class_=f"medal medal-{rank}") if seat in places else tag("b", class_="medal"),
            maggot(drawn[seat], crowned=seat in places[:1]),
            tag("span", tag("bdi", drawn[seat].name), tag("small", _fate(game, seat, entries))),
        )
        for rank, seat in enumerate(game.ranking, 1)
    )
    return tag("ol", *rows, class_="ranking")


def _fate(game: Game, seat: int, entries: bool) -> str:
    for step in game.steps:
        if isinstance(step, Removed) and seat in step.seats:
            if not entries:
                return _("gave up") if seat in step.resigned else _("the others went on")
            if seat in step.resigned:
                return _("resigned at entry {entry}").format(entry=step.entry)
            line = _("voted out by {voters} at entry {entry}")
            return line.format(voters=words.names(step.by, game.players), entry=step.entry)
    parked = game.position.cones[seat].count(PARKED)
    if parked == CONES:
        return _("all three cones parked")
    if game.position.over:
        line = _("{percent}% of the way, {parked} parked")
    else:
        line = _("still racing: {percent}% of the way, {parked} parked")
    return line.format(parked=parked, percent=int(100 * game.done(seat)))

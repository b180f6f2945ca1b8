"""Who leads, where each cone is, and who is here."""

from textual.content import Content
from textual.geometry import Size

from speedmade_cli.paints import bay_paints
from speedmade_cli.screen.art.race import STAR
from speedmade_cli.screen.art.track import OBSTACLE
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import lines, patch
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import CONES, HOME, PARKED, Board, Place

_BAR_WIDTH = 10
_WIDTH_WITH_BARS = 36


def standings(scene: Scene, size: Size) -> Content:
    return lines([_row(scene, seat, size.width) for seat in scene.game.ranking])


def _row(scene: Scene, seat: int, width: int) -> Content:
    position, maggot, player = scene.position, scene.maggots[seat], scene.players[seat]
    cell = len(str(position.board.finish - 1)) + 1
    state = _state(scene, seat, cell)
    state = state.pad_left(max(CONES * cell - state.cell_length, 1 - state.plain.startswith(" ")))
    if width >= _WIDTH_WITH_BARS:
        done = int(scene.game.done(seat) * _BAR_WIDTH)
        bar = Content.assemble(("━" * done, "$success"), ("·" * (_BAR_WIDTH - done), "$muted"))
        state = Content.assemble(" ", bar, state)
    room = max(width - state.cell_length - 5, 1)
    name = Content(player.name).truncate(room, ellipsis=True, pad=True)
    return Content.assemble(
        ("►" if seat == position.seat else " ", "bold $accent"),
        patch(f" {maggot.letter} ", maggot.colour),
        " ",
        name.stylize("$muted" if not position.cones[seat] else "bold" if player.who else ""),
        state,
    )


def _state(scene: Scene, seat: int, cell: int) -> Content:
    position = scene.position
    if seat in position.places:
        return Content.styled(_("place {rank}").format(rank=position.places.index(seat) + 1), "bold $accent")
    if not position.cones[seat]:
        return Content.styled(_("out"), "$muted")
    absent = [absence.seat for absence in scene.state.waiting.absent if not absence.idle]
    if seat in absent or scene.players[seat].who in scene.state.away:
        return Content.styled(_("away"), "bold $error")
    return Content("".join(_sign(position.board, place).rjust(cell) for place in position.cones[seat]))


def _sign(board: Board, place: Place) -> str:
    if isinstance(place, int):
        return str(place)
    if place in (HOME, PARKED):
        return "·" if place == HOME else STAR
    return OBSTACLE + bay_paints(board)[place].tag

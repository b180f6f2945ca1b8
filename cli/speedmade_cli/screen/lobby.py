"""Before the game: the code to read out, and who has a seat."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.widgets import Static

from speedmade_cli.model import texts
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.canvas import Canvas, Ink, shorten
from speedmade_cli.screen.art.letters import draw_words
from speedmade_cli.screen.art.maggots import Maggot, draw_crowd
from speedmade_cli.screen.art.palette import KERB, ROAD, Paints, chip
from speedmade_cli.screen.game.scene import maggots_of
from speedmade_cli.screen.widgets import Drawn, lines, picture, qr_code
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS

TITLE = "Speed Made"


def large_type(text: str, size: Size, paints: Paints) -> Content:
    """`text` on the lawn, in large type if there is room."""
    canvas = Canvas(size.width, size.height, paints.lawn)
    if not draw_words(canvas, size.region, text, paints.lettering, paints.lawn, paints):
        canvas.centre(size.region, size.height // 2, text, Ink(paints.lettering[0], bold=True))
    return picture(canvas)


def starting_line(seats: Sequence[tuple[Maggot | None, str, str]], size: Size, paints: Paints) -> Content:
    """A stretch of road with a maggot, a name and a remark for each seat."""
    canvas = Canvas(size.width, size.height, paints.lawn)
    width = min(size.width // len(seats), 24)
    left = (size.width - width * len(seats)) // 2
    for index, (maggot, name, remark) in enumerate(seats):
        area = Region(left + index * width, 0, width, size.height)
        canvas.fill(area, ROAD[index % 2])
        floor = area.shrink((int(size.height > 6), 0, 2 if name or remark else 0, 0))
        inside = area.shrink((0, 1, 0, 0))
        if maggot:
            draw_crowd(canvas, floor, [maggot], paints)
            name = name if cell_len(name) <= inside.width else name.strip()
            canvas.centre(inside, size.height - 2, name, chip(maggot.colour))
        else:
            canvas.centre(floor, floor.y + floor.height // 2, "?", Ink(KERB))
        # Only its number tells "Browser 1" from the next, so that is the last to be cut.
        kind, space, number = remark.partition(" ")
        remark = shorten(kind, max(inside.width - len(space + number), 0)) + space + number
        canvas.centre(inside, size.height - 1, remark, Ink(KERB))
    return picture(canvas)


class LobbyView(Vertical):
    def __init__(self, paints: Paints) -> None:
        self._paints, self._qr = paints, Static(id="qr")
        self._heading, self._code, self._seats, self._help = (
            Drawn(id=name) for name in ("heading", "code", "seats", "help")
        )
        beside = Vertical(self._heading, self._code, self._seats, self._help)
        super().__init__(self._qr, beside, id="lobby")

    def show(self, state: TableState) -> None:
        table, paints = state.invitation, self._paints
        heading = _("Tell the others these three words") if table else _status(state)
        self._qr.update(lines(code := qr_code(state, paints)))
        self.set_class(bool(code), "-coded")
        self._heading.draw(lambda size: Content(heading))
        # A game on this computer begins at once, and must not wait for a picture that nobody would see.
        if state == TableState():
            return
        self._code.draw(lambda size: large_type(table.code if table else TITLE, size, paints))
        self._seats.draw(lambda size: starting_line(_places(state, size.width), size, paints))
        self._help.draw(lambda size: _advice(state, size))


def _places(state: TableState, width: int) -> list[tuple[Maggot | None, str, str]]:
    members, seats = (state.lobby.members, state.lobby.seats) if state.lobby else ((), None)
    places: list[tuple[Maggot | None, str, str]] = [
        (maggot, f" {member.name} ", texts.role(state, member))
        for member, maggot in zip(members, maggots_of(members), strict=True)
    ]
    free = (seats or MAX_SEATS) - len(members)
    # Beside a QR code, the names need the room: at most one free seat is shown.
    shown = min(free, int(width // (len(members) + 1) > len("Browser 1"))) if state.phones else free
    return places + [(None, "", _("free") if state.lobby else "")] * shown


def _status(state: TableState) -> str:
    if len(state.seated) < MIN_SEATS:
        return texts.lobby_status(state) or _("Wait for a guest, or press + to add a bot.")
    return texts.lobby_status(state) or _("Press Enter when everyone is here.")


def _advice(state: TableState, size: Size) -> Content:
    """The most needed first, since a small window cuts off the rest."""
    invitation, table = texts.phone_invitation(state), state.invitation
    parts = [Content.styled(line, "bold $accent" * (at % 2)) for at, line in enumerate(invitation)]
    if table:
        parts.append(Content.styled(_status(state), "bold $accent"))
        parts.append(_to_type(_("Guests type: {line}"), table.join_line, size.width).stylize("bold"))
    parts += [Content.styled(line, "bold") for line in (*texts.variant(state), *texts.clock(state))]
    parts += map(Content, texts.shared_computer(state))
    for notice in state.notices[: -2 if invitation else -4 : -1]:
        parts.append(Content.styled(explain(notice), "$warning" if notice.warning else ""))
    if table:
        parts.append(_to_type(_("If that finds no table: {line}"), table.address_line, size.width))
    if invitation:
        parts.append(Content(_("For a television, press t.")))
    if state.board:
        parts.append(Content.styled(_("Board: {name}").format(name=state.board.name), "$muted"))
    return lines(parts)


def _to_type(template: str, command: str, width: int) -> Content:
    """A command is not broken in the middle if it fits on a line of its own."""
    whole = Content(template.format(line=command))
    return whole if whole.cell_length <= width else Content(template.format(line="\n" + command))

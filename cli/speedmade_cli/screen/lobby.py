"""Before the game: the code to read out, and who has a seat."""

from collections import deque
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size

from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.letters import draw_words
from speedmade_cli.screen.art.maggots import Maggot, draw_crowd
from speedmade_cli.screen.art.palette import CONES, KERB, ROAD, Paints, chip, initials
from speedmade_cli.screen.widgets import Drawn, Key, lines, picture
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p import events
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS

TITLE = "Speed Made"


def large_type(text: str, size: Size, paints: Paints) -> Content:
    """`text` on the lawn, in large type if there is room."""
    canvas = Canvas(size.width, size.height, paints.lawn)
    if letters := draw_words(text, paints.lettering, size.width, size.height, paints):
        canvas.paste(0, (size.height - letters.height + 1) // 2, letters)
    else:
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
        if maggot:
            draw_crowd(canvas, floor, [maggot], paints)
        else:
            canvas.centre(floor, floor.y + floor.height // 2, "?", Ink(KERB))
        inside = area.shrink((0, 1, 0, 0))
        canvas.centre(inside, size.height - 2, name, chip(maggot.colour) if maggot else Ink())
        canvas.centre(inside, size.height - 1, remark, Ink(KERB))
    return picture(canvas)


class LobbyView(Vertical):
    def __init__(self, paints: Paints) -> None:
        super().__init__(id="lobby")
        self._paints = paints
        self._table: events.TableOpened | None = None
        self._lobby: events.LobbyChanged | None = None
        self._waiting: events.Waiting | None = None
        self._notices: deque[events.Notice] = deque(maxlen=3)
        self._heading, self._code, self._seats, self._help = (
            Drawn(id=name) for name in ("heading", "code", "seats", "help")
        )

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._code, self._seats, self._help)

    @property
    def removable(self) -> list[events.Member]:
        """Those whom a host can take out of the lobby."""
        hosting = self._lobby is not None and self._lobby.hosting
        members = self._lobby.members if self._lobby and hosting else ()
        return [member for member in members if member.bot or not member.local]

    @property
    def has_room(self) -> bool:
        lobby = self._lobby
        return lobby is not None and lobby.hosting and len(lobby.members) < (lobby.seats or MAX_SEATS)

    @property
    def can_begin(self) -> bool:
        return self._lobby is not None and self._lobby.hosting and len(self._lobby.members) >= MIN_SEATS

    def keys(self) -> list[Key]:
        keys: list[tuple[bool, Key]] = [
            (self.can_begin, ("enter", _("Enter"), _("Start"))),
            (self.has_room, ("plus", "+", _("Add a bot"))),
            (bool(self.removable), ("minus", "-", _("Remove someone"))),
        ]
        return [key for works, key in keys if works]

    def note(self, event: events.Event) -> None:
        match event:
            case events.TableOpened():
                self._table = event
            case events.LobbyChanged():
                if self._lobby is None and not event.hosting:
                    # What was said while looking for the table is settled now.
                    self._notices.clear()
                self._lobby = event
            case events.Notice():
                self._notices.append(event)
            case events.Waiting():
                self._waiting = event
            case events.Started():
                self._notices.clear()
                self._waiting = None

    def show(self) -> None:
        table, paints = self._table, self._paints
        heading = _("Tell the others these three words") if table else self._status()
        self._heading.draw(lambda size: Content(heading))
        self._code.draw(lambda size: large_type(table.code if table else TITLE, size, paints))
        self._seats.draw(lambda size: starting_line(self._places(), size, paints))
        self._help.draw(self._advice)

    def _places(self) -> list[tuple[Maggot | None, str, str]]:
        members = self._lobby.members if self._lobby else ()
        places: list[tuple[Maggot | None, str, str]] = [
            (
                Maggot(letter, CONES.get(member.colour, KERB)),
                f" {member.name} ",
                _("bot") if member.bot else _("here") if member.local else _("connected"),
            )
            for member, letter in zip(members, initials(member.name for member in members), strict=True)
        ]
        free = ((self._lobby and self._lobby.seats) or MAX_SEATS) - len(members)
        return places + [(None, "", _("free") if self._lobby else "")] * free

    def _status(self) -> str:
        lobby = self._lobby
        if self._waiting and self._waiting.absent:
            return words.awaited(self._waiting.absent)
        if lobby is None:
            return _("Getting the table ready…")
        if lobby.seats is not None and (missing := lobby.seats - len(lobby.members)) > 0:
            line = ngettext(
                "The game starts when {count} more player has joined.",
                "The game starts when {count} more players have joined.",
                missing,
            )
            return line.format(count=missing)
        if not lobby.hosting:
            return _("You have a seat. The host starts the game.")
        if self.can_begin:
            return _("Press Enter when everyone is here.")
        return _("Wait for a guest, or press + to add a bot.")

    def _advice(self, size: Size) -> Content:
        parts = []
        if table := self._table:
            parts.append(Content.styled(self._status(), "bold $accent"))
            parts.append(_to_type(_("Guests type: {line}"), table.join_line, size.width).stylize("bold"))
            parts.append(_to_type(_("If that finds no table: {line}"), table.address_line, size.width))
        parts += [
            Content.styled(explain(notice), "$warning" if notice.warning else "")
            for notice in reversed(self._notices)
        ]
        if self._lobby:
            board = _("Board: {name}").format(name=self._lobby.board.name)
            parts.append(Content.styled(board, "$muted"))
        return lines(parts)


def _to_type(template: str, command: str, width: int) -> Content:
    """A command is not broken in the middle if it fits on a line of its own."""
    whole = Content(template.format(line=command))
    return whole if whole.cell_length <= width else Content(template.format(line="\n" + command))

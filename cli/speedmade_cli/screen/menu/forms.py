"""The pages that set up a session. A page stays as it was filled in, in case its session fails."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.background import in_background
from speedmade_cli.screen.menu.sheet import Dial, Sheet, field
from speedmade_cli.screen.widgets import Choices, on_top
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import node
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import MAX_SEATS, builtin_boards, load_board

_LOOK_AGAIN_SECONDS = 1.0


SitDown = Callable[[node.Session, Callable[[SpeedmadeError | None], None]], None]
"""Shows a session, and then says how it ended."""


class SessionForm(Sheet[None]):
    def __init__(self, heading: str, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(heading, paints)
        self.options = options
        self._sit_down = sit_down
        self._names = Input(options.name, select_on_focus=False)

    @property
    def players(self) -> list[str]:
        """None are named while the field holds only this computer's usual person."""
        names = [name for part in self._names.value.split(",") if (name := part.strip())]
        return [] if self._names.value == self.options.name else names

    def fields(self) -> Iterable[Widget]:
        yield field(_("Who plays"), self._names)
        yield field("", Static(Content.styled(_("To share the keyboard: Ann, Ben"), "$muted"), classes="tip"))

    def open(self, session: Callable[[], node.Session]) -> None:
        try:
            self._sit_down(session(), self._returned)
        except SpeedmadeError as error:
            self.complain(error)

    def _returned(self, error: SpeedmadeError | None) -> None:
        if error:
            self.complain(error)
        else:
            self.action_back()


class GameForm(SessionForm):
    """What both a game here and a hosted one can choose."""

    AUTO_FOCUS = "Choices"

    def __init__(
        self, heading: str, options: node.Options, paints: Paints, sit_down: SitDown, *, bots: int
    ) -> None:
        super().__init__(heading, options, paints, sit_down)
        self.bots = Dial([(count, str(count)) for count in range(MAX_SEATS)], bots)
        self.level = Dial([(level, words.level(level)) for level in LEVELS], options.level or "normal")
        self.board = Dial([(name, name) for name in builtin_boards()], "garden")

    def fields(self) -> Iterable[Widget]:
        yield from super().fields()
        yield field(_("Bots"), self.bots)
        yield field(_("How well they play"), self.level)
        yield field(_("Board"), self.board)

    def on_input_submitted(self) -> None:
        self.focus_next()

    def session(self, make: Callable[..., node.Session]) -> node.Session:
        options, board = replace(self.options, level=self.level.value), load_board(self.board.value)
        return make(options, players=self.players, bots=self.bots.value, board=board)


class PlayForm(GameForm):
    def __init__(self, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(_("Play here"), options, paints, sit_down, bots=2)

    def fields(self) -> Iterable[Widget]:
        yield from super().fields()
        yield Choices([(_("Start the game"), partial(self.open, partial(self.session, node.play)))])


class HostForm(GameForm):
    def __init__(self, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(_("Host a table"), options, paints, sit_down, bots=0)

    def fields(self) -> Iterable[Widget]:
        yield from super().fields()
        yield Choices([(_("Open the table"), partial(self.open, partial(self.session, node.host)))])


class JoinForm(SessionForm):
    AUTO_FOCUS = "Input"

    def __init__(self, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(_("Join a table"), options, paints, sit_down)
        self._code = Input(placeholder=_("the host's three words"))
        self._address = Input(placeholder=_("only if the table is not found"))
        self._sight = Static(Content.styled(_("Looking for tables nearby."), "$muted"), classes="sight")
        self._nearby = Choices(id="nearby")
        self._nearby.display = False

    def fields(self) -> Iterable[Widget]:
        yield field(_("Code"), self._code)
        yield field(_("Address"), self._address)
        yield from super().fields()
        yield Choices(
            [
                (_("Take a seat"), self._join),
                (_("Only watch"), partial(self._go, node.watch)),
            ]
        )
        yield from (self._sight, self._nearby)

    def on_mount(self) -> None:
        self._look()

    def on_input_submitted(self) -> None:
        if on_top(self):
            self._join()

    def _join(self) -> None:
        self._go(partial(node.join, players=self.players))

    def _go(self, enter: Callable[..., node.Session]) -> None:
        self.open(lambda: enter(self.options, self._code.value, address=self._address.value.strip() or None))

    def _look(self) -> None:
        if on_top(self):
            in_background(self, partial(node.nearby_tables, self.options), self._list, self.complain)
        else:
            self.set_timer(_LOOK_AGAIN_SECONDS, self._look)

    def _list(self, tables: list[node.NearbyTable]) -> None:
        sight = _("Tables nearby:") if tables else _("No table is in sight yet.")
        self._sight.update(Content.styled(sight, "$muted"))
        self._nearby.display = bool(tables)
        self._nearby.offer(
            [
                (words.nearby(it.name, it.address, started=it.started), partial(self._pick, it))
                for it in tables
            ]
        )
        self.set_timer(_LOOK_AGAIN_SECONDS, self._look)

    def _pick(self, table: node.NearbyTable) -> None:
        self._address.value = table.address
        self._code.focus()

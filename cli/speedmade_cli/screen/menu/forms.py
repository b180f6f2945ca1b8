"""The pages that set up a session. A page stays as it was filled in, in case its session fails."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

from textual.content import Content
from textual.widgets import Static

from speedmade_cli.model import menu
from speedmade_cli.model.head_starts import read_head_starts
from speedmade_cli.model.menu import Way
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.menu.sheet import Dial, Sheet
from speedmade_cli.screen.widgets import Choices, TextField, on_top
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p import node
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import HOUSE_RULES, MAX_SEATS
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards

_LOOK_AGAIN_SECONDS = 1.0

SitDown = Callable[..., None]
"""Makes a session and shows it, with or without `phones`, and then calls back with its error or None."""


class SessionForm(Sheet[None]):
    def __init__(
        self, heading: str, appearance: Appearance, options: node.Options, sit_down: SitDown
    ) -> None:
        super().__init__(heading, appearance)
        self.options = options
        self.open = partial(sit_down, then=self._returned)
        self.names = TextField(options.name, select_on_focus=False)

    @property
    def players(self) -> list[str]:
        """None are named while the field holds only this computer's usual person."""
        return [] if self.names.value == self.options.name else menu.items(self.names.value)

    def add_names(self) -> None:
        self.field(_("Who plays"), self.names)
        self.field("", Static(Content.styled(_("To share the keyboard: Ann, Ben"), "$muted"), classes="tip"))

    def _returned(self, error: SpeedmadeError | None) -> None:
        if error:
            self.complain(error)
        else:
            self.action_back()


class GameForm(SessionForm):
    """It opens as the last table was set."""

    def __init__(
        self, heading: str, appearance: Appearance, options: node.Options, sit_down: SitDown, way: Way
    ) -> None:
        super().__init__(heading, appearance, options, sit_down)
        folder = DataFolder(options.data_dir)
        self._way, self._boards, last = way, all_boards(folder.path), menu.offered_table(folder, way)
        self.names.placeholder = _("nobody at this keyboard") if way == "phones" else ""
        if last.named or (last.people and way == "phones"):
            self.names.value = ", ".join(last.named)
        self.add_names()
        bots = len(last.bots) if last.people else 2 if way == "here" else 0
        self._bots = self.field(_("Bots"), Dial({count: str(count) for count in range(MAX_SEATS)}, bots))
        levels = {level: words.level(level) for level in LEVELS}
        chosen = chain(last.bots.values(), repeat(options.level or "normal"))
        self._levels = [
            self.field(_("Level of bot {number}").format(number=number), Dial(levels, next(chosen)))
            for number in range(1, MAX_SEATS)
        ]
        self._level_rows = self.rows[-len(self._levels) :]
        self._board = self.field(_("Board"), Dial({name: name for name in self._boards}, last.board))
        switch = {False: _("no"), True: _("yes")}
        self._rules = {
            rule: self.field(words.rule(rule), Dial(switch, rule in last.rules)) for rule in HOUSE_RULES
        }
        typed = ", ".join(f"{name}={point}" for name, point in last.head_starts.items())
        self._head_starts = self.field(_("Head start"), TextField(typed, placeholder=_("for example Mia=10")))
        start = partial(self.open, self._session, phones=way == "phones")
        self._note = Static(classes="note")
        self.rows += [
            Choices([(_("Start the game") if way == "here" else _("Open the table"), start)]),
            self._note,
        ]

    def on_mount(self) -> None:
        for dial in self._bots, self._board:
            self.watch(dial, "value", self._update)
        self.watch(self, "focused", self._update)

    def on_input_submitted(self) -> None:
        self.focus_next()

    def _update(self) -> None:
        """The note explains the house rule at which the cursor stands, and otherwise the length of a game."""
        for index, row in enumerate(self._level_rows):
            row.display = index < self._bots.value
        rules = [menu.explained(rule) for rule, dial in self._rules.items() if dial is self.focused]
        board, people = self._boards[self._board.value], len(menu.items(self.names.value))
        note = rules[0] if rules else menu.duration(board, people, self._bots.value, self._way)
        self._note.update(Content.styled(note, "$muted"))

    def _session(self) -> node.Session:
        settings: dict[str, Any] = {
            "players": self.players,
            "bots": self._bots.value,
            "levels": [dial.value for dial in self._levels[: self._bots.value]],
            "board": self._boards[self._board.value],
            "rules": [rule for rule, dial in self._rules.items() if dial.value],
            "head_starts": read_head_starts(menu.items(self._head_starts.value)),
        }
        if self._way == "host":
            return node.host(self.options, language=language(), **settings)
        options = self.options if menu.items(self.names.value) else replace(self.options, name=None)
        return node.play(options, lobby=self._way == "phones", **settings)


class JoinForm(SessionForm):
    AUTO_FOCUS = "Input"

    def __init__(
        self, heading: str, appearance: Appearance, options: node.Options, sit_down: SitDown
    ) -> None:
        super().__init__(heading, appearance, options, sit_down)
        self._code = self.field(_("Code"), TextField(placeholder=_("the host's three words")))
        self._address = self.field(_("Address"), TextField(placeholder=_("only if the table is not found")))
        self.add_names()
        ways = Choices([(_("Take a seat"), self._join), (_("Only watch"), partial(self._go, node.watch))])
        self._sight = Static(Content.styled(_("Looking for tables nearby."), "$muted"), classes="sight")
        self._nearby = Choices(id="nearby")
        self._nearby.display = False
        self.rows += [ways, self._sight, self._nearby]

    def on_mount(self) -> None:
        self._search()

    def on_input_submitted(self) -> None:
        if on_top(self):
            self._join()

    def _join(self) -> None:
        self._go(partial(node.join, players=self.players))

    def _go(self, enter: Callable[..., node.Session]) -> None:
        self.open(lambda: enter(self.options, self._code.value, address=self._address.value.strip() or None))

    def _search(self) -> None:
        if on_top(self):
            self.in_background(partial(node.nearby_tables, self.options), self._list)
        else:
            self.set_timer(_LOOK_AGAIN_SECONDS, self._search)

    def _list(self, tables: list[node.NearbyTable]) -> None:
        sight = _("Tables nearby:") if tables else _("No table is in sight yet.")
        self._sight.update(Content.styled(sight, "$muted"))
        self._nearby.display = bool(tables)
        self._nearby.offer(
            (words.nearby(it.name, it.address, started=it.started), partial(self._pick, it)) for it in tables
        )
        self.set_timer(_LOOK_AGAIN_SECONDS, self._search)

    def _pick(self, table: node.NearbyTable) -> None:
        self._address.value = table.address
        self._code.focus()

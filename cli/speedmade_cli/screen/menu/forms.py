"""The pages that set up a session. A page stays as it was filled in, in case its session fails."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, Literal

from textual.content import Content
from textual.widgets import Input, Static

from speedmade_cli.screen.appearance import Look
from speedmade_cli.screen.menu.sheet import Dial, Sheet
from speedmade_cli.screen.widgets import Choices, Entry, on_top
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p import node
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import HOUSE_RULES, MAX_SEATS, builtin_boards

_LOOK_AGAIN_SECONDS = 1.0

SitDown = Callable[..., None]
"""Makes a session and shows it, with or without `phones`, and then calls back with its error or None."""

Way = Literal["here", "phones", "host"]
"""A game on this computer, the same with phones, or a table for other computers."""


class SessionForm(Sheet[None]):
    def __init__(self, heading: str, look: Look, options: node.Options, sit_down: SitDown) -> None:
        super().__init__(heading, look)
        self.options = options
        self.open = partial(sit_down, then=self._returned)
        self.names = Input(options.name, select_on_focus=False)

    @property
    def players(self) -> list[str]:
        """None are named while the field holds only this computer's usual person."""
        return [] if self.names.value == self.options.name else _items(self.names)

    def add_names(self) -> None:
        self.field(_("Who plays"), self.names)
        self.field("", Static(Content.styled(_("To share the keyboard: Ann, Ben"), "$muted"), classes="tip"))

    def _returned(self, error: SpeedmadeError | None) -> None:
        if error:
            self.complain(error)
        else:
            self.action_back()


class GameForm(SessionForm):
    def __init__(self, heading: str, look: Look, options: node.Options, sit_down: SitDown, way: Way) -> None:
        super().__init__(heading, look, options, sit_down)
        self._way = way
        self.names.placeholder = _("nobody at this keyboard") if way == "phones" else ""
        self.add_names()
        counts = {count: str(count) for count in range(MAX_SEATS)}
        self._bots = self.field(_("Bots"), Dial(counts, 2 if way == "here" else 0))
        levels, usual = {level: words.level(level) for level in LEVELS}, options.level or "normal"
        self._levels = [
            self.field(_("Level of bot {number}").format(number=number), Dial(levels, usual))
            for number in range(1, MAX_SEATS)
        ]
        self._level_rows = self.rows[-len(self._levels) :]
        self._board = self.field(_("Board"), Dial({name: name for name in builtin_boards()}, "garden"))
        sets = (each for count in range(len(HOUSE_RULES) + 1) for each in combinations(HOUSE_RULES, count))
        rules = {each: " + ".join(map(words.rule, each)) or _("none") for each in sets}
        self._rules = self.field(_("House rules"), Dial(rules, ()))
        self._head_starts = self.field(_("Head start"), Input(placeholder=_("for example Mia=10")))
        start = partial(self.open, self._session, phones=way == "phones")
        entries: list[Entry] = [(_("Start the game") if way == "here" else _("Open the table"), start)]
        if last := node.last_choices(options):
            label = _("As last time: {choices}").format(choices=words.choices(last.rules, last.head_starts))
            entries.append((label, partial(self._fill_in, last.rules, last.head_starts)))
        self.rows.append(Choices(entries))

    def on_mount(self) -> None:
        self.watch(self._bots, "value", self._show_levels)

    def on_input_submitted(self) -> None:
        self.focus_next()

    def _show_levels(self) -> None:
        for index, row in enumerate(self._level_rows):
            row.display = index < self._bots.value

    def _fill_in(self, rules: tuple[str, ...], head_starts: dict[str, int]) -> None:
        self._rules.value = rules
        self._head_starts.value = ", ".join(f"{name}={point}" for name, point in head_starts.items())
        self.query_one(Choices).highlighted = 0

    def _session(self) -> node.Session:
        head_starts = {}
        for item in _items(self._head_starts):
            name, _equals, point = map(str.strip, item.rpartition("="))
            if not (name and point.isdecimal() and len(point) < 10):
                raise SpeedmadeError("{value!r} is not a name and a point, such as Mia=10.", value=item)
            head_starts[name] = int(point)
        settings: dict[str, Any] = {
            "players": self.players,
            "bots": self._bots.value,
            "levels": [dial.value for dial in self._levels[: self._bots.value]],
            "board": self._board.value,
            "rules": self._rules.value,
            "head_starts": head_starts,
        }
        if self._way == "host":
            return node.host(self.options, language=language(), **settings)
        options = self.options if _items(self.names) else replace(self.options, name=None)
        return node.play(options, lobby=self._way == "phones", **settings)


def _items(typed: Input) -> list[str]:
    return [item for part in typed.value.split(",") if (item := part.strip())]


class JoinForm(SessionForm):
    AUTO_FOCUS = "Input"

    def __init__(self, heading: str, look: Look, options: node.Options, sit_down: SitDown) -> None:
        super().__init__(heading, look, options, sit_down)
        self._code = self.field(_("Code"), Input(placeholder=_("the host's three words")))
        self._address = self.field(_("Address"), Input(placeholder=_("only if the table is not found")))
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

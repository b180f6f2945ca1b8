"""The pages that set up a session. A page stays as it was filled in, in case its session fails."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.background import in_background
from speedmade_cli.screen.menu.sheet import Dial, Sheet, field
from speedmade_cli.screen.widgets import Choices, Entry, on_top
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p import node
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import HOUSE_RULES, MAX_SEATS, builtin_boards

_LOOK_AGAIN_SECONDS = 1.0

SitDown = Callable[..., None]
"""Shows a session, with or without `phones`, and then calls back with its error or None."""


class SessionForm(Sheet[None]):
    def __init__(self, heading: str, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(heading, paints)
        self.options = options
        self._sit_down = sit_down
        self.names = Input(options.name, select_on_focus=False)

    @property
    def players(self) -> list[str]:
        """None are named while the field holds only this computer's usual person."""
        return [] if self.names.value == self.options.name else _items(self.names)

    def fields(self) -> Iterable[Widget]:
        yield field(_("Who plays"), self.names)
        yield field("", Static(Content.styled(_("To share the keyboard: Ann, Ben"), "$muted"), classes="tip"))

    def open(self, session: Callable[[], node.Session], *, phones: bool = False) -> None:
        try:
            self._sit_down(session(), self._returned, phones=phones)
        except SpeedmadeError as error:
            self.complain(error)

    def _returned(self, error: SpeedmadeError | None) -> None:
        if error:
            self.complain(error)
        else:
            self.action_back()


class GameForm(SessionForm):
    """Sets up a game here, a game here with `phones`, or with `hosting` a table for other computers."""

    AUTO_FOCUS = "Choices"

    def __init__(
        self,
        heading: str,
        options: node.Options,
        paints: Paints,
        sit_down: SitDown,
        *,
        hosting: bool = False,
        phones: bool = False,
    ) -> None:
        super().__init__(heading, options, paints, sit_down)
        self._hosting, self._phones = hosting, phones
        self.names.placeholder = _("nobody at this keyboard") if phones else ""
        self._bots = Dial([(count, str(count)) for count in range(MAX_SEATS)], 0 if hosting or phones else 2)
        levels = [(level, words.level(level)) for level in LEVELS]
        self._levels = [Dial(levels, options.level or "normal") for _bot in range(MAX_SEATS - 1)]
        self._level_rows = [
            field(_("Level of bot {number}").format(number=number), dial)
            for number, dial in enumerate(self._levels, 1)
        ]
        self._board = Dial([(name, name) for name in builtin_boards()], "garden")
        sets = (each for count in range(len(HOUSE_RULES) + 1) for each in combinations(HOUSE_RULES, count))
        self._rules = Dial([(each, " + ".join(each) or _("none")) for each in sets], ())
        self._head_starts = Input(placeholder=_("for example Mia=10"))

    def fields(self) -> Iterable[Widget]:
        yield from super().fields()
        yield field(_("Bots"), self._bots)
        yield from self._level_rows
        yield field(_("Board"), self._board)
        yield field(_("House rules"), self._rules)
        yield field(_("Head start"), self._head_starts)
        yield Choices(list(self._ways_to_start()))

    def on_mount(self) -> None:
        self.on_dial_turned()

    def on_dial_turned(self) -> None:
        for index, row in enumerate(self._level_rows):
            row.display = index < self._bots.value

    def on_input_submitted(self) -> None:
        self.focus_next()

    def _ways_to_start(self) -> Iterator[Entry]:
        start = partial(self.open, self._session, phones=self._phones)
        yield _("Open the table") if self._hosting or self._phones else _("Start the game"), start
        if last := node.last_choices(self.options):
            label = _("As last time: {choices}").format(choices=words.choices(last.rules, last.head_starts))
            yield label, partial(self._fill_in, last.rules, last.head_starts)

    def _fill_in(self, rules: tuple[str, ...], head_starts: dict[str, int]) -> None:
        self._rules.turn_to(rules)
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
        if self._hosting:
            return node.host(self.options, language=language(), **settings)
        options = self.options if _items(self.names) else replace(self.options, name=None)
        return node.play(options, lobby=self._phones, **settings)


def _items(typed: Input) -> list[str]:
    return [item for part in typed.value.split(",") if (item := part.strip())]


class JoinForm(SessionForm):
    AUTO_FOCUS = "Input"

    def __init__(self, heading: str, options: node.Options, paints: Paints, sit_down: SitDown) -> None:
        super().__init__(heading, options, paints, sit_down)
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

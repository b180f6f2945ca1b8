"""The first page of the menu, to which every other leads back, and the pages about this computer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, get_args

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from speedmade_cli.model import menu, texts
from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.dialogs import Page, show_rules
from speedmade_cli.screen.game.controls import all_keys
from speedmade_cli.screen.menu.forms import GameForm, JoinForm, SessionForm
from speedmade_cli.screen.menu.sheet import Dial, Sheet
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.screen.widgets import Choices, TextField, on_top
from speedmade_cli.wording import scores, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import node
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.replay import load_replay
from speedmade_p2p.rules import COLOURS
from speedmade_p2p.standings import standings
from speedmade_p2p.storage import DataFolder, StoredGame

Entry = tuple[str, str, Callable[[], object]]
"""A name, a remark, and what picking it does."""


class MenuScreen(Sheet[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "dismiss"), Binding("question_mark,f1", "rules")]

    def __init__(self, options: node.Options, appearance: Appearance, make_hub: Callable[..., Hub]) -> None:
        super().__init__("", appearance)
        self.way_out = "q", "q", _("Quit")
        self._options, self._make_hub = options, make_hub
        self._folder = DataFolder(options.data_dir)
        deeds: dict[str, Callable[[str], object]] = {
            **{way: partial(self._form, GameForm, way=way) for way in get_args(menu.Way)},
            "join": partial(self._form, JoinForm),
            "resume": partial(self._games, partial(menu.paused_games, self._folder), self._resume),
            "past": partial(self._games, self._folder.games, self._offer_uses),
            "standings": self._show_standings,
            "rules": lambda _name: self.action_rules(),
        }
        entries: list[Entry] = [
            *((name, remark, partial(deeds[key], name)) for key, (name, remark) in menu.entries().items()),
            (_("Name and colour"), "", self._ask_name),
            (_("Quit"), "", self.dismiss),
        ]
        width = max(len(name) for name, _remark, _deed in entries) + 2
        lines = [(Content.assemble((name.ljust(width), "bold"), note), deed) for name, note, deed in entries]
        self.rows.append(Choices(lines))

    def on_mount(self) -> None:
        options = self._options
        try:
            known = self._folder.profile()
            options = replace(options, name=options.name or known.name, colour=options.colour or known.colour)
            if menu.paused_games(self._folder):
                self.query_one(Choices).highlighted = list(menu.entries()).index("resume")
        except SpeedmadeError as error:
            self.complain(error)
        self._greet(options)
        if options.name is None:
            self._ask_name()

    def action_back(self) -> None:
        """One Escape too many must not end the program."""

    def action_rules(self) -> None:
        show_rules(self, all_keys())

    def _greet(self, options: node.Options | None) -> None:
        self._options = options or self._options
        name = self._options.name
        self.heading.update(Content(_("Hello, {name}!").format(name=name) if name else _("Hello!")))

    def _ask_name(self) -> None:
        self.app.push_screen(NamePage(self._options, self.appearance), self._greet)

    def _open(self, page: Screen[Any], then: Callable[[Any], None] | None = None) -> None:
        if on_top(self):
            self.complain(None)
            self.app.push_screen(page, then)

    def _form(self, kind: Callable[..., SessionForm], name: str, **way: str) -> None:
        try:
            self._open(kind(name, self.appearance, self._options, self._sit_down, **way))
        except SpeedmadeError as error:
            self.complain(error)

    def _pick(self, name: str, choices: Mapping[str, Content], take: Callable[[str], None]) -> None:
        page = Sheet[str](name, self.appearance)
        entries = [(line, partial(page.dismiss, key)) for key, line in choices.items()]
        nothing = Content(_("There is no such game on this computer yet."))
        page.rows.append(Choices(entries) if entries else Static(nothing))
        self._open(page, lambda key: take(key) if key else None)

    def _games(self, find: Callable[[], list[StoredGame]], take: Callable[[str], None], name: str) -> None:
        """List the games that are found, and take the id of the one that is picked."""

        def line(game: StoredGame) -> Content:
            played, outcome, names = texts.stored_game(game)
            return Content.assemble(f"{played}  ", (outcome, "bold"), f"  {names}")

        self.in_background(find, lambda games: self._pick(name, {it.game: line(it) for it in games}, take))

    def _sit_down(
        self, session: Callable[[], node.Session], then: Callable[[SpeedmadeError | None], None], **page: bool
    ) -> None:
        def left(error: SpeedmadeError | None) -> None:
            hub.close()
            then(error)

        try:
            hub = self._make_hub(session(), **page)
        except SpeedmadeError as error:
            then(error)
        else:
            self.app.push_screen(TableScreen(hub, self.appearance), left)

    def _resume(self, game: str) -> None:
        # A resumed seat keeps the name and the pace that it had.
        options = node.Options(data_dir=self._options.data_dir, bind=self._options.bind, attended=True)
        self._sit_down(partial(node.resume, options, game), self.complain, resuming=True)

    def _offer_uses(self, game: str) -> None:
        uses = {command: Content(label) for command, label in menu.uses_of_a_game().items()}
        self.call_later(self._pick, _("Past games"), uses, partial(self._use, game))

    def _use(self, game: str, command: str) -> None:
        if command == "replay":
            self.in_background(
                lambda: load_replay(self._folder.find_log(game)),
                lambda replay: self._open(ReplayScreen(replay, self.appearance)),
            )
        else:
            self._show(menu.uses_of_a_game()[command], partial(menu.report, command, self._folder, game))

    def _show_standings(self, name: str) -> None:
        self._show(name, lambda: scores.table(standings(data_dir=self._options.data_dir)))

    def _show(self, name: str, find: Callable[[], list[str]]) -> None:
        def show(lines: list[str]) -> None:
            if on_top(self):
                self.complain(None)
                Page.of(self).show(name, map(Content, lines))

        self.in_background(find, show)


class NamePage(Sheet[node.Options | None]):
    """Ends with the options under the new name and colour, which are remembered."""

    AUTO_FOCUS = "Input"

    def __init__(self, options: node.Options, appearance: Appearance) -> None:
        super().__init__(_("Hello! What is your name?"), appearance)
        self._options = options
        self._typed = self.field(_("Name"), TextField(options.name))
        colours = {colour: words.colour(colour) for colour in COLOURS}
        self._colour = self.field(_("Favourite colour"), Dial(colours, options.colour or COLOURS[0]))
        self.rows.append(Choices([(_("That is me"), self.on_input_submitted)]))

    def on_input_submitted(self) -> None:
        if not (name := self._typed.value.strip()) or not on_top(self):
            self._typed.focus()
            return
        try:
            options = replace(self._options, name=name, colour=self._colour.value)
            DataFolder(options.data_dir).remember(name=options.name, colour=options.colour)
        except SpeedmadeError as error:
            self.complain(error)
        else:
            self.dismiss(options)

"""The first page of the menu, to which every other leads back, and the pages about this computer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, Static

from speedmade_cli.model import texts
from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.appearance import Look
from speedmade_cli.screen.dialogs import Page, rules_page
from speedmade_cli.screen.game.controls import all_keys
from speedmade_cli.screen.menu.forms import GameForm, JoinForm, SessionForm, Way
from speedmade_cli.screen.menu.sheet import Dial, Sheet
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.screen.widgets import Choices, on_top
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

    def __init__(self, options: node.Options, look: Look, make_hub: Callable[..., Hub]) -> None:
        super().__init__("", look)
        self.way_out = "q", "q", _("Quit")
        self._options, self._make_hub = options, make_hub
        self._folder = DataFolder(options.data_dir)
        entries: list[Entry] = [
            self._form(_("Play here"), _("against bots, or with others at this keyboard"), GameForm, "here"),
            self._form(_("Play with phones"), _("they scan a code on this screen"), GameForm, "phones"),
            self._form(_("Host a table"), _("for other computers in this network"), GameForm, "host"),
            self._form(_("Join a table"), _("with the host's three words"), JoinForm),
            self._games(_("Resume"), _("go on with a paused game"), self._paused, self._resume),
            self._games(_("Past games"), _("watch one again"), self._folder.games, self._replay),
            (_("Standings"), _("who is ahead"), self._show_standings),
            (_("How to play"), "", self.action_rules),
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
        except SpeedmadeError as error:
            self.complain(error)
        self._greet(options)
        if options.name is None:
            self._ask_name()

    def action_back(self) -> None:
        """One Escape too many must not end the program."""

    def action_rules(self) -> None:
        self.app.push_screen(rules_page(all_keys()))

    def _greet(self, options: node.Options | None) -> None:
        self._options = options or self._options
        name = self._options.name
        self.heading.update(Content(_("Hello, {name}!").format(name=name) if name else _("Hello!")))

    def _ask_name(self) -> None:
        self.app.push_screen(NamePage(self._options, self.look), self._greet)

    def _open(self, page: Screen[Any], then: Callable[[Any], None] | None = None) -> None:
        if on_top(self):
            self.complain(None)
            self.app.push_screen(page, then)

    def _form(self, name: str, remark: str, kind: Callable[..., SessionForm], *way: Way) -> Entry:
        return name, remark, lambda: self._open(kind(name, self.look, self._options, self._sit_down, *way))

    def _games(
        self, name: str, remark: str, find: Callable[[], list[StoredGame]], take: Callable[[str], None]
    ) -> Entry:
        """An entry that lists the games which it finds, and takes the id of the one that is picked."""

        def offer(games: list[StoredGame]) -> None:
            page = Sheet[str](name, self.look)
            entries = []
            for game in games:
                played, outcome, names = texts.stored_game(game)
                line = Content.assemble(f"{played}  ", (outcome, "bold"), f"  {names}")
                entries.append((line, partial(page.dismiss, game.game)))
            nothing = Content(_("There is no such game on this computer yet."))
            page.rows.append(Choices(entries) if entries else Static(nothing))
            self._open(page, lambda game: take(game) if game else None)

        return name, remark, partial(self.in_background, find, offer)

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
            self.app.push_screen(TableScreen(hub, self.look), left)

    def _paused(self) -> list[StoredGame]:
        return [game for game in self._folder.resumable() if game.racing]

    def _resume(self, game: str) -> None:
        # A resumed seat keeps the name and the pace that it had.
        options = node.Options(data_dir=self._options.data_dir, bind=self._options.bind, attended=True)
        self._sit_down(partial(node.resume, options, game), self.complain, resuming=True)

    def _replay(self, game: str) -> None:
        self.in_background(
            lambda: load_replay(self._folder.find_log(game)),
            lambda replay: self._open(ReplayScreen(replay, self.look)),
        )

    def _show_standings(self) -> None:
        self.in_background(
            lambda: scores.table(standings(data_dir=self._options.data_dir)),
            lambda table: self._open(Page(_("Standings"), [Content(line) for line in table])),
        )


class NamePage(Sheet[node.Options | None]):
    """Ends with the options under the new name and colour, which are remembered."""

    AUTO_FOCUS = "Input"

    def __init__(self, options: node.Options, look: Look) -> None:
        super().__init__(_("Hello! What is your name?"), look)
        self._options = options
        self._typed = self.field(_("Name"), Input(options.name))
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

"""The first page of the menu, to which every other leads back."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from speedmade_cli.model.hub import Hub
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.background import in_background
from speedmade_cli.screen.dialogs import Page, rules_page
from speedmade_cli.screen.game.controls import all_keys
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.menu.forms import GameForm, JoinForm, SessionForm
from speedmade_cli.screen.menu.pages import GamesPage, NamePage
from speedmade_cli.screen.menu.sheet import Sheet
from speedmade_cli.screen.replay import ReplayScreen
from speedmade_cli.screen.table import TableScreen
from speedmade_cli.screen.widgets import Choices, Key, on_top
from speedmade_cli.wording import scores
from speedmade_cli.wording.i18n import _
from speedmade_p2p import node
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.replay import Replay, load_replay
from speedmade_p2p.standings import standings
from speedmade_p2p.storage import DataFolder, StoredGame

Entry = tuple[str, str, Callable[[], object]]
"""A name, a remark, and what picking it does."""


class MenuScreen(Sheet[None]):
    AUTO_FOCUS = "Choices"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "quit"), Binding("question_mark,f1", "rules")]

    def __init__(
        self, options: node.Options, look: Look, paints: Paints, make_hub: Callable[..., Hub]
    ) -> None:
        super().__init__("", paints)
        self._options = options
        self._look = look
        self._make_hub = make_hub
        self._folder = DataFolder(options.data_dir)

    def fields(self) -> Iterable[Widget]:
        def form(kind: Callable[..., SessionForm], name: str, remark: str) -> Entry:
            return name, remark, lambda: self._open(kind(name, self._options, self.paints, self._sit_down))

        entries: list[Entry] = [
            form(GameForm, _("Play here"), _("against bots, or with others at this keyboard")),
            form(partial(GameForm, phones=True), _("Play with phones"), _("they scan a code on this screen")),
            form(
                partial(GameForm, hosting=True), _("Host a table"), _("for other computers in this network")
            ),
            form(JoinForm, _("Join a table"), _("with the host's three words")),
            (
                _("Resume"),
                _("go on with a paused game"),
                self._fetch(self._folder.resumable, self._offer_paused),
            ),
            (_("Past games"), _("watch one again"), self._fetch(self._folder.games, self._offer_past)),
            (_("Standings"), _("who is ahead"), self._fetch(self._standings, self._show_standings)),
            (_("How to play"), "", self.action_rules),
            (_("Name and colour"), "", self._ask_name),
            (_("Quit"), "", self.action_quit),
        ]
        width = max(len(name) for name, _remark, _deed in entries) + 2
        yield Choices(
            [(Content.assemble((name.ljust(width), "bold"), remark), deed) for name, remark, deed in entries]
        )

    def way_out(self) -> Key:
        return "q", "q", _("Quit")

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

    def action_quit(self) -> None:
        self.dismiss()

    def action_rules(self) -> None:
        self.app.push_screen(rules_page(all_keys()))

    def _greet(self, options: node.Options | None) -> None:
        self._options = options or self._options
        name = self._options.name
        self.heading.update(Content(_("Hello, {name}!").format(name=name) if name else _("Hello!")))

    def _ask_name(self) -> None:
        self.app.push_screen(NamePage(self._options, self.paints), self._greet)

    def _open(self, page: Screen[Any], then: Callable[[Any], None] | None = None) -> None:
        if on_top(self):
            self.complain(None)
            self.app.push_screen(page, then)

    def _fetch(self, work: Callable[[], Any], then: Callable[[Any], None]) -> Callable[[], None]:
        return partial(in_background, self, work, then, self.complain)

    def _sit_down(
        self, session: node.Session, then: Callable[[SpeedmadeError | None], None], **settings: Any
    ) -> None:
        hub = self._make_hub(session, **settings)

        def left(error: SpeedmadeError | None) -> None:
            hub.close()
            then(error)

        self.app.push_screen(TableScreen(hub, self._look, self.paints), left)

    def _offer_paused(self, games: list[StoredGame]) -> None:
        paused = [game for game in games if game.racing]
        self._open(GamesPage(_("Resume"), paused, self.paints), self._resume)

    def _offer_past(self, games: list[StoredGame]) -> None:
        self._open(GamesPage(_("Past games"), games, self.paints), self._load)

    def _standings(self) -> list[str]:
        return scores.table(standings(data_dir=self._options.data_dir))

    def _show_standings(self, table: list[str]) -> None:
        self._open(Page(_("Standings"), [Content(line) for line in table]))

    def _resume(self, game: StoredGame | None) -> None:
        if game:
            # A resumed seat keeps the name and the pace that it had.
            options = node.Options(data_dir=self._options.data_dir, bind=self._options.bind, attended=True)
            try:
                self._sit_down(node.resume(options, game.game), self.complain, resuming=True)
            except SpeedmadeError as error:
                self.complain(error)

    def _load(self, game: StoredGame | None) -> None:
        if game:
            in_background(
                self, lambda: load_replay(self._folder.find_log(game.game)), self._replay, self.complain
            )

    def _replay(self, replay: Replay) -> None:
        self._open(ReplayScreen(replay, self._look, self.paints))

"""The pages about this computer's person and stored games."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from speedmade_cli.model.looks import shown
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.menu.sheet import Dial, Sheet, field
from speedmade_cli.screen.widgets import Choices, on_top
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.node import Options
from speedmade_p2p.rules import COLOURS
from speedmade_p2p.storage import DataFolder, StoredGame


class NamePage(Sheet[Options | None]):
    """Ends with the options under the new name and colour, which are remembered."""

    AUTO_FOCUS = "Input"

    def __init__(self, options: Options, paints: Paints) -> None:
        super().__init__(_("Hello! What is your name?"), paints)
        self._options = options
        self._typed = Input(options.name)
        self._colour = Dial(
            [(colour, words.colour(colour)) for colour in COLOURS], options.colour or COLOURS[0]
        )

    def fields(self) -> Iterable[Widget]:
        yield field(_("Name"), self._typed)
        yield field(_("Favourite colour"), self._colour)
        yield Choices([(_("That is me"), self.on_input_submitted)])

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


class GamesPage(Sheet[StoredGame | None]):
    """Ends with the game that was picked."""

    AUTO_FOCUS = "Choices"

    def __init__(self, heading: str, games: Sequence[StoredGame], paints: Paints) -> None:
        super().__init__(heading, paints)
        self._games = games

    def fields(self) -> Iterable[Widget]:
        if self._games:
            yield Choices([(_describe(game), partial(self.dismiss, game)) for game in self._games])
        else:
            yield Static(Content(_("There is no such game on this computer yet.")))


def _describe(game: StoredGame) -> Content:
    game = replace(game, players=shown(game.players))
    names = words.listed(player.name for player in game.players)
    return Content.assemble(f"{game.played:%Y-%m-%d %H:%M}  ", (verdict.stored(game), "bold"), f"  {names}")

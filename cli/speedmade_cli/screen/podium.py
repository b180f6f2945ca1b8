"""After the game: the places, the audit's verdict, and where the log is."""

from random import Random

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.widgets import Static

from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.letters import draw_words
from speedmade_cli.screen.art.maggots import draw_crowd
from speedmade_cli.screen.art.palette import CONES, GOLD, Paints, chip, label
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.standings import ranking
from speedmade_cli.screen.widgets import Drawn, lines, patch, picture
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import events

# For each place: its metal, its column from the left, and its height in thirds of the highest.
_STEPS = ((GOLD, 1, 3), ("#cfd4dc", 0, 2), ("#d9904f", 2, 1))
_MAGGOT_LINES = 4
_NIGHT = "#1f2745"


class PodiumView(Vertical):
    def __init__(self, paints: Paints) -> None:
        super().__init__(id="podium")
        self._paints = paints
        self._winner, self._steps = Drawn(id="winner"), Drawn(id="steps")
        self._words = Static(id="result")
        self._scene: Scene | None = None
        self.ended: events.Ended | None = None
        self.verdict = Content()
        self.note = ""
        self.offers_rematch = False

    def compose(self) -> ComposeResult:
        yield from (self._winner, self._steps, self._words)

    def begin(self, scene: Scene, ended: events.Ended) -> None:
        self._scene, self.ended = scene, ended
        self.verdict = Content.styled(_("Checking the log…"), "$muted")
        self.note, self.offers_rematch = "", False
        title, colour = _("The game is not finished."), GOLD
        if ended.verdict == "finished" and ended.places:
            title = _("{name} wins!").format(name=scene.players[ended.places[0]].name)
            colour = scene.maggots[ended.places[0]].colour
        self._winner.draw(lambda size: patch(_centred(title, size.width), colour))
        self._steps.draw(lambda size: picture(_draw(scene, ended.places, size, self._paints)))

    def show(self) -> None:
        if not (self._scene and self.ended):
            return
        scene = self._scene
        others = [seat for seat in ranking(scene.position) if seat not in self.ended.places]
        also = _("Also at the table: {names}.").format(names=words.names(others, scene.players))
        texts = [
            (also if others else "", ""),
            *((" ".join(words.sentences(cheat, ())), "$error") for cheat in scene.cheats),
            (_("The log is {path}").format(path=self.ended.log), "$muted"),
            (self.note, "$accent"),
            (_("Press r to play again!") if self.offers_rematch else "", "bold $accent"),
        ]
        self._words.update(lines([self.verdict, *(Content.styled(*text) for text in texts if text[0])]))


def _centred(text: str, width: int) -> str:
    canvas = Canvas(width, 1)
    canvas.centre(Region(0, 0, width, 1), 0, text, Ink())
    return canvas.text().plain


def _draw(scene: Scene, places: tuple[int, ...], size: Size, paints: Paints) -> Canvas:
    canvas = Canvas(size.width, size.height, _NIGHT)
    third = min(max((size.height - _MAGGOT_LINES - 6) // 3, 1), 4)
    if places and scene.position.over:
        _confetti(canvas)
        sky = size.height - 3 * third - _MAGGOT_LINES - 1
        name, colour = scene.players[places[0]].name, scene.maggots[places[0]].colour
        if title := draw_words(name, [colour], size.width, sky - 1, paints):
            top = (sky - title.height + 2) // 2
            canvas.fill(Region(0, top, size.width, title.height), _NIGHT)
            canvas.paste(0, top, title)
    width = min(size.width // 3, 24)
    for rank, (seat, (metal, column, thirds)) in enumerate(zip(places, _STEPS, strict=False), 1):
        height = thirds * third + 1
        step = Region((size.width - 3 * width) // 2 + column * width, size.height - height, width, height)
        canvas.fill(step, metal)
        if paints.outlined:
            canvas.frame(step.grow((0, 0, 1, 0)), label(metal))
        canvas.centre(step, step.y + (height - 1) // 2, f" {rank} ", label(metal))
        maggot = scene.maggots[seat]
        canvas.centre(
            step.shrink((0, 1, 0, 1)), step.bottom - 1, f" {scene.players[seat].name} ", chip(maggot.colour)
        )
        lines_for_maggot = 1 if paints.outlined else min(_MAGGOT_LINES, max(step.y, 1))
        stand = Region(step.x + (width - 13) // 2, step.y - lines_for_maggot, 13, lines_for_maggot)
        canvas.fill(stand, _NIGHT)
        draw_crowd(canvas, stand, [maggot], paints, leftwards=column == 2)
    return canvas


def _confetti(canvas: Canvas) -> None:
    scatter = Random(0)
    for _piece in range(canvas.width * canvas.height // 22):
        x, y = int(scatter.random() * canvas.width), int(scatter.random() * canvas.height)
        canvas.put(x, y, "*•·"[(x + y) % 3], Ink([*CONES.values()][x % len(CONES)]))

"""After the game: the places, the audit's verdict, and where the log is."""

from random import Random

from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.widgets import Static

from speedmade_cli.model import texts
from speedmade_cli.model.banner import ending
from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.canvas import Canvas, Ink
from speedmade_cli.screen.art.letters import draw_words
from speedmade_cli.screen.art.maggots import draw_crowd
from speedmade_cli.screen.art.palette import CONES, GOLD, Paints, chip, label
from speedmade_cli.screen.game.scene import maggots_of
from speedmade_cli.screen.widgets import Drawn, lines, patch, picture
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain

# For each place: its metal, its column from the left, and its height in thirds of the highest.
_STEPS = ((GOLD, 1, 3), ("#cfd4dc", 0, 2), ("#d9904f", 2, 1))
_LAWN = "#4f9d5b"
_MAGGOT_LINES = 4
_NIGHT = "#1f2745"


class PodiumView(Vertical):
    def __init__(self, paints: Paints) -> None:
        self._paints = paints
        self._winner, self._steps, self._words = Drawn(id="winner"), Drawn(id="steps"), Static(id="result")
        super().__init__(self._winner, self._steps, self._words)

    def show(self, state: TableState) -> None:
        if not ((game := state.game) and game.ended):
            return
        title, colour = ending(game).text, CONES.get(ending(game).colour, GOLD)
        self._winner.draw(lambda size: patch(Content(title).center(size.width).plain, colour))
        self._steps.draw(lambda size: picture(_draw(game, size, self._paints)))
        error = state.closed.error if state.closed else None
        fair = game.report and game.report.fair
        waiting = state.rematch_taken and not state.closed
        told = [
            (texts.result(game), "bold $success" if fair else "bold"),
            *((" ".join(words.sentences(cheat, ())), "$error") for cheat in game.cheats),
            (texts.tally(game), "bold"),
            (_("The log is {path}").format(path=game.ended.log), "$muted"),
            *((explain(note), "$accent") for note in ([error] if error else state.notices[-1:])),
            (_("Waiting for the others to play again…") if waiting else "", "$accent"),
            (_("Press r to play again!") if state.rematch_offered else "", "bold $accent"),
        ]
        self._words.update(lines([Content.styled(*text) for text in told if text[0]]))


def _draw(game: Game, size: Size, paints: Paints) -> Canvas:
    """Those with a place stand on the steps, and the others beside them."""
    canvas = Canvas(size.width, size.height, _NIGHT)
    maggots, places = maggots_of(game.players), game.position.places
    third = min(max((size.height - _MAGGOT_LINES - 6) // 3, 1), 4)
    if places:
        _confetti(canvas)
        sky = Region(0, 1, size.width, size.height - 3 * third - _MAGGOT_LINES - 2)
        draw_words(canvas, sky, game.players[places[0]].name, [maggots[places[0]].colour], _NIGHT, paints)
    columns = len(game.players)
    width = min(size.width // columns, 24)
    left = (size.width - columns * width) // 2
    for rank, seat in enumerate(game.ranking):
        metal, column, thirds = _STEPS[rank] if rank < len(_STEPS) else (_LAWN, rank, 0)
        sign = str(rank + 1)
        if seat not in places:
            metal, thirds, sign = _LAWN, 0, texts.how_far(game, seat)
        height = max(thirds * third + 1, 2)
        step = Region(left + column * width, size.height - height, width, height)
        canvas.fill(step, metal)
        if paints.outlined:
            canvas.frame(step.grow((0, 0, 1, 0)), label(metal))
        canvas.centre(step, step.y + (height - 1) // 2, f" {sign} ", label(metal))
        name = f" {game.players[seat].name} "
        canvas.centre(step.shrink((0, 1, 0, 1)), step.bottom - 1, name, chip(maggots[seat].colour))
        lines_for_maggot = 1 if paints.outlined else min(_MAGGOT_LINES, max(step.y, 1))
        stand = Region(step.x + (width - 13) // 2, step.y - lines_for_maggot, 13, lines_for_maggot)
        canvas.fill(stand, _NIGHT)
        draw_crowd(canvas, stand, [maggots[seat]], paints, leftwards=column >= 2)
    return canvas


def _confetti(canvas: Canvas) -> None:
    scatter = Random(0)
    for _piece in range(canvas.width * canvas.height // 22):
        x, y = int(scatter.random() * canvas.width), int(scatter.random() * canvas.height)
        canvas.put(x, y, "*•·"[(x + y) % 3], Ink([*CONES.values()][x % len(CONES)]))

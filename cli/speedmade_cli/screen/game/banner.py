"""The top line: whose turn it is, or who is awaited, and that the rolls are verified."""

from textual.content import Content
from textual.geometry import Size

from speedmade_cli.screen.art.canvas import shorten
from speedmade_cli.screen.art.palette import ALARM, GOLD, KERB
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import patch
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext


def banner(scene: Scene, size: Size, headline: str | None = None) -> Content:
    """`headline` takes the place of the news of the turn."""
    text, colour = (headline, _colour(scene, scene.die_seat)) if headline else _news(scene)
    left = Content(f" {text} ")
    marks = [mark for mark in _marks(scene) if left.cell_length + mark.cell_length <= size.width]
    mark = marks[0] if marks else Content()
    width = size.width - mark.cell_length
    line = shorten(left.plain, width)
    return patch(line + " " * (width - Content(line).cell_length), colour) + mark


def _news(scene: Scene) -> tuple[str, str]:
    if scene.waiting.absent and not (scene.roll_wanted or scene.choice):
        return words.awaited(scene.waiting.absent), GOLD
    if scene.seat is None:
        return _("The game is over."), GOLD
    spare = 0
    if scene.choice and scene.choice.chosen:
        spare = scene.choice.outcome(scene.choice.chosen).spare
        line = ngettext(
            "{name}, you have {count} pip to spare. Who gets it?",
            "{name}, you have {count} pips to spare. Who gets them?",
            spare,
        )
    elif scene.choice:
        line = _("{name}, you rolled a {die}. Pick a move.")
    elif scene.roll_wanted:
        again = scene.last_mover == scene.seat
        line = _("{name}, you may roll again!") if again else _("{name}, it is your turn!")
    elif scene.rolled_entry is not None and not scene.tumbling:
        line = _("{name} rolled a {die}.")
    else:
        line = _("It is {name}'s turn.")
    return line.format(name=scene.players[scene.seat].name, die=scene.die, count=spare), _colour(
        scene, scene.seat
    )


def _colour(scene: Scene, seat: int | None) -> str:
    return KERB if seat is None else scene.maggots[seat].colour


def _marks(scene: Scene) -> list[Content]:
    """From the longest to the shortest. A node shows no roll that it has not verified."""
    if scene.cheats:
        cheated = _("{name} cheated").format(name=scene.cheats[-1].name)
        return [patch(f" ! {cheated} ", ALARM), patch(" ! ", ALARM)]
    verified = ngettext("{count} roll verified", "{count} rolls verified", scene.rolls)
    texts = (verified.format(count=scene.rolls), str(scene.rolls)) if scene.rolls else ()
    return [Content.styled(f" ✓ {text} ", "bold $success") for text in texts]

"""The top line: whose turn it is, or who is awaited, and that the rolls are verified."""

from textual.content import Content
from textual.geometry import Size

from speedmade_cli.screen.art.palette import ALARM, GOLD, KERB
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import patch
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext


def banner(scene: Scene, size: Size, headline: str) -> Content:
    """`headline` takes the place of the news of the turn."""
    colour = KERB if scene.die_seat is None else scene.maggots[scene.die_seat].colour
    text, colour = (headline, colour) if headline else _news(scene)
    left = Content(f" {text} ")
    mark = next((each for each in _marks(scene) if (left + each).cell_length <= size.width), Content())
    return patch(left.truncate(size.width - mark.cell_length, ellipsis=True, pad=True).plain, colour) + mark


def _news(scene: Scene) -> tuple[str, str]:
    state, seat, choice = scene.state, scene.position.seat, scene.choice
    if state.waiting.absent and not (scene.roll_wanted or choice):
        return words.awaited(state.waiting.absent), GOLD
    if seat is None:
        return _("The game is over."), GOLD
    spare = choice.outcome(choice.chosen).spare if choice and choice.chosen else 0
    if spare:
        line = ngettext(
            "{name}, you have {count} pip to spare. Who gets it?",
            "{name}, you have {count} pips to spare. Who gets them?",
            spare,
        )
    elif choice and choice.forced:
        line = _("{name}, you rolled a {die}. There is only one move.")
    elif choice:
        line = _("{name}, you rolled a {die}. Pick a move.")
    elif scene.roll_wanted:
        line = _("{name}, you may roll again!") if scene.game.rolls_again else _("{name}, it is your turn!")
    else:
        line = _("{name} rolled a {die}.") if scene.rolled else _("It is {name}'s turn.")
    return line.format(name=scene.players[seat].name, die=scene.die, count=spare), scene.maggots[seat].colour


def _marks(scene: Scene) -> list[Content]:
    """From the longest to the shortest. A node shows no roll that it has not verified."""
    if scene.state.cheats:
        cheated = _("{name} cheated").format(name=scene.state.cheats[-1].name)
        return [patch(f" ! {cheated} ", ALARM), patch(" ! ", ALARM)]
    if not all(player.key for player in scene.game.players):  # A league's recorded game.
        return [Content(f" {_('Not signed')} ")]
    rolls = scene.game.rolls
    verified = ngettext("{count} roll verified", "{count} rolls verified", rolls)
    texts = (verified.format(count=rolls), str(rolls)) if rolls else ()
    return [Content.styled(f" ✓ {text} ", "bold $success") for text in texts]

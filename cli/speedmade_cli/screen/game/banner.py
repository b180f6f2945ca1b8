"""The top line: whose turn it is, or who is awaited, and that the rolls are verified."""

from textual.content import Content
from textual.geometry import Size

from speedmade_cli.model import banner as model
from speedmade_cli.screen.art.palette import ALARM, CONES, GOLD, KERB
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import patch
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.events import Rolled
from speedmade_p2p.rules.terms import SeatNumber


def banner(scene: Scene, size: Size, headline: str) -> Content:
    """`headline` takes the place of the news of the turn."""
    colour = KERB if scene.die_seat is None else scene.maggots[scene.die_seat].colour
    text, colour = (headline, colour) if headline else _news(scene)
    left = Content(f" {text} ")
    mark = next((each for each in _marks(scene) if (left + each).cell_length <= size.width), Content())
    return patch(left.truncate(size.width - mark.cell_length, ellipsis=True, pad=True).plain, colour) + mark


def _news(scene: Scene) -> tuple[str, str]:
    """While a move is acted out, the scene is ahead of its state."""
    wanted = scene.state.wanted if scene.roll_wanted or scene.choice else None
    rolled = Rolled(0, SeatNumber(scene.die_seat or 0), scene.die) if scene.rolled and scene.die else None
    news = model.banner(scene.state._replace(wanted=wanted, rolled=rolled), choice=scene.choice)
    return news.text, CONES.get(news.colour, GOLD)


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

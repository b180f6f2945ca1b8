"""What keys and clicks mean while a race is on."""

from collections.abc import Callable

from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import Key
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions

Do = Callable[[actions.Action], None]

_SHIFTS = {"up": -1, "left": -1, "shift+tab": -1, "down": 1, "right": 1, "tab": 1}


def press(key: str, scene: Scene, do: Do) -> None:
    """The keys of a turn. Any other key, or one that does not fit the moment, does nothing."""
    if scene.roll_wanted and key in ("space", "enter", "r"):
        do(actions.Roll(scene.roll_wanted.entry))
        scene.roll_wanted = None
    elif choice := scene.choice:
        if key in _SHIFTS:
            choice.shift(_SHIFTS[key])
        elif key in ("escape", "backspace"):
            choice.back()
        elif key in ("space", "enter"):
            point(scene, choice.selected, do, confirm=True)
        elif key in ("1", "2", "3"):
            point(scene, int(key) - 1, do, confirm=True)


def point(scene: Scene, option: int, do: Do, *, confirm: bool) -> None:
    choice = scene.choice
    if choice and option < len(choice.options):
        choice.selected = option
        if confirm and (move := choice.confirm()):
            do(actions.Play(choice.question.entry, move))
            scene.choice = None


def keys_now(scene: Scene) -> list[Key]:
    space, up_down, _number, back, hint, autopilot, vote, *_settings = all_keys()
    keys = []
    if scene.roll_wanted:
        keys.append((*space[:2], _("Roll")))
    elif choice := scene.choice:
        keys.append((*space[:2], _("Move")))
        keys += [(*up_down[:2], _("Choose"))] * (len(choice.options) > 1)
        keys.append((*back[:2], _("Back")) if choice.chosen else (*hint[:2], _("Hint")))
    if scene.waiting.absent and scene.waiting.can_vote and scene.racing_people:
        keys.append((*vote[:2], _("Vote")))
    if scene.racing_people:
        keys.append((*autopilot[:2], _("Take over") if scene.autopilot else _("Autopilot")))
    return keys


def all_keys() -> list[Key]:
    return [
        ("space", _("Space"), _("Roll the die, or make the marked move. Enter does the same.")),
        ("down", "↑↓", _("See another move on the board. So does pointing with the mouse.")),
        ("1", "1 2 3", _("Make the move with that number. So does a click.")),
        ("escape", _("Esc"), _("Go back from the spare pips to the first choice")),
        ("h", "h", _("Get a hint")),
        ("a", "a", _("Turn autopilot on or off")),
        ("v", "v", _("Vote on going on without someone who is missing")),
        ("b", "b", _("Turn the bell on or off")),
        ("m", "m", _("Turn animation on or off")),
        ("pagedown", _("PgUp PgDn"), _("Scroll a board that is too long for the window")),
        ("q", "q", _("Pause or resign")),
    ]
